"""Finds the words of a block that differ from the rest in colour, weight, slant or decoration."""

from collections import Counter
from dataclasses import dataclass, replace
from itertools import groupby

import cv2
import numpy as np
import regex

from ktrans.contracts.geometry import Box
from ktrans.contracts.style import Colour, Emphasis, Pen
from ktrans.contracts.text import Block, Label, TextRange
from ktrans.imaging.labels import BOLD, ITALIC
from ktrans.imaging.pixels import grow
from ktrans.style.line_crop import LineCrop, stroke_width

WORD = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}]|(?:(?![\p{Han}\p{Hiragana}\p{Katakana}])[\p{L}\p{N}'’])+")
OTHER_COLOUR = 24
"""Distance in Lab. Thin words come out paler than thick ones, so lightness counts for half."""
SWITCH = 1.0
"""In ems of text of which the segmenter is sure: the evidence that it takes to change weight or slant mid-line."""
COVERED = 0.55
"""The share of a word's length that its decoration spans."""
STRESSED = 0.3
"""Bold or vivid words count this much in choosing the main pen, which is used where emphasis finds no place."""
VIVID = 90
"""Levels between a colour's channels."""
STRIKE = 0.12
"""In ems above the baseline. A lower line is an underline."""


@dataclass(frozen=True)
class Word:
    text: str
    range: TextRange
    length: float
    """In ems."""
    stroke: float
    """Their width, in pixels."""
    bold: float
    italic: float
    underline: bool
    strike: bool
    highlight: np.ndarray | None
    crop: LineCrop
    columns: slice


def words_of(block: Block, crops: list[LineCrop]) -> list[Word]:
    words = []
    for crop in crops:
        for found in WORD.finditer(crop.line.text):
            start, end = (crop.line.start + at for at in found.span())
            columns = crop.columns(*found.span())
            if (
                not any(each.start < end and start < each.end for each in block.objects)
                and crop.glyphs[:, columns].any()
            ):
                words.append(_word(crop, found[0], TextRange(start, end), columns))
    return words


def _word(crop: LineCrop, text: str, span: TextRange, columns: slice) -> Word:
    inked = Box.of_mask(crop.glyphs[:, columns])
    columns = slice(columns.start + inked.left, columns.start + inked.right)
    decoration, band = crop.decoration[:, columns], crop.labels[:, columns] == Label.BAND.value
    cut = max(0, round(crop.baseline - STRIKE * crop.em))
    # Glyphs hide a strike where it crosses them.
    crossed = grow(decoration[:cut], 0.2 * crop.em) if cut else decoration[:0]
    clear = band & ~grow(crop.glyphs[:, columns], 1)
    highlighted = band.any(axis=0).mean() > COVERED and clear.sum() > crop.glyphs[:, columns].sum() / 2
    return Word(
        text,
        span,
        inked.width / crop.em,
        stroke_width(crop.contrast[:, columns]) + 1e-3,
        crop.chance(BOLD, columns),
        crop.chance(ITALIC, columns),
        bool(decoration[cut:].any(axis=0).mean() > COVERED),
        bool(crossed.any(axis=0).mean() > COVERED),
        np.median(crop.pixels[:, columns][clear], axis=0) if highlighted else None,
        crop,
        columns,
    )


def share_of_bold(words: list[Word]) -> float:
    return float(np.average([word.bold for word in words], weights=[word.length for word in words]))


def read_pens(words: list[Word], weights: list[int], peak_coverage: float) -> tuple[Pen, list[Emphasis]]:
    """The block's main pen, and the ranges that are written with another."""
    lengths = np.array([word.length for word in words])
    colours = settled(np.array([word.crop.colour(word.columns, peak_coverage) for word in words]), lengths)
    banded = np.array([word.highlight is not None for word in words])
    bands = iter(settled(np.array([w.highlight for w in words if w.highlight is not None]), lengths[banded]))
    italic = steady(np.array([word.italic for word in words]), lengths)
    pens = [
        Pen(colours[at], weights[at], italic[at], word.underline, word.strike, next(bands) if banded[at] else None)
        for at, word in enumerate(words)
    ]
    totals: Counter[Pen] = Counter()
    for pen, length in zip(pens, lengths.tolist(), strict=True):
        totals[pen] += round(100 * length * (STRESSED if _is_stressed(pen) else 1))
    # A strike must never spread to words that lacked it.
    main = replace(totals.most_common(1)[0][0], strike=all(pen.strike for pen in pens))
    emphasis = []
    for pen, run in groupby(zip(pens, words, strict=True), lambda pair: pair[0]):
        ranges = [word.range for _, word in run]
        if pen != main:
            emphasis.append(Emphasis(TextRange(ranges[0].start, ranges[-1].end), pen))
    return main, emphasis


def _is_stressed(pen: Pen) -> bool:
    return pen.weight > 500 or pen.underline or pen.highlight is not None or bool(np.ptp(pen.colour.rgb) > VIVID)


def steady(chances: np.ndarray, lengths: np.ndarray) -> list[bool]:
    """The likeliest run of yes and no, when each change has a cost: Viterbi's algorithm."""
    paths: list[tuple[float, list[bool]]] = [(0.0, []), (0.0, [])]
    for evidence in (2 * chances - 1) * lengths:
        steps = [
            max((score - SWITCH / 2 * (was != now), path) for was, (score, path) in enumerate(paths)) for now in (0, 1)
        ]
        paths = [(score + evidence * now, [*path, bool(now)]) for now, (score, path) in enumerate(steps)]
    return max(paths)[1]


def settled(rgb: np.ndarray, lengths: np.ndarray, within: float = OTHER_COLOUR) -> list[Colour]:
    """Each colour becomes the median of those that look like it."""
    if not len(rgb):
        return []
    rgb, counts = rgb.astype(np.float32), np.ceil(4 * lengths).astype(int)
    lab = cv2.cvtColor(rgb[None] / 255, cv2.COLOR_RGB2Lab)[0] * (0.5, 1, 1)
    alike = np.linalg.norm(lab[:, None] - lab, axis=2) < within
    left = np.ones(len(rgb), bool)
    while left.any():
        members = alike[np.argmax((alike @ (counts * left)) * left)] & left
        rgb[members] = np.median(np.repeat(rgb[members], counts[members], axis=0), axis=0)
        left &= ~members
    return [Colour.of(colour) for colour in rgb]
