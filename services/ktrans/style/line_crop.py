"""One line of source text, laid level and lifted off its background."""

from functools import cached_property

import cv2
import numpy as np

from ktrans.contracts.geometry import Box
from ktrans.contracts.text import Line
from ktrans.imaging.labels import chances_at, mapped, segmentation_of
from ktrans.imaging.pixels import GRAINY, LUMA, edges_of, grow, percentile
from ktrans.imaging.plane import Plane
from ktrans.imaging.strokes import FRINGE, find_strokes

FRINGE_SHARE = 0.06
"""In line heights: how far a large glyph's soft edge reaches."""
ONE_HUE = 10
"""Levels: the spread of a board's saturation. Chalk dust and shadows hardly change it."""
SOLID = 4.5
"""Pixels. The middle of a stroke this wide shows its true colour, even with chroma at half size."""
EDGED = 0.12
"""Against the ink's own contrast. Codec ringing and sharpening come to less."""
SOME_LUMA = 0.25
"""Ink whose brightness differs by less than this share of its colour's difference is measured by its colour."""


class LineCrop:
    """Arrays cover `box`, which is in the level picture. Columns and rows count from its corner."""

    def __init__(self, still: np.ndarray, line: Line, plane: Plane) -> None:
        self.line, self._level = line, mapped(line, plane.to_picture.T)
        self.quad = Box.around(self._level.points.round(2))
        window = self.quad.grown(0.5 * line.height + 2)
        pixels = plane.cut(still, window)
        strokes = find_strokes(pixels, self._level, window)
        self.box, self.pixels = strokes.box, pixels[strokes.box.within(window).slices]
        self.labels, self.background = strokes.labels, strokes.background
        self.glyphs, self.decoration, self.foreign = strokes.glyphs, strokes.decoration, strokes.foreign
        top, bottom = self._level.points[[0, 3], 1]
        self.em = segmentation_of(line).em
        self.baseline = float(top + segmentation_of(line).baseline * (bottom - top) - self.box.top)
        near = grow(self.glyphs, max(FRINGE, FRINGE_SHARE * line.height)) & ~grow(self.foreign | self.decoration, 1)
        self.difference = strokes.difference * (near | self.glyphs)[..., None]
        self.contrast = self._contrast(strokes.difference)
        """How far each pixel is from the background, towards the ink, in levels."""
        self.ink = Box.of_mask(self.glyphs) if self.glyphs.any() else self.quad.within(self.box)

    def _contrast(self, rough: np.ndarray) -> np.ndarray:
        mean = rough[self.glyphs].mean(axis=0) if self.glyphs.any() else LUMA
        by_luma = abs(mean @ LUMA) > SOME_LUMA * np.abs(mean).max()
        axis = LUMA * np.sign(mean @ LUMA) if by_luma else mean / (np.abs(mean).sum() + 1e-6)
        return np.maximum(cv2.transform(self.difference, axis[None].astype(np.float32)), 0)

    @cached_property
    def _is_edged(self) -> bool:
        """Does something darker or lighter than both ink and background, such as an outline, lie round the strokes?"""
        luma = self.difference @ LUMA
        against = -luma * np.sign(luma[self.glyphs].sum())
        return bool(against[against > 0].sum() > EDGED * -against[against < 0].sum())

    @property
    def is_filmed(self) -> bool:
        """A board has grain, where a drawn slide is even, and one colour, where a photograph has many."""
        clear = ~grow(self.labels > 0, 2 * FRINGE)
        grainy = clear.any() and (edges_of(self.pixels)[clear] > 0).mean() > GRAINY
        return bool(grainy and np.ptp(self.pixels[clear].astype(np.int16), axis=1).std() < ONE_HUE)

    def unevenness(self, columns: slice) -> float:
        """How far the middles of the strokes stray from one colour, in levels. Thin strokes cannot show it."""
        solid = cv2.erode(self.glyphs[:, columns].astype(np.uint8), np.ones((5, 5), np.uint8)) > 0
        if np.count_nonzero(solid) < 0.05 * np.count_nonzero(self.glyphs[:, columns]) + 10:
            return 0.0
        colours = self.pixels[:, columns][solid]
        return float(np.abs(colours - np.median(colours, axis=0)).max(axis=1).mean())

    def crop(self, columns: slice = slice(None)) -> np.ndarray:
        """The line's pixels, with the margin that the networks are trained on."""
        left, right, _ = columns.indices(self.box.width)
        ink = self.ink & Box(left, 0, right, self.box.height)
        return self.pixels[((ink if ink.area else self.ink).grown(0.2 * self.ink.height) & Box.of(self.pixels)).slices]

    def column_at(self, share: float) -> float:
        """For a place along the line, as `Line.centres` counts."""
        start, end = self._level.points[:2, 0]
        return float(start + share * (end - start) - self.box.left)

    def chance(self, row: int, columns: slice) -> float:
        """Of BOLD or ITALIC."""
        xs = self.box.left + np.linspace(columns.start, columns.stop, 8)
        return float(chances_at(self._level, row, np.column_stack([xs, np.full(8, self.quad.centre.y)])).mean())

    def boundary(self, index: int) -> int:
        """The column at which a character starts: the emptiest between it and the one before."""
        before, after = self.line.text[:index].rstrip(), self.line.text[index:].lstrip()
        if not before or not after:
            return self.ink.right if before else self.ink.left
        first, last = (self.column_at(self.line.centres[at]) for at in (len(before) - 1, -len(after)))
        first, last = min(first, last), max(first, last)
        columns = np.arange(int(first), int(last) + 1).clip(0, self.box.width - 1)
        density = cv2.blur(self.contrast[:, columns].sum(axis=0)[None], (3, 1))[0]
        off_centre = np.abs(columns - (first + last) / 2) / (last - first + 1)
        return int(columns[np.argmin(density / (density.max() + 1) + off_centre)])

    def columns(self, start: int, end: int) -> slice:
        left = self.boundary(start)
        return slice(left, max(left + 1, self.boundary(end)))

    def colour(self, columns: slice, peak_coverage: float = 1.0) -> np.ndarray:
        """The ink's RGB. Thin strokes never cover more of a pixel than `peak_coverage`."""
        contrast, glyphs = self.contrast[:, columns], self.glyphs[:, columns]
        if contrast.sum() < 1 or not glyphs.any():
            return self.background[:, columns].mean(axis=(0, 1))
        # The labels of a dense character take in the gaps between its strokes.
        inked = glyphs if self._is_edged else glyphs & (contrast > peak(contrast) / 2)
        depth = cv2.distanceTransform(inked.astype(np.uint8), cv2.DIST_L2, 3)
        if np.count_nonzero(solid := depth > SOLID / 2) > 0.15 * np.count_nonzero(glyphs):
            return np.median(self.pixels[:, columns][solid], axis=0)
        if self._is_edged:
            return np.median(self.pixels[:, columns][glyphs & (contrast >= percentile(contrast[glyphs], 65))], axis=0)
        # Blur and subsampling spread colour but keep its sum, so the sums give the hue and the peak gives the strength.
        ground = np.tensordot(contrast, self.background[:, columns], 2) / contrast.sum()
        direction = self.difference[:, columns].sum(axis=(0, 1)) / contrast.sum()
        return np.clip(ground + direction * peak(contrast) / peak_coverage, 0, 255)


