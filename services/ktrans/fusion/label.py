"""A band, button or badge that fits its text so tightly that what lies round the text is not its background."""

import cv2
import numpy as np

from ktrans.imaging.fill import smooth_fill
from ktrans.imaging.pixels import percentile

SAME_GROUND = 0.2
"""Of the ink's contrast in brightness: how far a label's pixels stray from its tone. Colour bleeds too far to tell."""
MOSTLY = 0.7
"""Of the gaps between the glyphs, this share shows the label."""
EDGED = 0.15
"""If this share of what borders on the glyphs is darker or lighter than both ink and label, they have an outline."""
TIGHT = 0.15
"""Of the ring in which a page is looked for, at least this share lies beyond the label."""


def find_label(
    crop: np.ndarray, distance: np.ndarray, gaps: np.ndarray, ring: np.ndarray, furthest: float
) -> np.ndarray | None:
    """The label's own pixels. `distance` is from the glyphs, and no outline or shadow reaches past `furthest`."""
    glyphs = distance == 0
    grey = cv2.cvtColor(crop, cv2.COLOR_RGB2GRAY).astype(np.float32)
    if not gaps.any():
        return None
    tone = percentile(grey[gaps], 50)
    contrast = percentile(grey[glyphs], 50) - tone
    tolerance = SAME_GROUND * abs(contrast)
    near_tone = (np.abs(grey - tone) < 2 * tolerance) & gaps
    towards_ink = (grey - smooth_fill(grey[..., None].repeat(3, 2), near_tone)[..., 0]) * np.sign(contrast)
    if (towards_ink[~glyphs & (distance <= 3)] < -tolerance).mean() > EDGED:
        return None
    alike = (np.abs(towards_ink) < tolerance) & ~glyphs
    count, pieces = cv2.connectedComponents(alike.view(np.uint8), connectivity=4)
    label = alike & (np.bincount(pieces[gaps], minlength=count) > 0)[pieces]
    is_outline = np.count_nonzero(label & (distance > furthest)) < furthest**2
    return None if is_outline or label[gaps].mean() < MOSTLY or label[ring].mean() > 1 - TIGHT else label


def gaps_between(distance: np.ndarray, furthest: float) -> np.ndarray:
    """What lies among the glyphs, clear of their soft edges."""
    size = 2 * round(furthest) + 1
    line = cv2.morphologyEx((distance == 0).view(np.uint8), cv2.MORPH_CLOSE, np.ones((size, size), np.uint8)) > 0
    return line & (distance > 1.5)


def hull(label: np.ndarray) -> np.ndarray:
    """The label with its text. Nothing beyond it may be filled with its colour."""
    corners = cv2.convexHull(cv2.findNonZero(label.view(np.uint8)))
    return cv2.fillConvexPoly(np.zeros(label.shape, np.uint8), corners, 1) > 0
