"""Tells what has come in front of a block from what has changed behind it. Images are float32 YUV."""

from dataclasses import dataclass

import cv2
import numpy as np

from ktrans.contracts.geometry import Box
from ktrans.imaging.pixels import grow, strongest

TOLERANCE = np.array([20, 13, 13], np.float32)
"""Levels of Y, U and V beyond what the pixels round a pixel showed. Codec noise stays within this."""
SPECK = 0.12
"""In line heights. A change smaller than this each way is noise."""
UNTOUCHED = 0.25
"""A change that surrounds strokes, and alters less than this share of them, lies behind them."""
ENCLOSED = 0.02
"""In squared line heights: the least area of stroke that shows whether a change passes behind it."""
WIDESPREAD = 0.3
"""A change of this share of what lies round the strokes, that spares them, is a new background."""
INTACT = 0.01
"""Of the strokes' middles. Nothing passes in front of most of a line and alters less."""
PICTURED = 0.6
"""A background with less than this share in one colour is a picture."""
MOVING = 0.6
"""The share of a line's length along which footage changes."""
POINTER = 1.5
"""In line heights."""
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

    def __init__(self, source: np.ndarray, background: np.ndarray, glyphs: np.ndarray, line_height: float) -> None:
        kernel = np.ones((3, 3), np.uint8)
        self.low = cv2.subtract(cv2.erode(source, kernel), (*TOLERANCE.tolist(), 0))
        self.high = cv2.add(cv2.dilate(source, kernel), (*TOLERANCE.tolist(), 0))
        self._source, self._glyphs, self._line_height = source, glyphs, line_height
        contrast = strongest(cv2.absdiff(source, background))
        self._cores = glyphs & (contrast > 0.7 * (np.percentile(contrast[glyphs], 80) if glyphs.any() else 0))
        self._around = grow(glyphs, 0.3 * line_height) & ~glyphs
        self._page = np.median(background[::8, ::8], axis=(0, 1))
        self._page_share = self._is_page(background).mean()
        self._hidden = self._pointers(background) if self._page_share > 0.9 else np.zeros_like(glyphs)

    def _is_page(self, image: np.ndarray, tolerances: float = 0.5) -> np.ndarray:
        low, high = (tuple((self._page + sign * tolerances * TOLERANCE).tolist()) for sign in (-1, 1))
        return cv2.inRange(image, low, high) > 0

    def _pointers(self, background: np.ndarray) -> np.ndarray:
        """Small marks among the glyphs that erasing has left."""
        marks = ~self._is_page(background, 2)
        if not marks.any():
            return marks
        count, labels, stats, _ = cv2.connectedComponentsWithStats(marks.view(np.uint8))
        small = stats[:, 2:4].max(axis=1) < POINTER * self._line_height
        among_glyphs = np.bincount(labels[grow(self._glyphs, 2)], minlength=count) > 0
        return grow(marks & (small & among_glyphs)[labels], 2)

    def check(self, frame: np.ndarray, window: Box) -> Occlusion:
        """`frame` shows this window of the patch."""
        glyphs, cores, hidden, around = (
            mask[window.slices] for mask in (self._glyphs, self._cores, self._hidden, self._around)
        )
        changed = cv2.inRange(frame, self.low[window.slices], self.high[window.slices]) == 0
        nothing = uncovered = np.zeros_like(changed)
        if hidden.any() and changed[hidden].mean() > 0.2 > changed[grow(hidden, 3) & ~hidden].mean():
            uncovered, changed = hidden, changed & ~hidden
        if self._page_share > PICTURED:
            # Bare page where a pointer or a neighbour used to be is not in front of anything.
            changed &= ~self._is_page(frame) | glyphs
        if np.count_nonzero(changed) <= SPECK * self._line_height:
            return Occlusion(nothing, nothing, uncovered)
        # The envelope of a thin stroke spans ink and page, so its middle is compared with itself.
        difference = cv2.absdiff(frame, self._source[window.slices])
        altered = cores & (cv2.inRange(difference, (0, 0, 0), tuple((2.5 * TOLERANCE).tolist())) == 0)
        widespread = np.count_nonzero(changed & around) > WIDESPREAD * np.count_nonzero(self._around)
        spoiled = np.count_nonzero(altered) / max(1, int(np.count_nonzero(cores)))
        if (widespread and spoiled < UNTOUCHED / 3) or (spoiled < INTACT and self._is_footage(changed & around)):
            return Occlusion(nothing, ~nothing, nothing)
        return Occlusion(*self._sorted(changed, altered, glyphs, cores), uncovered)

    def _is_footage(self, changed: np.ndarray) -> bool:
        """A picture that has just begun to move changes here and there, all along the line."""
        along = grow(changed.any(axis=0)[None], self._line_height / 2)
        return bool(self._page_share < PICTURED and along.sum() > MOVING * self._around.any(axis=0).sum())

    def _sorted(
        self, changed: np.ndarray, altered: np.ndarray, glyphs: np.ndarray, cores: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """Each connected change is in front, behind, or neither."""
        size = 2 * round(0.11 * self._line_height) + 3
        zones = cv2.morphologyEx(
            changed.view(np.uint8), cv2.MORPH_CLOSE, np.ones((size, size), np.uint8), borderValue=0
        )
        count, labels, stats, _ = cv2.connectedComponentsWithStats(zones | changed)

        def tally(mask: np.ndarray) -> np.ndarray:
            return np.bincount(labels[mask], minlength=count)

        extents = stats[:, 2:4].max(axis=1)
        real = extents > SPECK * self._line_height + 1
        real[0] = False
        enclosed, spoiled = tally(cores), tally(altered)
        behind = real & (enclosed > ENCLOSED * self._line_height**2) & (spoiled < UNTOUCHED * enclosed)
        if enclosed[behind].sum() > 0.2 * np.count_nonzero(self._cores):
            behind |= real & (spoiled <= UNTOUCHED * enclosed)
        recoloured = tally(changed & grow(glyphs, 1)) > RECOLOURED * tally(changed)
        if self._line_height > DISPLAY_TYPE:
            recoloured &= extents > 0.4 * self._line_height
        front = (real & ~behind & ~recoloured).take(labels) & (grow(changed | altered, 1) | ~cores)
        return front | (grow(front, 1) & ~glyphs), grow(behind.take(labels), size / 2) & ~front
