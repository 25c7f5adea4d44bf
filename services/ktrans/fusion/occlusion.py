"""Tells what has come in front of a block from what has changed behind it. Images are float32 YUV."""

from dataclasses import dataclass

import cv2
import numpy as np

from ktrans.strokes import grow, strongest

TOLERANCE = np.array([20, 13, 13], np.float32)
"""Levels of Y, U and V beyond what the pixels round a pixel showed. Codec noise stays within this."""
SPECK = 0.12
"""In line thicknesses. A change smaller than this each way is noise."""
UNTOUCHED = 0.25
"""A change that surrounds strokes, and alters less than this share of them, lies behind them."""
ENCLOSED = 0.02
"""In squared line thicknesses: the least area of stroke that shows whether a change passes behind it."""
WIDESPREAD = 0.3
"""A change of this share of what lies round the strokes, that spares them, is a new background."""
POINTER = 1.5
"""In line thicknesses."""
RECOLOURED = 0.9
"""A change that lies this much on the strokes is the text itself changing colour."""


DISPLAY_TYPE = 70
"""Pixels. A pointer fits inside the strokes of thicker lines."""


@dataclass(frozen=True)
class Occlusion:
    front: np.ndarray
    behind: np.ndarray
    uncovered: np.ndarray
    """Strokes that a pointer hid when the block was read."""


class Expectation:
    """What a frame shows where the block stands alone."""

    def __init__(self, source: np.ndarray, background: np.ndarray, glyphs: np.ndarray, thickness: float) -> None:
        kernel = np.ones((3, 3), np.uint8)
        self._low, self._high = cv2.erode(source, kernel) - TOLERANCE, cv2.dilate(source, kernel) + TOLERANCE
        self._source, self._glyphs, self._thickness = source, glyphs, thickness
        contrast = strongest(cv2.absdiff(source, background))
        self._cores = glyphs & (contrast > 0.7 * (np.percentile(contrast[glyphs], 80) if glyphs.any() else 0))
        self._page = np.median(background[::4, ::4], axis=(0, 1))
        self._around = grow(glyphs, 0.3 * thickness) & ~glyphs | (not glyphs.any())
        bare = self._is_page(background)
        self._on_page = bare.mean() > 0.6
        marks = ~self._is_page(background, 2)
        _, labels, stats, _ = cv2.connectedComponentsWithStats(marks.view(np.uint8))
        small = stats[:, 2:4].max(axis=1) < POINTER * thickness
        among_glyphs = np.bincount(labels[grow(glyphs, 2)], minlength=len(stats)) > 0
        self._hidden = grow(marks & (small & among_glyphs)[labels], 2) & (bare.mean() > 0.9)

    def _is_page(self, image: np.ndarray, tolerances: float = 0.5) -> np.ndarray:
        low, high = (tuple((self._page + sign * tolerances * TOLERANCE).tolist()) for sign in (-1, 1))
        return cv2.inRange(image, low, high) > 0

    def check(self, frame: np.ndarray) -> Occlusion | None:
        """None if the frame shows nothing new."""
        changed = cv2.inRange(frame, self._low, self._high) == 0
        uncovered = np.zeros_like(changed)
        if (
            self._hidden.any()
            and changed[self._hidden].mean() > 0.2 > changed[grow(self._hidden, 3) & ~self._hidden].mean()
        ):
            uncovered, changed = self._hidden, changed & ~self._hidden
        if self._on_page:
            # Bare page where a pointer or a neighbour used to be is not in front of anything.
            changed &= ~self._is_page(frame) | self._glyphs
        if np.count_nonzero(changed) <= SPECK * self._thickness and not uncovered.any():
            return None
        # The envelope of a thin stroke spans ink and page, so its middle is compared with itself.
        altered = self._cores & (
            cv2.inRange(cv2.absdiff(frame, self._source), (0, 0, 0), tuple((2.5 * TOLERANCE).tolist())) == 0
        )
        size = 2 * round(0.11 * self._thickness) + 3
        zones = cv2.morphologyEx(
            changed.view(np.uint8), cv2.MORPH_CLOSE, np.ones((size, size), np.uint8), borderValue=0
        )
        count, labels, stats, _ = cv2.connectedComponentsWithStats(zones | changed)

        def tally(mask: np.ndarray) -> np.ndarray:
            return np.bincount(labels[mask], minlength=count)

        real = stats[:, 2:4].max(axis=1) > SPECK * self._thickness + 1
        real[0] = False
        cores, spoiled = tally(self._cores), tally(altered)
        behind = real & (cores > ENCLOSED * self._thickness**2) & (spoiled < UNTOUCHED * cores)
        if cores[behind].sum() > 0.2 * self._cores.sum():
            behind |= real & (spoiled <= UNTOUCHED * cores)
        if changed[self._around].mean() > WIDESPREAD and spoiled.sum() < UNTOUCHED / 3 * self._cores.sum():
            return Occlusion(np.zeros_like(changed), np.ones_like(changed), np.zeros_like(changed))
        recoloured = tally(changed & grow(self._glyphs, 1)) > RECOLOURED * tally(changed)
        if self._thickness > DISPLAY_TYPE:
            recoloured &= stats[:, 2:4].max(axis=1) > 0.4 * self._thickness
        front = (real & ~behind & ~recoloured)[labels]
        front &= grow(changed | altered, 1) | ~self._cores
        if not (front.any() or behind.any() or uncovered.any()):
            return None
        return Occlusion(front | (grow(front, 1) & ~self._glyphs), grow(behind[labels], size / 2) & ~front, uncovered)
