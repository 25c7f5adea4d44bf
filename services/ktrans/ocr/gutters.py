"""Finds where a line runs across the gutters of a table that has no rules between its columns."""

import numpy as np

from ktrans.imaging.pixels import joined, runs
from ktrans.ocr.strips import Stretch

GUTTER = 0.85
"""In ems: the narrowest. The blank half of a Chinese comma is narrower."""
CELL = 6
"""In ems. What is longer is a sentence after its lead-in."""
NEAR = 3, 5
"""In ems: how far from a gutter the cells of another row may stand, across and down."""
ROWS = 2
"""So many other rows must leave the same place clear."""


def find_gutters(lines: list[Stretch]) -> list[list[float]]:
    """For each line, the columns of its strip at which it is to be cut."""
    spans = [joined(runs(line.ink.any(axis=0)), GUTTER * line.em) for line in lines]
    placed = [_placed(line, own) for line, own in zip(lines, spans, strict=True)]
    page = np.vstack([np.zeros((0, 3)), *placed])
    return [
        [
            line.left + (own[at][1] + own[at + 1][0]) / 2
            for at in range(len(own) - 1)
            if max(right - left for left, right in own[at : at + 2]) < CELL * line.em
            and _rows_with_gutter(page, (cells[at, 1] + cells[at + 1, 0]) / 2, cells[at, 2], line.size) >= ROWS
        ]
        for line, own, cells in zip(lines, spans, placed, strict=True)
    ]


def _placed(line: Stretch, spans: list[tuple[int, int]]) -> np.ndarray:
    """The left, right and baseline of each span, in the picture."""
    if not spans:
        return np.zeros((0, 3))
    ends = line.strip.to_picture(np.array([(line.left + end, line.baseline) for span in spans for end in span]))
    return np.column_stack([ends[::2, 0], ends[1::2, 0], ends[::2, 1]])


def _rows_with_gutter(page: np.ndarray, x: float, y: float, em: float) -> int:
    left, right, drop = (page - (x, x, y)).T / em
    near = (np.abs(drop) > 0.5) & (np.abs(drop) < NEAR[1])
    before, after = near & (-NEAR[0] < right) & (right < 0), near & (left > 0) & (left < NEAR[0])
    return len({round(each) for each in drop[before].tolist() if (np.abs(drop[after] - each) < 0.25).any()})
