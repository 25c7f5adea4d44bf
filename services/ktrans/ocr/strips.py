"""Finds the lines in the detector's quads, by segmenting each quad with its surroundings."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain

import cv2
import numpy as np

from ktrans.contracts.geometry import Box, Point
from ktrans.contracts.style import FaceKind
from ktrans.contracts.text import Label, Line, Segmentation
from ktrans.imaging.labels import among, pack
from ktrans.ocr.quads import widened
from ktrans.ocr.segmenter import EM, HEIGHT, KINDS, Segmenter, cut_strip
from ktrans.parallel import each

LOOK_ALONG = 2.3
"""In line heights: how far from its line a marker may stand."""
TEXT = (Label.PROSE, Label.MATHS, Label.CODE, Label.ICON)
WORD_GAP = 0.45
"""In ems. A narrower gap never parts two lines."""
WIDEST_GAP = 5.0
"""In ems. The segmenter sees no further."""
MARKER_REACH = 3.0
"""In ems."""
SPECK = 0.004
"""In square ems. A full stop is larger."""
MARGIN = 0.16
"""In ems, round a line's ink."""
MIDDLE, ASCENT, DESCENT = 0.33, 0.73, 0.1
"""In ems from the baseline."""
TALLEST = 1.0, 0.35
"""In ems above and below the baseline: what the recogniser is shown. Only a fraction is taller."""
OFF_SCALE, OFF_CENTRE = 1.3, 0.25
"""A line whose size is this factor from the usual, or that lies so many ems from the middle, is segmented again."""
LOOKS = 3
CLAIMED = 0.6
"""The share of a line's ink. If a longer line has this much of it, it is that line's numerator or index."""


class Strip:
    def __init__(self, segmenter: Segmenter, image: np.ndarray, quad: np.ndarray, vertical: bool) -> None:
        outer = widened(quad, LOOK_ALONG, 0.5)
        self.answer, self.vertical = segmenter.segment(cut_strip(image, outer)), vertical
        corners = Box.of(self.answer.labels).corners.astype(np.float32)
        self._to_picture = cv2.getPerspectiveTransform(corners, outer.astype(np.float32))
        self.width, self.zoom = len(self.answer.within), float(np.linalg.norm(outer[3] - outer[0])) / HEIGHT
        self.inner = self.from_picture(quad)[:2, 0]
        self.ink = among(self.answer.labels, *TEXT)

    def to_picture(self, points: np.ndarray) -> np.ndarray:
        return cv2.perspectiveTransform(points[None].astype(np.float64), self._to_picture)[0]

    def from_picture(self, points: np.ndarray) -> np.ndarray:
        return cv2.perspectiveTransform(points[None].astype(np.float64), np.linalg.inv(self._to_picture))[0]

    def count(self, *labels: Label) -> np.ndarray:
        """In each column."""
        return among(self.answer.labels, *labels).sum(axis=0)

    def whole(self) -> "Stretch":
        """The quad, whatever the segmenter saw in it."""
        return Stretch(self, max(0, round(self.inner[0])), min(self.width, round(self.inner[1]) + 1))

    def lines(self) -> list["Stretch"]:
        """Those that reach into the quad."""
        counts, within, em = self.ink.sum(axis=0), self.answer.within, self.whole().em
        spans: list[list[int]] = []
        for left, right in runs(counts > 0):
            gap = (left - spans[-1][1]) / em if spans else np.inf
            if gap < WORD_GAP or (gap < WIDEST_GAP and within[spans[-1][1] : left].min() > 0.5):
                spans[-1][1] = right
            elif counts[left:right].sum() > SPECK * em**2:
                spans.append([left, right])
        return [
            Stretch(self, left, right)
            for left, right in spans
            if within[left:right].max() > 0.5 and right > self.inner[0] + em / 3 and left < self.inner[1] - em / 3
        ]


