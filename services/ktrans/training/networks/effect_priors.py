"""Softened, spread and shifted copies of the glyphs, from which the generator blends its layers.

A decoder can learn these filters, but it takes most of a CPU's budget to do so.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional

REACH_PIXELS = 7
# Each is a shift across and down, then a Gaussian's sigma, in pixels. The first is plain blur.
BLURS = ((0, 0, 0.9), (1.7, 1.7, 0.8), (3.2, 3.2, 0.9), (2.4, 2.4, 2.2), (0, 3.3, 1.4), (-2.4, 2.4, 1.4))
# Each is a shift, then a disc's radius. The last is the shadow of an outline.
SPREADS = ((0, 0, 1.3), (0, 0, 2.3), (0, 0, 3.5), (2.4, 2.4, 2.6))
SPREAD_GAIN = 0.6  # Two covered pixels under the disc make a solid one.


class EffectPriors(nn.Module):
    COUNT = 3 + len(BLURS) + len(SPREADS)
    kernels: Tensor

    def __init__(self) -> None:
        super().__init__()
        blurs = [torch.exp(-((_distances(x, y) / sigma) ** 2) / 2) for x, y, sigma in BLURS]
        discs = [(radius + 0.5 - _distances(x, y)).clamp(0, 1) * SPREAD_GAIN for x, y, radius in SPREADS]
        self.register_buffer("kernels", torch.stack([blur / blur.sum() for blur in blurs] + discs)[:, None])

    def forward(self, content: Tensor) -> Tensor:
        coverage, grain = content[:, :1], content[:, 1:]
        filtered = functional.conv2d(coverage, self.kernels, padding=REACH_PIXELS).clamp(max=1)
        return torch.cat([coverage, coverage * grain, filtered], 1)


def _distances(x: float, y: float) -> Tensor:
    steps = torch.arange(-REACH_PIXELS, REACH_PIXELS + 1)
    return torch.hypot(steps + float(x), steps[:, None] + float(y))
