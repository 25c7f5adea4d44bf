"""Sets one text box as a slide program does: one scale, one line spacing, and paragraphs that flow downwards."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import Enum
from functools import cached_property
from itertools import accumulate, pairwise, product

import numpy as np

from ktrans.contracts.geometry import Box
from ktrans.contracts.style import Alignment
from ktrans.language.writing import is_wide
from ktrans.style.alignment import LABEL
from ktrans.style.margins import PADDING, SHARES, Margins, Measure, Room
from ktrans.style.paragraph import Paragraph
from ktrans.style.text_boxes import Item

SCALES = tuple(0.96**step for step in range(24))
"""Down to 39%."""
COMFORTABLE = SCALES[8]
"""Shrinking further costs three times as much, and no box does it for another's sake."""
CONDENSED = {0.9: (0.1, SCALES[7]), 0.8: (0.2, SCALES[9])}
"""Widths of type, each with its cost and the scale from which it is tried. Where Latin type is already small, a narrow
cut reads better than a smaller one."""
SMALLEST_EM = 7.0
"""Pixels. Nobody could read a smaller translation, so the source stays."""
EXTRA_LINES, EXTRA_HEADING_LINES = 0.13, 0.22
"""Costs are in shares of the type size: twice the source's lines are worth this much shrinking."""
MOVED = 0.035
"""For each em that a paragraph stands from its source, on average. The lecturer points there."""
RAISED = 0.1
"""For each em that the box's top rises."""
HEADING = 0.05
"""Of the picture's height. A larger line is a heading, and its author would rather shrink it a little than wrap it."""
UNBROKEN = 5
"""In ems. Wrapping a shorter translation costs as much as twice the lines do, on top of them."""
STRAY = 2.5
"""In ems. A last line shorter than this takes a word from the line above."""
TIGHTEST_PITCH, LOOSEST_PITCH = {False: 1.1, True: 1.22}, {False: 1.5, True: 2.0}
"""In ems, for Latin and for wide characters."""
KEPT_GAP = 0.5
"""The share of the author's space between paragraphs that is always kept, so that groups still show."""
EVENED = 2.6
"""In ems: how far a paragraph may move so that the space which shorter translations leave is shared evenly."""
MIDDLE = 0.34
"""In ems above the baseline: what stays level when type shrinks."""
CLEARANCE = 0.08
"""In ems, between the letters of two lines."""
ROUNDS = 12


class Spacing(Enum):
    """Each with its cost."""

    SOURCE = 0.0
    """The author's space between paragraphs is kept."""
    CLOSER = 0.07
    TIGHT = 0.1
    """The lines are closer too."""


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
    squeeze: float = 1.0
    """The width of its type, against the face's own."""


@dataclass(frozen=True)
class Fit:
    """The largest scale and the widest type that a box may have."""

    scale: float = 1.0
    squeeze: float = 1.0


def set_box(box: list[Item], settled: Fit | None = None) -> list[Layout] | None:
    """One layout for each paragraph. A fit that siblings have settled on is left only if nothing fits with it."""
    best, least, most = None, np.inf, settled or Fit()
    for scale in (scale for scale in SCALES if scale <= most.scale + 1e-9):
        illegible = scale < 1 and scale * min(item.style.size for item in box) < SMALLEST_EM
        shrinking = most.scale - scale + 2 * max(0.0, COMFORTABLE - scale)
        if illegible or least <= shrinking or (settled and best):
            break
        for setting in _settings(box, scale, most.squeeze):
            cost = shrinking + setting.cost
            if cost < least and (found := setting.flow()) and cost + found[1] < least:
                best, least = found[0], cost + found[1]
    return best


