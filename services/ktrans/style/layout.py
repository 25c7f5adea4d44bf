"""Lays a slide out: its text boxes share the free room, like ones take one size, and headings stay the larger."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ktrans.contracts.geometry import Box
from ktrans.contracts.style import Alignment, Subject
from ktrans.imaging.plane import Plane
from ktrans.style.alignment import SAME_SIZE
from ktrans.style.flow import COMFORTABLE, Fit, Layout, set_box
from ktrans.style.free_space import FreeSpace
from ktrans.style.obstacles import ObstacleMap, companions
from ktrans.style.paragraph import Paragraph
from ktrans.style.text_boxes import Item, apart, find_boxes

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
    placed = _Slide(subjects, items).place()
    return placed | {twin: placed[first] for twin, first in twins.items() if first in placed}


def _twins(subjects: list[Subject], paragraphs: dict[int, Paragraph]) -> dict[int, int]:
    """A paragraph that is dimmed or recoloured is a new track, and must not jump."""
    first: dict[tuple[str, int, Box], int] = {}
    keys = {at: (each.text, round(100 * each.width), subjects[at].block.box) for at, each in paragraphs.items()}
    return {at: first[key] for at, key in keys.items() if first.setdefault(key, at) != at}


class _Slide:
    def __init__(self, subjects: list[Subject], items: list[Item]) -> None:
        self._subjects = subjects
        self._paragraphs = {item.index: item.paragraph for item in items}
        self._near = {item.index: self._within_reach(item) for item in items}
        self._boxes = find_boxes(items, subjects)
        self._placed: dict[int, Layout] = {}

    def _within_reach(self, item: Item) -> list[int]:
        reach = Plane(item.style.angle).picture_box(item.space.bounds).grown(item.style.size)
        return [at for at in companions(self._subjects, item.index) if self._subjects[at].block.box.touches(reach)]

    def place(self) -> dict[int, Layout]:
        fits: list[tuple[TextBox, Fit]] = []
        for box in self._boxes:
            if (fit := _fit(self._set(box))).scale >= SHARED_SCALE or len(box) == 1:
                fits.append((box, fit))
            else:
                fits += [(part, _fit(self._set(part))) for part in apart(box)]
        # One that is placed late may find less room than it had alone, and its siblings then follow it.
        for _ in range(2):
            self._placed.clear()
            fits = [part for box, fit in _shared(fits) for part in self._put(box, fit)]
            if fits == _shared(fits):
                break
        return self._placed

    def _put(self, box: TextBox, fit: Fit) -> list[tuple[TextBox, Fit]]:
        if layouts := self._set(box, fit):
            self._placed |= {item.index: layout for item, layout in zip(box, layouts, strict=True)}
            return [(box, _fit(layouts))]
        return [put for part in apart(box) for put in self._put(part, fit)] if len(box) > 1 else []

    def _set(self, box: TextBox, settled: Fit | None = None) -> list[Layout] | None:
        own = {item.index for item in box}
        for item in box:
            item.space.take(
                claim
                for at in self._near[item.index]
                if at not in own
                for claim in _claims(self._subjects[at], item, self._placed.get(at), self._paragraphs.get(at))
            )
        return set_box(box, settled)


def _fit(layouts: list[Layout] | None) -> Fit:
    return Fit(layouts[0].scale, round(layouts[0].squeeze, 3)) if layouts else Fit(0.0)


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


def _shared(fits: list[tuple[TextBox, Fit]]) -> list[tuple[TextBox, Fit]]:
    """Siblings take the least of their fits, and no box ends up larger than a heading that was larger than it."""
    result, changed = [fit for _, fit in fits], True
    leaders = [at for at, fit in enumerate(result) if SHARED_SCALE <= fit.scale < 1]
    while changed:
        changed = False
        for leader in list(leaders):
            for at, (box, _) in enumerate(fits):
                if (fit := _following(fits[leader][0], result[leader], box, result[at])) != result[at]:
                    result[at], changed = fit, True
                    leaders += [at] * (at not in leaders)
    return [(box, fit) for (box, _), fit in zip(fits, result, strict=True) if fit.scale]


def _following(leader: TextBox, lead: Fit, box: TextBox, own: Fit) -> Fit:
    """The fit that `box` may have beside a leader."""
    if own.scale <= lead.scale and own.squeeze <= lead.squeeze:
        return own
    scale, squeeze = 1.0, own.squeeze
    for one, other in ((one, other) for one in leader for other in box if not (one.kept or other.kept)):
        first, second = one.style, other.style
        if first.angle != second.angle or set(one.subject.stills).isdisjoint(other.subject.stills):
            continue
        if abs(first.size / second.size - 1) < SAME_SIZE:
            if _are_siblings(one, other):
                scale = min(scale, lead.scale)
                squeeze = min(squeeze, lead.squeeze) if len(leader) == len(box) == 1 else squeeze
        elif first.size > second.size and first.area.bottom < second.area.top + second.size / 2:
            below = first.area.left < second.area.right and second.area.left < first.area.right
            scale = min(scale, lead.scale * first.size / second.size) if below else scale
    return Fit(min(own.scale, max(scale, COMFORTABLE)), squeeze)


def _are_siblings(one: Item, other: Item) -> bool:
    """Of two paragraphs of one size: are they items of lists, or do they line up?"""
    unlike_title = one.is_title != other.is_title and one.style.pen.weight != other.style.pen.weight
    if unlike_title or (one.is_title and other.is_footer) or (one.is_footer and other.is_title):
        return False
    first, second = one.style.area, other.style.area
    offsets = (
        first.left - second.left,
        first.centre.x - second.centre.x,
        first.centre.y - second.centre.y,
        first.top - second.top,
    )
    return (one.listed and other.listed) or min(map(abs, offsets)) < LINED_UP * one.style.size
