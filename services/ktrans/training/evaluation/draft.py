"""Flat type on an erased background, made from nothing but a style crop and a text."""

from dataclasses import dataclass

import cv2
import numpy as np

from ktrans.style.face_reader import INK_PERCENTILE, FaceReading
from ktrans.training.evaluation.measures import Picture
from ktrans.training.networks.eraser import inpaint
from ktrans.training.synthesis import lettering
from ktrans.training.synthesis.corpus import Corpus, Language
from ktrans.training.synthesis.pairs import DRAWING_EM, fill_box, neutral_coverage

FAMILIES: dict[Language, dict[str, str]] = {
    "en": {"sans": "Carlito", "serif": "Liberation Serif", "hand": "Comic Neue", "mono": "Liberation Mono"},
    "zh": {
        "sans": "Noto Sans CJK SC",
        "serif": "Noto Serif CJK SC",
        "hand": "AR PL KaitiM GB",
        "mono": "Noto Sans CJK SC",
    },
}
"""One face for each kind, all from the training set."""
RIM_ROWS = 3
RIM_BLUR_PIXELS = 15
LEAST_INK_LEVELS = 14  # Of 255: above a codec's ringing, and below the fringe of a shadow.
ROUGHNESS_FACTOR = 0.8  # On a photograph, ink must stand out by this much of what the top and bottom rims differ by.
MOST_INK_LEVELS = 50  # Legible text stands out by 75 or more.
HALO_PIXELS = 2
CORE = 0.8  # The middles of strokes have this much of the ink's contrast, or more.


@dataclass(frozen=True)
class Draft:
    style_crop: np.ndarray
    background: np.ndarray
    colour: np.ndarray
    matched: np.ndarray
    """The text's coverage in the face that the reader names."""
    neutral: np.ndarray

    def typeset(self, coverage: np.ndarray) -> np.ndarray:
        """Straight RGBA uint8."""
        return np.dstack([np.broadcast_to(self.colour, (*coverage.shape, 3)), coverage * 255]).round().astype(np.uint8)

    def lay(self, rgba: np.ndarray, coverage: np.ndarray) -> Picture:
        alpha = rgba[..., 3:] / 255
        return Picture((rgba[..., :3] * alpha + self.background * (1 - alpha)).round().astype(np.uint8), coverage)


def make_draft(corpus: Corpus, style_crop: np.ndarray, reading: FaceReading, text: str, language: Language) -> Draft:
    background = _erase(style_crop)
    contrast = np.linalg.norm(cv2.absdiff(style_crop, background), axis=2)
    colour = np.median(style_crop[contrast >= CORE * np.percentile(contrast, INK_PERCENTILE)], axis=0)
    matched = fill_box(lettering.draw(corpus.folder, _pen(corpus, reading, language), text, DRAWING_EM))
    return Draft(style_crop, background, colour, matched, neutral_coverage(corpus, text))


def _pen(corpus: Corpus, reading: FaceReading, language: Language) -> lettering.Pen:
    bold, italic = reading.bold > 0.5, reading.italic > 0.5
    family = FAMILIES[language][reading.kind]
    cuts = [face for face in corpus.parts["train"].faces if (face.family, face.language) == (family, language)]
    face = min(
        cuts or [corpus.neutral], key=lambda cut: (abs(cut.weight - (700 if bold else 400)), cut.italic != italic)
    )
    return lettering.Pen(
        face,
        spread_em=float(np.mean(lettering.FAUX_BOLD_EM)) * (bold and not face.bold),
        slant=float(np.mean(lettering.FAUX_SLANT)) * (italic and not face.italic),
    )


def _erase(crop: np.ndarray) -> np.ndarray:
    """Inpaints whatever stands out from a blend of the crop's top and bottom rims."""
    rims = cv2.blur(np.stack([crop[:RIM_ROWS].mean(0), crop[-RIM_ROWS:].mean(0)]), (RIM_BLUR_PIXELS, 1))
    ground = rims[0] + (rims[1] - rims[0]) * np.linspace(0, 1, len(crop))[:, None, None]
    least = np.clip(ROUGHNESS_FACTOR * np.abs(rims[1] - rims[0]).max(1), LEAST_INK_LEVELS, MOST_INK_LEVELS)
    mask = lettering.spread((np.abs(crop - ground).max(2) > least).astype(np.float32), HALO_PIXELS) > 0
    mask[:RIM_ROWS] = mask[-RIM_ROWS:] = False
    return inpaint(crop, mask)
