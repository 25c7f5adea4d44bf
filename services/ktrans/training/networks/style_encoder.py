"""Reads a style crop: the paper's style encoder and MLP, and a head that finds the pixels of each colour."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional

from ktrans.style.generator import LAYERS, STYLE_PLANES, depths
from ktrans.training.networks.reader import conv_block

STYLE_SIZE = 256
PART_CHANNELS = 16
PURITY_POWER = 3  # Edge pixels mix two colours, so those that are surely of one part must outvote them.
RIM_ROWS = 3  # The narrowest margin of a style crop is six.
DEPTH_VARIANCE_FLOOR = 0.005  # Text has about 0.07; a crop with a single row of ink shows no gradient.


@dataclass(frozen=True)
class StyleEncoding:
    vector: Tensor
    """The paper's w."""
    features: Tensor
    """DS5's output, averaged over the crop."""
    parts: Tensor
    """Each pixel's logits of fill, outline, shadow and background."""
    colours: Tensor


class StyleEncoder(nn.Module):
    def __init__(self, widths: tuple[int, ...]) -> None:
        super().__init__()
        inputs = (STYLE_PLANES + 3, *widths[:-1])
        self.blocks = nn.ModuleList(conv_block(a, b) for a, b in zip(inputs, widths, strict=True))
        self.context = nn.Linear(widths[-1], PART_CHANNELS)
        self.laterals = nn.ModuleList(nn.Conv2d(width, PART_CHANNELS, 1) for width in widths[1:3])
        self.coarse_parts = nn.Sequential(
            nn.ReLU(), conv_block(PART_CHANNELS, PART_CHANNELS), nn.Conv2d(PART_CHANNELS, LAYERS + 1, 1)
        )
        self.fine_parts = nn.Conv2d(widths[0], LAYERS + 1, 1)
        summary = sum(widths[1:]) + LAYERS + 3 * LAYERS + 3
        self.mlp = nn.Sequential(
            nn.Linear(summary, STYLE_SIZE), nn.LayerNorm(STYLE_SIZE), nn.SiLU(),
            nn.Linear(STYLE_SIZE, STYLE_SIZE), nn.SiLU(),
        )  # fmt: skip
        self.corrections = nn.Linear(STYLE_SIZE, 1 + LAYERS * LAYERS + 3 * LAYERS)
        for parameter in self.corrections.parameters():
            nn.init.zeros_(parameter)

    def forward(self, style: Tensor) -> StyleEncoding:
        crop = style[:, :3]
        ground = (crop[:, :, :RIM_ROWS] + crop[:, :, -RIM_ROWS:]).mean((2, 3), keepdim=True) / 2
        levels = [self.blocks[0](torch.cat([style - 0.5, 2 * (crop - ground)], 1))]
        for block in self.blocks[1:]:
            levels.append(block(functional.avg_pool2d(levels[-1], 2)))
        means = [level.mean((2, 3)) for level in levels[1:]]
        parts = self._parts(levels, means[-1])
        shares = parts.detach().float().softmax(1)[:, :LAYERS]
        pooled, slope = _pool_colours(crop, shares)
        contrasts = pooled - ground.flatten(1)[:, None]
        areas = (shares.mean((2, 3)) + 1e-4).sqrt() * 4
        vector = self.mlp(torch.cat([*means, areas, contrasts.flatten(1), slope.abs() * 4], 1))
        return StyleEncoding(vector, means[-1], parts, self._colours(vector, pooled, contrasts, slope))

    def _parts(self, levels: list[Tensor], context: Tensor) -> Tensor:
        quarter = self.laterals[1](levels[2]) + self.context(context)[..., None, None]
        half = self.laterals[0](levels[1]) + functional.interpolate(quarter, scale_factor=2)
        return functional.interpolate(self.coarse_parts(half), scale_factor=2) + self.fine_parts(levels[0])

    def _colours(self, vector: Tensor, pooled: Tensor, contrasts: Tensor, slope: Tensor) -> Tensor:
        """Thin, blurred or grainy strokes never show their full colour; the style vector says how to unmix them."""
        gradient, unmixing, offsets = (self.corrections(vector) / 4).split([1, LAYERS * LAYERS, 3 * LAYERS], 1)
        colours = pooled + unmixing.unflatten(1, (LAYERS, -1)) @ contrasts + offsets.unflatten(1, (LAYERS, -1)) / 4
        half_slope = (slope * (0.3 + gradient))[:, None]
        return torch.cat([colours[:, :1] - half_slope, colours[:, :1] + half_slope, colours[:, 1:]], 1)


def _pool_colours(crop: Tensor, shares: Tensor) -> tuple[Tensor, Tensor]:
    """Each part's mean colour, and how the fill's changes from the text's top to its bottom, by least squares."""
    weights = shares**PURITY_POWER + 1e-9
    weights = weights / weights.sum((2, 3), keepdim=True)
    means = torch.einsum("nlhw,nchw->nlc", weights, crop)
    row_weights, row_colours = weights[:, :1].sum(3), (weights[:, :1] * crop).sum(3)
    depth = crop.new_tensor(depths(crop.shape[2])) - 0.5
    middle = (row_weights * depth).sum(2, keepdim=True)
    variance = (row_weights * (depth - middle) ** 2).sum(2)
    slope = (row_colours * (depth - middle)).sum(2) / (variance + DEPTH_VARIANCE_FLOOR)
    return means, slope
