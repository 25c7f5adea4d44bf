"""Where lines of text lie in a picture."""

import cv2
import numpy as np

from ktrans.contracts.geometry import Box
from ktrans.contracts.text import Line

MARGIN = 0.45
"""Line heights of background that are looked at on each side."""


def surroundings(lines: list[Line], picture: Box) -> Box:
    """The crop that holds these lines and enough background to tell them from it."""
    return Box.union(line.box.grown(MARGIN * line.height + 2) for line in lines) & picture


def quad_mask(line: Line, box: Box, *, across: tuple[float, float] = (0, 1)) -> np.ndarray:
    """The pixels of `box` in the line's quad, or in a band of it from its top (0) to its bottom (1)."""
    a, b, c, d = line.points - (box.left + 0.5, box.top + 0.5)
    upper, lower = across
    corners = [a + (d - a) * upper, b + (c - b) * upper, b + (c - b) * lower, a + (d - a) * lower]
    mask = np.zeros((box.height, box.width), np.uint8)
    return cv2.fillConvexPoly(mask, np.rint(corners).astype(np.int32), 1) > 0


def reading_order(lines: list[Line], box: Box) -> np.ndarray:
    """For each pixel of `box`, how far through the block its nearest line is at that point: 0 to 255."""
    x, y = np.arange(box.left, box.right, dtype=np.float32), np.arange(box.top, box.bottom, dtype=np.float32)[:, None]
    order = np.zeros((box.height, box.width), np.float32)
    nearest = np.full_like(order, np.inf)
    total, before = sum(line.length for line in lines), 0.0
    for line in lines:
        start = (line.points[0] + line.points[3]) / 2
        cos, sin = float(np.cos(line.angle)), float(np.sin(line.angle))
        dx, dy = x - float(start[0]), y - float(start[1])
        distance = np.abs(dy * cos - dx * sin)
        np.copyto(order, before + np.clip(dx * cos + dy * sin, 0, line.length), where=distance < nearest)
        nearest, before = np.minimum(nearest, distance), before + line.length
    return (order * (255 / total)).astype(np.uint8)
