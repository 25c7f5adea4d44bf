"""Lays a slide out: its text boxes share the free room, like ones take one size, and headings stay the larger."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ktrans.contracts.geometry import Box
from ktrans.contracts.style import Alignment, Subject
from ktrans.imaging.plane import Plane
from ktrans.style.flow import COMFORTABLE, Layout, set_box
from ktrans.style.obstacles import FreeSpace, ObstacleMap, companions
from ktrans.style.paragraph import Paragraph
from ktrans.style.text_boxes import SAME_SIZE, Item, apart, find_boxes

SHARED_SCALE = 0.6
"""A box's paragraphs shrink together down to this. One that needs less shrinks alone."""
TEXT_GAP, LINE_GAP, WIDEST_LINE_GAP = 0.35, 0.06, 0.9
"""In ems, beside and between blocks. Up to the last, half of the author's gap is kept, so they still read as two."""
LINED_UP = 0.5
"""In ems."""

type TextBox = list[Item]


def lay_out(
    obstacles: ObstacleMap, subjects: list[Subject], paragraphs: dict[int, Paragraph], pinned: set[int]
) -> dict[int, Layout]:
    """For each subject that has a paragraph and fits. Every subject has a style."""
    twins = _twins(subjects, paragraphs)
    subjects = [
        replace(each, translation=each.translation if at in paragraphs else None) for at, each in enumerate(subjects)
    ]
    for twin, first in twins.items():
        subjects[first] = replace(subjects[first], stills=sorted({*subjects[first].stills, *subjects[twin].stills}))
        subjects[twin] = replace(subjects[twin], stills=[])
    items = [
        Item(at, subject, style, paragraphs[at], FreeSpace(obstacles, subject, style), at in pinned)
        for at, subject in enumerate(subjects)
        if at in paragraphs and at not in twins and (style := subject.style)
    ]
    placed = _Slide(obstacles.picture, subjects, items).place()
    return placed | {twin: placed[first] for twin, first in twins.items() if first in placed}


def _twins(subjects: list[Subject], paragraphs: dict[int, Paragraph]) -> dict[int, int]:
    """A paragraph that is dimmed or recoloured is a new track, and must not jump."""
    first: dict[tuple[str, int, Box], int] = {}
    keys = {at: (each.text, round(100 * each.width), subjects[at].block.box) for at, each in paragraphs.items()}
    return {at: first[key] for at, key in keys.items() if first.setdefault(key, at) != at}


class _Slide:
    def __init__(self, picture: Box, subjects: list[Subject], items: list[Item]) -> None:
        self._picture, self._subjects = picture, subjects
        self._paragraphs = {item.index: item.paragraph for item in items}
        self._near = {item.index: self._within_reach(item) for item in items}
        self._boxes = find_boxes(items, subjects)
        self._placed: dict[int, Layout] = {}

    def _within_reach(self, item: Item) -> list[int]:
        reach = Plane(item.style.angle).picture_box(item.space.bounds).grown(item.style.size)
        return [at for at in companions(self._subjects, item.index) if self._subjects[at].block.box.touches(reach)]

    def place(self) -> dict[int, Layout]:
        scales: list[tuple[TextBox, float]] = []
        for box in self._boxes:
            if (scale := self._alone(box)) >= SHARED_SCALE or len(box) == 1:
                scales.append((box, scale))
            else:
                scales += [(part, self._alone(part)) for part in apart(box)]
        # One that is placed late may find less room than it had alone, and its siblings then follow it.
        for _ in range(2):
            self._placed.clear()
            wanted = _shared(scales)
            scales = [part for box, scale in wanted for part in self._put(box, scale)]
            if scales == _shared(scales):
                break
        return self._placed

    def _alone(self, box: TextBox) -> float:
        return layouts[0].scale if (layouts := self._set(box, 1.0, settled=False)) else 0.0

    def _put(self, box: TextBox, scale: float) -> list[tuple[TextBox, float]]:
        if layouts := self._set(box, scale, settled=True):
            self._placed |= {item.index: layout for item, layout in zip(box, layouts, strict=True)}
            return [(box, layouts[0].scale)]
        return [put for part in apart(box) for put in self._put(part, scale)] if len(box) > 1 else []

    def _set(self, box: TextBox, largest: float, *, settled: bool) -> list[Layout] | None:
        own = {item.index for item in box}
        for item in box:
            item.space.take(
                claim
                for at in self._near[item.index]
                if at not in own
                for claim in _claims(self._subjects[at], item, self._placed.get(at), self._paragraphs.get(at))
            )
        return set_box(box, self._picture, largest, settled=settled)


