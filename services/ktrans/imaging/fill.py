"""Fills the holes that strokes leave in a smooth background."""

import cv2
import numpy as np

ENOUGH = 0.25
"""The share of known pixels round a place from which they alone give its colour."""
COARSEST = 4
"""Pixels. A level of the pyramid that is this small is not halved again."""


def masked(image: np.ndarray, mask: np.ndarray) -> np.ndarray:
    """Zero outside the mask."""
    return cv2.copyTo(image, mask.view(np.uint8))


def smooth_fill(image: np.ndarray, known: np.ndarray) -> np.ndarray:
    """The image as float32, with each unknown pixel drawn from the nearest known ones by a push-pull pyramid."""
    colours = image.astype(np.float32)
    if not known.any():
        return colours
    coarse = _pull(cv2.pyrDown(masked(colours, known)), cv2.pyrDown(known.astype(np.float32)))
    return cv2.copyTo(colours, known.view(np.uint8), cv2.pyrUp(coarse, dstsize=known.shape[::-1]))


def _pull(sums: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Colours from their weighted sums, leaning on the next coarser level where the weight is small."""
    if max(weights.shape) <= COARSEST or weights.min() >= ENOUGH:
        return sums / _spread(np.maximum(weights, 1e-9), sums)
    coarse = cv2.pyrUp(_pull(cv2.pyrDown(sums), cv2.pyrDown(weights)), dstsize=weights.shape[::-1])
    lacking = np.maximum(ENOUGH - weights, 0)
    return (sums + coarse * _spread(lacking, sums)) / _spread(weights + lacking, sums)


def _spread(plane: np.ndarray, like: np.ndarray) -> np.ndarray:
    """NumPy is slow to broadcast over a short last axis."""
    return cv2.merge([plane] * like.shape[2])
