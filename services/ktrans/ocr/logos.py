"""Finds the rows that are the lettering of a logo."""

import cv2
import numpy as np
import regex

from ktrans.contracts.geometry import Box
from ktrans.imaging.pixels import edges_of
from ktrans.language.patterns import words
from ktrans.language.writing import UNREAD, is_wide
from ktrans.ocr.boards import face_kinds, is_brushed
from ktrans.ocr.rows import LEGIBLE, Row

CORNER = (0.25, 0.14)
"""Of the picture's width and height: where logos stand."""
EMBLEM = 1.55
"""In ems, with its margins: a marker that is taller is an emblem."""
UNIVERSITY = regex.compile(rf"大[学學][\s{UNREAD}]*$")
SCHOOL = regex.compile(rf"{UNIVERSITY.pattern}|[学學]院$|UNIV|INSTITUTE|COLLEGE|ACADEMY")
"""A Chinese school's logo is its name, written with a brush, over its English name in small capitals."""
TITLE_EM = 0.04
"""Of the picture's height. Larger text in the top left corner is a title, even beside an icon."""
SEAL = 1.5, 0.18
"""The greatest ratio of an emblem's sides, and its greatest share of the picture's height."""
STRONG_EDGE = 40
"""Levels."""


def find_logos(image: np.ndarray, rows: list[Row]) -> set[Row]:
    short = [row for row in rows if len(words(row.line.text)) <= (10 if is_wide(row.line.text) else 4)]
    names = {row for row in short if _in_corner(image, row) and _is_name(image, row, rows)}
    names |= {row for row in short if _is_school(row, rows)}
    return names | {row for row in rows if any(_is_tagline(row, name) for name in names)}


def _in_corner(image: np.ndarray, row: Row) -> bool:
    across, down = row.line.box.centre.x / image.shape[1], row.line.box.centre.y / len(image)
    is_title = across < 0.5 and down < 0.5 and row.em > TITLE_EM * len(image) and not _is_brushed_school(row)
    return min(across, 1 - across) <= CORNER[0] and min(down, 1 - down) <= CORNER[1] and not is_title


def _is_name(image: np.ndarray, row: Row, rows: list[Row]) -> bool:
    """Of a few words in a corner."""
    text, at_right = row.line.text, row.line.box.centre.x > image.shape[1] / 2
    is_seal = row.line.confidence < LEGIBLE and len(text) < 4
    is_wordmark = at_right and not is_wide(text) and text.isalpha() and (text.islower() or not words(text))
    return (
        is_seal or is_wordmark or _is_brushed_school(row) or _has_emblem(image, row, rows) or _is_in_emblem(image, row)
    )


def _is_brushed_school(row: Row) -> bool:
    return bool(UNIVERSITY.search(row.prose)) and is_brushed(face_kinds([row]))


def _is_school(row: Row, rows: list[Row]) -> bool:
    """Wherever it stands. Either of its two names may be misread."""
    return is_wide(row.line.text) and any(
        _is_tagline(other, row) and other.line.length > 0.6 * row.line.length
        for other in rows
        if other.em < 0.7 * row.em and other.line.text.isupper()
        if SCHOOL.search(other.line.text) or SCHOOL.search(row.prose)
    )


def _is_tagline(row: Row, name: Row) -> bool:
    """A smaller line close above or below a name, and hardly longer."""
    box = row.line.box
    return row.em < name.em and box.width < 1.3 * name.line.length and box.touches(name.line.box.grown(0, row.em / 2))


def _has_emblem(image: np.ndarray, row: Row, rows: list[Row]) -> bool:
    """Before it, and taller than it is."""
    if row.marker and row.marker.height > EMBLEM * row.em:
        return True
    box = row.line.box
    beside = Box(box.left - 3 * box.height, box.top - box.height, box.left, box.bottom + box.height) & Box.of(image)
    numbered = any(other.line.box.touches(beside.grown(-row.em / 2)) and other.line.text[0].isdigit() for other in rows)
    if numbered or min(beside.width, beside.height) < 3:
        return False
    edges = edges_of(image[beside.slices]) > STRONG_EDGE
    joined = cv2.morphologyEx(edges.view(np.uint8), cv2.MORPH_CLOSE, np.ones((3, 3), np.uint8))
    return any(
        min(width, height) > 0.85 * box.height
        and beside.width > x + width > beside.width - 0.8 * box.height
        and height < beside.height - 1
        and x > 0
        for x, _, width, height, _ in cv2.connectedComponentsWithStats(joined)[2][1:]
    )


def _is_in_emblem(image: np.ndarray, row: Row) -> bool:
    """Does the ring of a seal, or the side of an app's tile, run round it?"""
    largest, centre = SEAL[1] * len(image), row.line.box.centre
    window = row.line.box.grown(largest) & Box.of(image)
    edges = (edges_of(image[window.slices]) > STRONG_EDGE).view(np.uint8)
    shapes = map(cv2.boundingRect, cv2.findContours(edges, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0])
    return any(
        max(1.5 * row.em, 0.9 * row.line.length) < max(width, height) < min(SEAL[0] * min(width, height), largest)
        and x < centre.x - window.left < x + width
        and y < centre.y - window.top < y + height
        for x, y, width, height in shapes
    )
