"""Sets a translation inside the frame that an editor drew for it, whatever else is there."""

import numpy as np

from ktrans.contracts.geometry import Box
from ktrans.contracts.style import Alignment, Style, Subject
from ktrans.imaging.plane import Plane
from ktrans.language.writing import is_wide
from ktrans.style.layout import EXTENTS, SMALLEST_EM, TIGHTEST_PITCH, WIDE_PITCH, Layout, PlacedLine, lay_out
from ktrans.style.paragraph import Paragraph
from ktrans.style.room import ObstacleMap

SHRINK = 0.96
"""A step that no viewer notices."""
SHARES = {Alignment.LEFT: 0.0, Alignment.CENTRE: 0.5, Alignment.RIGHT: 1.0}


def lay_out_with_frames(
    scenery: ObstacleMap, subjects: list[Subject], paragraphs: dict[int, Paragraph]
) -> dict[int, Layout]:
    """A framed block takes no part in the others' layout, so it never makes its siblings shrink."""
    framed = {at: style for at in paragraphs if (style := subjects[at].style) and style.frame}
    layouts = lay_out(scenery, subjects, {at: each for at, each in paragraphs.items() if at not in framed})
    return layouts | {at: layout for at, style in framed.items() if (layout := _framed(paragraphs[at], style))}


def _framed(paragraph: Paragraph, style: Style) -> Layout | None:
    """At the largest size that fits, up to the style's own, and in the middle of the frame's height."""
    assert style.frame
    frame, wide = Plane(style.angle).level_box(style.frame), is_wide(paragraph.text)
    (ascent, descent), pitch = EXTENTS[wide], max(style.line_pitch, WIDE_PITCH if wide else TIGHTEST_PITCH)
    size = style.size
    while size >= min(SMALLEST_EM, style.size):
        rows = paragraph.wrap(frame.width / size, 0.0)
        if rows and (height := (ascent + (len(rows) - 1) * pitch + descent) * size) <= frame.height:
            top = frame.top + (frame.height - height) / 2
            widths = [paragraph.width_of(words) * size for words in rows]
            lefts = [frame.left + SHARES[style.alignment] * (frame.width - width) for width in widths]
            lines = [PlacedLine(words, lefts[at], top + (ascent + at * pitch) * size) for at, words in enumerate(rows)]
            box = Box.around(np.array([[min(lefts), top], [min(lefts) + max(widths), top + height]]))
            return Layout(size / style.size, lines, box, 0.0)
        size *= SHRINK
    return None
