"""The segmenter: a small U-Net, whose bottleneck also reads along the line."""

from torch import Tensor, nn
from torch.nn import functional

from ktrans.contracts.text import Label
from ktrans.inference.networks import SEGMENTER
from ktrans.ocr.segmenter import COLUMN, HEIGHT
from ktrans.training.networks.reader import conv_block

ROWS = HEIGHT // COLUMN


def _along(inputs: int, outputs: int, kernel: tuple[int, int], dilation: int = 1) -> nn.Sequential:
    conv = nn.Conv2d(inputs, outputs, kernel, 1, (0, dilation * (kernel[1] // 2)), (1, dilation), bias=False)
    return nn.Sequential(conv, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


class SegmenterNet(nn.Module):
    def __init__(self, widths: tuple[int, int, int, int], dilations: tuple[int, ...]) -> None:
        super().__init__()
        fine, middle, coarse, along = widths
        self.fine = nn.Sequential(nn.Conv2d(3, fine, 6, 2, 2, bias=False), nn.BatchNorm2d(fine), nn.ReLU(inplace=True))
        self.middle = nn.Sequential(conv_block(fine, middle, 2), conv_block(middle, middle))
        self.coarse = nn.Sequential(conv_block(middle, coarse, 2), conv_block(coarse, coarse))
        self.gather = _along(coarse, along, (ROWS, 1))
        self.along = nn.ModuleList(_along(along, along, (1, 3), dilation) for dilation in dilations)
        self.columns = nn.Conv2d(along, SEGMENTER.outputs["columns"][0], 1)
        self.scatter = nn.Conv2d(along, coarse * ROWS, 1)
        self.coarse_up = nn.Sequential(conv_block(coarse, coarse), nn.Conv2d(coarse, middle, 1))
        self.middle_up = nn.Sequential(conv_block(middle, middle), nn.Conv2d(middle, fine, 1))
        self.fine_up = nn.Sequential(conv_block(fine, fine), nn.Conv2d(fine, 4 * len(Label), 1))

    def forward(self, strip: Tensor) -> tuple[Tensor, Tensor]:
        folded, columns = self.folded(strip)
        return functional.pixel_shuffle(folded, 2), columns

    def folded(self, strip: Tensor) -> tuple[Tensor, Tensor]:
        """The logits of each 2×2 block of pixels as its channels, which is cheaper to learn from; and the columns."""
        fine = self.fine(strip)
        middle = self.middle(fine)
        coarse = self.coarse(middle)
        along = self.gather(coarse)
        for layer in self.along:
            along = along + layer(along)
        coarse = coarse + self.scatter(along).unflatten(1, (-1, ROWS))[:, :, :, 0]
        middle = middle + functional.interpolate(self.coarse_up(coarse), scale_factor=2.0)
        fine = fine + functional.interpolate(self.middle_up(middle), scale_factor=2.0)
        return self.fine_up(fine), self.columns(along)[:, :, 0]
