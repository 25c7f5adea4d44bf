"""Small operations on masks and RGB images."""

import cv2
import numpy as np

LUMA = np.array([0.299, 0.587, 0.114], np.float32)
GRAINY = 0.7
"""The share of a background's pixels that differ from their neighbours, in a camera's picture."""


def grow(mask: np.ndarray, radius: float) -> np.ndarray:
    size = 2 * round(radius) + 1
    shape = cv2.MORPH_ELLIPSE if 3 < size < 12 else cv2.MORPH_RECT
    return cv2.dilate(mask.view(np.uint8), cv2.getStructuringElement(shape, (size, size))).view(bool)


def percentile(values: np.ndarray, share: float) -> float:
    """The nearest rank. `np.percentile` takes ten times as long on the small arrays of one word."""
    rank = round((values.size - 1) * share / 100)
    return float(np.partition(values, rank, axis=None)[rank])


def strongest(image: np.ndarray) -> np.ndarray:
    """The largest channel of each pixel."""
    first, second, third = cv2.split(image)
    return cv2.max(cv2.max(first, second), third)


def edges_of(image: np.ndarray, shape: tuple[int, int] = (3, 3)) -> np.ndarray:
    """The largest difference, in any channel, among the pixels round each."""
    return strongest(cv2.morphologyEx(image, cv2.MORPH_GRADIENT, np.ones(shape, np.uint8)))


def runs(mask: np.ndarray) -> list[tuple[int, int]]:
    """The start and end of each run of true values."""
    return [(left, right) for left, right in np.flatnonzero(np.diff(mask, prepend=0, append=0)).reshape(-1, 2).tolist()]


def joined(spans: list[tuple[int, int]], gap: float) -> list[tuple[int, int]]:
    result = spans[:1]
    for left, right in spans[1:]:
        result.append((result.pop()[0] if left - result[-1][1] < gap else left, right))
    return result
