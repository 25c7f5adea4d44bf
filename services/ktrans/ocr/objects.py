"""Parts a line into prose and objects, from its labels and from what was read in it."""

from dataclasses import dataclass
from itertools import groupby

import numpy as np
import regex

from ktrans.contracts.text import Label
from ktrans.language.patterns import ADDRESS, LIKE_SIGNS, find_formulas
from ktrans.language.writing import UNREAD, WIDE
from ktrans.ocr.networks import Reading
from ktrans.ocr.strips import Stretch, joined, runs

OBJECTS = (Label.MATHS, Label.CODE, Label.ICON, Label.MARKER)
SMALLEST = 0.02
"""In square ems of ink. Less than this is a few stray labels, not a sign that the recogniser passed over."""
REACH = 0.2
"""In ems: how far from its ink the recogniser may place a character."""
SURE = 0.9
"""A Chinese character that is read with this confidence is one, whatever its pixels look like."""
TOKEN = regex.compile(r"[\p{Latin}\p{Greek}\d]+(?:\.\d+)?")
WORD = regex.compile(r"\p{Lu}?\p{Ll}{3,}|\p{Lu}{4,}")
WORDS = regex.compile(r"(?:\p{Latin}+[ -])*\p{Latin}\p{Ll}{3,}(?:[ -]\p{Latin}+)*")
CLOSING = ".,;:，。、；："


@dataclass(frozen=True)
class Character:
    text: str
    confidence: float
    column: float
    kept: bool
    """It is part of an object."""


def characters_in(stretch: Stretch, reading: Reading) -> list[Character]:
    """With UNREAD for each object that the recogniser passed over."""
    strip, em, box = stretch.strip, stretch.em, stretch.box
    columns = box.left + np.array(reading.centres) * box.width
    prose, objects, icons = strip.count(Label.PROSE), strip.count(*OBJECTS), strip.count(Label.ICON, Label.MARKER)

    def leans(counts: np.ndarray, column: float) -> bool:
        near = slice(max(0, round(column - REACH * em)), round(column + REACH * em) + 1)
        return bool(counts[near].sum() > (prose + objects - counts)[near].sum())

    found = []
    for text, confidence, column in zip(reading.text, reading.confidences, columns.tolist(), strict=True):
        wide = bool(WIDE.match(text))
        kept = leans(objects, column) and not (wide and confidence > SURE and text not in LIKE_SIGNS)
        # A fraction or an icon reads as some Chinese character, which nobody should be asked to translate.
        if not (kept and (wide or (leans(icons, column) and text != "_"))):
            found.append(Character(text, confidence, column, kept))
    solid = np.array([each.column for each in found if each.text != " "])
    for left, right in joined(runs((objects > prose)[stretch.left : stretch.right]), REACH * em):
        left, right = stretch.left + left, stretch.left + right
        unread = not ((solid > left - REACH * em / 2) & (solid < right + REACH * em / 2)).any()
        if unread and objects[left:right].sum() > SMALLEST * em**2:
            found.append(Character(UNREAD, 1.0, (left + right) / 2, True))
    return _by_tokens(sorted(found, key=lambda each: each.column), stretch)


def _by_tokens(characters: list[Character], stretch: Stretch) -> list[Character]:
    """A word is kept whole or not at all, and so is a short token such as `H2O`."""
    text, kept = "".join(each.text for each in characters), np.array([each.kept for each in characters], bool)
    maths, code = stretch.strip.count(Label.MATHS), stretch.strip.count(Label.CODE)
    for token in TOKEN.finditer(text):
        words = list(WORD.finditer(text, *token.span()))
        for word in words:
            kept[slice(*word.span())] = kept[slice(*word.span())].mean() > 0.5
        if not words or all(kept[word.start()] for word in words):
            kept[slice(*token.span())] = kept[slice(*token.span())].any()
    for start, end in _ranges(text, kept):
        columns = slice(max(0, int(characters[start].column)), int(characters[end - 1].column) + 1)
        if WORDS.fullmatch(text, start, end) and maths[columns].sum() > code[columns].sum():
            kept[start:end] = False  # Italic prose.
    for formula in find_formulas(text, [each.confidence for each in characters]):
        kept[formula.start : formula.end] = True
    for address in ADDRESS.finditer(text):
        kept[slice(*address.span())] = True
    final = np.zeros_like(kept)
    for start, end in _ranges(text, kept):
        final[start : start + len(text[start:end].rstrip(CLOSING + " "))] = True
    return [Character(each.text, each.confidence, each.column, bool(final[at])) for at, each in enumerate(characters)]


def _ranges(text: str, kept: np.ndarray) -> list[tuple[int, int]]:
    """Runs of kept characters, with the spaces inside them."""
    solid = [at for at, character in enumerate(text) if character != " "]
    groups = (list(group) for is_kept, group in groupby(solid, kept.__getitem__) if is_kept)
    return [(group[0], group[-1] + 1) for group in groups]


def boundary(stretch: Stretch, characters: list[Character], at: int) -> int:
    """The column at which character `at` starts: the emptiest that leaves each label on its own side."""
    before = next((each for each in reversed(characters[:at]) if each.text != " "), None)
    after = next((each for each in characters[at:] if each.text != " "), None)
    if not before or not after:
        return stretch.right if before else stretch.left
    first, last = (int(np.clip(each.column, stretch.left, stretch.right - 1)) for each in (before, after))
    columns, strip = np.arange(first, last + 1), stretch.strip
    prose, objects = strip.count(Label.PROSE)[columns], strip.count(*OBJECTS)[columns]
    misplaced = np.cumsum((prose - objects) * (int(before.kept) - int(after.kept)))
    inked = prose + objects
    clear = np.convolve(np.pad(inked > 0, 3, constant_values=True), np.ones(7), "valid")
    off_centre = np.abs(columns - (first + last) / 2) / len(columns)
    return int(columns[np.argmin(0.1 * misplaced + 2 * inked + clear + off_centre)])