def _settings(box: list[Item], scale: float, widest: float) -> Iterator[_Setting]:
    wrapped = [item for item in box if item.lines > 1]
    margins = [Margins.SOURCE] * bool(wrapped and not _is_enclosed(box)) + [Margins.PADDED, Margins.FREE]
    anchored = box[0].listed or (box[0].flush and scale > COMFORTABLE)
    margins += [Margins.SLIDING] * (len(box) == 1 and not anchored)
    squeezes = {1.0: 0.0}
    if not box[0].paragraph.wide:
        # An object is not narrowed, so it shrinks by as much.
        narrowest = 0.9 if any(item.subject.block.objects for item in box) else 0.0
        tried = {squeeze: cost for squeeze, (cost, start) in CONDENSED.items() if scale <= start and squeeze < widest}
        squeezes = {max(widest, narrowest): 0.0} | {each: cost for each, cost in tried.items() if each >= narrowest}
    spacings = list(Spacing)[len(box) == 1 :]
    for squeeze, margin, spacing, share in product(squeezes, margins, spacings, (1.0, 0.4)):
        cost = margin.value - margins[0].value + spacing.value - spacings[0].value + 0.01 * (share < 1)
        yield _Setting(box, scale, squeeze, margin, spacing, share, cost + squeezes[squeeze])


def _is_enclosed(box: list[Item]) -> bool:
    """Does it stand in the middle of a shape's height? It then stays there."""
    first, last = box[0], box[-1]
    above, below = first.style.area.top - first.walls.box.top, last.walls.box.bottom - last.style.area.bottom
    walled = first.walls.top and last.walls.bottom and first.walls.left and first.walls.right
    return walled and not first.listed and abs(above - below) < first.style.size / 2 + 0.1 * (above + below)


