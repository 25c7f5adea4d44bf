"""Finds the quads of the lines that touch some regions, and tidies them."""

import cv2
import numpy as np

from ktrans.contracts.geometry import Box, merge_touching
from ktrans.ocr.networks import Detector

DETECT_SIDE = 960
"""Pixels along the picture's longer side. Enough to find any text that a slide's audience can read."""
FINE_SIDE = 1600
FINE_HEIGHT = 13
"""Detected lines thinner than this, in the detector's pixels, may hide others or be run together: look closer."""
FINE_LINES = 3
BAND_MARGIN = 0.07
"""Of the picture's height. A changed digit is read with the whole of its line, however large the type."""
LEVEL = 0.25
"""A line that rises by less than this many line heights over its length is level."""
STUBBY = 2.2
"""The direction of a quad that is shorter than this many line heights says little."""
UPRIGHT = 1.5
"""A quad this many times as tall as it is wide runs up or down."""


def find_quads(detector: Detector, image: np.ndarray, regions: list[Box]) -> list[np.ndarray]:
    """Every line in the bands of the picture that hold the regions."""
    picture = Box.of(image)
    side = max(picture.width, picture.height)
    margin = round(BAND_MARGIN * picture.height)
    bands = merge_touching(Box(0, r.top - margin, picture.right, r.bottom + margin) & picture for r in regions)
    quads = []
    for band in bands:
        found = detector.detect(image, band, DETECT_SIDE / side)
        if band != picture and any(_is_cut(Box.around(quad), band, picture, regions) for quad in found):
            return find_quads(detector, image, [picture])
        thin = sum(_sides(quad).min() * DETECT_SIDE / side < FINE_HEIGHT for quad in found)
        if thin >= FINE_LINES and side > DETECT_SIDE * 1.2:
            found = detector.detect(image, band, min(side, FINE_SIDE) / side)
        quads += found
    return _joined([_tidied(quad) for quad in quads])


def runs_upright(quad: np.ndarray) -> bool:
    across, down = _sides(quad)
    return bool(down > UPRIGHT * across)


def _sides(quad: np.ndarray) -> np.ndarray:
    return np.linalg.norm(quad[[1, 3]] - quad[0], axis=1)


def _is_cut(box: Box, band: Box, picture: Box, regions: list[Box]) -> bool:
    at_edge = (box.top <= band.top + 1 and band.top > 0) or (
        box.bottom >= band.bottom - 1 and band.bottom < picture.bottom
    )
    return at_edge and any(box.touches(region) for region in regions)


def _tidied(quad: np.ndarray) -> np.ndarray:
    """Made exactly level where the detector's tilt is only noise."""
    sides = _sides(quad)
    rise = abs(quad[1, 1] - quad[0, 1]) if sides[0] > sides[1] else abs(quad[3, 0] - quad[0, 0])
    if rise > LEVEL * sides.min() and (sides.max() > STUBBY * sides.min() or rise > 0.6 * sides.min()):
        return quad
    centre = quad.mean(axis=0)
    return Box.around(np.rint([centre - sides / 2, centre + sides / 2])).corners


def _joined(quads: list[np.ndarray]) -> list[np.ndarray]:
    """The detector breaks some lines at wide spaces. Pieces that are really apart are split again once read."""
    joined: list[np.ndarray] = []
    for quad in sorted(quads, key=lambda quad: quad[0, 0]):
        for index, before in enumerate(joined):
            if _continues(before, quad):
                joined[index] = Box.around(np.vstack([before, quad])).corners
                break
        else:
            joined.append(quad)
    return joined


def _continues(before: np.ndarray, after: np.ndarray) -> bool:
    if before[3, 1] < after[0, 1] or after[3, 1] < before[0, 1]:
        return False
    if any(quad[0, 1] != quad[1, 1] or runs_upright(quad) for quad in (before, after)):
        return False
    left, right = Box.around(before), Box.around(after)
    shared = min(left.bottom, right.bottom) - max(left.top, right.top)
    return shared > 0.7 * max(left.height, right.height) and right.left - left.right < 0.3 * left.height


def widened(quad: np.ndarray, along: float, across: float) -> np.ndarray:
    """The quad with margins, in line heights, before and after it and above and below it."""
    length, line_height = _sides(quad)
    x, y = along * line_height / length, across
    unit = Box(0, 0, 1, 1).corners.astype(np.float32)
    corners = np.array([[[-x, -y], [1 + x, -y], [1 + x, 1 + y], [-x, 1 + y]]], np.float32)
    return cv2.perspectiveTransform(corners, cv2.getPerspectiveTransform(unit, quad.astype(np.float32)))[0].astype(
        float
    )
