"""Sets a translation inside the frame that an editor drew for it, whatever else is there."""

from ktrans.contracts.style import Style
from ktrans.imaging.plane import Plane
from ktrans.style.flow import SMALLEST_EM, TIGHTEST_PITCH, Layout, PlacedLine, box_of
from ktrans.style.margins import SHARES
from ktrans.style.paragraph import EXTENTS, Paragraph

SHRINK = 0.96
"""A step that no viewer notices."""


def framed(paragraph: Paragraph, style: Style) -> Layout | None:
    """At the largest size that fits, up to the style's own, and in the middle of the frame's height."""
    assert style.frame
    frame, size = Plane(style.angle).level_box(style.frame), style.size
    (ascent, descent), pitch = EXTENTS[paragraph.wide], max(style.line_pitch, TIGHTEST_PITCH[paragraph.wide])
    while size >= min(SMALLEST_EM, style.size):
        rows = paragraph.wrap(frame.width / size, 0.0)
        if rows and (height := (ascent + (len(rows) - 1) * pitch + descent) * size) <= frame.height:
            top, share = frame.top + (frame.height - height) / 2, SHARES[style.alignment]
            lefts = [frame.left + share * (frame.width - paragraph.width_of(words) * size) for words in rows]
            lines = [PlacedLine(words, lefts[at], top + (ascent + at * pitch) * size) for at, words in enumerate(rows)]
            return Layout(size / style.size, lines, box_of(paragraph, lines, size))
        size *= SHRINK
    return None
