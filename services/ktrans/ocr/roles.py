"""Marks the rows that must stay as they are: code, formulas, pictures, and what could not be read."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import regex

from ktrans.contracts.geometry import Box
from ktrans.contracts.text import Role
from ktrans.imaging.labels import GLYPHS, among, labels_in
from ktrans.language.patterns import CODE_SIGN, SENTENCE, is_code, is_verbatim, words
from ktrans.language.writing import UNREAD, is_wide
from ktrans.ocr.logos import find_logos
from ktrans.ocr.photos import find_photographed
from ktrans.ocr.rows import LEGIBLE, Row

GUESSED = 0.45
"""One letter read with less confidence than this spoils its word, however sure the rest of the line is."""
LONG_WORD = regex.compile(r"\p{Han}+|\p{L}{4,}")
TWINS = "IlCcKkOoPpSsUuVvWwXxZz"
"""Letters between which the recogniser hesitates even in clean type."""
CLUTTERED = 0.12
"""A drawing that crosses a line this much cannot be told from its strokes."""
ENGULFED = 0.3
"""The share of another line's ink."""
CROSSED = 0.03
"""The share of its own, where the other runs across it."""
MOSTLY_CODE = 0.6
"""The share of a line's ink. Capitals beside so much code are code too."""
LONE_CHARACTER = {False: 0.97, True: 0.88}
"""Braces and icons read as some Chinese character, but seldom with this confidence. A formula lowers that of any."""
SMALLEST_EM = 6.5
"""Pixels. Smaller type cannot be read, whatever the recogniser believes."""
RINGS = regex.compile(r"[0OoÓó○●•。· ]{3,}")
"""A row of dots or rings reads so, and is a drawing."""
OBJECT = regex.compile(f"{UNREAD}-?")
"""With the hyphen of `k-th`, which alone would look like a command's option."""
LISTING = 3.0, 8.0
"""In ems, down and across: how far apart two lines of one listing may start."""
KEYWORDS = 3
"""More plain words than this describe the code beside them."""


def assign_roles(image: np.ndarray, rows: list[Row]) -> list[Row]:
    rows = [row for row in rows if not (RINGS.fullmatch(row.line.text) or any(_repeats(row, it) for it in rows))]
    if np.ptp([row.line.angle for row in rows] or [0]) > 1:
        boxes = [row.line.box for row in rows]
        rows = [row for row in rows if not _is_read_across(row, rows, boxes)]
    code = [row for row in rows if row.code > 0.5 and CODE_SIGN.search(row.line.text)]
    rows = [replace(row, objects=[], code=0.0) if _is_typewritten_prose(row, code) else row for row in rows]
    pictured = find_logos(image, rows) | find_photographed(image, rows)
    assigned = [replace(row, role=Role.VERBATIM if row in pictured else _role(row)) for row in rows]
    code = [row for row in assigned if row.role is Role.VERBATIM and row.code > MOSTLY_CODE]
    assigned = [replace(row, role=Role.VERBATIM) if _is_in_listing(row, code) else row for row in assigned]
    boxes = [row.line.box for row in assigned]
    return [
        replace(row, role=Role.ILLEGIBLE) if row.role is Role.PROSE and _engulfs(row, assigned, boxes) else row
        for row in assigned
    ]


def _repeats(row: Row, other: Row) -> bool:
    """The strip of something tall beside a line may show a piece of that line, which is then read twice."""
    text = row.line.text.strip(UNREAD)
    if not 1 < len(text) < len(other.line.text.strip(UNREAD)) or text not in other.line.text:
        return False
    return (row.line.box & other.line.box).area > ENGULFED * row.line.box.area


def _shared_ink(row: Row, rows: list[Row], boxes: list[Box]) -> Iterator[tuple[Row, float, float]]:
    """Each row that it touches, with the ink that both claim, as a share of its own and of the other's."""
    box = row.line.box
    for other in (other for other, theirs in zip(rows, boxes, strict=True) if other is not row and box.touches(theirs)):
        both = Box.union([box, other.line.box])
        own, theirs = (among(labels_in(each.line, both), *GLYPHS) for each in (row, other))
        shared = int((own & theirs).sum())
        yield other, shared / max(1, int(own.sum())), shared / max(1, int(theirs.sum()))


def _is_read_across(row: Row, rows: list[Row], boxes: list[Box]) -> bool:
    """A column of fractions may pass for a vertical line, and an axis's title for the start of a tick."""
    crossing = [
        (own, theirs)
        for other, own, theirs in _shared_ink(row, rows, boxes)
        if abs(other.line.angle - row.line.angle) > 1
    ]
    return (
        sum(own for own, theirs in crossing if own > theirs) > ENGULFED
        or sum(own for own, _ in crossing) > 2 * ENGULFED
    )


def _engulfs(row: Row, rows: list[Row], boxes: list[Box]) -> bool:
    """Erasing a line that is printed over another would take that one's strokes too."""
    return any(
        other.line.confidence >= LEGIBLE
        and (own > max(theirs, CROSSED) if abs(other.line.angle - row.line.angle) > 1 else theirs > ENGULFED)
        for other, own, theirs in _shared_ink(row, rows, boxes)
    )


def _role(row: Row) -> Role:
    if row.role is Role.VERBATIM or is_verbatim(OBJECT.sub(" ", row.prose).strip()) or is_code(row.line.text):
        return Role.VERBATIM
    if row.code > MOSTLY_CODE and not is_wide(row.line.text) and not any(map(str.islower, "".join(words(row.prose)))):
        return Role.VERBATIM
    if sum(map(str.isalpha, row.prose)) == 1 and row.line.confidence < LONE_CHARACTER[bool(row.objects)]:
        return Role.VERBATIM
    guessed = any(
        sure < GUESSED and letter not in TWINS
        for word in LONG_WORD.finditer(row.line.text)
        for letter, sure in zip(word[0], row.confidences[word.start() :], strict=False)
    )
    unclear = guessed or row.line.confidence < LEGIBLE or row.em < SMALLEST_EM or row.clutter > CLUTTERED or row.unsure
    return Role.ILLEGIBLE if unclear else Role.PROSE


def _is_typewritten_prose(row: Row, code: list[Row]) -> bool:
    """A sentence in a typewriter face is code only if it stands in a listing."""
    worded = " " in row.line.text or row.line.text.istitle()
    is_sentence = worded and len(row.line.text) > 3 and SENTENCE.fullmatch(row.line.text) is not None
    return row.code > 0.8 and is_sentence and not _stands_among(row, code)


def _is_in_listing(row: Row, code: list[Row]) -> bool:
    """Its keywords may have passed for prose."""
    is_phrase = len(words(row.prose)) > KEYWORDS and not CODE_SIGN.search(row.line.text)
    return row.code > 0.5 and not (row.listed or is_phrase or is_wide(row.line.text)) and _stands_among(row, code)


def _stands_among(row: Row, code: list[Row]) -> bool:
    return any(
        abs(row.baseline - other.baseline) < LISTING[0] * row.em and abs(row.left - other.left) < LISTING[1] * row.em
        for other in code
    )
