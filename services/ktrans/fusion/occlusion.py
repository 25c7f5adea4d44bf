"""Tells what has come in front of a block from what has changed behind it. Images are float32 YUV."""

from dataclasses import dataclass

import cv2
import numpy as np

from ktrans.strokes import grow

TOLERANCE = np.array([20, 13, 13], np.float32)
"""Levels of Y, U and V beyond what the pixels round a pixel showed. Codec noise stays within this."""
SPECK = 0.12
"""In line thicknesses. A change smaller than this each way is noise."""
UNTOUCHED = 0.25
"""A change that surrounds strokes, and alters less than this share of them, lies behind them."""
ENCLOSED = 0.02
"""In squared line thicknesses: the least area of stroke that shows whether a change passes behind it."""
RECOLOURED = 0.9
"""A change that lies this much on the strokes is the text itself changing colour."""


@dataclass(frozen=True)
class Occlusion:
    front: np.ndarray
    behind: np.ndarray


class Expectation:
    """What a frame shows where the block stands alone."""

    def __init__(self, source: np.ndarray, background: np.ndarray, glyphs: np.ndarray, thickness: float) -> None:
        kernel = np.ones((3, 3), np.uint8)
        self._low, self._high = cv2.erode(source, kernel) - TOLERANCE, cv2.dilate(source, kernel) + TOLERANCE
        self._glyphs, self._thickness = glyphs, thickness
        contrast = np.abs(source - background).max(axis=2)
        self._cores = glyphs & (contrast > 0.7 * (np.percentile(contrast[glyphs], 80) if glyphs.any() else 0))
        self._source = source
        self._page = np.median(background[::2, ::2], axis=(0, 1))
        self._on_page = (np.abs(background[::2, ::2] - self._page) < TOLERANCE / 2).all(axis=2).mean() > 0.6

    def check(self, frame: np.ndarray) -> Occlusion | None:
        """None if the frame shows nothing new."""
        changed = ((frame < self._low) | (frame > self._high)).any(axis=2)
        if self._on_page and changed.any():
            # Bare page where a pointer or a neighbour used to be is not in front of anything.
            changed &= (np.abs(frame - self._page) > TOLERANCE / 2).any(axis=2) | self._glyphs
        if not changed.any():
            return None
        # The envelope of a thin stroke spans ink and page, so its middle is compared with itself.
        altered = self._cores & (np.abs(frame - self._source) > 2.5 * TOLERANCE).any(axis=2)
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
        recoloured = tally(changed & grow(self._glyphs, 2)) > RECOLOURED * tally(changed)
        recoloured &= stats[:, 2:4].max(axis=1) > 0.4 * self._thickness
        front = (real & ~behind & ~recoloured)[labels]
        front &= grow(changed | altered, 1) | ~self._cores
        if not front.any() and not behind.any():
            return None
        return Occlusion(front | (grow(front, 1) & ~self._glyphs), grow(behind[labels], size / 2) & ~front)