@dataclass(frozen=True, eq=False)
class Stretch:
    """Some columns of a strip. Lengths are in the strip's pixels."""

    strip: Strip
    left: int
    right: int
    labels: tuple[Label, ...] = (*TEXT, Label.MARKER)

    @cached_property
    def ink(self) -> np.ndarray:
        return among(self.strip.answer.labels[:, self.left : self.right], *self.labels)

    @cached_property
    def _weights(self) -> np.ndarray:
        """Prose shows a line's size and face better than a formula does."""
        prose = self.strip.answer.labels[:, self.left : self.right] == Label.PROSE.value
        return prose.sum(axis=0) + 0.1 * self.ink.sum(axis=0) + 1e-3

    def mean(self, values: np.ndarray) -> np.ndarray:
        return np.average(values[..., self.left : self.right], axis=-1, weights=self._weights)

    @cached_property
    def em(self) -> float:
        return float(self.mean(self.strip.answer.em))

    @cached_property
    def baseline(self) -> float:
        return float(self.mean(self.strip.answer.baseline))

    @cached_property
    def box(self) -> Box:
        """Round its ink with a margin, and at least as high as a capital."""
        rows, em = np.flatnonzero(self.ink.any(axis=1)), self.em
        top = min([self.baseline - ASCENT * em, *rows[:1]])
        bottom = max([self.baseline + DESCENT * em, *rows[-1:] + 1])
        return Box(self.left, round(top), self.right, round(bottom)).grown(MARGIN * em + 1 / self.strip.zoom)

    @property
    def quad(self) -> np.ndarray:
        return self.strip.to_picture(self.box.corners)

    @property
    def readable(self) -> Box:
        top, bottom = self.baseline - (TALLEST[0] + MARGIN) * self.em, self.baseline + (TALLEST[1] + MARGIN) * self.em
        return self.box & Box(self.box.left, round(top), self.box.right, round(bottom))

    @property
    def usual_quad(self) -> np.ndarray:
        """The quad that the segmenter answers best for."""
        middle, half = self.baseline - MIDDLE * self.em, HEIGHT / 4 * self.em / EM
        left, right, top, bottom = self.left, self.right, middle - half, middle + half
        return self.strip.to_picture(np.array([[left, top], [right, top], [right, bottom], [left, bottom]]))

    @property
    def is_well_seen(self) -> bool:
        centred = abs(self.baseline - MIDDLE * self.em - HEIGHT / 2) < OFF_CENTRE * self.em
        whole = self.em < self.left and self.right < self.strip.width - self.em
        return centred and whole and 1 / OFF_SCALE < self.em / EM < OFF_SCALE

    @property
    def is_formula(self) -> bool:
        return bool(self.strip.count(Label.MATHS)[self.left : self.right].sum() > self.ink.sum() / 2)

    def part(self, left: int, right: int) -> "Stretch":
        """Trimmed to its ink."""
        inked = left + np.flatnonzero(self.ink[:, left - self.left : right - self.left].any(axis=0))
        left, right = (int(inked[0]), int(inked[-1]) + 1) if inked.size else (left, max(right, left + 1))
        return replace(self, left=left, right=right)

    def marker(self) -> "Stretch | None":
        start = max(0, round(self.left - MARKER_REACH * self.em))
        spans = joined(runs(self.strip.count(Label.MARKER)[start : self.left] > 0), MARGIN * self.em)
        if not spans or self.strip.ink[:, start + spans[-1][1] : self.left].any():
            return None
        found = Stretch(self.strip, start + spans[-1][0], start + spans[-1][1], (Label.MARKER,))
        return found if found.ink.sum() > SPECK * self.em**2 else None

    def leader(self) -> "Stretch | None":
        dots = runs(self.strip.count(Label.LEADER)[self.right :] > 0)
        if len(dots) < 4 or dots[0][0] > 1.5 * self.em:
            return None
        left, right = joined(dots, self.em)[0]
        return Stretch(self.strip, self.right + left, self.right + right, (Label.LEADER,))

    def line(self, text: str = "", confidence: float = 1.0, centres: np.ndarray | None = None) -> Line:
        """`centres` are the characters' columns."""
        box = self.box
        places = np.full(len(text), 0.5) if centres is None else ((centres - box.left) / box.width).clip(0, 1)
        line = Line(_points(self.quad), text, round(confidence, 3), places.round(4).tolist(), 0, self.strip.vertical)
        return replace(line, segmentation=self.segmentation(line.points))

    def segmentation(self, quad: np.ndarray) -> Segmentation:
        """For a line with this quad. To it, the strip's other lines are things that must not be touched."""
        answer, em = self.strip.answer, self.em
        window = Box(self.left, 0, self.right, HEIGHT).grown(em, 0) & Box.of(answer.labels)
        labels, columns = answer.labels[window.slices].copy(), np.arange(window.left, window.right)
        away = np.maximum(self.left - columns, columns + 1 - self.right)
        labels[among(labels, *TEXT, Label.MARKER, Label.LEADER) & (away > 0)] = Label.OTHER.value
        labels[among(labels, Label.DECORATION) & (away > em / 2)] = Label.OTHER.value
        top, bottom = self.strip.from_picture(quad)[[0, 3], 1]
        kinds = dict(zip(KINDS, self.mean(answer.kinds).round(3).tolist(), strict=True))
        return Segmentation(
            _points(self.strip.to_picture(window.corners)),
            pack(labels, answer.bold[columns], answer.italic[columns]),
            round(em * self.strip.zoom, 2),
            round(float((self.baseline - top) / (bottom - top)), 4),
            [kinds[kind.name.lower()] for kind in FaceKind],
        )


