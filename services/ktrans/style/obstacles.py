"""The room that is really free round a block: up to its neighbours, cell borders, shapes and pictures."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np

from ktrans.contracts.geometry import Box
from ktrans.contracts.style import FaceKind, Style, Subject
from ktrans.contracts.text import Block, Label, Line, Role
from ktrans.imaging.fill import smooth_fill
from ktrans.imaging.labels import among, label_size, labels_in
from ktrans.imaging.pixels import edges_of, grow, percentile
from ktrans.imaging.plane import Plane
from ktrans.imaging.rectify import rectified

FAINT_EDGE = 14
"""Levels across three pixels. Codec noise is less."""
PALEST_PANEL = 3
"""Levels. A fainter edge counts too, down to this, if it is straight and has another tone on each side."""
RINGING, RINGING_LEVELS = 3, 40
"""Within so many pixels of a glyph, edges up to this strong are the codec's."""
BACKDROP = 70
"""Levels. An edge up to this strong behind the source text is a pattern, and may run behind the translation."""
STRAIGHT = 0.03
"""Of the picture's height: the shortest side of a shape."""
RULE = 8
"""In such sides: the shortest rule."""
GRAINY = 0.55
"""Drawn slides are exactly even nearly everywhere. Footage, photos and boards vary at this share of their pixels."""
SHADED = 0.4
"""A gradient varies at this share."""
SAME_TONE, ONE_TONE = 12, 0.45
"""Where less than this share of what lies round a block is within so many levels of one colour, it is on a photo."""
AS_SHARP = 0.9
"""There, only what is straight, or this sharp against the text itself, is in the way."""
POINTER = 0.045
"""Of the picture's height. Anything smaller that is not there in every still is a pointer."""
SPECK = 0.2
"""In ems."""
REACH = 9
"""In ems above and below a block: as far as it may be moved or grow."""
SIDE_MARGIN = 0.025, 0.05
"""Of the picture's width: the least and the most."""
END_MARGIN = 0.02
"""Of the picture's height."""


@dataclass(frozen=True)
class Walls:
    """Where free room ends on each side. A side that is not walled ends at the picture's margin."""

    box: Box
    left: bool
    top: bool
    right: bool
    bottom: bool


