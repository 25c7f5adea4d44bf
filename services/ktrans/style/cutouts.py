"""Lifts an object, a marker or a leader off its background, with its own pixels."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from ktrans.contracts.geometry import Box
from ktrans.contracts.text import Block, Label
from ktrans.imaging.fill import smooth_fill
from ktrans.imaging.labels import among
from ktrans.imaging.pixels import grow, strongest
from ktrans.imaging.plane import Plane
from ktrans.imaging.strokes import FRINGE
from ktrans.style.line_crop import LineCrop, peak

NOISE = 5
"""Levels. What differs less from its background is the codec's, and is left behind."""
MOSTLY = 0.75
"""A stroke with this share in an object's columns belongs to it whole."""
OVERLAP = 0.35
"""In ems: how far a pasted formula may run into the words beside it."""
STOPS = tuple(",.，。")
STOP = 0.27, 0.4
"""In ems: the most that one is wide or stands above the baseline, and that it is high."""
SLIVER = 0.03
"""In square ems."""
LETTER = 0.38, 0.8
"""In ems: the heights of letters and digits. Brackets are taller."""
STANDING = -0.16, 0.09
"""In ems below the line's baseline: where such a letter may end. A descender or a subscript ends lower."""


@dataclass(frozen=True, eq=False)
class Cutout:
    text: str
    premultiplied: np.ndarray
    box: Box
    """Where it stood, in the level picture."""
    baseline: float
    """Of its line, in the level picture."""


def cut_objects(still: np.ndarray, block: Block, plane: Plane) -> list[Cutout]:
    """One for each object."""
    cutouts = []
    for line in block.lines:
        if own := [each for each in block.objects if line.start <= each.start < line.start + len(line.text)]:
            crop = LineCrop(still, line, plane)
            for each in own:
                columns = crop.columns(each.start - line.start, each.end - line.start)
                if each.right:
                    columns = slice(*(max(0, round(crop.column_at(side))) for side in (each.left, each.right)))
                cutout = cut_out(
                    crop, block.text[each.start : each.end], columns, block.text[each.end :].startswith(STOPS)
                )
                cutouts.append(replace(cutout, baseline=crop.box.top + own_baseline(crop, columns)))
    return cutouts


def own_baseline(crop: LineCrop, columns: slice = slice(None)) -> float:
    """The row on which its letters stand. Chinese characters have no baseline, so their line's is only an estimate."""
    own = np.zeros_like(crop.glyphs, np.uint8)
    own[:, columns] = crop.glyphs[:, columns]
    _, _, stats, _ = cv2.connectedComponentsWithStats(own)
    heights, drops = stats[1:, 3] / crop.em, (stats[1:, 1] + stats[1:, 3] - crop.baseline) / crop.em
    standing = (LETTER[0] < heights) & (heights < LETTER[1]) & (STANDING[0] < drops) & (drops < STANDING[1])
    return crop.baseline + crop.em * float(np.median(drops[standing])) if standing.any() else crop.baseline


def _own_strokes(crop: LineCrop, drawn: np.ndarray, within: np.ndarray) -> np.ndarray:
    """An italic letter leans out of its columns and a word may lean in, and neither is cut there.

    Where a symbol runs into a character, their labels part them.
    """
    count, pieces = cv2.connectedComponents(crop.glyphs.view(np.uint8))
    inside, whole = (np.bincount(pieces[mask], minlength=count) for mask in (crop.glyphs & within, crop.glyphs))
    share, maths = (inside / np.maximum(whole, 1)).take(pieces), among(crop.labels, Label.MATHS)
    leans_in = grow(crop.glyphs & (share < 1 - MOSTLY), 1) & ~grow(maths, 1)
    leans_out = (share > MOSTLY) | (share > 0) & grow(maths, 1) & grow(within[None], OVERLAP * crop.em)
    return _without_slivers(crop, drawn & within & ~leans_in | crop.glyphs & leans_out)


def _without_slivers(crop: LineCrop, strokes: np.ndarray) -> np.ndarray:
    """A small piece that was cut off the character beside an object is no part of it."""
    own, rest = strokes & crop.glyphs, crop.glyphs & ~strokes
    count, pieces, stats, _ = cv2.connectedComponentsWithStats(own.view(np.uint8))
    cut_off = np.bincount(pieces[own & grow(rest, 1)], minlength=count) > 0
    areas = stats[:, cv2.CC_STAT_AREA]
    slivers = (cut_off & (areas < min(SLIVER * crop.em**2, areas[1:].max(initial=0) / 2))).take(pieces)
    return _without(strokes, slivers, own)


def _without_stop(crop: LineCrop, strokes: np.ndarray) -> np.ndarray:
    """The translation has its own comma or full stop, though the source's may stand within an object's columns."""
    own = strokes & crop.glyphs
    count, pieces, stats, _ = cv2.connectedComponentsWithStats(own.view(np.uint8))
    if count < 3:
        return strokes
    last = 1 + int((stats[1:, 0] + stats[1:, 2] / 2).argmax())
    _, top, width, height, _ = stats[last] / crop.em
    if width > STOP[0] or height > STOP[1] or top < crop.baseline / crop.em - STOP[0]:
        return strokes
    return _without(strokes, pieces == last, own)


def _without(strokes: np.ndarray, pieces: np.ndarray, own: np.ndarray) -> np.ndarray:
    """Less these pieces and their soft edges, except close to the object's other glyphs."""
    return strokes & ~(grow(pieces, FRINGE) & ~grow(own & ~pieces, 1))


def cut_out(crop: LineCrop, text: str = "", columns: slice = slice(None), before_stop: bool = False) -> Cutout:
    within = np.zeros(crop.box.width, bool)
    within[columns] = True
    drawn, band = (
        crop.glyphs | ~among(crop.labels, Label.BACKGROUND, Label.OTHER, Label.BAND),
        crop.labels == Label.BAND.value,
    )
    # A chip reaches past its code, and into the gaps that part the code from the words beside it.
    inked = np.flatnonzero(drawn.any(axis=0) & ~within)
    first, last = np.flatnonzero(within)[[0, -1]] if within.any() else (0, 0)
    reach = np.zeros_like(within)
    reach[max([0, *inked[inked < first] + FRINGE]) : min([len(within), *inked[inked > last] - FRINGE + 1])] = True
    strokes = _own_strokes(crop, drawn, within)
    strokes = _without_stop(crop, strokes) if before_stop else strokes
    own = strokes | band & (reach | within)
    mask = grow(own, FRINGE) & ~grow(crop.foreign | drawn & ~strokes, 1) | own
    ground = smooth_fill(crop.pixels, ~grow(drawn | band | crop.foreign, FRINGE)) if band.any() else crop.background
    difference = (crop.pixels - ground) * mask[..., None]
    strength = strongest(np.abs(difference))
    difference *= (strength > NOISE)[..., None]
    box = Box.of_mask(strength > NOISE)
    box = box if box.area else Box(first, 0, first + 1, 1)
    difference, ground, strength = difference[box.slices], ground[box.slices], strength[box.slices]
    # No colour can differ from its background by more than the way to black or white.
    least = strongest(np.abs(difference) / np.maximum(np.where(difference < 0, ground, 255 - ground), 1))
    alpha = (np.maximum(strength / peak(strength), least).clip(max=1) * (strength > NOISE))[..., None]
    pixels = np.dstack([np.clip(ground * alpha + difference, 0, 255 * alpha), alpha]).astype(np.float32)
    return Cutout(text, pixels, box.moved(crop.box.left, crop.box.top), crop.box.top + crop.baseline)
