"""Turns the free room round a paragraph into the margins that it is set between."""

from dataclasses import dataclass
from enum import Enum

import numpy as np

from ktrans.contracts.geometry import Box
from ktrans.contracts.style import Alignment
from ktrans.language.writing import is_wide
from ktrans.style.paragraph import BEARINGS
from ktrans.style.text_boxes import Item

PADDING = 0.7, 0.3
"""In ems, across and down: what an author leaves between text and a picture or the side of a box."""
LEAST_PADDING = 0.22, 0.14
"""The same where room is short, unless the source stood closer."""
PAGE_MARGIN = 0.06
"""Of the picture's size. A box's left margin is repeated on the right, up to this, and this is left below."""
SLACK = {False: 0.25, True: 0.08}
"""In ems: how far type may pass a Latin source, which may have had no ascender or descender, and a Chinese one."""
SHARES = {Alignment.LEFT: 0.0, Alignment.CENTRE: 0.5, Alignment.RIGHT: 1.0}

type Measure = tuple[float, float]
"""The left and right margins to wrap between; equal if there is no room."""


class Margins(Enum):
    """Each with its cost, in shares of the type size."""

    SOURCE = 0.0
    """Those of the source's own lines."""
    PADDED = 0.04
    FREE = 0.13
    """Close to the walls."""
    SLIDING = 0.17
    """And away from its anchor."""


@dataclass(frozen=True)
class Room:
    """Of one paragraph, in type of one size."""

    item: Item
    size: float
    margins: Margins
    column: Box
    """Round the source of its whole text box."""

    @property
    def _is_padded(self) -> bool:
        return self.margins in (Margins.SOURCE, Margins.PADDED)

    @property
    def _slack(self) -> float:
        return SLACK[is_wide(self.item.subject.block.text)] * self.size

    def rows(self, share: float) -> tuple[float, float]:
        """The top and bottom that its type may reach. A row with less than `share` of the source's width ends it."""
        item, area, slack = self.item, self.item.style.area, self._slack
        first, last = map(float, item.space.rows(share))
        clear = (PADDING if self._is_padded else LEAST_PADDING)[1] * self.size
        if self._is_padded and not item.style.angle:
            last = min(last, max(area.bottom + self.size, (1 - PAGE_MARGIN) * item.space.picture.height + clear))
        return min(first + clear, area.top - slack), max(last - clear, area.bottom + slack)

    def measure(self, top: float, bottom: float, length: float) -> Measure:
        """For type between two rows, which is `length` pixels long on one line."""
        item, area, size, share = self.item, self.item.style.area, self.size, SHARES[self.item.style.alignment]
        top = area.top if 0 < area.top - top <= self._slack + 1 else top
        bottom = area.bottom if 0 < bottom - area.bottom <= self._slack + 1 else bottom
        if not (span := item.space.span(top, bottom)):
            return 0, 0
        if item.kept:
            fits = span[0] <= area.left + 2 and area.right - 2 <= span[1]
            return (area.left, area.right + BEARINGS * size + 0.5) if fits else (0, 0)
        low, high = self._padded(span) if self._is_padded else (-np.inf, np.inf)
        low = min(max(low, span[0] + LEAST_PADDING[0] * size), max(span[0], area.left))
        high = max(min(high, span[1] - LEAST_PADDING[0] * size), min(span[1], area.right))
        anchor = area.left + share * area.width
        if self.margins is Margins.SLIDING:
            need = min(high - low, length + 1)
            start = min(max(anchor - share * need, low), high - need)
            return start, start + need
        if self.margins is Margins.SOURCE:
            low, high = max(low, self.column.left - size / 2), min(high, self.column.right + size / 2)
        if not low - 1 <= anchor <= high + 1:
            return 0, 0
        width = min((anchor - low) / share if share else np.inf, (high - anchor) / (1 - share) if share < 1 else np.inf)
        return anchor - share * width, anchor + (1 - share) * width

    def _padded(self, span: tuple[int, int]) -> Measure:
        """Clear of the walls by as much as the source is at its nearer side, and within the page's margins."""
        item, picture = self.item, self.item.space.picture
        padding = min(PADDING[0] * self.size, item.style.area.left - item.walls.box.left if item.walls.left else np.inf)
        left = span[0] + padding * (span[0] > item.space.window.left)
        right = span[1] - padding * (span[1] < item.space.window.right)
        if item.style.angle:
            return left, right
        margin = min(self.column.left, PAGE_MARGIN * picture.width)
        return max(left, margin), min(right, max(self.column.right, picture.right - margin))
