"""Gives a paragraph's marker as it is to be drawn: its own pixels, or its number in the translation's punctuation."""

import unicodedata
from dataclasses import replace

import numpy as np

from ktrans.contracts.geometry import Box
from ktrans.contracts.style import Style
from ktrans.contracts.text import Block
from ktrans.imaging.labels import BOLD
from ktrans.imaging.plane import Plane
from ktrans.style.cutouts import Cutout, cut_out, own_baseline
from ktrans.style.glyphs import ABOVE
from ktrans.style.line_crop import LineCrop
from ktrans.style.matching import set_line
from ktrans.style.paragraph import Paragraph

WIDE_MARKS = frozenset("、（）．")
GAP = 0.3
"""In ems, between a number and its words."""
QUAD_MARGIN = 0.2
"""In ems, round a marker's ink."""


def clear_of_marker(style: Style, block: Block) -> Style:
    """A Chinese character may follow its marker with no space, and a word may not."""
    if not block.marker or not WIDE_MARKS.isdisjoint(block.marker.text):
        return style
    end = Plane(style.angle).level_box(block.marker.box).right + (GAP - QUAD_MARGIN) * style.size
    lacking = round(end - style.area.left - max(style.indent, 0))
    if not 0 < lacking < min(style.size, style.area.width):
        return style
    if style.indent > 0:
        return replace(style, indent=style.indent + lacking)
    return replace(style, area=replace(style.area, left=style.area.left + lacking))


def marker_of(crop: LineCrop, paragraph: Paragraph) -> Cutout:
    style, text = paragraph.style, crop.line.text
    if paragraph.wide or WIDE_MARKS.isdisjoint(text):
        raised = crop.box.top + own_baseline(crop) if any(map(str.isalnum, text)) else style.baseline
        return replace(cut_out(crop), baseline=raised)
    text = unicodedata.normalize("NFKC", text).replace("、", ".")
    bold = crop.chance(BOLD, slice(crop.ink.left, crop.ink.right)) > 0.5
    face = replace(paragraph.type, weight=700 if bold or style.pen.weight > 500 else style.pen.weight)
    coverage = set_line(face, text, style.size, style.softness)
    ink = Box.of_mask(coverage > 0)
    pixels = coverage[ink.slices][..., None] * np.array([*crop.colour(slice(None)), 1], np.float32)
    words = style.area.left + max(style.indent, 0)
    left = min(crop.box.left + crop.ink.left, round(words - GAP * style.size) - ink.width)
    return Cutout(text, pixels, ink.moved(left - ink.left, 0), ABOVE * style.size)