@dataclass(frozen=True)
class _Setting:
    box: list[Item]
    scale: float
    squeeze: float
    margins: Margins
    spacing: Spacing
    share: float
    """Of a source's width. A row with less than this free ends the box."""
    cost: float

    def flow(self) -> tuple[list[Layout], float] | None:
        """Lines take room, and room decides the lines, so the two are settled in turn."""
        measures = [self._measure(item, item.style.area.top, item.style.area.bottom) for item in self.box]
        for _ in range(ROUNDS):
            wrapped = [self._wrap(item, measure) for item, measure in zip(self.box, measures, strict=True)]
            if not all(wrapped):
                return None
            drops = [self._drops(item, lines) for item, lines in zip(self.box, wrapped, strict=True)]
            if not (baselines := self._baselines(wrapped, drops)):
                return None
            parts = list(zip(self.box, wrapped, drops, baselines, measures, strict=True))
            free = [self._measure(item, *self._band(item, lines, at, drop[-1])) for item, lines, drop, at, _ in parts]
            if all(
                len(self._wrap(item, now)) == len(lines) for (item, lines, *_), now in zip(parts, free, strict=True)
            ):
                layouts = [self._layout(item, now, at) for (item, _, _, at, _), now in zip(parts, free, strict=True)]
                return layouts, self._cost(layouts)
            narrower = [min(pair, key=lambda each: each[1] - each[0]) for pair in zip(measures, free, strict=True)]
            if narrower == measures:
                layouts = [self._layout(item, measure, at) for item, _, _, at, measure in parts]
                return layouts, self._cost(layouts)
            measures = narrower
        return None

    @cached_property
    def _rooms(self) -> dict[Item, Room]:
        column = Box.union(item.style.area for item in self.box)
        return {item: Room(item, self._size(item), self.margins, column) for item in self.box}

    @cached_property
    def _loosest_pitch(self) -> float:
        """Lines are never further apart than paragraphs."""
        return min(map(_step, pairwise(self.box)), default=np.inf)

    @cached_property
    def _first_wrapped(self) -> Item | None:
        return next((item for item in self.box if item.lines > 1), None)

    def _size(self, item: Item) -> float:
        return item.style.size * (1 if item.rigid else self.scale)

    def _advance(self, item: Item) -> float:
        """An em along the line, in pixels."""
        return self._size(item) * (1 if item.kept else self.squeeze)

    def _indent(self, item: Item) -> float:
        """In ems. A marker does not move sideways, so the first line must still clear it."""
        return item.style.indent / (self._advance(item) if item.listed else item.style.size)

    def _wrap(self, item: Item, measure: Measure) -> list[range]:
        return item.paragraph.wrap((measure[1] - measure[0]) / self._advance(item), self._indent(item)) or []

    def _pitch(self, item: Item) -> float:
        wide, model = item.paragraph.wide, item if item.lines > 1 else self._first_wrapped or item
        pitch = min(model.style.line_pitch, LOOSEST_PITCH[wide], self._loosest_pitch)
        return TIGHTEST_PITCH[wide] if self.spacing is Spacing.TIGHT else max(pitch, TIGHTEST_PITCH[wide])

    def _drops(self, item: Item, lines: list[range]) -> list[float]:
        """Of each baseline below the first, in pixels."""
        extents, pitch = [item.paragraph.extents_of(line) for line in lines], self._pitch(item)
        steps = (
            max(pitch, upper[1] + lower[0] + _leading(upper[1], lower[0])) * self._size(item)
            for upper, lower in pairwise(extents)
        )
        return [0.0, *accumulate(steps)]

    def _band(self, item: Item, lines: list[range], baseline: float, depth: float) -> tuple[float, float]:
        ascent, descent = item.paragraph.extents_of(lines[0])[0], item.paragraph.extents_of(lines[-1])[1]
        return baseline - ascent * self._size(item), baseline + depth + descent * self._size(item)

    def _baselines(self, wrapped: list[list[range]], drops: list[list[float]]) -> list[float]:
        """Each paragraph's first, as near its source's as their order and the room allow; empty if they do not fit."""
        box = self.box
        gaps = [
            self._gap(upper, lower, upper.paragraph.extents_of(above[-1])[1], lower.paragraph.extents_of(below[0])[0])
            for (upper, above), (lower, below) in pairwise(zip(box, wrapped, strict=True))
        ]
        offsets = np.array([0.0, *accumulate(drop[-1] + gap for drop, gap in zip(drops, gaps, strict=False))])
        wanted = np.array([self._level(item) for item in box]) - offsets
        enclosed = _is_enclosed(box)
        spare = box[0].last_baseline - box[0].style.baseline - drops[0][-1]
        if len(box) == 1 and enclosed and is_wide(box[0].subject.block.text) and not box[0].subject.block.objects:
            # Chinese characters have no baseline, but they fill their line, so its middle is known.
            wanted[:] = box[0].style.area.centre.y + MIDDLE * self._size(box[0]) - drops[0][-1] / 2
        elif len(box) == 1 and (enclosed or (spare > 0 and _floats(box[0]))):
            wanted += spare / 2
        low, high = np.array([self._limits(*each) for each in zip(box, wrapped, drops, strict=True)]).T - offsets
        low, high = np.maximum.accumulate(low), np.minimum.accumulate(high[::-1])[::-1]
        if (low > high + 0.5).any():
            return []
        even = _evenly(wanted)
        near = np.abs(even - wanted).max() < EVENED * box[0].style.size
        if near and not any(item.rigid for item in box) and (low - 0.5 <= even).all() and (even <= high + 0.5).all():
            return (offsets + even).tolist()
        places = _in_order(wanted)
        return (offsets + np.clip(places if enclosed else np.maximum(places, wanted[0]), low, high)).tolist()

    def _level(self, item: Item) -> float:
        return item.style.baseline - MIDDLE * (item.style.size - self._size(item))

    def _gap(self, upper: Item, lower: Item, descent: float, ascent: float) -> float:
        """The least distance from one paragraph's last baseline to the next one's first."""
        own, size = _step((upper, lower)), self._size(lower)
        # Where the lines are set closer than the source's, the paragraphs come closer by as much.
        if model := self._first_wrapped:
            own = max(own - max(0.0, model.style.line_pitch - self._pitch(model)), min(own, self._pitch(lower)))
        clear = descent * self._size(upper) + (ascent + _leading(descent, ascent)) * size
        least = (
            own if self.spacing is Spacing.SOURCE else min(own, KEPT_GAP * own + (1 - KEPT_GAP) * self._pitch(lower))
        )
        return max(least * size, min(clear, (_step((upper, lower)) + 0.5 * (not lower.kept)) * size))

    def _limits(self, item: Item, lines: list[range], drops: list[float]) -> tuple[float, float]:
        if item.pinned:
            return self._level(item), self._level(item)
        (top, bottom), band = self._rooms[item].rows(self.share), self._band(item, lines, 0, drops[-1])
        low, high = top - band[0] + 0.5, bottom - band[1] - 0.5
        return (min(low, self._level(item)), max(high, self._level(item))) if item.kept else (low, high)

    def _measure(self, item: Item, top: float, bottom: float) -> Measure:
        if item.kept and abs(top + bottom - item.style.area.top - item.style.area.bottom) < item.style.size / 2:
            top, bottom = item.style.area.top, item.style.area.bottom
        return self._rooms[item].measure(top, bottom, item.paragraph.width * self._advance(item))

    def _layout(self, item: Item, measure: Measure, baseline: float) -> Layout:
        paragraph, advance, indent = item.paragraph, self._advance(item), self._indent(item)
        lines, width = self._wrap(item, measure), (measure[1] - measure[0]) / advance
        if len(lines) > 1 and item.style.alignment is Alignment.CENTRE:
            lines = paragraph.balanced(width, indent, len(lines))
        elif len(lines) > 1 and paragraph.width_of(lines[-1]) < STRAY:
            narrower = paragraph.wrap(width - STRAY, indent)
            lines = narrower if narrower and len(narrower) == len(lines) else lines
        placed = [
            PlacedLine(
                line,
                measure[0] + SHARES[item.style.alignment] * (width - paragraph.width_of(line)) * advance,
                baseline + drop,
            )
            for line, drop in zip(lines, self._drops(item, lines), strict=True)
        ]
        shifts = [max(indent, 0), *[max(-indent, 0)] * (len(lines) - 1)]
        placed = [replace(line, left=line.left + shift * advance) for line, shift in zip(placed, shifts, strict=True)]
        size = self._size(item)
        return Layout(size / item.style.size, placed, box_of(paragraph, placed, size, advance / size), advance / size)

    def _cost(self, layouts: list[Layout]) -> float:
        first, pairs = self.box[0], list(zip(self.box, layouts, strict=True))
        is_heading = first.style.size > HEADING * first.space.picture.height and len(pairs) == 1 and not first.listed
        is_label = len(pairs) == first.lines == 1 and first.style.alignment is not Alignment.LEFT
        extra = sum(max(0, len(layout.lines) - item.lines) for item, layout in pairs) / sum(
            item.lines for item in self.box
        )
        moved = [(layout.lines[0].baseline - self._level(item)) / item.style.size for item, layout in pairs]
        away = 0 if _is_enclosed(self.box) else MOVED * float(np.mean(np.abs(moved))) + RAISED * max(0, -moved[0])
        extra += sum(len(layout.lines) > item.lines for item, layout in pairs if item.paragraph.width < UNBROKEN)
        return (EXTRA_HEADING_LINES if is_heading or is_label else EXTRA_LINES) * extra + away


