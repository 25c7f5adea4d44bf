"""Lays a slide's translations out: each grows into free room or wraps first, and shrinks last."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ktrans.contracts.geometry import Box
from ktrans.contracts.style import Alignment, Style, Subject
from ktrans.imaging.plane import Plane
from ktrans.language.writing import is_wide
from ktrans.style.paragraph import Paragraph
from ktrans.style.room import FreeSpace, ObstacleMap, companions

SCALES = tuple(0.96**step for step in range(24))
"""Down to 39%."""
SMALLEST_EM = 7.0
"""Pixels. Nobody could read a smaller translation, so the source stays."""
SHARED_SCALE = 0.58
"""Siblings shrink together down to this. One that needs less shrinks alone."""
EXTRA_LINE = 0.07
"""Each line more than the source had is worth this much shrinking, which no viewer notices."""
MOVED = 0.06
"""And so is leaving the source's first line, or its margin."""
STRAY = 2.5
"""In ems. A last line shorter than this takes a word from the line above."""
MAX_EXTRA_LINES = 5
TIGHTEST_PITCH, WIDE_PITCH, LOOSEST_PITCH = 1.12, 1.25, 1.5
"""In ems."""
EXTENTS = {False: (0.76, 0.22), True: (0.86, 0.12)}
"""In ems above and below the baseline, for Latin and for wide characters."""
MIDDLE = 0.34
"""In ems above the baseline: what stays level with a bullet when type shrinks."""
WALL_GAP, TEXT_GAP, LINE_GAP = 0.3, 0.35, 0.06
"""In ems, kept free beside a wall, and in addition beside and between blocks."""


WIDEST_LINE_GAP = 0.55
"""In ems. Up to this, half of the author's gap between two blocks is kept, so that they still read as two."""
HEADING = 0.05
"""Of the picture's height. A larger line is a heading, and its author would rather shrink it a little than wrap it."""
EXTRA_HEADING_LINE = 0.19


@dataclass(frozen=True)
class PlacedLine:
    words: range
    left: float
    baseline: float


@dataclass(frozen=True)
class Layout:
    scale: float
    lines: list[PlacedLine]
    box: Box
    cost: float


def lay_out(scenery: ObstacleMap, subjects: list[Subject], paragraphs: dict[int, Paragraph]) -> dict[int, Layout]:
    """For each subject that has a paragraph and fits. Every subject has a style."""
    fitters = {index: _Fitter(scenery, subjects[index], paragraph) for index, paragraph in paragraphs.items()}
    placed: dict[int, Layout] = {}

    def fit(index: int, largest: float, *, settled: bool = False) -> Layout | None:
        fitter = fitters[index]
        fitter.room.taken = [
            box
            for other in companions(subjects, index)
            for box in _claims(subjects[other], fitter.style, placed.get(other), paragraphs.get(other))
        ]
        return fitter.best(largest, settled)

    alone = {index: layout.scale for index in fitters if (layout := fit(index, 1.0))}
    # One that is placed late may find less room than it had alone, and its siblings then follow it.
    for _ in range(2):
        placed.clear()
        for index, scale in _shared_scales(subjects, alone).items():
            if layout := fit(index, scale, settled=True):
                placed[index] = layout
        alone = {index: layout.scale for index, layout in placed.items()}
        if alone == _shared_scales(subjects, alone):
            break
    return placed


def _claims(other: Subject, style: Style, layout: Layout | None, paragraph: Paragraph | None) -> Iterator[Box]:
    """What another block takes, in this one's plane: its source, and its translation or its share of the gap."""
    assert other.style
    area = other.style.area
    if layout:
        area = Box.union([area, layout.box])
    elif paragraph and other.style.alignment is not Alignment.LEFT and other.style.angle == style.angle:
        gap = max(area.left - style.area.right, style.area.left - area.right, 0)
        area = area.grown(np.clip((paragraph.width * other.style.size - area.width) / 2, 0, gap / 2), 0)
    if other.block.listed:
        area = Box(area.left - round(other.style.size), area.top, area.right, area.bottom)
    if other.style.angle != style.angle:
        area = Plane(style.angle).level_box(Plane(other.style.angle).picture_box(area))
    # Boxes of tightly set lines overlap; a block always keeps its own rows and columns.
    own = style.area
    apart = max(other.style.area.top - own.bottom, own.top - other.style.area.bottom)
    grown = area.grown(TEXT_GAP * style.size, np.clip(apart / 2, LINE_GAP * style.size, WIDEST_LINE_GAP * style.size))
    if not grown.touches(own):
        yield grown
    elif (grown & own).height <= (grown & own).width:
        above = area.centre.y < own.centre.y
        yield Box(grown.left, grown.top if above else own.bottom, grown.right, own.top if above else grown.bottom)
    else:
        before = area.centre.x < own.centre.x
        yield Box(grown.left if before else own.right, grown.top, own.left if before else grown.right, grown.bottom)


