"""Makes a row of each line that was read: its text, its objects and its marker."""

from dataclasses import dataclass, field, replace
from itertools import pairwise

import numpy as np

from ktrans.contracts.geometry import Box
from ktrans.contracts.text import InlineObject, Label, Line, Role
from ktrans.imaging.labels import TEXT, among
from ktrans.imaging.pixels import runs
from ktrans.language.patterns import NUMBERING, comment_start
from ktrans.language.writing import BLANK_HALF, FULL_OPENING, UNREAD
from ktrans.ocr.characters import Character
from ktrans.ocr.gaps import cells_at, wide_gaps
from ktrans.ocr.markers import LARGEST, REACH, find_leader, find_marker
from ktrans.ocr.networks import Reading
from ktrans.ocr.objects import boundary, characters_in, without_drawings
from ktrans.ocr.strips import Stretch

LEGIBLE = 0.8
"""Mean confidence. Clean type reads above 0.95, and lines under this are wrong more often than right."""
SOME_CODE = 0.3
"""The share of a line's ink from which it may be a line of a listing."""
UNFIT = 0.35
"""A correlation. Labels that follow the pixels less well than this are no guide for erasing."""
X_HEIGHT = 0.52
"""In ems."""


@dataclass(frozen=True, eq=False)
class Row:
    """A line, with what joining needs. Positions are along and across the line's direction."""

    line: Line
    em: float
    left: float
    right: float
    baseline: float
    bold: tuple[float, float]
    """The chance, at its start and at its end."""
    objects: list[InlineObject] = field(default_factory=list)
    code: float = 0.0
    """The share of its ink that looks like code."""
    listed: bool = False
    marker: Line | None = None
    leader: Line | None = None
    confidences: list[float] = field(default_factory=list)
    clutter: float = 0.0
    """The ink of other things that runs through it, against its own."""
    unsure: bool = False
    """Its labels do not follow its pixels, or a formula in it is taller than its strip. It cannot be erased safely."""
    role: Role = Role.PROSE
    hand: float = 0.0
    """The chance that it is written by hand, and so keeps to no margin or size exactly."""

    @property
    def prose(self) -> str:
        """Its text, with one UNREAD for each object."""
        text = self.line.text
        for each in reversed(self.objects):
            text = text[: each.start] + UNREAD + text[each.end :]
        return text


def rows_of(stretch: Stretch, reading: Reading, gutters: list[float]) -> list[Row]:
    """`gutters` are columns of the strip."""
    stretch, reading = without_drawings(stretch, reading)
    characters = _trimmed(characters_in(stretch, reading))
    cells = {*wide_gaps(stretch, characters), *cells_at(characters, gutters)}
    cuts = [0, *sorted(cells), len(characters)]
    columns = [stretch.left, *(boundary(stretch, characters, at) for at in cuts[1:-1]), stretch.right]
    parts = zip(pairwise(columns), pairwise(cuts), strict=True)
    return [row for sides, span in parts for row in _rows(stretch.part(*sides), _trimmed(characters[slice(*span)]))]


def _rows(stretch: Stretch, characters: list[Character]) -> list[Row]:
    """A line of code gives two if it has a comment."""
    if not characters:
        return []
    stretch, characters = _after_icon(stretch, characters)
    listed, marker = find_marker(stretch)
    in_code = stretch.code > SOME_CODE
    if not (listed and not in_code) and (at := comment_start(_text(characters), in_code=in_code)):
        column = boundary(stretch, characters, at)
        code = _row(stretch.part(stretch.left, column), _trimmed(characters[:at]))
        words = [replace(each, kept=False) if in_code and each.text != UNREAD else each for each in characters[at:]]
        comment = _row(stretch.part(column, stretch.right), words)
        return [replace(code, role=Role.VERBATIM, code=1.0), replace(comment, listed=True, code=0.0)]
    number = NUMBERING.match(_text(characters))
    leader = find_leader(stretch)
    text = ""
    if number and number.end() < len(characters) and not listed:
        column, text = boundary(stretch, characters, number.end()), number[0].strip()
        marker, stretch = stretch.part(stretch.left, column), stretch.part(column, stretch.right)
        characters = characters[number.end() :]
    row = _row(stretch, characters)
    return [
        replace(
            row,
            listed=listed or bool(marker),
            marker=marker.line(text) if marker else None,
            leader=leader.line() if leader else None,
        )
    ]


