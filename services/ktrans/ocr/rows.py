"""Fits what was read to the ink: splits a line at cell borders and wide gaps, and sets its marker aside."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

import cv2
import numpy as np
import regex

from ktrans.contracts.geometry import Box, Point
from ktrans.contracts.text import Line, Role
from ktrans.imaging.pixels import strongest
from ktrans.imaging.rectify import rectified
from ktrans.imaging.strokes import find_strokes
from ktrans.language.writing import UNREAD, is_wide
from ktrans.ocr.networks import Reading
from ktrans.ocr.quads import widened

LOOK_BEFORE = 1.8
"""In thicknesses: how far before a line its marker may stand."""
LOOK_ACROSS = 0.4
COLUMN_GAP = 1.45
"""In ems. No space between words is so wide, even after a full-width comma."""
UNREAD_SIZE = 0.6
"""In ems."""
OTHER_PEN_GAP = 1.0
"""In ems. Across this, another colour is another note, not a stressed word."""
CELL_GAP = 0.45
"""In ems. A rule through a narrower gap only crosses the line."""
MARGIN = 0.16
"""In ems, round the ink."""
MARKER = regex.compile(
    r"""\s*(?:
        [\p{So}•·∙‣⁃▪■□●○◦◆◇►▶➢➤➔→⇒√※\uf000-\uf8ff]+
      | 一(?=\s)
      | [-–—*>+](?=\s|\p{Han}|\p{Lu}\p{Ll})
      | [oO0](?=\s+[\p{Lu}\p{Han}])(?<=[oO])
      | (?:\d{1,2}|[a-h]|[ivx]{1,4})[.)）、．](?=\s*[^\d\s.])(?<!\p{L}\.(?!\s))
      | [(（](?:\d{1,2}|[a-h])[)）]
      | [①-⑳]
    )\s*(?=\S)""",
    regex.VERBOSE,
)
HALF_EMPTY = 0.55
"""In ems: the blank side of a full-width bracket."""
ASCENDS = regex.compile(r"[\p{Lu}\dbdfhiklt!?'’\"“”/()\[\]{}|&%$#@\p{M}À-ɏ]")
DESCENDS = regex.compile(r"[gjpqy()\[\]{}|@]")
ASCENT, X_HEIGHT, DESCENT, WIDE_ASCENT, WIDE_DESCENT = 0.73, 0.52, 0.2, 0.82, 0.11
"""In ems, of ordinary faces."""


@dataclass(frozen=True)
class Row:
    """A line, with what grouping needs. Positions are along and across the line's direction."""

    line: Line
    confidences: list[float]
    em: float
    left: float
    right: float
    baseline: float
    colours: tuple[np.ndarray, np.ndarray]
    """Of the ink against its background, at the start and at the end."""
    weight: float
    """The width of a stroke, in ems."""
    listed: bool = False
    clutter: float = 0.0
    """The ink of other things that runs through it, against its own."""
    role: Role = Role.PROSE


def fit(image: np.ndarray, quad: np.ndarray, reading: Reading, vertical: bool) -> Iterator[Row]:
    strip = _Strip(image, quad, reading, vertical)
    for start, end in strip.pieces():
        marker = MARKER.match(strip.text, start, end)
        if row := strip.row(marker.end() if marker else start, end):
            yield replace(row, listed=True) if marker else row


def cut(image: np.ndarray, row: Row, at: int) -> tuple[Row | None, Row | None]:
    """The row before and from one of its characters."""
    line = row.line
    strip = _Strip(image, line.points, Reading(line.text, row.confidences, line.centres), line.vertical)
    return strip.row(0, at), strip.row(at, len(line.text))


