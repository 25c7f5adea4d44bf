"""A character that was read, and the ink at its place."""

from dataclasses import dataclass

import numpy as np

from ktrans.contracts.geometry import Box
from ktrans.ocr.strips import Stretch

REACH = 0.2
"""In ems: how far from its ink the recogniser may place a character."""


@dataclass(frozen=True)
class Character:
    text: str
    confidence: float
    column: float
    kept: bool
    """It is part of an object."""


def mono_at(stretch: Stretch, column: float) -> float:
    return float(stretch.strip.answer.mono[int(np.clip(column, 0, stretch.strip.width - 1))])


def shape_at(stretch: Stretch, column: float, reach: float = REACH) -> Box:
    """Of the ink within so many ems of a column."""
    return Box.of_mask(
        stretch.strip.ink[:, max(0, round(column - reach * stretch.em)) : max(1, round(column + reach * stretch.em))]
    )
