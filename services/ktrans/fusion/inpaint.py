"""Fills the holes that strokes leave in a photo or a board."""

import cv2
import numpy as np

from ktrans.imaging.fill import smooth_fill
from ktrans.imaging.pixels import grow

ROUNDS = 3
STEPS = 12
STRUCTURE_SCALE = 0.35
"""In hole widths, beyond the hole itself: how far round it the direction of edges is looked for."""
CHROMA_BLEED = 2
"""Pixels. Video keeps colour at half size, so the ink tints more than it covers."""
SHARP = 2.0
"""Levels a pixel. Edges steeper than this are carried across the hole, not blurred."""


def inpaint(image: np.ndarray, hole: np.ndarray, foreign: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A smooth fill, then diffusion along the edges that run into each hole, so that they meet again inside it.

    Gives the image, and the pixels that were changed.
    """
    unknown = hole | (foreign & grow(hole, 2))
    filled = smooth_fill(image, ~unknown)
    width = 2 * float(cv2.distanceTransform(unknown.view(np.uint8), cv2.DIST_L2, 3).max())
    rows, columns = np.nonzero(unknown)
    trusted = (~grow(unknown, 1)).astype(np.float32)
    grid = np.stack([columns, rows], axis=1).astype(np.float32)
    for round_ in range(ROUNDS):
        along, coherence = _directions(filled, np.maximum(trusted, 0.15 * round_), max(2.0, STRUCTURE_SCALE * width))
        along, coherence = along[rows, columns], coherence[rows, columns, None]
        across = along[:, ::-1] * np.array((1, -1), np.float32)
        stride = np.float32(max(1.0, width / 4 / 2**round_))
        maps = [_as_map(grid + sign * stride * way) for way in (along, across) for sign in (1, -1)]
        for _ in range(STEPS):
            ahead, behind, left, right = (_sample(filled, at)[: len(grid)] for at in maps)
            filled[rows, columns] = ((ahead + behind) + (left + right) * (1 - coherence)) / (4 - 2 * coherence)
    planes = cv2.cvtColor(np.where(hole[..., None], cv2.convertScaleAbs(filled), image), cv2.COLOR_RGB2YCrCb)
    tinted = hole | (grow(hole, CHROMA_BLEED) & ~foreign)
    planes[tinted, 1:] = np.rint(smooth_fill(planes, ~tinted)[tinted, 1:])
    return cv2.cvtColor(planes, cv2.COLOR_YCrCb2RGB), tinted


def _directions(image: np.ndarray, weight: np.ndarray, scale: float) -> tuple[np.ndarray, np.ndarray]:
    """From the structure tensor: the unit vector along the edges near each pixel, and how well they agree."""
    grey = cv2.cvtColor(image, cv2.COLOR_RGB2GRAY)
    dx, dy = (cv2.Scharr(grey, cv2.CV_32F, *order, scale=1 / 32) for order in ((1, 0), (0, 1)))
    sums = cv2.GaussianBlur(cv2.merge([dx * dx * weight, dx * dy * weight, dy * dy * weight, weight]), (0, 0), scale)
    xx, xy, yy = (sums[..., channel] / (sums[..., 3] + 1e-4) for channel in range(3))
    contrast = np.hypot(xx - yy, 2 * xy)
    angle = np.arctan2(2 * xy, xx - yy) / 2
    return np.dstack([-np.sin(angle), np.cos(angle)]), np.sqrt(contrast / (xx + yy + SHARP**2 / 16))


def _as_map(points: np.ndarray) -> np.ndarray:
    """OpenCV remaps at most 32,767 points in a row."""
    return np.resize(points, (-(-len(points) // 1024), 1024, 2))


def _sample(image: np.ndarray, points: np.ndarray) -> np.ndarray:
    return cv2.remap(image, points, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE).reshape(-1, 3)