def _after_icon(stretch: Stretch, characters: list[Character]) -> tuple[Stretch, list[Character]]:
    """An icon that opens a line is its marker."""
    if characters[0].text != UNREAD or not (rest := _trimmed(characters[1:])):
        return stretch, characters
    column = boundary(stretch, characters, 1)
    icon = stretch.strip.answer.labels[:, stretch.left : column]
    ink = among(icon, *TEXT)
    is_blank, drawn = Box.of_mask(ink).height < stretch.em / 4, (icon == Label.ICON.value).sum() > ink.sum() / 2
    small = column - stretch.left < LARGEST * stretch.em and not rest[0].kept
    if (icon == Label.MATHS.value).sum() > ink.sum() / 2 or not (small or (drawn and not is_blank)):
        return stretch, characters
    icon[ink] = Label.MARKER.value
    return stretch.part(column, stretch.right), rest


def with_numbers_attached(rows: list[Row]) -> list[Row]:
    """A number or a bullet that stands a tab before its item was found as a line of its own."""
    rows = list(rows)
    for number in [row for row in rows if NUMBERING.fullmatch(row.line.text) or _is_ring(row)]:
        for at, row in enumerate(rows):
            level = abs(row.baseline - number.baseline) < X_HEIGHT * row.em
            if level and not row.listed and 0 <= row.left - number.right < REACH * row.em:
                rows[at] = replace(row, listed=True, marker=number.line)
                rows = [each for each in rows if each is not number]
                break
    return rows


def _is_ring(row: Row) -> bool:
    """A hollow bullet reads as a nought or an o."""
    return row.line.text in ("0", "o", "O") and row.right - row.left < X_HEIGHT * row.em and row.line.confidence < 0.9


def _text(characters: list[Character]) -> str:
    return "".join(each.text for each in characters)


def _trimmed(characters: list[Character]) -> list[Character]:
    text = _text(characters)
    return characters[len(text) - len(text.lstrip()) : len(text.rstrip())]


def _row(stretch: Stretch, characters: list[Character]) -> Row:
    strip, em, box, text = stretch.strip, stretch.em, stretch.box, _text(characters)
    prose = [each for each in characters if not each.kept] or characters
    confidence = Reading(_text(prose), [each.confidence for each in prose], []).confidence
    line = stretch.line(text, confidence, np.array([each.column for each in characters]))
    objects = [
        InlineObject(
            start, end, *(round((boundary(stretch, characters, at) - box.left) / box.width, 4) for at in (start, end))
        )
        for start, end in runs(np.array([each.kept for each in characters]))
    ]
    direction = np.array([np.cos(line.angle), np.sin(line.angle)])
    first, last = strip.to_picture(np.array([[stretch.left, stretch.baseline], [stretch.right, stretch.baseline]]))
    end = max(1, min(round(2 * em), stretch.right - stretch.left))
    bold = strip.answer.bold[stretch.left : stretch.right]
    core = np.s_[
        max(0, round(stretch.baseline - X_HEIGHT * em)) : round(stretch.baseline), stretch.left : stretch.right
    ]
    return Row(
        line,
        stretch.size,
        float(first @ direction) - BLANK_HALF * stretch.size * (text[0] in FULL_OPENING),
        float(last @ direction),
        float(first @ (-direction[1], direction[0])),
        (float(bold[:end].mean()), float(bold[-end:].mean())),
        objects,
        stretch.code,
        confidences=[1.0 if each.kept else each.confidence for each in characters],
        hand=stretch.hand,
        unsure=stretch.is_cut_off or stretch.fit < UNFIT,
        clutter=float((strip.answer.labels[core] == Label.OTHER.value).sum() / max(1, strip.ink[core].sum())),
    )
