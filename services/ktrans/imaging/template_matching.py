"""Measures how much of a block's text a picture shows, part by part. Images here are float32 luma."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from ktrans.contracts.geometry import IDENTITY, Box, Transform, shift
from ktrans.contracts.text import Line
from ktrans.imaging.lines import reading_order
from ktrans.imaging.pixels import grow
from ktrans.imaging.strokes import find_strokes

PART_LENGTH = 0.8
"""In line heights: about one Chinese character or two letters."""
MAX_PARTS = 64
SLIGHT = 0.05
"""A part with less than this share of the mean part's detail is a gap between words, and says nothing."""


@dataclass(frozen=True)
class TemplateMatch:
    """A least-squares fit of the block's detail to a picture's."""

    opacity: float
    match: float
    """The correlation of the two, once the picture without the block is accounted for."""
    part_opacity: np.ndarray
    part_match: np.ndarray
    part_clutter: np.ndarray
    """The detail that the fit leaves unexplained, against the part's own."""


class Template:
    """A block as it was read. Its detail is a band-pass image, which no smooth background disturbs."""

    def __init__(self, box: Box, crop: np.ndarray, lines: list[Line], luma: np.ndarray) -> None:
        self.box, self.luma, self.lines = box, luma, lines
        self.line_height = float(np.median([line.height for line in lines]))
        self.glyphs = np.zeros(luma.shape, bool)
        self.difference = np.zeros(crop.shape, np.float32)
        for line in lines:
            strokes = find_strokes(crop, line, box)
            place = strokes.box.within(box).slices
            self.glyphs[place] |= strokes.glyphs
            cv2.copyTo(strokes.difference, strokes.glyphs.view(np.uint8), self.difference[place])
        self._scale = max(0.7, self.line_height / 50)
        self.support = grow(self.glyphs, 2 * self._scale)
        self.detail = self.detail_of(luma)

    @cached_property
    def _parts(self) -> tuple[int, np.ndarray]:
        count = int(np.clip(sum(line.length for line in self.lines) / (PART_LENGTH * self.line_height), 1, MAX_PARTS))
        return count, reading_order(self.lines, self.box)[self.support].astype(np.int32) * count // 256

    def detail_of(self, luma: np.ndarray) -> np.ndarray:
        return cv2.GaussianBlur(luma, (0, 0), self._scale) - cv2.GaussianBlur(luma, (0, 0), 2.5 * self._scale)

    def part_sums(self, image: np.ndarray) -> np.ndarray:
        count, part = self._parts
        return np.bincount(part, image[self.support], count)

    def cut(self, picture: np.ndarray, transform: Transform = IDENTITY) -> np.ndarray:
        """The part of a picture in which the block would stand, brought back to the block's own place."""
        if transform == IDENTITY:
            return picture[self.box.slices]
        matrix = (transform.matrix @ shift(self.box.left, self.box.top))[:2]
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        return cv2.warpAffine(picture, matrix, self.luma.shape[::-1], flags=flags, borderMode=cv2.BORDER_REPLICATE)

    def compare(self, luma: np.ndarray, without: np.ndarray | None = None) -> TemplateMatch:
        """Fit `luma` as a mix of the block and of `without`: the detail of whatever it fades from or to."""
        count, part = self._parts
        own, seen = self.detail[self.support], self.detail_of(luma)[self.support]
        rest = seen
        if without is not None and (energy := float((other := without[self.support]) @ other)) > 1e-4 * own @ own:
            unique = own - other * (own @ other / energy)
            rest = seen - other * (seen @ other / energy)
            opacity = float(rest @ unique / (unique @ unique + 1e-3))
            match = _cosine(rest, unique)
            rest = seen - other * ((seen - opacity * own) @ other / energy)
        else:
            opacity, match = float(seen @ own / (own @ own + 1e-3)), _cosine(seen, own)
        power, cross, found = (np.bincount(part, terms, count) for terms in (own * own, own * rest, rest * rest))
        telling = np.flatnonzero(power > SLIGHT * power.mean()) if power.any() else np.arange(count)
        nearest = telling[np.abs(np.arange(count)[:, None] - telling).argmin(axis=1)]
        power, cross, found = power[nearest] + 1e-3, cross[nearest], found[nearest] + 1e-3
        clutter = np.sqrt(np.maximum(found - cross**2 / power, 0) / power)
        return TemplateMatch(opacity, match, cross / power, cross / np.sqrt(power * found), clutter)


def _cosine(first: np.ndarray, second: np.ndarray) -> float:
    return float(first @ second / (np.sqrt(float(first @ first) * float(second @ second)) + 1e-3))
