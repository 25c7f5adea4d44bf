"""Finds the bullet before a line, and the dots that lead on from it."""

import cv2
import numpy as np

from ktrans.contracts.geometry import Box
from ktrans.contracts.text import Label
from ktrans.imaging.pixels import grow, joined, runs, strongest
from ktrans.ocr.segmenter import MARGIN, SPECK
from ktrans.ocr.strips import Stretch

REACH = 3.0
"""In ems: how far before its line a marker may stand."""
LARGEST = 2.0
"""In ems. A larger shape is a picture, and stays where it is."""
SIDE = 1.2
"""In ems: the shortest side of a box. What stands outside it is no marker of the words within."""
FAINTEST = 0.25
"""Of a marker's own contrast: its pale side, or its shadow."""


def find_marker(line: Stretch) -> tuple[bool, Stretch | None]:
    """Whether there is one; and the marker, if it stands clear of everything else and can be moved."""
    strip, em = line.strip, line.em
    start = max(0, round(line.left - REACH * em))
    spans = joined(runs(strip.count(Label.MARKER)[start : line.left] > 0), MARGIN * em)
    if not spans or strip.ink[:, start + spans[-1][1] : line.left].sum() > 10 * SPECK * em**2:
        return False, None
    left, right = (start + edge for edge in spans[-1])
    walled = (strip.answer.labels[:, right + 2 : line.left] == Label.OTHER.value).sum(axis=0).max(initial=0) > SIDE * em
    if walled or strip.count(Label.LEADER)[max(0, round(left - em)) : left].any():
        return False, None
    window = Box(max(0, round(left - em)), 0, min(line.left, round(right + em)), len(strip.pixels))
    labels = strip.answer.labels[window.slices]
    seeds = labels == Label.MARKER.value
    seeds[:, : left - window.left] = False
    if seeds.sum() < SPECK * em**2:
        return False, None
    shape = _whole_shape(strip.pixels[window.slices], seeds)
    box = Box.of_mask(shape)
    if (
        not box.area
        or max(box.width, box.height) > LARGEST * em
        or shape.sum() < seeds.sum() / 2
        or box.left == 0 < window.left
        or shape[:, -1].sum() > em / 2
        or not 0 < box.top < box.bottom < len(shape)
    ):
        return True, None
    labels[shape] = Label.MARKER.value
    return True, Stretch(strip, window.left + box.left, window.left + box.right, (Label.MARKER,))


def _whole_shape(pixels: np.ndarray, seeds: np.ndarray) -> np.ndarray:
    """The segmenter finds a marker, but may miss part of it. Half a bullet must never be moved."""
    ground = np.median(pixels[grow(seeds, 6) & ~grow(seeds, 3)], axis=0) if not grow(seeds, 3).all() else pixels[0, 0]
    contrast = strongest(cv2.absdiff(pixels, np.full_like(pixels, ground)))
    _, shapes = cv2.connectedComponents((contrast > FAINTEST * contrast[seeds].max()).view(np.uint8))
    return np.isin(shapes, shapes[seeds & (shapes > 0)])


def find_leader(line: Stretch) -> Stretch | None:
    dots = runs(line.strip.count(Label.LEADER)[line.right :] > 0)
    if not dots or dots[0][0] > 1.5 * line.em:
        return None
    left, right = joined(dots, line.em)[0]
    return Stretch(line.strip, line.right + left, line.right + right, (Label.LEADER,))
