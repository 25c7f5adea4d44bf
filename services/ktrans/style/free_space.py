"""The room that is really free round a block: up to its neighbours, cell borders, shapes and pictures."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np

from ktrans.contracts.geometry import Box
from ktrans.contracts.style import FaceKind, Style, Subject
from ktrans.contracts.text import Block
from ktrans.imaging.pixels import grow
from ktrans.imaging.plane import Plane
from ktrans.style.obstacles import (
    BACKDROP,
    FAINT_EDGE,
    RINGING,
    ObstacleMap,
    shape_sides,
    straight_edges,
    without_specks,
)

NOISY = 0.55
"""Drawn slides are exactly even nearly everywhere. Footage, photos and boards vary at this share of their pixels."""
SHADED = 0.4
"""A gradient varies at this share."""
SAME_TONE, ONE_TONE = 12, 0.45
"""Where less than this share of what lies round a block is within so many levels of one colour, it is on a photo."""
AS_SHARP = 0.9
"""There, only what is straight, or this sharp against the text itself, is in the way."""
SPECK = 0.2
"""In ems."""
REACH = 9
"""In ems above and below a block: as far as it may be moved or grow."""


@dataclass(frozen=True)
class Walls:
    """Where free room ends on each side. A side that is not walled ends at the picture's margin."""

    box: Box
    left: bool
    top: bool
    right: bool
    bottom: bool


def _is_photo(pixels: np.ndarray) -> bool:
    samples = pixels[::4, ::4].reshape(-1, 3)
    return bool((np.abs(samples - np.median(samples, axis=0)).max(axis=1) < SAME_TONE).mean() < ONE_TONE)


def _on_photo(edges: np.ndarray, blocked: np.ndarray, sharpness: float, style: Style) -> np.ndarray:
    size = style.size
    clear = cv2.threshold(edges, 2 * FAINT_EDGE, 1, cv2.THRESH_BINARY)[1] & blocked
    # Highlights are as sharp as chalk, but small.
    sharp = without_specks(edges > min(250, AS_SHARP * sharpness), 1.5 * size)
    even = cv2.erode((edges == 0).view(np.uint8), np.ones((round(size / 2) | 1,) * 2, np.uint8))
    sharp |= blocked & (edges > BACKDROP) & grow(even, size / 4 + 3 * RINGING)  # There a shaded shape meets the page.
    if style.kind is FaceKind.HAND:  # A long chalk line is fainter than the letters.
        sharp |= without_specks(edges > AS_SHARP / 2 * sharpness, 2 * size)
    return sharp | straight_edges(clear, round(4 * size)) | shape_sides(clear & (edges > BACKDROP), round(size))


