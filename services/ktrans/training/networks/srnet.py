"""A baseline after SRNet: one module converts the text, one inpaints the background, and one fuses the two."""

from dataclasses import dataclass
from itertools import pairwise

import torch
from torch import Tensor, nn

from ktrans.training.networks.reader import conv_block


@dataclass(frozen=True)
class SRNetOutputs:
    skeleton: Tensor
    text: Tensor
    background: Tensor
    output: Tensor


def _encoder(inputs: int, widths: tuple[int, ...]) -> nn.Sequential:
    halvings = (conv_block(a, b, stride=2) for a, b in pairwise((inputs, *widths[1:4])))
    return nn.Sequential(*halvings, conv_block(widths[3], widths[3]))


def _decoder(inputs: int, widths: tuple[int, ...]) -> nn.Sequential:
    steps = pairwise((inputs, *widths[2::-1]))
    return nn.Sequential(*(layer for a, b in steps for layer in (conv_block(a, b), nn.Upsample(scale_factor=2))))


class SRNet(nn.Module):
    def __init__(self, widths: tuple[int, ...]) -> None:
        super().__init__()
        first, deep = widths[0], widths[3]
        self.content, self.style, self.scene = _encoder(1, widths), _encoder(3, widths), _encoder(3, widths)
        self.skeleton = nn.Sequential(_decoder(2 * deep, widths), nn.Conv2d(first, 1, 3, padding=1), nn.Sigmoid())
        self.text, self.ground = _decoder(2 * deep, widths), _decoder(deep, widths)
        self.to_text, self.to_background = nn.Conv2d(first + 1, 3, 3, padding=1), nn.Conv2d(first, 3, 3, padding=1)
        self.fusion = nn.Sequential(conv_block(3 + 1 + first, first), nn.Conv2d(first, 3, 3, padding=1), nn.Sigmoid())

    def forward(self, crop: Tensor, coverage: Tensor) -> Tensor:
        return self.stages(crop, coverage).output

    def stages(self, crop: Tensor, coverage: Tensor) -> SRNetOutputs:
        both = torch.cat([self.content(coverage), self.style(crop)], 1)
        skeleton, ground = self.skeleton(both), self.ground(self.scene(crop))
        text = self.to_text(torch.cat([self.text(both), skeleton], 1)).sigmoid()
        output = self.fusion(torch.cat([text, skeleton, ground], 1))
        return SRNetOutputs(skeleton, text, self.to_background(ground).sigmoid(), output)
