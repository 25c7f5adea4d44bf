"""What turns coverage into ink: colour, outline, shadow, gradient and texture."""

import colorsys
from dataclasses import dataclass
from random import Random

import cv2
import numpy as np

from ktrans.imaging.pixels import LUMA
from ktrans.training.synthesis.lettering import spread

_GREYS = [(level,) * 3 for level in (0.0, 0.2, 0.4, 0.6, 0.82, 1.0)]
_TONES = ((1.0, 0.42), (0.95, 0.78), (0.75, 1.0), (0.25, 1.0))  # Saturation and value: dark, deep, bright, pale.
PALETTE = np.array(_GREYS + [colorsys.hsv_to_rgb(hue / 11, *tone) for hue in range(11) for tone in _TONES], np.float32)
"""The paper's 50 colours. It does not list them, so these are six greys and eleven hues in four tones."""
BLACK, WHITE = 0, len(_GREYS) - 1
LEGIBLE_LUMA = 0.3  # The least contrast at which an author would leave text on a slide.
COLOUR_JITTER = 0.04  # Keeps a network from learning the palette in place of reading colour.
EFFECT_CHOICES = (
    ("outline",), ("shadow",), ("gradient",), ("chalk",), ("marker",),
    ("outline",), ("shadow",), ("outline", "shadow"), ("gradient", "shadow"), ("gradient", "outline"),
)  # fmt: skip


@dataclass(frozen=True)
class TextEffects:
    """Colours are RGB from 0 to 1. Lengths are fractions of the ink's height. Zero turns an effect off."""

    colour_number: int
    top: np.ndarray
    bottom: np.ndarray
    outline_colour: np.ndarray
    shadow_colour: np.ndarray
    outline: float = 0
    shadow_opacity: float = 0
    shadow_shift: tuple[float, float] = (0, 0)
    shadow_blur: float = 0
    chalk: float = 0
    marker: float = 0
    blur: float = 0

    @property
    def present(self) -> dict[str, bool]:
        return {
            "outline": self.outline > 0,
            "shadow": self.shadow_opacity > 0,
            "gradient": bool((self.top != self.bottom).any()),
            "texture": self.chalk + self.marker > 0,
        }


@dataclass(frozen=True)
class InkLayers:
    rgba: np.ndarray
    """Premultiplied, height x width x 4."""
    parts: np.ndarray
    """How much of each pixel shows fill, outline and shadow: height x width x 3."""

    def over(self, background: np.ndarray) -> np.ndarray:
        return self.rgba[..., :3] + background * (1 - self.rgba[..., 3:])


def pick_effects(behind: np.ndarray, random: Random, *, decorated: bool) -> TextEffects:
    """Effects that are legible on a background whose mean colour is `behind`. Plain text gets only a colour."""
    chosen = random.choice(EFFECT_CHOICES) if decorated else ()
    number = _contrasting(behind, random)
    top = bottom = _jitter(number, random)
    if "gradient" in chosen:
        while np.linalg.norm(top - bottom) < LEGIBLE_LUMA:
            bottom = _jitter(_contrasting(behind, random), random)
    outline = _jitter(_contrasting((top + bottom) / 2, random, LEGIBLE_LUMA / 2), random)
    while np.linalg.norm(outline - behind) < LEGIBLE_LUMA:
        outline = _jitter(_contrasting((top + bottom) / 2, random, LEGIBLE_LUMA / 2), random)
    if "outline" in chosen and "gradient" not in chosen and random.random() < 0.3:
        # Subtitle style: the outline carries the contrast, and the fill may match the background.
        outline, number = top, _contrasting(top, random)
        top = bottom = _jitter(number, random)
    distance, angle = random.uniform(0.04, 0.11), random.choice((0.8, 0.8, 0.8, 1.57, 2.35)) + random.gauss(0, 0.12)
    return TextEffects(
        number, top, bottom, outline,
        # A black shadow cannot be seen on a dark slide, so there it is a glow.
        shadow_colour=PALETTE[BLACK] if behind @ LUMA > LEGIBLE_LUMA else _jitter(_contrasting(behind, random), random),
        outline=random.uniform(0.03, 0.085) * ("outline" in chosen),
        shadow_opacity=random.uniform(0.3, 1) * ("shadow" in chosen),
        shadow_shift=(distance * np.cos(angle), distance * np.sin(angle)),
        shadow_blur=random.uniform(0.005, 0.06),
        chalk=random.uniform(0.5, 1) * ("chalk" in chosen),
        marker=random.uniform(0.5, 1) * ("marker" in chosen),
        blur=random.uniform(0.012, 0.028) * (random.random() < 0.2),
    )  # fmt: skip


def _contrasting(other: np.ndarray, random: Random, luma: float = LEGIBLE_LUMA) -> int:
    legible = np.flatnonzero(np.abs((PALETTE - other) @ LUMA) >= luma).tolist()
    return random.choices(legible, [8 if number in (BLACK, WHITE) else 1 for number in legible])[0]


def _jitter(number: int, random: Random) -> np.ndarray:
    return np.clip(PALETTE[number] + [random.gauss(0, COLOUR_JITTER / 2) for _ in range(3)], 0, 1).astype(np.float32)


def apply(effects: TextEffects, coverage: np.ndarray, ink_height: float, grain: np.ndarray) -> InkLayers:
    """Paints coverage whose text is `ink_height` pixels high and stands in the middle."""
    height, width = coverage.shape
    specks, streaks = grain
    fill = coverage
    if effects.chalk:
        fill = fill * np.clip(1 - effects.chalk * (0.3 + 0.35 * specks), 0, 1)
    if effects.marker:
        fill = fill * np.clip(1 - effects.marker * (0.25 + 0.22 * streaks), 0, 1)
    body = spread(coverage, effects.outline * ink_height) if effects.outline else fill
    shadow = np.zeros_like(fill)
    if effects.shadow_opacity:
        shift = np.hstack([np.eye(2), np.array(effects.shadow_shift)[:, None] * ink_height])
        cast = cv2.GaussianBlur(cv2.warpAffine(body, shift, (width, height)), (0, 0), effects.shadow_blur * ink_height)
        shadow = cast * effects.shadow_opacity * (1 - body)
    parts = cv2.merge([fill, body - fill, shadow])
    if effects.blur:
        parts = cv2.GaussianBlur(parts, (0, 0), effects.blur * ink_height)
    depth = np.clip((np.arange(height, dtype=np.float32) - height / 2) / ink_height + 0.5, 0, 1)[:, None]
    colours = np.ones((height, 3, 4), np.float32)
    colours[:, 0, :3] = effects.top + depth * (effects.bottom - effects.top)
    colours[:, 1:, :3] = effects.outline_colour, effects.shadow_colour
    return InkLayers(parts @ colours, parts)
