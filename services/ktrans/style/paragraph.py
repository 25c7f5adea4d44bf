"""A translation as pieces that can be wrapped, by its language's rules for breaking lines."""

import unicodedata
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import accumulate, groupby

import numpy as np
import regex
from rapidfuzz import fuzz
from uniseg.linebreak import line_break_boundaries

from ktrans.contracts.style import Pen, Style
from ktrans.language import markup
from ktrans.language.writing import BLANK_HALF, FULL_CLOSING, FULL_OPENING, UNREAD, is_wide, squeezed, word_breaks
from ktrans.style.cutouts import Cutout
from ktrans.style.fonts import Fonts
from ktrans.style.glyphs import Type

KEPT_TOGETHER = regex.compile(r"\S*[\w.]/\S+|\d\s(?=\p{L}{1,3}\b)")
"""Paths and addresses, and a number with its unit."""
EXTENTS = {False: (0.76, 0.22), True: (0.86, 0.12)}
"""In ems above and below the baseline, for Latin and for wide characters."""
BEARINGS = 0.08
"""In ems, on the two sides of an object together. It is cut close to its ink."""
STUCK = regex.compile(r"(?<=[A-Za-z])(?=\{\d+\})|(?<=\{\d+\})(?=[A-Za-z])")
"""An icon needs no space in Chinese, so a translation may lack it."""
MARKS = regex.compile(r"[\p{P}\p{Sm}\s]+")
BRACKETED = regex.compile(r"[(（][^()（）]+[)）]")
NOTATION = regex.compile(r"[^\s\p{Han}，。、；：]*[^\s\p{Han}，。、；：,.;:]")
RETYPED = 72
"""Similarity, of 100. A translator may mend what OCR made of a formula."""
TALLEST_LETTERS = 1.3
"""In ems. A taller object, such as a fraction, cannot have been retyped."""
REWORDED = 2.5
"""In ems. A translator may put a shorter object into words. A longer one that finds no place follows the text."""
LONGEST_WORD = 3
"""Chinese characters that are moved to the next line so that a word stays whole."""

type Mark = Pen | Cutout


@dataclass(frozen=True)
class Run:
    text: str
    pen: Pen
    type: Type
    width: float
    """In ems."""
    cutout: Cutout | None = None


type Word = list[Run]
"""What stands between two places where a line may break, with the space that follows."""


