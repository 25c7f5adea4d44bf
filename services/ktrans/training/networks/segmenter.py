"""The segmenter: a small U-Net, whose bottleneck also reads along the line."""

from torch import Tensor, nn
from torch.nn import functional

from ktrans.contracts.text import Label
from ktrans.inference.networks import SEGMENTER
from ktrans.ocr.segmenter import COLUMN, HEIGHT
from ktrans.training.networks.reader import conv_block

FINE, MIDDLE, COARSE, ALONG = 32, 64, 96, 256
ROWS = HEIGHT // COLUMN
DILATIONS = (1, 2, 4, 8, 4, 2, 1)
"""Together they see seven ems to each side, which is what tells a variable from an italic word."""


def _along(inputs: int, kernel: tuple[int, int], dilation: int = 1) -> nn.Sequential:
    conv = nn.Conv2d(inputs, ALONG, kernel, 1, (0, dilation * (kernel[1] // 2)), (1, dilation), bias=False)
    return nn.Sequential(conv, nn.BatchNorm2d(ALONG), nn.ReLU(inplace=True))


class SegmenterNet(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.fine = nn.Sequential(nn.Conv2d(3, FINE, 6, 2, 2, bias=False), nn.BatchNorm2d(FINE), nn.ReLU(inplace=True))
        self.middle = nn.Sequential(conv_block(FINE, MIDDLE, 2), conv_block(MIDDLE, MIDDLE))
        self.coarse = nn.Sequential(conv_block(MIDDLE, COARSE, 2), conv_block(COARSE, COARSE))
        self.around = nn.Sequential(conv_block(COARSE, COARSE), conv_block(COARSE, COARSE))
        self.gather = _along(COARSE, (ROWS, 1))
        self.along = nn.ModuleList(_along(ALONG, (1, 3), dilation) for dilation in DILATIONS)
        self.columns = nn.Conv2d(ALONG, SEGMENTER.outputs["columns"][0], 1)
        self.scatter = nn.Conv2d(ALONG, COARSE * ROWS, 1)
        self.coarse_up = nn.Sequential(conv_block(COARSE, COARSE), nn.Conv2d(COARSE, MIDDLE, 1))
        self.middle_up = nn.Sequential(conv_block(MIDDLE, MIDDLE), nn.Conv2d(MIDDLE, FINE, 1))
        self.fine_up = nn.Sequential(conv_block(FINE, FINE), nn.Conv2d(FINE, 4 * len(Label), 1))

    def forward(self, strip: Tensor) -> tuple[Tensor, Tensor]:
        folded, columns = self.folded(strip)
        return functional.pixel_shuffle(folded, 2), columns

    def folded(self, strip: Tensor) -> tuple[Tensor, Tensor]:
        """The logits of each 2×2 block of pixels as its channels, which is cheaper to learn from; and the columns."""
        fine = self.fine(strip)
        middle = self.middle(fine)
        coarse = self.coarse(middle)
        coarse = coarse + self.around(coarse)
        along = self.gather(coarse)
        for layer in self.along:
            along = along + layer(along)
        coarse = coarse + self.scatter(along).unflatten(1, (COARSE, ROWS))[:, :, :, 0]
        middle = middle + functional.interpolate(self.coarse_up(coarse), scale_factor=2.0)
        fine = fine + functional.interpolate(self.middle_up(middle), scale_factor=2.0)
        return self.fine_up(fine), self.columns(along)[:, :, 0]
