"""What is different about rows that are written on a board, where nothing keeps to a margin or a size."""

import cv2
import numpy as np
import regex

from ktrans.contracts.style import FaceKind
from ktrans.imaging.labels import segmentation_of
from ktrans.imaging.pixels import GRAINY, edges_of
from ktrans.imaging.rectify import rectified
from ktrans.ocr.joiner import ink_colour
from ktrans.ocr.quads import widened
from ktrans.ocr.rows import Row

SAME_PEN = 60
"""Levels, in any channel."""
CLOSE = 1.8
"""In ems between two baselines."""
ODDS = 12
"""How much likelier two close rows of one pen are one sentence, than their places alone would make them on a slide."""
ENDED = regex.compile(r"[.!?:\p{Han}。！？：]$")
"""Chinese notes leave their stops out, so a row that ends in a character may well be whole."""
STROKE = 0.45
"""Of the glyphs' edges: the strength of a line that is drawn with the same chalk."""


def is_board(image: np.ndarray, rows: list[Row]) -> bool:
    """Chalked Chinese characters look like Kai, but no slide has a camera's grain."""
    if not rows:
        return False
    kinds = face_kinds(rows)
    return bool(kinds[FaceKind.HAND] > 0.5 or (is_brushed(kinds) and (edges_of(image)[::4, ::4] > 0).mean() > GRAINY))


def face_kinds(rows: list[Row]) -> dict[FaceKind, float]:
    """The median chance of each."""
    return dict(zip(FaceKind, np.median([segmentation_of(row.line).kinds for row in rows], axis=0), strict=True))


def is_brushed(kinds: dict[FaceKind, float]) -> bool:
    return bool(kinds[FaceKind.HAND] + kinds[FaceKind.KAI] > 0.5)


def chance_on_board(image: np.ndarray, upper: Row, lower: Row, chance: float) -> float:
    """That one row goes on in the other, from the joiner's chance."""
    if upper.line.box.right > image.shape[1] - upper.em / 2 or _is_ruled_off(image, upper, lower):
        return 0.0
    same_pen = np.abs(ink_colour(image, upper, last=True) - ink_colour(image, lower, last=False)).max() < SAME_PEN
    close = lower.line.box.centre.y - upper.line.box.centre.y < CLOSE * upper.em
    odds = ODDS if same_pen and close and not ENDED.search(upper.line.text) else 1
    return odds * chance / (odds * chance + 1 - chance)


def _is_ruled_off(image: np.ndarray, upper: Row, lower: Row) -> bool:
    """Does one stroke, however it wavers, run between them, and further than the upper does?"""
    a, b, _, d = widened(upper.line.points, 0.25, 0)
    middle = (d - a) / 2
    drop = np.array([0, lower.line.box.centre.y - upper.line.box.centre.y])
    if drop[1] < upper.em / 2:
        return False
    edges = edges_of(rectified(image, np.array([a, b, b + drop, a + drop]) + middle))
    stroke = STROKE * np.percentile(edges_of(rectified(image, upper.line.points)), 97)
    widths = cv2.connectedComponentsWithStats((edges > stroke).view(np.uint8))[2][1:, cv2.CC_STAT_WIDTH]
    return bool((widths > upper.line.length).any())