def _shared_scales(subjects: list[Subject], scales: dict[int, float]) -> dict[int, float]:
    groups = {index: {index} for index in scales}
    for index in scales:
        for other in companions(subjects, index):
            if (
                other in scales
                and groups[other] is not groups[index]
                and _are_siblings(subjects[index], subjects[other])
            ):
                merged = groups[index] | groups[other]
                groups |= dict.fromkeys(merged, merged)
    return {
        index: min([scale, *(scales[other] for other in groups[index] if scales[other] >= SHARED_SCALE)])
        for index, scale in scales.items()
    }


def _are_siblings(first: Subject, second: Subject) -> bool:
    one, other = first.style, second.style
    assert one and other
    if abs(one.size - other.size) > 0.03 * one.size or one.angle != other.angle:
        return False
    if first.block.listed != second.block.listed and one.pen.weight != other.pen.weight:
        return False
    offsets = (
        one.area.left - other.area.left,
        one.area.centre.x - other.area.centre.x,
        one.area.centre.y - other.area.centre.y,
    )
    return min(map(abs, offsets)) < 0.5 * one.size or (first.block.listed and second.block.listed)


class _Fitter:
    def __init__(self, scenery: ObstacleMap, subject: Subject, paragraph: Paragraph) -> None:
        assert subject.style
        self.style = style = subject.style
        self.room = FreeSpace(scenery, subject, Plane(style.angle), style.area, style.size)
        self._paragraph, self._listed, self._source_lines = paragraph, subject.block.listed, len(subject.block.lines)
        self._wide = is_wide(paragraph.text)
        is_heading = style.size > HEADING * scenery.picture.height and not self._listed
        self._line_cost = EXTRA_HEADING_LINE if is_heading else EXTRA_LINE
        walls = self.room.walls()
        above, below = style.area.top - walls.box.top, walls.box.bottom - style.area.bottom
        self._boxed = walls.top and walls.bottom and abs(above - below) < 0.5 * style.size + 0.1 * (above + below)
        self._boxed &= not self._listed and walls.left and walls.right

    def best(self, largest: float, settled: bool) -> Layout | None:
        """A size that siblings have settled on is left only if nothing fits at it."""
        best: Layout | None = None
        for scale in (scale for scale in SCALES if scale <= largest):
            if (best and (settled or best.cost <= largest - scale)) or (
                scale < 1 and scale * self.style.size < SMALLEST_EM
            ):
                break
            for layout in self._layouts(scale, largest - scale):
                if best is None or layout.cost < best.cost:
                    best = layout
        return best

    def _layouts(self, scale: float, cost: float) -> Iterator[Layout]:
        """The ways to set the text at one size, in the fewest lines that fit."""
        style, size = self.style, scale * self.style.size
        tightest = WIDE_PITCH if self._wide else TIGHTEST_PITCH
        own_pitch = float(np.clip(style.line_pitch, tightest, max(LOOSEST_PITCH, style.line_pitch * self._wide)))
        for count in range(1, self._source_lines + MAX_EXTRA_LINES + 1):
            extra = self._line_cost * max(0, count - self._source_lines) / self._source_lines
            found = [
                layout
                for pitch in dict.fromkeys((own_pitch, tightest) if count > 1 else (own_pitch,))
                for baseline, moved in self._baselines(size, (count - 1) * pitch * size)
                if (
                    layout := self._set(
                        scale, count, baseline, pitch, cost + extra + moved + 0.01 * (pitch != own_pitch)
                    )
                )
            ]
            yield from found
            if any(layout.cost <= cost + extra + 0.01 for layout in found):
                return

    def _baselines(self, size: float, depth: float) -> Iterator[tuple[float, float]]:
        """Places for the first baseline of lines that span `depth`, each with its cost."""
        style = self.style
        first = style.baseline - MIDDLE * (style.size - size)
        spare = (self._source_lines - 1) * style.line_pitch * style.size - depth
        ascent, descent = EXTENTS[self._wide]
        yield (first + spare / 2, 0.0) if self._boxed else (first, 0.0)
        if depth:
            yield style.area.top + ascent * size, 0.02 + MOVED * self._boxed
        if not self._listed and spare < 0:
            yield (first, MOVED) if self._boxed else (first + spare / 2, MOVED)
            yield style.area.bottom - descent * size - depth, 2 * MOVED

    def _set(self, scale: float, count: int, baseline: float, pitch: float, cost: float) -> Layout | None:
        style, area, size = self.style, self.style.area, scale * self.style.size
        ascent, descent = EXTENTS[self._wide]
        top, bottom = baseline - ascent * size, baseline + (count - 1) * pitch * size + descent * size
        # The source may have had no ascender or descender; a line in its place is allowed them.
        slack = 0.25 * size
        span = self.room.span(
            area.top if 0 < area.top - top < slack else top, area.bottom if 0 < bottom - area.bottom < slack else bottom
        )
        if span is None:
            return None
        low, high = _padded(span, area, WALL_GAP * size)
        for left, right, moved in self._measures(low, high):
            indent = style.indent / style.size
            lines = self._paragraph.wrap((right - left) / size, indent) if right > left else None
            if lines and len(lines) == count:
                if count > 1 and style.alignment is Alignment.CENTRE:
                    lines = self._paragraph.balanced((right - left) / size, indent, count)
                elif count > 1 and self._paragraph.width_of(lines[-1]) < STRAY:
                    narrower = self._paragraph.wrap((right - left) / size - STRAY, indent)
                    lines = narrower if narrower and len(narrower) == count else lines
                placed = [
                    self._place(line, left, right, size, baseline + row * pitch * size)
                    for row, line in enumerate(lines)
                ]
                ends = [line.left + self._paragraph.width_of(line.words) * size for line in placed]
                box = Box.around(np.array([[min(line.left for line in placed), top], [max(ends), bottom]]))
                return Layout(scale, placed, box, cost + moved)
        return None

    def _measures(self, low: float, high: float) -> Iterator[tuple[float, float, float]]:
        """Left and right margins to wrap between, each with its cost."""
        area, alignment = self.style.area, self.style.alignment
        anchor = {Alignment.LEFT: area.left, Alignment.CENTRE: area.centre.x, Alignment.RIGHT: area.right}[alignment]
        if not low <= anchor <= high:
            return
        if alignment is Alignment.CENTRE:
            half = min(anchor - low, high - anchor)
            left, right = anchor - half, anchor + half
        else:
            left, right = (anchor, high) if alignment is Alignment.LEFT else (low, anchor)
        if self._source_lines > 1 and not self._boxed:
            own = area.grown(0.5 * self.style.size)
            yield max(left, own.left), min(right, own.right), 0.0
            yield left, right, MOVED
        else:
            yield left, right, 0.0
        if not self._listed and right - left < high - low:
            # Slide along only as far as the text needs.
            need = min(high - low, self._paragraph.width * self.style.size + 1)
            start = float(
                np.clip(
                    left
                    if alignment is Alignment.LEFT
                    else right - need
                    if alignment is Alignment.RIGHT
                    else anchor - need / 2,
                    low,
                    high - need,
                )
            )
            yield start, start + need, MOVED * (2 if alignment is Alignment.CENTRE else 5)

    def _place(self, words: range, left: float, right: float, size: float, baseline: float) -> PlacedLine:
        spare = right - left - self._paragraph.width_of(words) * size
        share = {Alignment.LEFT: 0, Alignment.CENTRE: 0.5, Alignment.RIGHT: 1}[self.style.alignment]
        indent = self.style.indent * size / self.style.size if words.start == 0 else 0
        return PlacedLine(words, left + share * spare + indent, baseline)


def _padded(span: tuple[int, int], area: Box, gap: float) -> tuple[float, float]:
    """A gap is kept from each wall, unless the source itself stood closer."""
    low, high = span
    return min(low + gap, max(low, area.left)), max(high - gap, min(high, area.right))
