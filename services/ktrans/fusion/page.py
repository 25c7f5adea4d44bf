"""The plain or gently shaded surface that most slide text lies on."""

from dataclasses import dataclass

import cv2
import numpy as np

from ktrans.imaging.fill import smooth_fill
from ktrans.imaging.pixels import strongest

PLAIN = 7
"""Levels. On a plain background nearly every pixel is this close to a smooth surface."""
PLAIN_SHARE = 0.72
"""Of what lies round the text. The rest may be a box or a picture beside it."""
FLAT = 1.5
"""Levels. A page that is mostly this close to one colour is filled with that colour."""
STRUCTURE = 20
"""Pixels. Codec ringing does not reach far from the glyphs with more."""
SAMPLES = 2000


@dataclass(frozen=True)
class Page:
    crop: np.ndarray
    colours: np.ndarray
    """Float32 RGB, carried on under the text and under any box or picture beside it."""
    off: np.ndarray
    """The pixels that show something else."""
    flat: bool
    roughness: float
    """The median distance, in levels, of what lies round the text from the smooth surface."""

    def structures(self, far: np.ndarray, clear: np.ndarray) -> np.ndarray:
        """What is neither text nor page, such as the side of a box. It runs on `far` from the glyphs."""
        mask = self.off & clear
        count, labels = cv2.connectedComponents(mask.view(np.uint8))
        return mask & (np.bincount(labels[mask & far], minlength=count) > STRUCTURE).take(labels)

    def fill(self, strokes: np.ndarray, unknown: np.ndarray, other: np.ndarray, reach: float) -> np.ndarray:
        """8-bit RGB. A structure does not bleed into the page, but strokes that lie on one are filled from it."""
        filled = (
            self.colours
            if self.flat
            else smooth_fill(self.crop, ~unknown & ~(self.off & (self.roughness < FLAT)) & ~other)
        )
        if other.any():
            size = (2 * round(reach) + 1,) * 2
            on_it, on_page = (cv2.blur(mask.astype(np.float32), size) for mask in (other, ~self.off))
            if (lying := strokes & (on_page < 0.01) & (on_it > 0)).any():
                filled = cv2.copyTo(smooth_fill(self.crop, other & ~strokes), lying.view(np.uint8), filled.copy())
        return cv2.convertScaleAbs(np.maximum(filled, 0))


def find_page(crop: np.ndarray, around: np.ndarray, far: np.ndarray) -> Page | None:
    """None on a photo or a board. `around` lies next to the glyphs, and `far` beyond the reach of any effect."""
    step = np.count_nonzero(around) // SAMPLES + 1
    rows, columns = (axis[::step] for axis in np.nonzero(around))
    if len(rows) < 3 or not far.any():
        return None
    places, samples = np.stack([columns, rows, np.ones_like(rows)], axis=1), crop[rows, columns].astype(np.float32)
    slopes = np.vstack([np.zeros((2, 3)), np.median(samples, axis=0)])
    flat = (np.abs(samples - slopes[2]).max(axis=1) < FLAT).mean() > 0.5
    for _ in range(0 if flat else 2):
        near = np.abs(samples - places @ slopes).max(axis=1) < 2 * PLAIN
        slopes = np.linalg.lstsq(places[near], samples[near])[0] if near.sum() > 10 else slopes
    x, y = (np.arange(side, dtype=np.float32) for side in crop.shape[1::-1])
    colours = cv2.merge(
        [x * across + (y * down + level)[:, None] for across, down, level in slopes.T.astype(np.float32)]
    )
    pixels = crop.astype(np.float32)
    if not flat and (on_it := far & (strongest(cv2.absdiff(pixels, colours)) < 1.5 * PLAIN)).any():
        colours = smooth_fill(crop, on_it)
    residual = strongest(cv2.absdiff(pixels, colours))
    if (residual[rows, columns] <= PLAIN).mean() < PLAIN_SHARE:
        return None
    return Page(crop, colours, residual > PLAIN, bool(flat), float(np.median(residual[rows, columns])))
