"""Cuts a line out of a picture so that it lies level."""

import cv2
import numpy as np


def rectified(image: np.ndarray, quad: np.ndarray, size: tuple[int, int] | None = None) -> np.ndarray:
    """The quad's pixels, with its first corner at the top left; at their own scale unless a size is given."""
    width, height = (max(1, round(float(np.linalg.norm(quad[corner] - quad[0])))) for corner in (1, 3))
    corners = np.array([[0, 0], [width, 0], [width, height], [0, height]], np.float32)
    matrix = cv2.getPerspectiveTransform(corners - 0.5, quad.astype(np.float32) - 0.5)
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    crop = cv2.warpPerspective(image, matrix, (width, height), flags=flags, borderMode=cv2.BORDER_REPLICATE)
    return crop if size is None else resized(crop, size)


def resized(image: np.ndarray, size: tuple[int, int]) -> np.ndarray:
    return cv2.resize(image, size, interpolation=cv2.INTER_AREA if size[1] < len(image) else cv2.INTER_CUBIC)


def stretched(image: np.ndarray, width: int, height: int) -> np.ndarray:
    """Like `resized`, but it never overshoots, so coverage stays between 0 and 1."""
    return cv2.resize(image, (width, height), interpolation=cv2.INTER_AREA if height < len(image) else cv2.INTER_LINEAR)
