"""The plain or gently shaded surface that most slide text lies on."""

from dataclasses import dataclass

import cv2
import numpy as np

from ktrans.contracts.geometry import Box
from ktrans.imaging.fill import smooth_fill
from ktrans.imaging.pixels import LUMA, grow, strongest

PLAIN = 7
"""Levels. On a plain background nearly every pixel is this close to a smooth surface."""
COLOUR_NOISE = 2.5
"""How many times as far a single channel may stray."""
PLAIN_SHARE = 0.72
"""Of what lies round the text. The rest may be a box or a picture beside it."""
FLAT = 1.5
"""Levels. A page that is mostly this close to one colour is filled with that colour."""
STRUCTURE = 20
"""Pixels. Codec ringing does not reach far from the glyphs with more."""
SAMPLES = 2000
BAR_COLUMNS, BAR_ROW = 500, 5
"""The most columns of a bar that are sampled, and the fewest pixels that give a row's colour."""
BANDED = 0.88
"""The share of what shows among a block's glyphs that has its row's colour, on a bar."""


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

    def structures(self, far: np.ndarray, clear: np.ndarray, reach: float) -> np.ndarray:
        """What is neither text nor page, such as the side of a box or a watermark. It runs on `far` from the glyphs.

        Glyphs cut it into pieces, so what lies near it and has its colour belongs to it.
        """
        mask = self.off & clear
        count, labels = cv2.connectedComponents(mask.view(np.uint8))
        found = mask & (np.bincount(labels[mask & far], minlength=count) > STRUCTURE).take(labels)
        if not found.any():
            return found
        alike = strongest(cv2.absdiff(smooth_fill(self.crop, found), self.crop.astype(np.float32))) < 2 * PLAIN
        return found | mask & alike & grow(found, 2 * reach)

    def fill(self, strokes: np.ndarray, unknown: np.ndarray, other: np.ndarray) -> np.ndarray:
        """8-bit RGB. A structure does not bleed into the page, but strokes that lie on one are filled from it."""
        filled = (
            self.colours
            if self.flat
            else smooth_fill(self.crop, ~unknown & ~(self.off & (self.roughness < FLAT)) & ~other)
        )
        if (grow(other, 2) & strokes).any():
            lying = strokes & _goes_on(other, ~strokes & (other | ~self.off))
            filled = cv2.copyTo(smooth_fill(self.crop, other & ~strokes), lying.view(np.uint8), filled.copy())
        return cv2.convertScaleAbs(np.maximum(filled, 0))


def _goes_on(structure: np.ndarray, known: np.ndarray) -> np.ndarray:
    """Where a structure lies under what is not known.

    Sides and rules are mostly straight, so a gap in a row or a column with the same at both ends holds that too.
    """
    (across, width), (down, height) = _gaps(structure, known), (each.T for each in _gaps(structure.T, known.T))
    nearest = smooth_fill(cv2.merge([structure.view(np.uint8)] * 3), known)[..., 0] > 0.5
    return np.where(np.isinf(np.minimum(width, height)), nearest, np.where(width <= height, across, down))


def _gaps(structure: np.ndarray, known: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each pixel, whether its row's gap starts at the structure; and its length, infinite if its ends differ."""
    columns = np.arange(known.shape[1])
    before = np.maximum.accumulate(np.where(known, columns, 0), axis=1)
    after = np.minimum.accumulate(np.where(known, columns, columns[-1])[:, ::-1], axis=1)[:, ::-1]
    first, last = (np.take_along_axis(structure, end, axis=1) for end in (before, after))
    return first, np.where(first == last, after - before, np.inf)


def _apart(pixels: np.ndarray, colours: np.ndarray) -> np.ndarray:
    """In levels of brightness. A codec keeps colour far less well, most of all round white type on a vivid bar."""
    difference = pixels - colours
    return cv2.max(
        np.abs(cv2.transform(difference, LUMA[None])), strongest(np.abs(difference)) / np.float32(COLOUR_NOISE)
    )


def find_bar(crop: np.ndarray, glyphs: np.ndarray, shown: np.ndarray) -> Page | None:
    """A page on which each row has one colour, as a title bar does, however it is shaded from top to bottom."""
    text = Box.of_mask(glyphs)
    columns = slice(text.left, text.right, text.width // BAR_COLUMNS + 1)
    known = shown[:, columns]
    rows = np.flatnonzero(known.sum(axis=1) > BAR_ROW)
    if not np.isin(range(text.top, text.bottom), rows).mean() > PLAIN_SHARE:
        return None
    pixels = crop[:, columns]
    middles: np.ndarray = np.zeros((len(rows), 3))
    for at, row in enumerate(rows.tolist()):
        seen: np.ndarray = pixels[row].compress(known[row], axis=0)
        middles[at] = np.median(seen, axis=0)
    channels: list[np.ndarray] = [np.interp(np.arange(len(crop)), rows, channel) for channel in middles.T]
    profile = np.column_stack(channels)
    colours = profile.astype(np.float32)[:, None].repeat(crop.shape[1], axis=1)
    residual = _apart(crop.astype(np.float32), colours)
    among_glyphs = residual[text.slices][shown[text.slices]]
    if (among_glyphs <= PLAIN).mean() < BANDED:
        return None
    return Page(crop, colours, residual > PLAIN, True, float(np.median(among_glyphs)))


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
    residual = _apart(pixels, colours)
    if (residual[rows, columns] <= PLAIN).mean() < PLAIN_SHARE:
        return None
    return Page(crop, colours, residual > PLAIN, bool(flat), float(np.median(residual[rows, columns])))
