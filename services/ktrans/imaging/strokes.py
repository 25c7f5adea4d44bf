"""A line's strokes at the picture's own resolution: the segmenter says whose they are, and contrast where they end."""

from dataclasses import dataclass

import cv2
import numpy as np

from ktrans.contracts.geometry import Box
from ktrans.contracts.text import Label, Line
from ktrans.imaging.fill import smooth_fill
from ktrans.imaging.labels import GLYPHS, among, label_size, labels_in
from ktrans.imaging.lines import quad_mask, surroundings
from ktrans.imaging.pixels import LUMA, grow, percentile, strongest

FAINTEST_WORD = 0.3
"""The contrast of the palest word on a line, against its strongest."""
GREY_SHARE = 0.25
"""Ink whose brightness has this share of its contrast is measured by that, since video keeps colour at half size."""
INK = 0.4
"""The coverage above which a pixel belongs to a glyph."""
SAME_INK = 0.3
"""Of its contrast."""
MISLED = 30
"""Levels. A background that is this far from what lies close to the glyphs is not theirs."""
OVERHANG = 0.2
"""In line heights: how far a glyph's tail or a subscript may pass the quad."""
FRINGE = 2
"""Pixels round a stroke that its soft edge and its subsampled colour reach."""


@dataclass(frozen=True)
class Strokes:
    """Arrays over `box`."""

    box: Box
    labels: np.ndarray
    glyphs: np.ndarray
    decoration: np.ndarray
    foreign: np.ndarray
    """What is not this line's: rules, borders, pen marks, the neighbouring lines."""
    background: np.ndarray
    """Float32 RGB, carried on under every stroke. A highlight counts as background."""
    difference: np.ndarray
    """Each pixel's RGB minus the background's."""


def find_strokes(image: np.ndarray, line: Line, at: Box | None = None) -> Strokes:
    """The strokes of one line in an RGB image, which is the whole picture or its crop `at`."""
    at = at or Box.of(image)
    box = surroundings([line], at)
    crop, labels, slack = image[box.within(at).slices], labels_in(line, box), max(1.0, 0.7 * label_size(line))
    own, decoration, foreign = among(labels, *GLYPHS), among(labels, Label.DECORATION), among(labels, Label.OTHER)
    plain = among(labels, Label.BACKGROUND, Label.BAND)
    missed = _missed(crop, own, plain | among(labels, Label.EFFECT), foreign, quad_mask(line, box), line.height)
    own, plain, foreign = own | missed, plain & ~missed, foreign & ~missed
    background = _background(crop, plain, own, max(FRINGE, slack))
    difference = crop - background
    glyphs = own
    if own.any():
        lighter = difference @ LUMA > 0
        near = own | grow(own, slack + 1) & (plain | among(labels, Label.EFFECT)) & (
            lighter == (lighter[own].mean() > 0.5)
        )
        glyphs = near & (_coverage(difference, own, line.height) > INK) | ~grow(~own, slack)
    return Strokes(box, labels, glyphs, decoration, foreign, background, difference)


def _background(crop: np.ndarray, plain: np.ndarray, own: np.ndarray, fringe: float) -> np.ndarray:
    """From what lies clear of all strokes. On a tight bar that is the page beyond it, and the gaps must tell."""
    background = smooth_fill(crop, ~grow(~plain, fringe))
    inked = own.sum(axis=1, keepdims=True)
    gaps = ~grow(~plain, 1) & (inked > inked.max() / 4)
    close = gaps & grow(own, fringe)
    if close.any() and percentile(np.abs(crop[close] - background[close]).max(axis=1), 80) > MISLED:
        return smooth_fill(crop, gaps)
    return background


def _missed(
    crop: np.ndarray, own: np.ndarray, plain: np.ndarray, foreign: np.ndarray, inside: np.ndarray, height: float
) -> np.ndarray:
    """What the segmenter passed over or cut off a glyph, though it has the ink's colour and lies in the quad."""
    around = inside & plain
    if not own.any() or not around.any():
        return np.zeros_like(own)
    ground, colours = np.median(crop[around][::5], axis=0), crop[own][::3]
    away = np.abs(colours - ground).max(axis=1)
    ink = np.median(colours[away >= percentile(away, 50)], axis=0)
    slack = SAME_INK * float(np.abs(ink - ground).max())
    count, shapes = cv2.connectedComponents(alike := cv2.inRange(crop, ink - slack, ink + slack))
    masks = ~inside, own, foreign, ~grow(inside, OVERHANG * height)
    outside, owned, other, beyond = (np.bincount(shapes[mask], minlength=count) for mask in masks)
    held = (outside == 0) | (beyond == 0) & (2 * owned > outside)
    return (alike > 0) & (plain | foreign & (4 * owned > other).take(shapes)) & held.take(shapes)


def _coverage(difference: np.ndarray, own: np.ndarray, height: float) -> np.ndarray:
    """Contrast against the strongest nearby, so that a pale word counts as fully as a dark one."""
    contrast = strongest(cv2.convertScaleAbs(difference))
    contrast = cv2.min(contrast, cv2.convertScaleAbs(cv2.transform(difference, LUMA[None]), alpha=1 / GREY_SHARE))
    peak, reach = max(8.0, percentile(contrast[own], 95)), 2 * round(0.4 * height) + 1
    nearby = cv2.dilate(contrast * own, np.ones((reach, reach), np.uint8)).astype(np.float32)
    return contrast / np.clip(nearby, FAINTEST_WORD * peak, peak)
