"""Finds the words of a block that differ from the rest in colour, weight or underline."""

from collections import Counter
from dataclasses import dataclass, replace
from itertools import groupby

import cv2
import numpy as np
import regex

from ktrans.contracts.style import Colour, Emphasis, Pen
from ktrans.contracts.text import Block, TextRange
from ktrans.style.matching import Match, set_line
from ktrans.style.specimen import LineCrop, stroke_width

WORD = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}]|(?:(?![\p{Han}\p{Hiragana}\p{Katakana}])[\p{L}\p{N}'’])+")
OTHER_COLOUR = 24
"""Distance in Lab. Thin words come out paler than thick ones, so lightness counts for half."""
OTHER_WEIGHT = 1.27
"""The ratio of stroke widths. Bold faces are 1.4 to 1.8 times as thick as their regular ones."""
BOLD = 1.28
"""The least stroke width of a bold word, against the regular face."""
WEIGHABLE = 16
"""Pixels to the em. In smaller type one word's strokes are too few to weigh."""


@dataclass(frozen=True)
class _Word:
    text: str
    range: TextRange
    length: int
    colour: np.ndarray
    thickness: float
    """Of its strokes, in pixels."""
    underlined: bool


def read_pens(block: Block, specimens: list[LineCrop], match: Match) -> tuple[Pen, list[Emphasis]]:
    """The block's main pen, and the ranges that are written with another."""
    words = [word for specimen in specimens for word in _words(block, specimen, match)]
    if not words:
        return Pen(Colour.of(specimens[0].colour(slice(None), match.peak_coverage)), match.type.weight), []
    pens = [
        Pen(colour, weight, match.type.italic, word.underlined)
        for word, colour, weight in zip(words, _colours(words), _weights(words, match), strict=True)
    ]
    lengths: Counter[Pen] = Counter()
    for word, pen in zip(words, pens, strict=True):
        lengths[pen] += word.length
    main = lengths.most_common(1)[0][0]
    emphasis = []
    for pen, run in groupby(zip(pens, words, strict=True), lambda pair: pair[0]):
        ranges = [word.range for _, word in run]
        if pen != main:
            emphasis.append(Emphasis(TextRange(ranges[0].start, ranges[-1].end), pen))
    return main, emphasis


def _words(block: Block, specimen: LineCrop, match: Match) -> list[_Word]:
    words = []
    for found in WORD.finditer(specimen.line.text):
        start, end = (specimen.line.start + at for at in found.span())
        columns = specimen.columns(*found.span())
        if any(f.start <= start < f.end for f in block.formulas) or not specimen.glyphs[:, columns].any():
            continue
        words.append(
            _Word(
                found[0],
                TextRange(start, end),
                columns.stop - columns.start,
                specimen.colour(columns, match.peak_coverage),
                stroke_width(specimen.contrast[:, columns]),
                bool(specimen.underline[:, columns].any(axis=0).mean() > 0.55),
            )
        )
    return words


def _colours(words: list[_Word]) -> list[Colour]:
    """Each word takes the median colour of the words that look like it."""
    rgb = np.array([word.colour for word in words], np.float32)
    lab = cv2.cvtColor(rgb[None] / 255, cv2.COLOR_RGB2Lab)[0] * (0.5, 1, 1)
    lengths = np.array([word.length for word in words])
    alike = np.linalg.norm(lab[:, None] - lab, axis=2) < OTHER_COLOUR
    left = np.ones(len(words), bool)
    while left.any():
        members = alike[np.argmax((alike @ (lengths * left)) * left)] & left
        rgb[members] = np.median(np.repeat(rgb[members], lengths[members], axis=0), axis=0)
        left &= ~members
    return [Colour.of(colour) for colour in rgb]


def _weights(words: list[_Word], match: Match) -> list[int]:
    """If the words fall into a thin and a thick group, those are regular and bold."""
    thickness = np.log([max(word.thickness, 0.1) for word in words])
    lengths = np.array([word.length for word in words], float)
    even = [match.type.weight] * len(words)
    if match.size < WEIGHABLE or np.ptp(thickness) < np.log(OTHER_WEIGHT):
        return even
    # Some words simply have thicker strokes, so each is held against itself in the regular weight.
    regular = replace(match.type, weight=400)
    thickness -= np.log(
        [stroke_width(set_line(regular, word.text, match.size, match.softness)) + 1e-3 for word in words]
    )

    def spread(cut: float) -> float:
        sides = (thickness <= cut, thickness > cut)
        return sum(
            float(lengths[side] @ np.square(thickness[side] - thickness[side].mean())) for side in sides if side.any()
        )

    thick = thickness > min(thickness, key=spread)
    if min(lengths[thick].sum(), lengths[~thick].sum()) < 1.4 * match.size:
        return even
    if np.median(thickness[thick]) - np.median(thickness[~thick]) < np.log(OTHER_WEIGHT):
        return even
    # Latin letters in a Chinese line come from another face, which may simply be sturdier.
    if np.median(thickness[thick]) < np.log(BOLD) or np.median(thickness[~thick]) > np.log(BOLD):
        return even
    return [700 if is_thick else min(400, match.type.weight) for is_thick in thick]
