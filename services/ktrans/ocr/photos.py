"""Finds the photographs that are set into a slide, and tells their own writing from an author's caption."""

import cv2
import numpy as np

from ktrans.contracts.geometry import Box
from ktrans.imaging.pixels import edges_of, strongest
from ktrans.ocr.rows import Row

SIDE = 480
"""Pixels along the longer side of the picture that is searched."""
PAGE_TONE = 16
"""Levels from the page's own colour."""
SIZES = 0.12, 0.7
"""The least share of the picture's height on each side, and the greatest of its area. A larger one is a backdrop."""
WIDEST = 0.9
"""Of the picture's width. A wider one is a banner, or a slide between two bars."""
FILLED = 0.8
"""The share of its rectangle that is not the page."""
DETAIL, DETAILED = 4, 0.55
"""A photograph has edges of so many levels at this share of its pixels. A diagram or a screenshot is mostly even."""
COLOURS = 12
"""The fewest colours, in steps of 16 levels, that cover four fifths of a photograph. Print on paper has fewer."""
CAPTION = 0.028
"""Of the picture's height: the smallest type that an author puts on a photograph."""
CRISP = 0.97
"""The confidence with which such type is read."""


def find_photos(image: np.ndarray) -> list[Box]:
    zoom = max(1, round(max(image.shape) / SIDE))
    small = np.ascontiguousarray(image[::zoom, ::zoom])
    border = np.concatenate([small[:, [2, -3]].reshape(-1, 3), small[[2, -3]].reshape(-1, 3)])
    off = strongest(cv2.absdiff(small, np.full_like(small, np.median(border, axis=0)))) > PAGE_TONE
    solid = cv2.morphologyEx(off.view(np.uint8), cv2.MORPH_OPEN, np.ones((5, 5), np.uint8))
    found = [
        box
        for x, y, width, height, area in cv2.connectedComponentsWithStats(solid)[2][1:].tolist()
        if min(width, height) > SIZES[0] * len(small) and area > FILLED * width * height
        if (box := Box(x, y, x + width, y + height)).area < SIZES[1] * solid.size and width < WIDEST * small.shape[1]
        if _is_photo(small[box.slices])
    ]
    return [Box.around(box.corners * zoom) for box in found]


def _is_photo(pixels: np.ndarray) -> bool:
    counts = np.sort(np.bincount((pixels >> 4).reshape(-1, 3) @ (256, 16, 1)))[::-1]
    return bool(counts[:COLOURS].sum() < 0.8 * counts.sum() and (edges_of(pixels) > DETAIL).mean() > DETAILED)


def find_photographed(image: np.ndarray, rows: list[Row]) -> set[Row]:
    """Writing on a board is what a lecture is about, even in an inset."""
    found: set[Row] = set()
    for photo in find_photos(image) if rows else []:
        inside = [row for row in rows if row.hand < 0.5 and (row.line.box & photo).area > FILLED * row.line.box.area]
        own = [row for row in inside if row.line.angle or row.em < CAPTION * len(image) or row.line.confidence < CRISP]
        found.update(inside if 2 * len(own) > len(inside) else own)
    return found
