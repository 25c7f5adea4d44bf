"""The room that is really free round a block: up to its neighbours, cell borders, shapes and pictures."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from ktrans.contracts.geometry import Box
from ktrans.contracts.style import Subject
from ktrans.imaging.pixels import edges_of
from ktrans.imaging.plane import Plane

FAINT_EDGE = 14
"""Levels across three pixels. The palest table band differs from the page by more; codec noise by less."""
GRAINY = 0.55
"""Drawn slides are exactly even nearly everywhere. Footage, photos and boards vary at this share of their pixels."""
SAME_TONE, ONE_TONE = 12, 0.45
"""Where less than this share of what lies round a block is within so many levels of one colour, it is on a photo."""
AS_SHARP = 0.9
"""There, only what is straight, or this sharp against the text itself, is in the way."""
POINTER = 0.045
"""Of the picture's height. Anything smaller that is not there in every still is a pointer."""
SPECK = 0.15
"""In ems."""
FRAME_MARGIN = 0.025
"""Of the picture's width."""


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

    @cached_property
    def _edges(self) -> list[np.ndarray]:
        edges = [edges_of(still) for still in self._stills]
        for subject in self._subjects:
            for index in subject.stills:
                for line in subject.block.lines:
                    _wipe(edges[index], line.points)
        return edges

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


def _is_photo(pixels: np.ndarray) -> bool:
    samples = pixels[::4, ::4].reshape(-1, 3)
    return bool((np.abs(samples - np.median(samples, axis=0)).max(axis=1) < SAME_TONE).mean() < ONE_TONE)


def _on_photo(edges: np.ndarray, blocked: np.ndarray, sharpness: float, size: float) -> np.ndarray:
    length = round(4 * size) | 1
    sharp = cv2.threshold(edges, min(250, AS_SHARP * sharpness), 1, cv2.THRESH_BINARY)[1]
    clear = cv2.threshold(edges, 2 * FAINT_EDGE, 1, cv2.THRESH_BINARY)[1] & blocked
    level, upright = (
        cv2.morphologyEx(clear, cv2.MORPH_OPEN, np.ones(shape, np.uint8)) for shape in ((1, length), (length, 1))
    )
    # Highlights are as sharp as chalk, but small.
    _, labels, stats, _ = cv2.connectedComponentsWithStats(sharp)
    return sharp & (stats[:, 2:4].max(axis=1) > 1.5 * size)[labels] | level | upright


def _wipe(edges: np.ndarray, quad: np.ndarray) -> None:
    """Clear a line's quad, but keep the rules that pass through its margin."""
    box = Box.around(quad).grown(1) & Box.of(edges)
    window = box.grown(0.6 * min(box.width, box.height) + 2) & Box.of(edges)
    if not box.area:
        return
    around = edges[window.slices]
    inner = box.within(window)
    across = around.min(axis=1, keepdims=True)
    # At a table's corner a rule runs on in one direction only.
    down = np.maximum(around[: inner.bottom].min(axis=0), around[inner.top :].min(axis=0))
    mask = cv2.fillConvexPoly(np.zeros_like(around), np.rint(quad - (window.left, window.top)).astype(np.int32), 1)
    np.copyto(around, np.maximum(across, down), where=cv2.dilate(mask, np.ones((3, 3), np.uint8)) > 0)


class FreeSpace:
    """Positions are in the level picture."""

    def __init__(self, scenery: ObstacleMap, subject: Subject, plane: Plane, area: Box, size: float) -> None:
        self._area, self._frame = area, plane.level_box(scenery.picture)
        edges = plane.cut(scenery.edges(subject.stills), self._frame, outside=255)
        around = area.grown(1.5 * size) & self._frame
        near = edges[around.within(self._frame).slices]
        noise = float(np.median(near[near > 0])) if np.count_nonzero(near) > GRAINY * near.size else 0
        blocked = cv2.threshold(edges, min(max(FAINT_EDGE, 3 * noise), 250), 1, cv2.THRESH_BINARY)[1]
        if noise and _is_photo(plane.cut(scenery.still(subject), around)):
            blocked = _on_photo(edges, blocked, scenery.sharpness(subject), size)
        blocked[(area & self._frame).within(self._frame).slices] = 0
        self._sums = cv2.integral(blocked)
        self._speck = max(1.0, SPECK * size)
        self._bounds = Box.union(
            [self._frame.grown(-FRAME_MARGIN * scenery.picture.width, -0.01 * scenery.picture.height), area]
        )
        self.taken: list[Box] = []
        """Other text."""

    def span(self, top: float, bottom: float) -> tuple[int, int] | None:
        """The free columns, on both sides of the source, between two rows; None if its own columns are not free."""
        band = Box(self._bounds.left, int(np.floor(top)), self._bounds.right, int(np.ceil(bottom)))
        if band != band & self._bounds:
            return None
        inner = band.within(self._frame) & Box(0, 0, self._frame.width, self._frame.height)
        counts = np.diff(self._sums[inner.bottom] - self._sums[inner.top])
        blocked = counts > self._speck
        # A level rule is thinner than a speck, but long.
        blocked |= (
            cv2.erode((counts > 0).view(np.uint8)[None], np.ones((1, round(6 * self._speck) | 1), np.uint8))[0] > 0
        )
        for box in self.taken:
            if box.top < band.bottom and band.top < box.bottom:
                blocked[max(0, box.left - self._frame.left) : max(0, box.right - self._frame.left)] = True
        columns = np.flatnonzero(blocked) + self._frame.left
        middle = self._area.left + min(self._area.width / 2, self._area.height)
        before, after = columns[columns < middle], columns[columns >= middle]
        left = max(band.left, before[-1] + 1) if before.size else band.left
        return (int(left), int(min(band.right, after[0]) if after.size else band.right))

    def walls(self) -> Walls:
        area = self._area
        left, right = self.span(area.top, area.bottom) or (area.left, area.right)
        inner = (area & self._frame).within(self._frame)
        rows = np.flatnonzero(np.diff(self._sums[:, inner.right] - self._sums[:, inner.left]) > 0.6 * area.width)
        above, below = rows[rows < inner.top] + self._frame.top, rows[rows >= inner.bottom] + self._frame.top
        top, bottom = above[-1] + 1 if above.size else self._bounds.top, below[0] if below.size else self._bounds.bottom
        box = Box(left, int(top), right, int(bottom))
        return Walls(box, left > self._bounds.left, bool(above.size), right < self._bounds.right, bool(below.size))


def companions(subjects: list[Subject], index: int) -> Iterable[int]:
    """The other subjects that ever show together with this one."""
    stills = set(subjects[index].stills)
    return (other for other, subject in enumerate(subjects) if other != index and not stills.isdisjoint(subject.stills))
