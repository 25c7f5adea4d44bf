"""Works out how the author aligned each block: from its own lines, its siblings, its box and the page."""

from collections import Counter
from dataclasses import dataclass, replace

import numpy as np
import regex

from ktrans.contracts.geometry import Box
from ktrans.contracts.style import Alignment, Style
from ktrans.contracts.text import Block
from ktrans.language.writing import BLANK_HALF, FULL_CLOSING, FULL_OPENING, is_wide
from ktrans.style.free_space import Walls
from ktrans.style.markers import QUAD_MARGIN

FLUSH = 0.22
"""In ems. Side bearings move a first glyph's ink by less."""
CENTRED = 0.35
"""In ems. A closing bracket or stop moves the middle of the ink by less."""
FIRST_INDENT = 2
"""In ems, of a Chinese paragraph."""
INDENTED = 3
"""In ems. A line that starts this near the left edge of a list is one of its levels."""
SIBLING_SIZES = 1.35
SIBLING_REACH = 8
"""In ems, above or below."""
CAPTION = 2
"""In ems. What is centred this close under or over something of any size is its caption."""
VOTES = {Alignment.LEFT: (0.4, 1.0), Alignment.CENTRE: (0.0, 1.0), Alignment.RIGHT: (0.0, 0.6)}
"""From any block, and from a sibling. Middles and right edges meet by chance more often than left edges."""
SLANTED = 0.45, 1.2
"""In radians. Text at such an angle labels a tick above it, and its upper end stays there."""
LEFT_MARGIN = 0.1
"""Of the picture's width. Text that starts within this stands at the left margin."""
LABEL = 10
"""In ems. Free-standing text that is shorter than this labels what lies above or below it."""
CAPTION_SIZE = 0.035
"""Of the picture's height. In smaller type, a label may be twice as long."""
SAME_SIZE = 0.04
"""As a share, between two sizes that the lecture's styles have settled."""
FIGURE = regex.compile(r"(?:[图表]|Fig(?:\.|ure)|Table) ?\d")
"""How a caption starts."""
SENTENCE_MARK = regex.compile(r"[，。；：,;:]$|[，。；]|\p{Ll}{3}\.$")


@dataclass(frozen=True)
class Neighbour:
    style: Style
    marker: Box | None
    alignment: Alignment | None
    """If its own marker or lines show it."""


def by_lines(lines: list[Box], size: float) -> Alignment | None:
    """None if the lines fit more than one alignment."""
    if len(lines) < 2:
        return None
    indent = (lines[0].left - lines[1].left) / size
    if abs(indent - FIRST_INDENT) < 2 * FLUSH and lines[0].right > lines[1].right - size:
        return Alignment.LEFT
    edges: dict[Alignment, tuple[list[float], float]] = {
        Alignment.LEFT: ([line.left for line in lines], FLUSH * 2),
        Alignment.CENTRE: ([line.centre.x for line in lines], CENTRED),
        Alignment.RIGHT: ([line.right for line in lines], FLUSH),
    }
    fitting = [alignment for alignment, (at, slack) in edges.items() if max(at) - min(at) < slack * size + 1]
    justified = len(fitting) > 1 and lines[0].width > LABEL * size * (0.5 if len(lines) > 2 else 1.8)
    return fitting[0] if len(fitting) == 1 else None if fitting and not justified else Alignment.LEFT


def flush(siblings: list[Style]) -> list[Style]:
    """Left edges that differ only by their first glyphs' side bearings become one."""
    flushed = [each for each in siblings if each.alignment is Alignment.LEFT]

    def moved(style: Style) -> Style:
        left = min(each.area.left for each in flushed if Alignment.LEFT in _shared(style, each))
        return replace(style, area=replace(style.area, left=left))

    return [moved(each) if each.alignment is Alignment.LEFT else each for each in siblings]


def in_list(style: Style, items: list[Style]) -> bool:
    """Is it a level of a list, though it has no marker?"""
    return any(
        0 <= style.area.top - item.area.bottom < style.size
        and -style.size < style.area.left - item.area.left < INDENTED * style.size
        for item in items
    )


def by_earlier_slides(style: Style, earlier: list[Style]) -> Alignment | None:
    """A title or a footer stands in one place on every slide, and only its anchor stays as its length changes."""
    votes: Counter[Alignment] = Counter()
    for other in earlier:
        level = abs(other.baseline - style.baseline) < FLUSH * style.size and other.angle == style.angle
        if level and abs(np.log(other.size / style.size)) < SAME_SIZE and len(shared := _shared(style, other)) == 1:
            votes[shared[0]] += 1
    votes[Alignment.RIGHT] -= 1  # Right edges meet by chance, and few authors align by them.
    ranked = (+votes).most_common(2)
    return ranked[0][0] if ranked and ranked[0][1] > 2 * sum(count for _, count in ranked[1:]) else None


def _shared(style: Style, other: Style) -> list[Alignment]:
    size = max(style.size, other.size)
    met = {
        Alignment.LEFT: abs(style.area.left - other.area.left) < FLUSH * size + 1,
        Alignment.CENTRE: abs(style.area.centre.x - other.area.centre.x) < CENTRED * size + 1,
        Alignment.RIGHT: abs(style.area.right - other.area.right) < FLUSH * size + 1,
    }
    return [alignment for alignment, is_met in met.items() if is_met]


