"""Finds a slide's text boxes: the paragraphs that stand one below another, and flow as one."""

from dataclasses import dataclass
from functools import cached_property

from ktrans.contracts.geometry import Box
from ktrans.contracts.style import Alignment, Style, Subject
from ktrans.imaging.zones import in_foot, in_head
from ktrans.style.alignment import FLUSH, LABEL, SAME_SIZE
from ktrans.style.free_space import FreeSpace, Walls
from ktrans.style.paragraph import Paragraph

WIDEST_GAP = 4.0
"""In ems, between two paragraphs of one box."""
LEVELS = 4.5
"""In ems: how far the left edges of its paragraphs may differ."""
CENTRES = 0.6
"""In ems."""
SIZES = 1.4
"""The ratio between its largest and smallest type. A title is larger."""
SAME_ROW = 0.35
"""In ems between two baselines."""
CLEAR = 0.4
"""In ems."""
BESIDE = 12
"""In ems. What stands on a paragraph's line within this distance belongs with it."""


@dataclass(eq=False)
class Item:
    """A paragraph to be placed."""

    index: int
    """Of its subject."""
    subject: Subject
    style: Style
    paragraph: Paragraph
    space: FreeSpace
    pinned: bool
    """Its first line must stay where it is, since something that cannot move belongs to it."""
    flush: bool = False
    """It shares its left edge with another block."""

    @property
    def kept(self) -> bool:
        """It is not translated, so it keeps its pixels and its left edge."""
        return self.subject.translation is None

    @property
    def rigid(self) -> bool:
        """A display keeps its size too. A name in a list shrinks with the other items."""
        return self.kept and self.subject.block.is_display and not self.subject.block.listed

    @property
    def is_title(self) -> bool:
        """It stays where every slide has it, whatever the body does."""
        return in_head(self.style.area, self.space.picture) and not self.listed

    @property
    def is_footer(self) -> bool:
        return in_foot(self.style.area, self.space.picture) and not self.listed

    @property
    def listed(self) -> bool:
        """Its marker stays at the left. That of a centred heading is set with its words."""
        return self.subject.block.listed and self.style.alignment is Alignment.LEFT

    @cached_property
    def walls(self) -> Walls:
        return self.space.walls()

    @property
    def lines(self) -> int:
        """Of the source."""
        return len(self.subject.block.lines)

    @property
    def last_baseline(self) -> float:
        return self.style.baseline + (self.lines - 1) * self.style.line_pitch * self.style.size


def find_boxes(items: list[Item], subjects: list[Subject]) -> list[list[Item]]:
    """Each from its top down. A block that is not translated is in one only if it stands clear, below one that is."""
    boxes: list[list[Item]] = []
    for item in sorted(items, key=lambda item: item.style.baseline):
        others = [other for other in subjects if other is not item.subject and _together(item.subject, other)]
        item.pinned |= any(_holds(other, item) for other in others if not other.translation)
        item.flush = item.style.alignment is Alignment.LEFT and any(
            other.style and abs(other.style.area.left - item.style.area.left) < FLUSH * item.style.size
            for other in others
        )
        if item.kept and (item.pinned or item.is_footer or not _stands_clear(item, others)):
            continue
        above = (box for box in boxes if _continues(box, item) and not _heads_column(item, box[-1], items))
        if box := max(above, key=lambda box: box[-1].last_baseline, default=None):
            box.append(item)
        elif not item.kept:
            boxes.append([item])
    return [
        part for box in boxes for part in (apart(box) if _is_table_column(box, items) or _are_labels(box) else [box])
    ]


def apart(box: list[Item]) -> list[list[Item]]:
    """A box for each of its translations."""
    return [[item] for item in box if not item.kept]


def _together(first: Subject, second: Subject) -> bool:
    return not set(first.stills).isdisjoint(second.stills)


def _holds(other: Subject, item: Item) -> bool:
    return other.style is not None and _beside(item.style, other.style) and other.style.area.touches(item.walls.box)


def _stands_clear(item: Item, others: list[Subject]) -> bool:
    """Half a formula must never be moved: no bracket, limit or index may have been left out of it."""
    near = item.style.area.grown(CLEAR * item.style.size)
    pieces = (other.style for other in others if other.style and not other.movable and not other.translation)
    sides = item.walls.box == Box.union([item.walls.box, near & item.space.window])
    return sides and not any(piece.area.touches(near) for piece in pieces)


def _beside(style: Style, other: Style) -> bool:
    gap = max(other.area.left - style.area.right, style.area.left - other.area.right)
    level = abs(other.baseline - style.baseline) < SAME_ROW * style.size and other.angle == style.angle
    return level and 0 <= gap < BESIDE * style.size


def _continues(box: list[Item], item: Item) -> bool:
    upper, lower = box[-1].style, item.style
    size = max(upper.size, lower.size)
    return (
        -0.5 * size < lower.area.top - upper.area.bottom < WIDEST_GAP * size
        and lower.baseline > box[-1].last_baseline + size / 2
        and abs(upper.angle - lower.angle) < 1e-3
        and _lines_up([each.style for each in box if not each.kept], item)
        and all(_together(each.subject, item.subject) for each in box)
        and not (box[-1].is_title and not item.kept and _stands_out(upper, lower))
        and not (item.kept and all(each.pinned for each in box))
        and box[-1].walls.box.bottom >= lower.area.top
        and item.walls.box.top <= upper.area.bottom
    )


def _stands_out(title: Style, below: Style) -> bool:
    return title.size > (1 + SAME_SIZE) * below.size or title.pen.weight > below.pen.weight


def _heads_column(item: Item, above: Item, items: list[Item]) -> bool:
    """Under a paragraph that spans two columns, their first lines stay level."""
    own = item.style
    return not item.kept and any(
        own.area.right < other.style.area.left < above.style.area.right
        and abs(other.style.baseline - own.baseline) < SAME_ROW * own.size
        and abs(other.style.size / own.size - 1) < SAME_SIZE
        and other.listed == item.listed
        and not other.kept
        for other in items
    )


def _lines_up(paragraphs: list[Style], item: Item) -> bool:
    upper, lower = paragraphs[-1], item.style
    size = max(upper.size, lower.size)
    if item.kept:
        column = Box.union(each.area for each in paragraphs)
        return column.left - size < lower.area.left < column.right + size
    aligned = {
        Alignment.LEFT: abs(upper.area.left - lower.area.left) < LEVELS * size,
        Alignment.CENTRE: abs(upper.area.centre.x - lower.area.centre.x) < CENTRES * size,
        Alignment.RIGHT: abs(upper.area.right - lower.area.right) < CENTRES * size,
    }
    alike = max(size, paragraphs[0].size) < SIZES * min(upper.size, lower.size)
    return upper.alignment is lower.alignment and aligned[upper.alignment] and alike


def _are_labels(box: list[Item]) -> bool:
    """Each has a line or a drawing close before it, which it names, and must stay with."""
    return len(box) > 1 and all(
        item.lines == 1
        and not item.subject.block.marker
        and item.style.area.width < LABEL * item.style.size
        and item.walls.left
        and item.style.area.left - item.walls.box.left < CLEAR * item.style.size
        and item.walls.box.top < item.style.area.top - item.style.size
        for item in box
    )


def _is_table_column(box: list[Item], items: list[Item]) -> bool:
    """Cells must stay level with the other cells of their rows. Two lists side by side need not."""
    if len(box) < 2 or any(item.listed for item in box):
        return False
    return all(any(_beside(item.style, other.style) for other in items if other not in box) for item in box)