class _Strip:
    """One detected line, laid level with some of its surroundings."""

    def __init__(self, image: np.ndarray, quad: np.ndarray, reading: Reading, vertical: bool) -> None:
        self._reading, self._vertical = reading, vertical
        outer = widened(quad, LOOK_BEFORE, LOOK_ACROSS)
        if quad[0, 1] == quad[1, 1] and quad[0, 0] < quad[1, 0]:
            outer = np.rint(outer)
        self._pixels = rectified(image, outer)
        corners = Box.of(self._pixels).corners.astype(np.float32)
        self._back = cv2.getPerspectiveTransform(corners, outer.astype(np.float32))
        inner = cv2.perspectiveTransform(quad[None].astype(np.float32), np.linalg.inv(self._back))[0]
        self._inner = Box.around(np.rint(inner)) & Box.of(self._pixels)
        line = Line([Point(*corner) for corner in self._inner.corners], reading.text, 1.0, vertical=vertical)
        strokes = find_strokes(self._pixels, line)
        self._ink, self._foreign = np.zeros((2, *self._pixels.shape[:2]), bool)
        self._ink[strokes.box.slices], self._foreign[strokes.box.slices] = strokes.glyphs, strokes.foreign
        self._difference = np.zeros(self._pixels.shape, np.float32)
        self._difference[strokes.box.slices] = strokes.difference
        self._columns = self._ink.any(axis=0)
        self._centres = self._inner.left + np.array(reading.centres) * self._inner.width
        self._em = self._measure(0, len(self._columns), reading.text)[0]
        self._note_unread()

    def _note_unread(self) -> None:
        """A shape between two characters that belongs to neither must not be erased with them."""
        text, confidences, centres = self._reading.text, self._reading.confidences, self._centres.tolist()
        solid = [index for index, character in enumerate(text) if character != " "]
        for before, after in reversed(list(pairwise(solid))):
            reach = [
                (0.65 if is_wide(text[at]) or text[at] in "mwMW@%—…" else 0.45) * self._em for at in (before, after)
            ]
            left, right = round(centres[before] + reach[0]), round(centres[after] - reach[1])
            shape = Box.of_mask(self._ink[:, left:right]) if right - left > UNREAD_SIZE * self._em else None
            if shape and min(shape.width, 1.3 * shape.height) > UNREAD_SIZE * self._em:
                text, confidences = (
                    text[:after] + UNREAD + text[after:],
                    [*confidences[:after], 1.0, *confidences[after:]],
                )
                centres.insert(after, left + shape.centre.x)
        self._reading, self._centres = Reading(text, confidences, []), np.array(centres)

    @property
    def text(self) -> str:
        return self._reading.text

    def pieces(self) -> Iterator[tuple[int, int]]:
        """Ranges of characters that stand together."""
        text, start = self._reading.text, 0
        solid = [index for index, character in enumerate(text) if character != " "]
        borders = self._foreign[self._inner.top : self._inner.bottom].mean(axis=0) > 0.85
        for before, after in pairwise(solid):
            between = slice(int(self._centres[before]), int(self._centres[after]) + 1)
            left, right = self._gap(before, after)
            ruled = right - left > CELL_GAP * self._em and (borders[between] & ~self._columns[between]).any()
            widest = (
                OTHER_PEN_GAP
                if right - left > OTHER_PEN_GAP * self._em and self._changes_pen(left, right)
                else COLUMN_GAP
            )
            if ruled or (right - left > widest * self._em and not self._is_marker(start, after)):
                yield start, before + 1
                start = after
        yield start, len(text)

    def _changes_pen(self, left: int, right: int) -> bool:
        reach = round(self._em)
        before, after = self._colour(max(0, left - reach), left), self._colour(right, right + reach)
        return bool(before @ after < 0.93 * np.linalg.norm(before) * np.linalg.norm(after))

    def _is_marker(self, start: int, end: int) -> bool:
        marker = MARKER.match(self._reading.text, start)
        return marker is not None and marker.end() == end

    def row(self, start: int, end: int) -> Row | None:
        text = self._reading.text
        start, end = end - len(text[start:end].lstrip()), start + len(text[start:end].rstrip())
        if start >= end:
            return None
        left, right = self._extent(start, end)
        em, ink_top, ink_bottom, baseline = self._measure(left, right, text[start:end])
        margin = MARGIN * em + 1
        top, bottom = min(ink_top, baseline - ASCENT * em) - margin, max(ink_bottom, baseline + 0.1 * em) + margin
        before = min(margin, (left - self._ink_before(left)) / 2)
        after = min(margin, (self._ink_after(right) - right) / 2)
        box = np.array([[left - before, top], [right + after, top], [right + after, bottom], [left - before, bottom]])
        quad = self._in_picture(box)
        centres = np.clip((self._centres[start:end] - box[0, 0]) / (box[1, 0] - box[0, 0]), 0, 1)
        piece = Reading(text[start:end], self._reading.confidences[start:end], centres.round(4).tolist())
        points = [Point(round(float(x), 1), round(float(y), 1)) for x, y in quad]
        line = Line(points, piece.text, round(piece.confidence, 3), piece.centres, vertical=self._vertical)
        direction = np.array([np.cos(line.angle), np.sin(line.angle)])
        first, last = self._in_picture(np.array([[left, baseline], [right, baseline]]))
        core = np.s_[max(0, round(baseline - X_HEIGHT * em)) : round(baseline), left:right]
        third = max(1, min((right - left) // 3, round(2 * em)))
        return Row(
            line,
            piece.confidences,
            em,
            float(first @ direction) - HALF_EMPTY * em * (piece.text[0] in "【（《「“"),
            float(last @ direction),
            float(first @ (-direction[1], direction[0])),
            (self._colour(left, left + third), self._colour(right - third, right)),
            self._stroke_width(left, right) / em,
            not text[:start].strip() and self._has_marker(left, baseline, em),
            float(self._foreign[core].sum() / max(1, self._ink[core].sum())),
        )

    def _in_picture(self, points: np.ndarray) -> np.ndarray:
        return cv2.perspectiveTransform(points[None].astype(np.float64), self._back)[0]

    def _gap(self, before: int, after: int) -> tuple[int, int]:
        """The widest run of empty columns between two characters."""
        first, last = int(self._centres[before]), int(self._centres[after])
        edges = np.flatnonzero(np.diff(np.r_[True, self._columns[first:last], True].astype(int))).reshape(-1, 2)
        if not len(edges):
            return (first + last) // 2, (first + last) // 2
        left, right = edges[np.diff(edges).argmax()]
        return first + left, first + right

    def _extent(self, start: int, end: int) -> tuple[int, int]:
        """The columns of these characters' ink. Bullets and icons that were detected but not read are left out."""
        text = self._reading.text
        low, high = 0, len(self._columns)
        if before := text[:start].rstrip():
            low = self._gap(len(before) - 1, start)[1]
        if after := text[end:].lstrip():
            high = self._gap(end - 1, len(text) - len(after))[0]
        inked = low + np.flatnonzero(self._columns[low:high])
        if not inked.size:
            return max(low, self._inner.left), max(low + 1, self._inner.left + 1, min(high, self._inner.right))
        breaks = np.flatnonzero(np.diff(inked) > 0.2 * self._em + 1)
        starts, ends = inked[np.r_[0, breaks + 1]], inked[np.r_[breaks, -1]] + 1
        reach = [(0.4 if is_wide(text[index]) else 0.25) * self._em for index in (start, end - 1)]
        first = starts[ends > self._centres[start] - reach[0]]
        # The recogniser often drops a final stop, which stands a little apart.
        last = ends[
            (starts < self._centres[end - 1] + reach[1])
            | (ends - starts < 0.4 * self._em) & (starts < self._centres[end - 1] + self._em)
        ]
        left, right = first[0] if first.size else starts[0], last[-1] if last.size else ends[-1]
        return (int(left), int(right)) if left < right else (int(inked[0]), int(inked[-1]) + 1)

    def _ink_before(self, column: int) -> float:
        inked = np.flatnonzero(self._columns[:column])
        return inked[-1] + 1 if inked.size else -np.inf

    def _ink_after(self, column: int) -> float:
        inked = np.flatnonzero(self._columns[column:])
        return column + inked[0] if inked.size else np.inf

    def _measure(self, left: int, right: int, text: str) -> tuple[float, int, int, float]:
        """The em, the top and bottom of the ink, and the baseline."""
        rows = np.flatnonzero(self._ink[:, left:right].any(axis=1))
        top, bottom = (rows[0], rows[-1] + 1) if rows.size else (self._inner.top, self._inner.bottom)
        ascent = WIDE_ASCENT if is_wide(text) else ASCENT if ASCENDS.search(text) else X_HEIGHT
        descent = DESCENT if DESCENDS.search(text) else WIDE_DESCENT if is_wide(text) else 0.1 * ("," in text)
        em = max((bottom - top) / (ascent + descent), 0.4 * self._inner.height)
        return em, top, bottom, bottom - descent * em

    def _colour(self, left: int, right: int) -> np.ndarray:
        inked = self._difference[:, left:right][self._ink[:, left:right]]
        return inked.mean(axis=0) if len(inked) else np.zeros(3)

    def _stroke_width(self, left: int, right: int) -> float:
        ink = self._ink[:, left:right]
        outline = np.count_nonzero(ink[1:] != ink[:-1]) + np.count_nonzero(ink[:, 1:] != ink[:, :-1])
        return 2 * ink.sum() / max(outline, 1)

    def _has_marker(self, left: int, baseline: float, em: float) -> bool:
        """Does a small shape stand alone before the line, at the height of its letters?"""
        top = max(0, round(baseline - 1.1 * em))
        patch = self._pixels[top : round(baseline + 0.4 * em), : max(0, round(left - 0.15 * em))]
        if min(patch.shape[:2]) < 3:
            return False
        ground = np.median(patch.reshape(-1, 3), axis=0)
        marks = strongest(cv2.absdiff(patch, np.full_like(patch, ground))) > 45
        stats = cv2.connectedComponentsWithStats(marks.view(np.uint8))[2][1:]
        shapes = [Box(x, y, x + width, y + height) for x, y, width, height, area in stats if area > 0.008 * em * em]
        shapes = [shape for shape in shapes if shape.top > 0 and shape.bottom < len(patch)]
        if not shapes:
            return False
        marker = Box.union(shapes)
        return bool(
            0 < marker.left < marker.right < patch.shape[1]
            and marker.width < 1.3 * em
            and marker.top < 0.95 * em
            and marker.bottom > 0.55 * em
        )