def runs(mask: np.ndarray) -> list[tuple[int, int]]:
    return [(left, right) for left, right in np.flatnonzero(np.diff(mask, prepend=0, append=0)).reshape(-1, 2).tolist()]


def joined(spans: list[tuple[int, int]], gap: float) -> list[tuple[int, int]]:
    result = spans[:1]
    for left, right in spans[1:]:
        result.append((result.pop()[0] if left - result[-1][1] < gap else left, right))
    return result


def _points(quad: np.ndarray) -> list[Point]:
    return [Point(x, y) for x, y in quad.round(2).tolist()]


def find_lines(
    segmenter: Segmenter, image: np.ndarray, quads: list[tuple[np.ndarray, bool]]
) -> tuple[list[Stretch], list[Stretch]]:
    """The lines in quads, each of which may be vertical; and the quads in which the segmenter saw nothing at all."""
    strips = each(lambda quad: Strip(segmenter, image, *quad), quads)
    found = [strip.lines() for strip in strips]
    empty = [
        strip.whole()
        for strip, lines in zip(strips, found, strict=True)
        if not lines and not strip.count(Label.MARKER, Label.LEADER)[slice(*strip.inner.astype(int))].any()
    ]
    lines = list(chain.from_iterable(found))

    def look_again(group: tuple[Stretch, np.ndarray | None]) -> list[Stretch]:
        line, quad = group
        return [line] if quad is None else Strip(segmenter, image, quad, line.strip.vertical).lines() or [line]

    for _ in range(LOOKS - 1):
        lines = list(chain.from_iterable(each(look_again, _grouped(lines))))
    lines = [line for line, _ in _grouped(lines)]
    return lines, [blank for blank in empty if not any(_shared(blank, line) > 0.3 for line in lines)]


def _grouped(lines: list[Stretch]) -> list[tuple[Stretch, np.ndarray | None]]:
    """Each line once, though several quads may have shown it, with a better quad if it needs another look."""
    groups: list[tuple[Stretch, np.ndarray | None]] = []
    boxes: list[Box] = []
    for line in sorted(lines, key=lambda line: -line.ink.sum() * line.strip.zoom**2):
        box = Box.around(line.quad)
        for at in (at for at, other in enumerate(boxes) if other.touches(box)):
            main, quad = groups[at]
            seen = main.strip.from_picture(line.usual_quad)
            left, right = round(seen[:, 0].min()), round(seen[:, 0].max())
            level = abs(seen[:, 1].mean() - main.baseline + MIDDLE * main.em) < OFF_CENTRE * main.em
            if level and min(right, main.right) - max(left, main.left) > main.em / 4:
                if left < main.left - main.em / 2 or right > main.right + main.em / 2:
                    groups[at] = main, _stretched(main, quad, left, right)
                break
            if _claimed(line, main) > CLAIMED:
                break
        else:
            groups.append((line, None if line.is_well_seen else line.usual_quad))
            boxes.append(box)
    return groups


def _stretched(line: Stretch, quad: np.ndarray | None, left: int, right: int) -> np.ndarray:
    corners = line.strip.from_picture(line.usual_quad if quad is None else quad)
    corners[[0, 3], 0], corners[[1, 2], 0] = min(left, corners[0, 0]), max(right, corners[1, 0])
    return line.strip.to_picture(corners)


def _claimed(line: Stretch, main: Stretch) -> float:
    points = np.argwhere(line.ink)[:, ::-1] + (line.left + 0.5, 0.5)  # noqa: RUF005
    x, y = main.strip.from_picture(line.strip.to_picture(points)).astype(int).T
    inside = (main.left <= x) & (x < main.right) & (y >= 0) & (y < HEIGHT)
    ink = cv2.dilate(main.strip.ink.view(np.uint8), np.ones((3, 3), np.uint8))
    return float(ink[y[inside], x[inside]].sum() / len(points))


def _shared(first: Stretch, second: Stretch) -> float:
    one, other = Box.around(first.quad), Box.around(second.quad)
    return (one & other).area / max(1, one.area)