def peak(coverage: np.ndarray) -> float:
    """The level of the middles of the strokes."""
    inked = coverage[coverage > 0.35 * coverage.max()]
    return percentile(inked, 85) if inked.size else 1.0


def gradient(coverage: np.ndarray) -> np.ndarray:
    return cv2.magnitude(
        cv2.Sobel(coverage, cv2.CV_32F, 1, 0, scale=1 / 8), cv2.Sobel(coverage, cv2.CV_32F, 0, 1, scale=1 / 8)
    )


def stroke_width(coverage: np.ndarray) -> float:
    """In pixels: twice the area over the outline. Neither depends on the ink's strength."""
    floor = 0.08 * peak(coverage)
    clean = np.maximum(coverage - floor, 0)
    return float(2 * clean.sum() / (gradient(np.pad(clean, 1)).sum() + 1e-6))


def lean(coverage: np.ndarray, slants: tuple[float, ...]) -> float:
    """The one of these slants, forwards for each pixel of height, along which the strokes line up best."""
    height, width = coverage.shape

    def alignment(slant: float) -> float:
        matrix = np.array([[1, slant, height - slant * height / 2], [0, 1, 0]])
        profile = cv2.warpAffine(coverage, matrix, (width + 2 * height, height)).sum(axis=0)
        return float(np.square(np.diff(cv2.GaussianBlur(profile[None], (0, 0), 1)[0])).sum())

    return max(slants, key=alignment)