def _floats(item: Item) -> bool:
    """Centred text keeps its middle, unless it is a sentence that hangs from something close above it."""
    (top, bottom), area = item.space.rows(0.4), item.style.area
    hangs = area.width > LABEL * item.style.size and area.top - top < min(item.style.size, (bottom - area.bottom) / 2)
    return item.style.alignment is Alignment.CENTRE and not hangs


def _leading(descent: float, ascent: float) -> float:
    """In ems. Letters seldom meet at their full extent, but a fraction fills its own."""
    return PADDING[1] if descent + ascent > TIGHTEST_PITCH[True] else CLEARANCE


def _step(pair: tuple[Item, Item]) -> float:
    """In the source, from one paragraph's last baseline to the next one's first, in ems."""
    return (pair[1].style.baseline - pair[0].last_baseline) / pair[1].style.size


def _evenly(values: np.ndarray) -> np.ndarray:
    """The nearest values that start with the first, and rise by equal steps or not at all."""
    steps = np.arange(len(values))
    return values[0] + steps * max(0.0, (values - values[0]) @ steps / max(1, steps @ steps))


def _in_order(values: np.ndarray) -> np.ndarray:
    """The nearest values that never fall: isotonic regression, by pooling adjacent violators."""
    pools: list[list[float]] = []
    for value in values.tolist():
        pools.append([value])
        while len(pools) > 1 and np.mean(pools[-2]) > np.mean(pools[-1]):
            pools[-2:] = [pools[-2] + pools[-1]]
    return np.array([np.mean(pool) for pool in pools for _ in pool])


def box_of(paragraph: Paragraph, lines: list[PlacedLine], size: float, squeeze: float = 1.0) -> Box:
    top = lines[0].baseline - paragraph.extents_of(lines[0].words)[0] * size
    bottom = lines[-1].baseline + paragraph.extents_of(lines[-1].words)[1] * size
    right = max(line.left + paragraph.width_of(line.words) * size * squeeze for line in lines)
    return Box.around(np.array([[min(line.left for line in lines), top], [right, bottom]]))