class Paragraph:
    def __init__(
        self, fonts: Fonts, style: Style, translation: str, objects: list[Cutout], language: str, upright: bool = False
    ) -> None:
        text, emphasised = markup.parsed(markup.tidied(STUCK.sub(" ", translation)))
        marks: list[Mark] = [style.pen] * len(text)
        for number, span in emphasised:
            if number <= len(style.emphasis):
                marks[span.start : span.end] = [style.emphasis[number - 1].pen] * (span.end - span.start)
        _settle_punctuation(text, marks)
        placed = {number for number, _ in emphasised}
        self.lost_strike = any(each.pen.strike and at not in placed for at, each in enumerate(style.emphasis, 1))
        self.lost_objects = [each for at, each in enumerate(objects, 1) if not _place(each, at, text, marks)]
        self.lost_objects = [each for each in self.lost_objects if not _place_nearly(each, text, marks)]
        for each in self.lost_objects:
            is_sign = each.text == UNREAD or markup.PLACEHOLDER.fullmatch(each.text)
            is_flat = not is_sign and each.box.height < TALLEST_LETTERS * style.size
            if is_flat and set(regex.findall(r"\w+", each.text)) <= set(regex.findall(r"(?a)\w+", text)):
                continue  # Its parts were retyped in another order.
            if each.box.left < style.area.left + max(style.indent, 0) + style.size / 2 and each is objects[0]:
                text, marks = f"{UNREAD} {text}", [each, style.pen, *marks]
            elif is_sign or each.box.width > REWORDED * style.size:
                text, marks = f"{text} {UNREAD}", [*marks, style.pen, each]
        self.text, self.style, self.wide = text, style, is_wide(text)
        self.type = Type(fonts, style.kind, style.family, language=language, upright=upright)
        kept = {
            at
            for found in KEPT_TOGETHER.finditer(text)
            if found[0].isascii() and len(found[0]) < 30
            for at in range(found.start() + 1, found.end() + found[0][-1].isspace())
        }
        self._ends = [
            at
            for at in _line_breaks(_as_words(text, marks))
            if at == len(text)
            or text[at - 1] == "\n"
            or not (at in kept or (isinstance(marks[at], Cutout) and marks[at] is marks[at - 1]))
        ]
        self.words = [
            self._word(text[start:end], marks[start:end])
            for start, end in zip([0, *self._ends], self._ends, strict=False)
        ]
        self._add_up()

    def open_with(self, marker: Cutout) -> None:
        """Sets a marker as part of its first word."""
        self.words[0][:0] = self._word(f"{UNREAD} ", [marker, self.style.pen])
        self._add_up()

    def _add_up(self) -> None:
        self._sums = [0.0, *accumulate(sum(run.width for run in word) for word in self.words)]
        self._tails = [_tail(word[-1]) for word in self.words]
        self._heads = [blank_before(word[0]) for word in self.words]

    def _word(self, text: str, marks: list[Mark]) -> Word:
        runs = []
        for mark, pairs in groupby(zip(marks, text, strict=True), lambda pair: pair[0]):
            piece = "".join(character for _, character in pairs)
            if isinstance(mark, Cutout):
                runs.append(Run(piece, self.style.pen, self.type, mark.box.width / self.style.size + BEARINGS, mark))
            else:
                face, piece = replace(self.type, weight=mark.weight, italic=mark.italic), piece.replace(UNREAD, "")
                runs.append(Run(piece.replace("\n", " "), mark, face, face.width(piece.replace("\n", " "))))
        return runs

    def width_of(self, line: range) -> float:
        """In ems, without the blanks at its ends."""
        return self._sums[line.stop] - self._sums[line.start] - self._heads[line.start] - self._tails[line.stop - 1]

    def extents_of(self, line: range) -> tuple[float, float]:
        """In ems above and below the baseline. A fraction makes its line taller."""
        above, below = EXTENTS[self.wide]
        for cutout in (run.cutout for word in self.words[line.start : line.stop] for run in word if run.cutout):
            above = max(above, (cutout.baseline - cutout.box.top - 2) / self.style.size)
            below = max(below, (cutout.box.bottom - cutout.baseline - 2) / self.style.size)
        return above, below

    @property
    def width(self) -> float:
        return self.width_of(range(len(self.words)))

    @cached_property
    def _word_breaks(self) -> set[int]:
        return word_breaks(self.text)

    def wrap(self, width: float, indent: float = 0.0) -> list[range] | None:
        """The words of each line; None if one word is wider than `width` ems. A negative indent is a hanging one."""
        lines: list[range] = []
        start, count = 0, len(self.words)
        while start < count:
            room, stop = width - max(0.0, -indent if lines else indent), start
            while stop < count and self.width_of(range(start, stop + 1)) <= room:
                stop += 1
                if self.text[self._ends[stop - 1] - 1] == "\n":
                    break
            if stop == start:
                return None
            if self.wide and stop < count:
                whole = range(stop, max(start + LONGEST_WORD - 1, stop - LONGEST_WORD), -1)
                stop = next((at for at in whole if self._ends[at - 1] in self._word_breaks), stop)
            lines.append(range(start, stop))
            start = stop
        return lines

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


def blank_before(run: Run) -> float:
    """In ems: what a run leaves empty at the start of a line."""
    if run.cutout or not run.text.startswith(tuple(FULL_OPENING)):
        return 0.0
    return BLANK_HALF * (run.type.width(run.text[0]) > 0.9)