def _claims(other: Subject, item: Item, layout: Layout | None, paragraph: Paragraph | None) -> Iterator[Box]:
    """What another block takes, in this one's plane: its source, and its translation or its share of the gap."""
    assert other.style
    area, style = other.style.area, item.style
    if layout:
        area = Box.union([area, layout.box])
    elif (
        paragraph
        and other.translation
        and other.style.alignment is not Alignment.LEFT
        and other.style.angle == style.angle
    ):
        gap = max(area.left - style.area.right, style.area.left - area.right, 0)
        area = area.grown(np.clip((paragraph.width * other.style.size - area.width) / 2, 0, gap / 2), 0)
    for part in filter(None, (other.block.marker, other.block.leader)):
        box = Plane(other.style.angle).level_box(part.box)
        area = replace(area, left=min(area.left, box.left), right=max(area.right, box.right))
    if other.style.angle != style.angle:
        area = Plane(style.angle).level_box(Plane(other.style.angle).picture_box(area))
    # Boxes of tightly set lines overlap; a block always keeps its own rows and columns.
    own = style.area
    if (
        area.top < own.bottom - style.size / 4
        and area.touches(own)
        and not any(map(area.touches, item.space.parts[:2]))
    ):
        own = item.space.parts[1]
    apart = max(other.style.area.top - own.bottom, own.top - other.style.area.bottom)
    grown = area.grown(TEXT_GAP * style.size, np.clip(apart / 2, LINE_GAP * style.size, WIDEST_LINE_GAP * style.size))
    if not grown.touches(own):
        yield grown
    elif (grown & own).height <= (grown & own).width and abs(area.centre.y - own.centre.y) > style.size / 2:
        above = area.centre.y < own.centre.y
        yield Box(grown.left, grown.top if above else own.bottom, grown.right, own.top if above else grown.bottom)
    else:
        before = area.centre.x < own.centre.x
        yield Box(grown.left if before else own.right, grown.top, own.left if before else grown.right, grown.bottom)


def _shared(scales: list[tuple[TextBox, float]]) -> list[tuple[TextBox, float]]:
    """Siblings take the least of their scales, and no box ends up larger than a heading that was larger than it."""
    result, changed = [scale for _, scale in scales], True
    leaders = [at for at, scale in enumerate(result) if SHARED_SCALE <= scale < 1]
    while changed:
        changed = False
        for leader in list(leaders):
            for at, (box, _) in enumerate(scales):
                if result[at] > result[leader] and (most := _most(scales[leader][0], result[leader], box)) < result[at]:
                    result[at], changed = most, True
                    leaders += [at] * (at not in leaders)
    return [(box, scale) for (box, _), scale in zip(scales, result, strict=True) if scale]


def _most(leader: TextBox, scale: float, box: TextBox) -> float:
    """The largest scale that `box` may have beside a leader that has this one."""
    most = 1.0
    for one, other in ((one, other) for one in leader for other in box if not (one.kept or other.kept)):
        first, second = one.style, other.style
        if first.angle != second.angle or set(one.subject.stills).isdisjoint(other.subject.stills):
            continue
        if abs(first.size / second.size - 1) < SAME_SIZE:
            offsets = (
                first.area.left - second.area.left,
                first.area.centre.x - second.area.centre.x,
                first.area.centre.y - second.area.centre.y,
            )
            listed = one.subject.block.listed, other.subject.block.listed
            lined_up = all(listed) or min(map(abs, offsets)) < LINED_UP * first.size
            most = min(most, scale) if lined_up else most
        elif first.size > second.size and first.area.bottom < second.area.top + second.size / 2:
            below = first.area.left < second.area.right and second.area.left < first.area.right
            most = min(most, scale * first.size / second.size) if below else most
    return max(most, COMFORTABLE)
