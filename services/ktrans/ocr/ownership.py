"""Gives each shape to one line, where the strips of two lines have both claimed it."""

from dataclasses import dataclass, replace
from itertools import permutations

import cv2
import numpy as np

from ktrans.contracts.geometry import Box
from ktrans.contracts.text import Label
from ktrans.ocr.segmenter import ASCENT, MIDDLE
from ktrans.ocr.strips import Stretch

CLAIMED = 0.6
"""The share of a shape that the other line must have too."""
WHOLE = 1.5
"""A line that has this many times as much of a shape has seen it whole, and the other only a piece."""


@dataclass(frozen=True)
class _Shapes:
    """The connected shapes of a line's ink. The first is the background."""

    line: Stretch
    numbers: np.ndarray
    areas: np.ndarray
    """In the picture's pixels."""
    centres: np.ndarray

    @property
    def away(self) -> np.ndarray:
        """In ems, from the middle of the line's height."""
        return np.abs((self.centres[:, 1] - self.line.baseline) / self.line.em + MIDDLE)


def with_own_ink(lines: list[Stretch]) -> list[Stretch]:
    """Otherwise a formula that moves would take a piece of the line above it along."""
    boxes = [Box.around(line.quad) for line in lines]
    pairs = [(at, other) for at, other in permutations(range(len(lines)), 2) if boxes[at].touches(boxes[other])]
    shapes = {at: _shapes(lines[at]) for at in {at for at, _ in pairs}}
    lost = {at: np.zeros(len(each.areas), bool) for at, each in shapes.items()}
    for at, other in pairs:
        lost[at] |= _lost(shapes[at], shapes[other])
    result = list(lines)
    for at, own in shapes.items():
        if (gone := _at_the_edge(own, lost[at])).any():
            line = lines[at]
            line.strip.answer.labels[:, line.left : line.right][gone[own.numbers]] = Label.OTHER.value
            result[at] = replace(line).part(line.left, line.right)
    return result


def _shapes(line: Stretch) -> _Shapes:
    _, numbers, stats, centres = cv2.connectedComponentsWithStats(np.ascontiguousarray(line.ink).view(np.uint8))
    return _Shapes(line, numbers, stats[:, cv2.CC_STAT_AREA] * line.strip.zoom**2, centres)


def _lost(own: _Shapes, other: _Shapes) -> np.ndarray:
    rows, columns = np.nonzero(own.numbers)
    lost = np.zeros(len(own.areas), bool)
    if not len(rows) or own.line.strip is other.line.strip:
        return lost
    points = np.column_stack([columns + own.line.left, rows]) + 0.5
    x, y = np.floor(other.line.strip.from_picture(own.line.strip.to_picture(points))).astype(int).T
    x, numbers = x - other.line.left, own.numbers[rows, columns]
    inside = (x >= 0) & (x < other.numbers.shape[1]) & (y >= 0) & (y < len(other.numbers))
    near = np.where(other.numbers > 0, other.numbers, cv2.dilate(other.numbers.astype(np.uint16), np.ones((3, 3))))
    theirs = np.zeros_like(numbers)
    theirs[inside] = near[y[inside], x[inside]]
    for number in np.unique(numbers[theirs > 0]):
        under = theirs[numbers == number]
        if np.mean(under > 0) > CLAIMED:
            rival = np.bincount(under[under > 0]).argmax()
            ratio = other.areas[rival] / own.areas[number]
            lost[number] = ratio > WHOLE or (ratio > 1 / WHOLE and other.away[rival] < own.away[number])
    return lost


def _at_the_edge(own: _Shapes, lost: np.ndarray) -> np.ndarray:
    """Two lines that share shapes in the midst of one of them are printed over each other, and neither gives way."""
    kept, columns = ~lost[1:], own.centres[:, 0]
    if not kept.any():
        return np.zeros_like(lost)
    among_its_own = (columns[1:][kept].min() < columns) & (columns < columns[1:][kept].max())
    return lost & ~(among_its_own & (own.away < ASCENT / 2))
