"""What is in the way of a slide's translations: the edges in its stills, less those of its text."""

import math
from collections.abc import Iterable
from functools import cached_property

import cv2
import numpy as np

from ktrans.contracts.geometry import Box
from ktrans.contracts.style import Subject
from ktrans.contracts.text import Label, Line, Role
from ktrans.imaging.fill import smooth_fill
from ktrans.imaging.labels import among, label_size, labels_in
from ktrans.imaging.pixels import edges_of, grow, percentile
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
POINTER = 0.045
"""Of the picture's height. Anything smaller that is not there in every still is a pointer."""
SIDE_MARGIN = 0.025, 0.05
"""Of the picture's width: the least and the most."""
END_MARGIN = 0.02
"""Of the picture's height."""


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

    def _quads(self, stills: list[int]) -> np.ndarray:
        inside = np.zeros((self.picture.height, self.picture.width), np.uint8)
        for subject in (subject for subject in self._subjects if not set(subject.stills).isdisjoint(stills)):
            for line in subject.block.parts:
                cv2.fillConvexPoly(inside, line.points.round().astype(np.int32), 1)
        return inside.view(bool)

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
                mask |= shape_sides((edges > key[1]).view(np.uint8), round(STRAIGHT * self.picture.height))
            self._blocked[key] = without_specks(mask, key[2] + 2, self._quads(stills))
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
    sides = shape_sides(cv2.inRange(steps, PALEST_PANEL, BACKDROP), round(STRAIGHT * len(half)))
    sides &= ~written[::2, ::2] & (fine > steps // 3)
    return cv2.resize(sides.view(np.uint8), still.shape[1::-1], interpolation=cv2.INTER_NEAREST)


def straight_edges(mask: np.ndarray, length: int) -> np.ndarray:
    level, upright = (
        cv2.morphologyEx(mask, cv2.MORPH_OPEN, np.ones(shape, np.uint8)) for shape in ((1, length | 1), (length | 1, 1))
    )
    return level | upright


def shape_sides(mask: np.ndarray, length: int) -> np.ndarray:
    """The straight edges that turn a corner, or are as long as a rule. A curve is straight for a while too."""
    _, labels, stats, _ = cv2.connectedComponentsWithStats(straight := straight_edges(mask, length))
    sides = stats[:, 2:4]
    return (straight > 0) & ((sides.min(axis=1) >= length) | (sides.max(axis=1) > RULE * length)).take(labels)


def without_specks(mask: np.ndarray, size: float, text: np.ndarray | None = None) -> np.ndarray:
    """Nor what lies wholly within lines of text, such as the rest of a shadow."""
    count, labels, stats, _ = cv2.connectedComponentsWithStats(mask.view(np.uint8))
    kept = stats[:, 2:4].max(axis=1) > size
    if text is not None:
        kept &= np.bincount(labels[mask & ~text], minlength=count) > 0
    return mask.view(np.uint8) & kept.take(labels)


def _wipe(edges: np.ndarray, text: np.ndarray) -> None:
    """Clear the text's edges, but keep the rules that pass close by it."""
    if edges.size:
        # At a table's corner a rule runs on in one direction only.
        down = np.maximum(edges[: len(edges) * 3 // 4 + 1].min(axis=0), edges[len(edges) // 4 :].min(axis=0))
        np.copyto(edges, np.maximum(edges.min(axis=1, keepdims=True), down), where=text)


def companions(subjects: list[Subject], index: int) -> Iterable[int]:
    """The other subjects that ever show together with this one."""
    stills = set(subjects[index].stills)
    return (other for other, subject in enumerate(subjects) if other != index and not stills.isdisjoint(subject.stills))
