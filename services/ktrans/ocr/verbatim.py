"""Marks the rows that must stay as they are: code, formulas, logos, and what could not be read."""

from dataclasses import replace

import cv2
import numpy as np
import regex

from ktrans.contracts.geometry import Box
from ktrans.contracts.text import Role
from ktrans.imaging.pixels import edges_of
from ktrans.language.writing import is_wide
from ktrans.ocr.roles import comment_start, is_code, is_verbatim, words
from ktrans.ocr.rows import Row, cut

LEGIBLE = 0.8
"""Mean confidence. Clean type reads above 0.95, and lines under this are wrong more often than right."""
GUESSED = 0.45
"""One letter read with less confidence than this spoils its word, however sure the rest of the line is."""
LONG_WORD = regex.compile(r"\p{Han}+|\p{L}{4,}")
TWINS = "IlCcKkOoPpSsUuVvWwXxZz"
"""Letters between which the recogniser hesitates even in clean type."""
CLUTTERED = 0.12
"""A drawing that crosses a line this much cannot be told from its strokes."""
ENGULFED = 0.45
"""The share of another line's quad. Tightly set lines share their margins, which is under a third."""
LONE_CHARACTER = 0.97
"""Braces and icons read as some Chinese character, but seldom with this confidence."""
SMALLEST_EM = 6.5
"""Pixels. Smaller type cannot be read, whatever the recogniser believes."""
SAME_ADVANCE = 0.08
"""Lines of one listing agree this closely in their width for each character."""
CORNER = (0.25, 0.14)
"""Of the picture's width and height: where logos stand."""
TITLE_EM = 0.04
"""Of the picture's height. Larger text in the top left corner is a title, even beside an icon."""


def assign_roles(image: np.ndarray, rows: list[Row]) -> list[Row]:
    assigned, listing = [], []
    for row in rows:
        if (start := comment_start(row.line.text)) is not None:
            code, comment = cut(image, row, start)
            if code and comment:
                listing.append(replace(code, role=Role.VERBATIM))
                assigned += [listing[-1], replace(comment, role=_role(image, comment), listed=True)]
                continue
        assigned.append(replace(row, role=_role(image, row)))
        if is_code(row.line.text):
            listing.append(assigned[-1])
    # A keyword on a line of its own reads as a word. It is code because it stands in a listing.
    for code in listing:
        for index, row in enumerate(assigned):
            if row.role is Role.PROSE and _in_listing(row, code):
                assigned[index] = replace(row, role=Role.VERBATIM)
                listing.append(assigned[index])
    return [
        replace(row, role=Role.ILLEGIBLE) if row.role is Role.PROSE and _engulfs(row, assigned) else row
        for row in assigned
    ]


def _engulfs(row: Row, rows: list[Row]) -> bool:
    """Erasing a line that reaches well into another would take that one's strokes too."""
    box, quad = row.line.box, row.line.points.astype(np.float32)
    return any(
        cv2.intersectConvexConvex(quad, other.line.points.astype(np.float32))[0]
        > ENGULFED * other.line.length * other.line.thickness
        for other in rows
        if other is not row and abs(other.baseline - row.baseline) < 3 * row.em and box.touches(other.line.box)
    )


def _role(image: np.ndarray, row: Row) -> Role:
    if is_verbatim(row.line.text) or _is_logo(image, row):
        return Role.VERBATIM
    if len(row.line.text) == 1 and row.line.confidence < LONE_CHARACTER:
        return Role.VERBATIM
    guessed = any(
        sure < GUESSED and letter not in TWINS
        for word in LONG_WORD.finditer(row.line.text)
        for letter, sure in zip(word[0], row.confidences[word.start() :], strict=False)
    )
    unclear = guessed or row.line.confidence < LEGIBLE or row.em < SMALLEST_EM or row.clutter > CLUTTERED
    return Role.ILLEGIBLE if unclear else Role.PROSE


def _in_listing(row: Row, code: Row) -> bool:
    if row.listed or is_wide(row.line.text) or not 0.5 * code.em < abs(row.baseline - code.baseline) < 2 * code.em:
        return False
    if abs(row.left - code.left) > 6 * code.em or not _is_evenly_spaced(row) or not _is_evenly_spaced(code):
        return False
    return abs(_advance(row) / _advance(code) - 1) < SAME_ADVANCE + 0.4 / min(len(row.line.text), len(code.line.text))


def _advance(row: Row) -> float:
    return (row.right - row.left) / (len(row.line.text) - 0.2)


def _is_evenly_spaced(row: Row) -> bool:
    """As in a typewriter face, whose characters are also wider than an ordinary face's."""
    centres = np.array(row.line.centres) * row.line.length
    steps = np.diff(centres)[[a != " " != b for a, b in zip(row.line.text, row.line.text[1:], strict=False)]]
    return _advance(row) > 0.52 * row.em and (len(steps) < 3 or steps.std() < 0.25 * steps.mean())


def _is_logo(image: np.ndarray, row: Row) -> bool:
    """A wordmark in a right-hand corner, or a few words in any corner beside an emblem that is taller than they are."""
    picture, box = Box.of(image), row.line.box
    across, down = box.centre.x / picture.width, box.centre.y / picture.height
    if min(across, 1 - across) > CORNER[0] or min(down, 1 - down) > CORNER[1]:
        return False
    if len(words(row.line.text)) > (8 if is_wide(row.line.text) else 4):
        return False
    if across < 0.5 and down < 0.5 and row.em > TITLE_EM * picture.height:
        return False
    text = row.line.text
    if across > 0.5 and not is_wide(text) and (text.isupper() or (text.islower() and " " not in text)):
        return True
    beside = Box(box.left - 3 * box.height, box.top - box.height, box.left, box.bottom + box.height) & picture
    if min(beside.width, beside.height) < 3:
        return False
    edges = edges_of(image[beside.slices]) > 40
    joined = cv2.morphologyEx(edges.view(np.uint8), cv2.MORPH_CLOSE, np.ones((3, 3), np.uint8))
    return any(
        min(width, height) > 0.85 * box.height
        and x + width > beside.width - 0.8 * box.height
        and height < beside.height - 1
        and x > 0
        for x, _, width, height, _ in cv2.connectedComponentsWithStats(joined)[2][1:]
    )
