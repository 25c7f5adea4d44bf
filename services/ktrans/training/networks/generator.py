"""The generator of the paper's Tables 1 and 2, with an output in layers that need no background."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional

from ktrans.style.generator import CONTENT_PLANES, LAYERS
from ktrans.training.networks.effect_priors import EffectPriors
from ktrans.training.networks.style_encoder import STYLE_SIZE, StyleEncoder, StyleEncoding

LEAK = 0.2


@dataclass(frozen=True)
class Painting:
    layers: Tensor
    colours: Tensor
    encoding: StyleEncoding


class Encoder(nn.Module):
    """DS1 to DS5: a 3x3 convolution, then pooling by two."""

    def __init__(self, widths: tuple[int, ...]) -> None:
        super().__init__()
        inputs = (CONTENT_PLANES, *widths[:-1])
        self.blocks = nn.ModuleList(nn.Conv2d(a, b, 3, padding=1) for a, b in zip(inputs, widths, strict=True))

    def forward(self, image: Tensor) -> list[Tensor]:
        levels = []
        for block in self.blocks:
            image = functional.leaky_relu(functional.avg_pool2d(block(image), 2), LEAK)
            levels.append(image)
        return levels


class AdaIN(nn.Module):
    """Equation 1: the features take the mean and deviation that the style vector gives."""

    def __init__(self, channels: int) -> None:
        super().__init__()
        self.norm = nn.GroupNorm(channels, channels, affine=False)  # Instance norm, with a faster CPU kernel.
        self.statistics = nn.Linear(STYLE_SIZE, 2 * channels)

    def forward(self, features: Tensor, vector: Tensor) -> Tensor:
        deviation, mean = self.statistics(vector)[..., None, None].chunk(2, 1)
        return torch.addcmul(mean, self.norm(features), 1 + deviation)


class Up(nn.Module):
    """One of US1 to US5."""

    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        self.conv = nn.Conv2d(inputs, outputs, 3, padding=1, bias=False)
        self.adain = AdaIN(outputs)

    def forward(self, features: Tensor, vector: Tensor) -> Tensor:
        # Convolving first costs a quarter as much, and RC smooths what the last enlargement leaves.
        styled = functional.leaky_relu(self.adain(self.conv(features), vector), LEAK)
        return functional.interpolate(styled, scale_factor=2)


class Generator(nn.Module):
    def __init__(self, widths: tuple[int, ...], style_widths: tuple[int, ...]) -> None:
        super().__init__()
        self.content_encoder = Encoder(widths)
        self.style_encoder = StyleEncoder(style_widths)
        inputs = (widths[-1] + style_widths[-1], *(2 * width for width in reversed(widths[:-1])))
        outputs = (*reversed(widths[:-1]), widths[0])
        self.decoder = nn.ModuleList(Up(a, b) for a, b in zip(inputs, outputs, strict=True))
        self.rc = nn.Conv2d(widths[0], LAYERS, 3, padding=1)
        self.echoes = EffectPriors()  # Stored checkpoints have the kernels under this name.
        self.blend = nn.Linear(STYLE_SIZE, LAYERS * EffectPriors.COUNT)
        # An untrained generator gives back the typeset glyphs, so training can only add to legible text.
        for parameter in (*self.rc.parameters(), *self.blend.parameters()):
            nn.init.zeros_(parameter)

    def forward(self, style: Tensor, content: Tensor) -> tuple[Tensor, Tensor]:
        """The layers and colours that `ktrans.style.generator.compose` takes."""
        painting = self.paint(style, content)
        return painting.layers, painting.colours

    def paint(self, style: Tensor, content: Tensor) -> Painting:
        encoding = self.style_encoder(style)
        skips = self.content_encoder(content)
        features = encoding.features[..., None, None].expand(-1, -1, *skips[-1].shape[2:])
        for up, skip in zip(self.decoder, reversed(skips), strict=True):
            features = up(torch.cat([features, skip], 1), encoding.vector)
        shares = self.blend(encoding.vector).unflatten(1, (LAYERS, -1))
        blended = torch.einsum("nle,nehw->nlhw", shares, self.echoes(content))
        glyphs = functional.pad(content[:, :1], (0, 0, 0, 0, 0, LAYERS - 1))
        return Painting(self._clamp(glyphs + blended + self.rc(features) / 10), encoding.colours, encoding)

    def _clamp(self, layers: Tensor) -> Tensor:
        """A gradient passes the clamp only if it leads back into range.

        With none, a layer that once went blank would stay so. With all, a value that the clamp hides grows for ever.
        """
        clamped = layers.clamp(0, 1)
        if not layers.requires_grad:
            return clamped
        excess = (layers - clamped).detach()
        layers.register_hook(lambda gradient: gradient * (gradient * excess >= 0))
        return layers - excess
