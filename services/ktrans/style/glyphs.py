"""Measures and draws runs of text in one style, each glyph in the nearest face that has it."""

import math
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby

import cv2
import numpy as np
from PIL import Image, ImageDraw

from ktrans.contracts.style import FaceKind
from ktrans.language.writing import WIDE
from ktrans.style.fonts import FREETYPE, Face, Fonts

MEASURING_SIZE = 256
"""Pixels. Hinting moves nothing that matters at this size."""
DRAWING_SIZE = 56
"""Pixels. Smaller type is drawn this large and reduced, so that it is unhinted and placed to a fraction of a pixel."""
SLANT = 0.2
EMBOLDEN = 0.022 / 300
"""In ems on each side of a stroke, for each unit of weight that the nearest face lacks."""
ABOVE, BELOW = 1.1, 0.4
"""In ems from the baseline: room for any accent or descender."""


class MissingGlyph(Exception):
    pass


@dataclass(frozen=True)
class Type:
    """A face as a style names it."""

    fonts: Fonts
    kind: FaceKind
    family: str = ""
    weight: int = 400
    italic: bool = False
    language: str = "zh"
    upright: bool = False
    """Wide characters are turned back, to stand upright in a line that runs down."""

    def runs(self, text: str) -> list[tuple[Face, str]]:
        return [(face, "".join(run)) for face, run in groupby(text, self._face)]

    def width(self, text: str) -> float:
        """In ems."""
        return sum(_advance(face, run) for face, run in self.runs(text))

    def draw(self, canvas: np.ndarray, text: str, x: float, baseline: float, size: float, squeeze: float = 1.0) -> None:
        """Add the text's coverage to a float32 canvas."""
        zoom = min(4, math.ceil(DRAWING_SIZE / size))
        left, top = math.floor(x - 0.4 * size), math.floor(baseline - ABOVE * size)
        width, height = math.ceil((self.width(text) + 1) * size), math.ceil((ABOVE + BELOW) * size) + 1
        large = np.zeros((height * zoom, round(width * zoom / squeeze)), np.uint8)
        along = (x - left) / squeeze
        for face, run in self.runs(text):
            for piece in run if self.upright and WIDE.search(run) else [run]:
                origin = along * zoom, (baseline - top) * zoom
                cv2.max(large, self._drawn(face, piece, origin, size * zoom, large.shape), large)
                along += _advance(face, piece) * size
        small = cv2.resize(large, (width, height), interpolation=cv2.INTER_AREA)
        target = canvas[max(top, 0) : max(top + height, 0), max(left, 0) : max(left + width, 0)]
        source = small[max(-top, 0) :, max(-left, 0) :][: target.shape[0], : target.shape[1]]
        np.maximum(target, source / np.float32(255), out=target)

    def _face(self, character: str) -> Face:
        face = self.fonts.choose(character, self.family, self.kind, self.weight, self.italic, self.language)
        if face is None:
            raise MissingGlyph(character)
        return face

    def _drawn(
        self, face: Face, text: str, origin: tuple[float, float], size: float, shape: tuple[int, ...]
    ) -> np.ndarray:
        image = Image.new("L", (shape[1], shape[0]))
        lacking = self.weight - face.weight
        stroke = EMBOLDEN * lacking * size if lacking >= 200 else 0
        with FREETYPE:
            ImageDraw.Draw(image).text(origin, text, 255, face.at(round(size, 2)), anchor="ls", stroke_width=stroke)
        pixels = np.asarray(image)
        if self.upright and WIDE.match(text):
            centre = origin[0] + size / 2, origin[1] - 0.38 * size
            return cv2.warpAffine(pixels, cv2.getRotationMatrix2D(centre, 90, 1), image.size)
        if self.italic and not face.italic:
            return cv2.warpAffine(pixels, np.array([[1, -SLANT, SLANT * origin[1]], [0, 1, 0]]), image.size)
        return pixels


@lru_cache(maxsize=1 << 14)
def _advance(face: Face, text: str) -> float:
    with FREETYPE:
        return face.at(MEASURING_SIZE).getlength(text) / MEASURING_SIZE