def _tail(run: Run) -> float:
    if run.cutout or not run.text:
        return 0.0
    return run.type.width(" ") if run.text.endswith(" ") else BLANK_HALF * (run.text[-1] in FULL_CLOSING)


@lru_cache(maxsize=8192)
def _line_breaks(text: str) -> tuple[int, ...]:
    """Finding them is the slowest part of drawing a slide, and an edit changes only one of its texts."""
    return tuple(line_break_boundaries(text))


def _as_words(text: str, marks: list[Mark]) -> str:
    """An object breaks from its neighbours as a word does, whatever signs it starts and ends with."""
    return "".join("x" if isinstance(mark, Cutout) else each for each, mark in zip(text, marks, strict=True))


def _settle_punctuation(text: str, marks: list[Mark]) -> None:
    """Only words are measured. Marks between two pens take the less colourful, and at an end their neighbour's.

    Brackets take that of their words.
    """
    for start, end in (found.span() for found in MARKS.finditer(text)):
        beside = [pen for pen in marks[max(0, start - 1) : start] + marks[end : end + 1] if isinstance(pen, Pen)]
        for at in range(start, end):
            if beside and isinstance(own := marks[at], Pen):
                pen = min(beside, key=lambda pen: np.ptp(pen.colour.rgb))
                alike = all(replace(each, colour=pen.colour, strike=pen.strike) == pen for each in beside)
                look = replace(own, weight=pen.weight, italic=pen.italic) if alike else own
                marks[at] = replace(look, colour=pen.colour)
    for first, end in (found.span() for found in BRACKETED.finditer(text)):
        if len(set(marks[first + 1 : end - 1])) == 1 and isinstance(inner := marks[first + 1], Pen):
            marks[first] = marks[end - 1] = replace(inner, underline=False, highlight=None)


def _place_nearly(cutout: Cutout, text: str, marks: list[Mark]) -> bool:
    free = "".join("\n" if isinstance(mark, Cutout) else each for each, mark in zip(text, marks, strict=True))
    found = fuzz.partial_ratio_alignment(cutout.text, free, score_cutoff=RETYPED) if len(cutout.text) > 4 else None
    if not found or len(free) < len(cutout.text):
        return False
    near = [each for each in NOTATION.finditer(free) if each.start() < found.dest_end and found.dest_start < each.end()]
    start, end = (near[0].start(), near[-1].end()) if near else (0, 0)
    if "\n" in free[start:end] or fuzz.ratio(squeezed(cutout.text), squeezed(free[start:end])) < RETYPED:
        return False
    marks[start:end] = [cutout] * (end - start)
    return True


def _is_plain(character: str) -> bool:
    return character.isascii() and character.isalnum()


def _place(cutout: Cutout, number: int, text: str, marks: list[Mark]) -> bool:
    """Marks where a translation holds an object: by its number, or by its text with any spacing and punctuation."""
    folded = "".join(
        unicodedata.normalize("NFKC", character)[0] for character in text.replace("。", ".").replace("、", ",")
    )
    own = [
        unicodedata.normalize("NFKC", character)[0] for character in cutout.text.replace("。", ".").replace("、", ",")
    ]
    pattern = r"\s*".join(regex.escape(character) for character in own if not character.isspace())
    pattern = "_+" if set(own) == {"_"} else pattern
    before, after = (r"(?<![A-Za-z\d])" * _is_plain(own[0]), r"(?![A-Za-z\d])" * _is_plain(own[-1]))
    # A raised mark clings to its word.
    alone, clinging = before + pattern + after, (r"(?<!\d)" if own[0].isdigit() else before) + pattern + after
    anywhere = alone if len(own) == 1 and own[0].isalpha() else rf"(?<!\d){pattern}(?!\d)"
    for wanted in (regex.escape(markup.placeholder(number)), alone, clinging, anywhere):
        for found in regex.finditer(wanted, folded):
            if not any(isinstance(mark, Cutout) for mark in marks[found.start() : found.end()]):
                marks[found.start() : found.end()] = [cutout] * len(found[0])
                return True
    return False
