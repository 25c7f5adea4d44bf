"""A translation as pieces that can be wrapped, by its language's rules for breaking lines."""

from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import groupby

import numpy as np
import regex
from uniseg.linebreak import line_break_boundaries

from ktrans.contracts.style import Pen, Style
from ktrans.contracts.translation import Translation
from ktrans.language.writing import UNREAD
from ktrans.style.fonts import Fonts
from ktrans.style.glyphs import Type

HANGING = "，。、；：！？）》"
"""Full-width marks whose right half is empty, and takes no room at the end of a line."""
SIGN = regex.compile(r"(?!\ufffc)\p{S}")
KEPT_TOGETHER = regex.compile(r"\S*[\w.]/\S+|\d\s(?=\p{L}{1,3}\b)")
"""Paths and addresses, and a number with its unit."""


@dataclass(frozen=True, eq=False)
class Formula:
    """A stretch of the source's own pixels."""

    text: str
    premultiplied: np.ndarray
    baseline: float
    """In its rows."""


@dataclass(frozen=True)
class Run:
    text: str
    pen: Pen
    type: Type
    width: float
    """In ems."""
    formula: Formula | None = None


Word = list[Run]
"""What stands between two places where a line may break, with the space that follows."""


class Paragraph:
    def __init__(
        self,
        fonts: Fonts,
        style: Style,
        translation: Translation,
        formulas: list[Formula],
        language: str,
        upright: bool,
    ) -> None:
        text = " ".join(translation.text.split())
        emphasised = translation.emphasis if text == translation.text else []
        # A reviewed translation knows nothing of a sign that OCR passed over, unless it spells the sign out.
        for formula in () if SIGN.search(text) else formulas:
            text += f" {formula.text}" * (formula.text == UNREAD and UNREAD not in text)
        marks: list[Pen | Formula] = [style.pen] * len(text)
        for emphasis, found in zip(style.emphasis, emphasised, strict=False):
            marks[found.start : found.end] = [emphasis.pen] * len(marks[found.start : found.end])
        for formula in formulas:
            if span := _locate(formula.text, text, marks):
                marks[span[0] : span[1]] = [formula] * (span[1] - span[0])
        self.text, self._style = text, style
        self._type = Type(fonts, style.kind, style.family, language=language, upright=upright)
        kept = {
            at
            for found in KEPT_TOGETHER.finditer(text)
            if found[0].isascii() and len(found[0]) < 30
            for at in range(found.start() + 1, found.end() + found[0][-1].isspace())
        }
        breaks = [
            at
            for at in _line_breaks(text)
            if at == len(text) or not (at in kept or (isinstance(marks[at], Formula) and marks[at] is marks[at - 1]))
        ]
        self.words = [
            self._word(text[start:end], marks[start:end]) for start, end in zip([0, *breaks], breaks, strict=False)
        ]
        self._widths = [sum(run.width for run in word) for word in self.words]
        self._tails = [_tail(word[-1]) for word in self.words]

    def _word(self, text: str, marks: list[Pen | Formula]) -> Word:
        runs = []
        for mark, pairs in groupby(zip(marks, text, strict=True), lambda pair: pair[0]):
            piece = "".join(character for _, character in pairs)
            if isinstance(mark, Formula):
                runs.append(
                    Run(piece, self._style.pen, self._type, mark.premultiplied.shape[1] / self._style.size, mark)
                )
            else:
                face = replace(self._type, weight=mark.weight, italic=mark.italic)
                runs.append(Run(piece, mark, face, face.width(piece)))
        return runs

    def width_of(self, line: range) -> float:
        """In ems, without the space at its end."""
        return sum(self._widths[line.start : line.stop]) - self._tails[line.stop - 1]

    @property
    def width(self) -> float:
        return self.width_of(range(len(self.words)))

    def wrap(self, width: float, indent: float = 0.0) -> list[range] | None:
        """The words of each line; None if one word is wider than `width` ems."""
        lines, start, used = [], 0, indent
        for index, (advance, tail) in enumerate(zip(self._widths, self._tails, strict=True)):
            if used + advance - tail > width and index > start:
                lines.append(range(start, index))
                start, used = index, 0.0
            if used + advance - tail > width:
                return None
            used += advance
        return [*lines, range(start, len(self.words))]

    def balanced(self, width: float, indent: float, count: int) -> list[range]:
        """The narrowest wrapping into `count` lines, which leaves no stray word on the last."""
        low, best = 0.0, self.wrap(width, indent)
        for _ in range(8):
            lines = self.wrap(middle := (low + width) / 2, indent)
            if lines and len(lines) <= count:
                width, best = middle, lines
            else:
                low = middle
        assert best
        return best


def _tail(run: Run) -> float:
    if run.formula:
        return 0.0
    return run.type.width(" ") if run.text.endswith(" ") else 0.5 * (run.text[-1] in HANGING)


@lru_cache(maxsize=8192)
def _line_breaks(text: str) -> tuple[int, ...]:
    """Finding them is the slowest part of drawing a slide, and an edit changes only one of its texts."""
    return tuple(line_break_boundaries(text))


def _locate(formula: str, text: str, marks: list[Pen | Formula]) -> tuple[int, int] | None:
    """Where a translation holds a formula, with any spacing."""
    pattern = r"\s*".join(regex.escape(character) for character in formula if not character.isspace())
    for found in regex.finditer(rf"(?<![A-Za-z]){pattern}(?![A-Za-z])", text):
        if not any(isinstance(mark, Formula) for mark in marks[found.start() : found.end()]):
            return found.span()
    return None
