"""Finds the vertical writing whose characters are so far apart that each was read as a line."""

from itertools import pairwise

import numpy as np
import regex

from ktrans.contracts.geometry import Box
from ktrans.imaging.pixels import edges_of
from ktrans.language.writing import word_breaks
from ktrans.ocr.gaps import Read

CHARACTER = regex.compile(r"\p{Han}")
CLOSE, FURTHEST = 1.7, 3.2
"""In ems between two middles. Beyond the first, they are one label only in a narrow box."""
NARROW = 1.5
"""In ems from the middle to each side of such a box."""
EDGE = 40
"""Levels."""


def find_columns(image: np.ndarray, read: list[Read]) -> list[list[Read]]:
    """Each from its top down."""
    columns: list[list[Read]] = []
    lone = [piece for piece in read if CHARACTER.fullmatch(piece[1].text)]
    for piece in sorted(lone, key=lambda piece: piece[0].quad[0, 1]):
        if column := next((column for column in columns if _is_below(image, column[-1], piece)), None):
            column.append(piece)
        else:
            columns.append([piece])
    return [column for column in columns if len(column) > 1 and _is_one_label(image, column)]


def column_quad(column: list[Read]) -> np.ndarray:
    """Running down."""
    return np.roll(Box.union(map(_box, column)).corners, -1, axis=0)


def _box(piece: Read) -> Box:
    return Box.around(piece[0].quad)


def _is_below(image: np.ndarray, upper: Read, lower: Read) -> bool:
    first, second, em = _box(upper), _box(lower), upper[0].size
    if abs(first.centre.x - second.centre.x) > em / 3 or not em / 2 < second.centre.y - first.centre.y < FURTHEST * em:
        return False
    between = Box(first.left, first.bottom, first.right, second.top) & Box.of(image)
    return not between.area or not (edges_of(image[between.slices]) > EDGE).all(axis=1).any()


def _is_one_label(image: np.ndarray, column: list[Read]) -> bool:
    """The cells of a table may hold one character each, but seldom make a word."""
    whole, em, text = Box.union(map(_box, column)), column[0][0].size, "".join(piece[1].text for piece in column)
    around = whole.grown(NARROW * em - whole.width / 2, 0) & Box.of(image)
    left, right = np.array_split((edges_of(image[around.slices], (1, 3)) > EDGE).mean(axis=0) > 0.9, 2)
    close = all(_box(lower).centre.y - _box(upper).centre.y < CLOSE * em for upper, lower in pairwise(column))
    return bool(left.any() and right.any()) or (close and len(word_breaks(text)) < len(text))