class FreeSpace:
    """For each row near a block, the free columns on both sides of its start. Positions are in the level picture."""

    def __init__(self, obstacles: ObstacleMap, subject: Subject, style: Style) -> None:
        area, size = style.area, style.size
        frame = Box.union([Plane(style.angle).level_box(obstacles.frame), area])
        self.window = window = area.grown(frame.width, REACH * size) & frame
        self._area, self.picture = area, obstacles.picture
        self._anchor = round(area.left + min(area.width / 2, size))
        blocked = self._blocked(obstacles, subject, style)
        self.parts = _parts(subject.block, style)
        """Of the source's area. Beside a short last line, something else may stand within it."""
        for part in self.parts:
            blocked[part.within(window).slices] = 0
        before, after = blocked[:, : self._anchor - window.left][:, ::-1], blocked[:, self._anchor - window.left :]
        self._walled = self._anchor - _first(before), self._anchor + _first(after)
        self._left, self._right = self._walled
        self._keep_within_rules(blocked, size)

    def _keep_within_rules(self, blocked: np.ndarray, size: float) -> None:
        """A table may have rules above and below and none at its sides. It ends where they do."""
        (top, bottom), window = self.rows(0.4), self.window
        if top - 2 < window.top or bottom + 2 > window.bottom:
            return
        column = self._anchor - window.left
        rules = np.array([blocked[row - window.top : row - window.top + 2].max(axis=0) for row in (top - 2, bottom)])
        lefts, rights = (
            self._anchor - _first(1 - rules[:, :column][:, ::-1]),
            self._anchor + _first(1 - rules[:, column:]),
        )
        alike = max(np.ptp(lefts), np.ptp(rights)) < size / 2
        if alike and lefts.min() <= self._area.left and rights.max() >= self._area.right:
            rows = slice(top - window.top, bottom - window.top)
            np.maximum(self._left[rows], lefts.min(), out=self._left[rows])
            np.minimum(self._right[rows], rights.max(), out=self._right[rows])

    def _blocked(self, obstacles: ObstacleMap, subject: Subject, style: Style) -> np.ndarray:
        plane, edges, around = Plane(style.angle), obstacles.edges(subject.stills), style.area.grown(1.5 * style.size)
        still = obstacles.still(subject)
        on_photo = _is_photo(plane.cut(still, around))
        if on_photo and not _is_photo(plane.cut(still, style.area)):
            on_photo, around = False, style.area  # It has a label of its own.
        near = plane.cut(edges, around)
        noise = float(np.median(near[near > 0])) if np.count_nonzero(near) > NOISY * near.size else 0
        pattern, shaded = obstacles.pattern(subject), np.count_nonzero(near) > SHADED * near.size
        # A codec turns a gradient into steps of many sizes, and those behind the source need not be the largest.
        level = min(max(FAINT_EDGE, 3 * noise, pattern, min(1.5 * pattern, 2 * FAINT_EDGE) * shaded), 238)
        blocked = plane.cut(obstacles.blocked(subject.stills, level, SPECK * style.size), self.window, outside=1).copy()
        if noise and on_photo:
            return _on_photo(plane.cut(edges, self.window, outside=255), blocked, obstacles.sharpness(subject), style)
        return blocked

    @cached_property
    def bounds(self) -> Box:
        """All that the block could reach, were there no other text."""
        self.take([])
        top, bottom = self.rows(0.0)
        rows = slice(top - self.window.top, bottom - self.window.top)
        return Box(int(self._left[rows].min()), top, int(self._right[rows].max()), bottom)

    def take(self, boxes: Iterable[Box]) -> None:
        """From now on these, and no earlier ones, are in the way too."""
        self._left, self._right = (side.copy() for side in self._walled)
        for box in boxes:
            rows = slice(max(0, box.top - self.window.top), max(0, box.bottom - self.window.top))
            if box.left < self._anchor:
                np.maximum(self._left[rows], min(box.right, self._anchor), out=self._left[rows])
            if box.right > self._anchor:
                np.minimum(self._right[rows], max(box.left, self._anchor), out=self._right[rows])

    def span(self, top: float, bottom: float) -> tuple[int, int] | None:
        """The free columns between two rows; None beyond the block's reach."""
        first, last = round(top) - self.window.top, round(bottom) - self.window.top
        if first < 0 or last > self.window.height or first >= last:
            return None
        return int(self._left[first:last].max()), int(self._right[first:last].min())

    def rows(self, share: float) -> tuple[int, int]:
        """The top and bottom between which this share of the source's width is free."""
        area, start = self._area, self.window.top
        needed = max(self._anchor + 1, area.left + share * area.width - 2)
        closed = start + np.flatnonzero((self._right < needed) | (self._left > area.left + 2) & (share > 0.5))
        above, below = closed[closed < area.top], closed[closed >= area.bottom]
        return int(above[-1] + 1) if above.size else start, int(below[0]) if below.size else self.window.bottom

    def walls(self) -> Walls:
        self.take([])
        left, right = self.span(self._area.top, self._area.bottom) or (self._area.left, self._area.right)
        top, bottom = self.rows(0.4)
        window = self.window
        return Walls(
            Box(left, top, right, bottom),
            left > window.left,
            top > window.top,
            right < window.right,
            bottom < window.bottom,
        )


def _parts(block: Block, style: Style) -> list[Box]:
    area, last = style.area, Box.around(Plane(style.angle).level(block.lines[-1].points))
    if len(block.lines) == 1 or not (last & area).area:
        return [area]
    middle = last.centre.y - style.size / 4
    # A neighbour's margin may reach the foot of the line without being in its way.
    foot = replace(area, top=round(area.bottom - style.size / 4))
    return [replace(area, bottom=round(middle)), last & area, foot]


def _first(blocked: np.ndarray) -> np.ndarray:
    """In each row, the number of columns before the first blocked one."""
    return np.column_stack([blocked, np.ones(len(blocked), np.uint8)]).view(bool).argmax(axis=1)
