"""Fills the holes that strokes leave in a smooth background."""

import cv2
import numpy as np

COARSEST = 4
"""Pixels. A level of the pyramid that is this small is not halved again."""


def smooth_fill(image: np.ndarray, known: np.ndarray) -> np.ndarray:
    """The image as float32, with each unknown pixel drawn from the nearest known ones by a push-pull pyramid."""
    weight = known.astype(np.float32)
    channels = [*cv2.split(image.astype(np.float32)), np.ones_like(weight)]
    filled = _pull(cv2.merge([channel * weight for channel in channels]))
    return filled[..., :-1] / np.maximum(filled[..., -1:], 1e-6)


def _pull(level: np.ndarray) -> np.ndarray:
    """Colours are premultiplied by the last channel, which says how well each pixel is known."""
    if max(level.shape[:2]) <= COARSEST or level[..., -1].min() > 0.2:
        return level
    coarse = cv2.pyrUp(_pull(cv2.pyrDown(level)), dstsize=level.shape[1::-1])
    lacking = np.maximum(1 - 4 * level[..., -1], 0) / np.maximum(coarse[..., -1], 1e-6) / 4
    return level + coarse * lacking[..., None]