def as_typed(style: Style, block: Block, marker: Box | None) -> list[Style]:
    """What its author's program may have centred: it with its number, and with the blank halves of full-width marks."""
    area, text = style.area, block.marker.text + block.text if block.marker else block.text
    left = round(marker.left + QUAD_MARGIN * style.size) if marker else area.left
    blank = round(BLANK_HALF * style.size) * is_wide(text)
    lefts = {left, left - blank * (text[0] in FULL_OPENING + "(")}
    rights = {area.right, area.right + blank * (text[-1] in FULL_CLOSING + ")?!:")}
    areas = [replace(area, left=left, right=right) for left in sorted(lefts) for right in sorted(rights, reverse=True)]
    return [replace(style, area=each) for each in areas if each != area]


def is_centred(style: Style, others: list[Neighbour], walls: Walls, picture: Box) -> bool:
    """Beyond doubt. What starts where another block or marker of its size does may be centred by chance."""
    starts = (
        (other.marker or other.style.area, other.style.size)
        for other in others
        if Alignment.CENTRE not in _shared(style, other.style) or other.marker
    )
    in_column = any(abs(box.left - style.area.left) < style.size and size > 0.9 * style.size for box, size in starts)
    centred = _is_boxed(style, walls) or _is_on_axis(style, picture)
    return centred and not in_column and style.area.left > LEFT_MARGIN * picture.width


def _is_boxed(style: Style, walls: Walls) -> bool:
    """Does it stand in the middle of a shape's width?"""
    off_centre = abs(style.area.centre.x - walls.box.centre.x)
    return walls.left and walls.right and off_centre < CENTRED * style.size + 0.01 * walls.box.width


def _is_on_axis(style: Style, picture: Box) -> bool:
    return not style.angle and abs(style.area.centre.x - picture.centre.x) < FLUSH * style.size + 0.002 * picture.width


def by_surroundings(
    block: Block, style: Style, others: list[Neighbour], drawings: list[Box], walls: Walls, picture: Box
) -> Alignment:
    area, size = style.area, style.size
    if abs(style.angle) >= SLANTED[1] and not block.lines[0].vertical:
        return Alignment.CENTRE  # The title of an axis.
    # A sentence is set flush right only with others.
    is_label = len(block.lines) == 1 and not SENTENCE_MARK.search(block.text)
    if SLANTED[0] < abs(style.angle) < SLANTED[1]:
        return Alignment.RIGHT if style.angle < 0 else Alignment.LEFT
    before, after = area.left - walls.box.left, walls.box.right - area.right
    boxed, on_axis = _is_boxed(style, walls), _is_on_axis(style, picture)
    votes = _votes(style, others)
    for alignment in _by_drawings(style, drawings):
        votes[alignment] += 0.8
    votes[Alignment.LEFT] *= 1 if is_label else 1.5
    votes[Alignment.CENTRE] += 0.9 * bool(FIGURE.match(block.text))
    roughly = walls.left and walls.right and abs(before - after) < (before + after) / 3 and is_label
    votes[Alignment.CENTRE] += 1.5 if boxed else 0.7 * (roughly and walls.box.width < picture.width / 2)
    if on_axis and area.width < 0.8 * picture.width:
        votes[Alignment.CENTRE] += 1.2
    elif walls.left and walls.right and before < 0.7 * size < after / 2:
        votes[Alignment.LEFT] += 1.5
    elif walls.left and walls.right and after < 0.9 * size < before / 3:
        votes[Alignment.RIGHT] += 0.8 * is_label
    elif on_axis:
        votes[Alignment.CENTRE] += 0.6
    elif area.left < LEFT_MARGIN * picture.width and not boxed:
        votes[Alignment.LEFT] += 1.1
    if max(votes.values()) > 0:
        return max(votes, key=votes.__getitem__)
    at_right_margin = area.right > (1 - LEFT_MARGIN / 2) * picture.width > 2 * area.width
    if is_label and ((after < 0.6 * size and before > 4 * size) or at_right_margin):
        return Alignment.RIGHT
    small = size < CAPTION_SIZE * picture.height and is_label
    free_standing = area.width < LABEL * (1 + small) * size and before > 2 * size and area.left > 0.15 * picture.width
    return Alignment.CENTRE if free_standing and (small or after < 4 * before) else Alignment.LEFT


def _by_drawings(style: Style, drawings: list[Box]) -> set[Alignment]:
    """A drawing close above or below that shares only its left edge, or only its middle."""
    area, near = style.area, style.area.grown(0, CAPTION * style.size)
    beside = [box for box in drawings if box.touches(near) and box.width > style.size and not style.angle]
    shared = (_shared(style, replace(style, area=box)) for box in beside if (box & area).area < area.area / 2)
    return {met[0] for met in shared if met and met[0] is not Alignment.RIGHT and len(met) == 1}


def _votes(style: Style, others: list[Neighbour]) -> dict[Alignment, float]:
    """A block above or below that shares one edge, or the middle, and only that."""
    votes = dict.fromkeys(Alignment, 0.0)
    for neighbour in others:
        other = neighbour.style
        size = max(style.size, other.size)
        if abs(other.angle - style.angle) > 0.02:
            continue
        marked = neighbour.marker and abs(style.area.left - neighbour.marker.left) < size / 2
        met = _shared(style, other) + [Alignment.LEFT] * bool(marked)
        shared = {each: each in met and neighbour.alignment in (None, each) for each in Alignment}
        gap = max(style.area.top - other.area.bottom, other.area.top - style.area.bottom)
        close = gap < SIBLING_REACH * size and size < SIBLING_SIZES * min(style.size, other.size)
        close |= shared[Alignment.CENTRE] and gap < CAPTION * size
        if sum(shared.values()) == 1:
            alignment = max(shared, key=shared.__getitem__)
            votes[alignment] += VOTES[alignment][close] * (2 if close and neighbour.alignment else 1)
        elif all(shared.values()):
            votes[Alignment.LEFT] += 0.1
    return votes