class ObstacleMap:
    """The edges in a slide's stills, less those of its text."""

    def __init__(self, stills: list[np.ndarray], subjects: list[Subject]) -> None:
        self.picture = Box.of(stills[0])
        self._stills, self._subjects = stills, subjects
        self._merged: dict[tuple[int, ...], np.ndarray] = {}
        self._drawings: dict[tuple[int, ...], list[Box]] = {}
        self._blocked: dict[tuple[tuple[int, ...], int, int], np.ndarray] = {}

    @cached_property
    def _edges(self) -> list[np.ndarray]:
        edges = list(map(edges_of, self._stills))
        for subject in self._subjects:
            for line in subject.block.parts:
                box, text, ringing = self._footprints[id(line)]
                for index in subject.stills:
                    near = edges[index][box.slices]
                    _wipe(near, text | ringing & (near < RINGING_LEVELS))
        return edges

    @cached_property
    def _footprints(self) -> dict[int, tuple[Box, np.ndarray, np.ndarray]]:
        return {id(line): self._footprint(line) for subject in self._subjects for line in subject.block.parts}

    @cached_property
    def _panels(self) -> list[np.ndarray]:
        """The sides of the pale panels in each still."""
        written = np.zeros((len(self._stills), self.picture.height, self.picture.width), bool)
        for subject in self._subjects:
            for box, _, ringing in (self._footprints[id(line)] for line in subject.block.parts):
                written[(subject.stills, *box.slices)] |= ringing
        return list(map(_panel_sides, self._stills, written, strict=True))

    def _footprint(self, line: Line) -> tuple[Box, np.ndarray, np.ndarray]:
        box = line.box.grown(0.6 * line.height + RINGING) & self.picture
        labels = labels_in(line, box)
        own = ~among(labels, Label.BACKGROUND, Label.OTHER)
        free, reach = ~among(labels, Label.OTHER), max(2, 1.5 * label_size(line))
        return box, grow(own, 1) | grow(own, reach) & free, grow(own, reach + RINGING) & free

    def still(self, subject: Subject) -> np.ndarray:
        return self._stills[subject.stills[0]]

    def sharpness(self, subject: Subject) -> float:
        """Of the edges of a block's own glyphs."""
        crop = self.still(subject)[(subject.block.box & self.picture).slices]
        return float(np.percentile(edges_of(crop), 97)) if crop.size else 255.0

    def edges(self, stills: list[int]) -> np.ndarray:
        """The sharpest edge at each pixel in any of these stills."""
        if (key := tuple(stills)) not in self._merged:
            most = least = self._edges[stills[0]]
            for index in stills[1:]:
                most, least = cv2.max(most, self._edges[index]), cv2.min(least, self._edges[index])
            if len(stills) > 1:
                _, labels, stats, _ = cv2.connectedComponentsWithStats(
                    (cv2.subtract(most, least) > FAINT_EDGE).view(np.uint8)
                )
                passing = stats[:, 2:4].max(axis=1) < POINTER * self.picture.height
                most = np.where(passing[labels], least, most)
            self._merged[key] = most
        return self._merged[key]

    def pattern(self, subject: Subject) -> float:
        """The strength of the faint edges that run behind a block's source."""
        line = max(subject.block.lines, key=lambda line: line.length)
        margin = round(0.2 * line.height)  # The side of a tight box may pass through it.
        behind = rectified(self._edges[subject.stills[0]], line.points)[margin:-margin, 2 * margin : -2 * margin]
        level = percentile(behind, max(0.0, 100 - 50 * line.height / behind.size)) if behind.size else 0
        return 1.3 * level * (level < BACKDROP)

    @cached_property
    def _backdrop(self) -> float:
        levels = sorted(
            self.pattern(subject) for subject in self._subjects if subject.stills and subject.block.role is Role.PROSE
        )
        return BACKDROP if len(levels) > 1 and levels[-2] > FAINT_EDGE else 0.0

    @cached_property
    def frame(self) -> Box:
        """The page within its margins. They are as wide as the author's narrowest, within bounds."""
        picture, text = self.picture, Box.union(subject.block.box for subject in self._subjects)
        across = min(text.left, picture.right - text.right) / picture.width
        return picture.grown(-np.clip(across, *SIDE_MARGIN) * picture.width, -END_MARGIN * picture.height)

    def drawings(self, stills: list[int]) -> list[Box]:
        """Each picture, diagram or row of dots."""
        if (key := tuple(stills)) not in self._drawings:
            step = max(1, self.picture.height // 360)
            sharp = grow(self.edges(stills) > 2 * FAINT_EDGE, step)[::step, ::step]
            stats = cv2.connectedComponentsWithStats(np.ascontiguousarray(sharp).view(np.uint8))[2][1:, :4] * step
            self._drawings[key] = [
                Box(x, y, x + across, y + down).grown(-step) for x, y, across, down in stats.tolist()
            ]
        return self._drawings[key]

    def blocked(self, stills: list[int], level: float, speck: float) -> np.ndarray:
        """The edges above a level, without specks. Blocks that ask for nearly the same share one answer.

        Of a backdrop that other text stands on, only the sides of shapes are in the way.
        """
        key = tuple(stills), FAINT_EDGE * math.ceil(level / FAINT_EDGE), 3 * round(speck / 3)
        if key not in self._blocked:
            edges = self.edges(stills)
            mask = edges > max(key[1], self._backdrop)
            if self._backdrop > key[1]:
                mask |= _sides((edges > key[1]).view(np.uint8), round(STRAIGHT * self.picture.height))
            self._blocked[key] = _without_specks(mask, key[2] + 2)
            for index in stills:
                self._blocked[key] |= self._panels[index]
        return self._blocked[key]


def _panel_sides(still: np.ndarray, written: np.ndarray) -> np.ndarray:
    """Straight steps from one even tone to another, away from what is written."""
    grey = cv2.cvtColor(still[::2, ::2], cv2.COLOR_RGB2GRAY)[..., None]
    half = cv2.medianBlur(cv2.convertScaleAbs(smooth_fill(grey.repeat(3, axis=2), ~written[::2, ::2])[..., 0]), 5)
    fine, steps, wider = (
        cv2.morphologyEx(half, cv2.MORPH_GRADIENT, np.ones((side, side), np.uint8)) for side in (2, 3, 21)
    )
    steps[wider > steps * 1.5] = 0  # A gradient comes out of a codec in steps too.
    sides = _sides(cv2.inRange(steps, PALEST_PANEL, BACKDROP), round(STRAIGHT * len(half)))
    sides &= ~written[::2, ::2] & (fine > steps // 3)
    return cv2.resize(sides.view(np.uint8), still.shape[1::-1], interpolation=cv2.INTER_NEAREST)


def _straight(mask: np.ndarray, length: int) -> np.ndarray:
    level, upright = (
        cv2.morphologyEx(mask, cv2.MORPH_OPEN, np.ones(shape, np.uint8)) for shape in ((1, length | 1), (length | 1, 1))
    )
    return level | upright


def _sides(mask: np.ndarray, length: int) -> np.ndarray:
    """The straight edges that turn a corner, or are as long as a rule. A curve is straight for a while too."""
    _, labels, stats, _ = cv2.connectedComponentsWithStats(straight := _straight(mask, length))
    sides = stats[:, 2:4]
    return (straight > 0) & ((sides.min(axis=1) >= length) | (sides.max(axis=1) > RULE * length)).take(labels)


def _without_specks(mask: np.ndarray, size: float) -> np.ndarray:
    _, labels, stats, _ = cv2.connectedComponentsWithStats(mask.view(np.uint8))
    return mask.view(np.uint8) & (stats[:, 2:4].max(axis=1) > size).take(labels)


def _is_photo(pixels: np.ndarray) -> bool:
    samples = pixels[::4, ::4].reshape(-1, 3)
    return bool((np.abs(samples - np.median(samples, axis=0)).max(axis=1) < SAME_TONE).mean() < ONE_TONE)


def _on_photo(edges: np.ndarray, blocked: np.ndarray, sharpness: float, style: Style) -> np.ndarray:
    size = style.size
    clear = cv2.threshold(edges, 2 * FAINT_EDGE, 1, cv2.THRESH_BINARY)[1] & blocked
    # Highlights are as sharp as chalk, but small.
    sharp = _without_specks(edges > min(250, AS_SHARP * sharpness), 1.5 * size)
    even = cv2.erode((edges == 0).view(np.uint8), np.ones((round(size / 2) | 1,) * 2, np.uint8))
    sharp |= blocked & (edges > BACKDROP) & grow(even, size / 4 + 3 * RINGING)  # There a shaded shape meets the page.
    if style.kind is FaceKind.HAND:  # A long chalk line is fainter than the letters.
        sharp |= _without_specks(edges > AS_SHARP / 2 * sharpness, 2 * size)
    return sharp | _straight(clear, round(4 * size)) | _sides(clear & (edges > BACKDROP), round(size))


def _wipe(edges: np.ndarray, text: np.ndarray) -> None:
    """Clear the text's edges, but keep the rules that pass close by it."""
    if edges.size:
        # At a table's corner a rule runs on in one direction only.
        down = np.maximum(edges[: len(edges) * 3 // 4 + 1].min(axis=0), edges[len(edges) // 4 :].min(axis=0))
        np.copyto(edges, np.maximum(edges.min(axis=1, keepdims=True), down), where=text)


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
        if _is_photo(plane.cut(still, around)) and not _is_photo(plane.cut(still, style.area)):
            around = style.area  # It has a label of its own.
        near = plane.cut(edges, around)
        noise = float(np.median(near[near > 0])) if np.count_nonzero(near) > GRAINY * near.size else 0
        pattern, shaded = obstacles.pattern(subject), np.count_nonzero(near) > SHADED * near.size
        # A codec turns a gradient into steps of many sizes, and those behind the source need not be the largest.
        level = min(max(FAINT_EDGE, 3 * noise, pattern, min(1.5 * pattern, 2 * FAINT_EDGE) * shaded), 238)
        blocked = plane.cut(obstacles.blocked(subject.stills, level, SPECK * style.size), self.window, outside=1).copy()
        if noise and _is_photo(plane.cut(still, around)):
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


def companions(subjects: list[Subject], index: int) -> Iterable[int]:
    """The other subjects that ever show together with this one."""
    stills = set(subjects[index].stills)
    return (other for other, subject in enumerate(subjects) if other != index and not stills.isdisjoint(subject.stills))
