"""Which wide gaps end a line, and which lie within one: in a spaced-out heading, an empty bracket, a long blank."""

from itertools import pairwise

import numpy as np
import regex

from ktrans.imaging.pixels import runs
from ktrans.language.writing import is_wide, word_breaks
from ktrans.ocr.characters import Character
from ktrans.ocr.networks import Reading
from ktrans.ocr.segmenter import MIDDLE
from ktrans.ocr.strips import OFF_CENTRE, Stretch

SPACED_OUT = 3.3
"""In ems: the widest gap inside a word, as when two characters are spread to the width of five."""
BLANK, FORMULA = 8, 1.8
"""In ems: the longest blank, and the gap before a formula that belongs to its sentence."""
COLUMN_GAP, WORD_GAPS = 0.9, 2.4
"""Between English words, a gap of so many ems and so many times the narrowest parts two cells or labels."""
BETWEEN_CELLS = regex.compile(r"(?:\p{L}{2}[-)]?|\d%?) +(?=\p{L}{2})|(?:\p{L}{2}|\d{4}) +(?=\d)")
LONE = regex.compile(r"(?:^|\s)\p{Han}$")
OPENS = regex.compile(r"[(（]\s*$|_$")
CLOSES = regex.compile(r"\s*[)）]|_")

type Read = tuple[Stretch, Reading]


def broken_lines(read: list[Read]) -> list[list[Read]]:
    """The pieces of each line, in order. Most lines have one."""
    lines: list[list[Read]] = []
    waiting: list[list[Read]] = []
    for piece in sorted(read, key=lambda piece: piece[0].quad[0, 0]):
        candidates = lines if CLOSES.match(piece[1].text) or piece[0].is_formula else waiting
        if line := next((line for line in candidates if _continues(line, piece)), None):
            line.append(piece)
        else:
            lines.append(line := [piece])
        if LONE.search(piece[1].text) or OPENS.search(piece[1].text):
            waiting.append(line)
    return lines


def _continues(line: list[Read], piece: Read) -> bool:
    (before, _), (after, reading) = line[-1], piece
    text, seen = line[-1][1].text, before.strip.from_picture(after.usual_quad)
    gap = (seen[0, 0] - before.right) / before.em
    if abs(seen[:, 1].mean() - before.baseline + MIDDLE * before.em) > OFF_CENTRE * before.em or gap < -0.5:
        return False
    if after.is_formula and not before.is_formula and gap < FORMULA and 0.8 < after.size / before.size < 1.25:
        return not before.strip.is_walled(slice(before.right, round(seen[0, 0])), before.em)
    if OPENS.search(text) or reading.text.startswith("_"):
        return gap < BLANK and bool(text.endswith("_") or CLOSES.match(reading.text))
    if not LONE.search(text) or gap > SPACED_OUT or not regex.match(r"\p{Han}", reading.text):
        return False
    # Single characters in a row of cells make no word. Once two have made one, the rest are spread out too.
    return len(line) > 1 or " " in text or 1 not in word_breaks(text[-1] + reading.text[0])


def wide_gaps(line: Stretch, characters: list[Character]) -> list[int]:
    """The characters that start another line. Chinese authors and programmers put wide gaps within one."""
    text, mono = "".join(each.text for each in characters), line.mean(line.strip.answer.mono)
    clear = runs(~line.strip.ink.any(axis=0))
    gaps = {
        at: max((right - left for left, right in clear if before.column < (left + right) / 2 < after.column), default=0)
        for (_, before), (at, after) in pairwise((at, each) for at, each in enumerate(characters) if each.text != " ")
        if text[at - 1] == " "
    }
    if not gaps or is_wide(text) or mono > 0.7:
        return []
    least = max(COLUMN_GAP * line.em, WORD_GAPS * min(gaps.values()) * (len(gaps) > 2))
    worded = [found.end() for found in BETWEEN_CELLS.finditer(text) if not characters[found.start()].kept]
    # Justified lines have wide gaps of their own, but none after a hyphen.
    return [at for at in worded if gaps.get(at, 0) > (COLUMN_GAP * line.em if text[at - 2] == "-" else least)]


def cells_at(characters: list[Character], gutters: list[float]) -> list[int]:
    """The first character after each gutter. A formula or a spaced-out word has gaps of its own."""
    solid = [(at, each) for at, each in enumerate(characters) if each.text != " "]
    return [
        at
        for (_, before), (at, after) in pairwise(solid)
        if any(before.column < column < after.column for column in gutters)
        and not (after.kept or len(solid) == 2)
        and (before.text.isalnum() or before.kept)
        and after.text.isalnum()
    ]


def spanning_quad(line: list[Read]) -> np.ndarray:
    first, last = line[0][0], line[-1][0]
    corners = first.strip.from_picture(first.usual_quad)
    corners[[1, 2], 0] = first.strip.from_picture(last.usual_quad)[1, 0]
    return first.strip.to_picture(corners)
