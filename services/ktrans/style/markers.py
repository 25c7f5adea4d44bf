"""Gives a paragraph's marker as it is to be drawn: its own pixels, or its number in the translation's punctuation."""

import unicodedata
from dataclasses import replace

import numpy as np
import regex

from ktrans.contracts.geometry import Box
from ktrans.contracts.style import Style
from ktrans.contracts.text import Block
from ktrans.imaging.labels import BOLD
from ktrans.imaging.plane import Plane
from ktrans.language.writing import is_wide
from ktrans.style.cutouts import Cutout, cut_out, own_baseline
from ktrans.style.glyphs import ABOVE
from ktrans.style.line_crop import LineCrop
from ktrans.style.matching import set_line
from ktrans.style.paragraph import Paragraph

ITEM_NUMBER = regex.compile(r"[(（]?[A-Za-z\d]+[)）、．]")
GAP = 0.3
"""In ems, between a number and its words."""
DIGIT = 0.5
"""In ems: the width of a number's signs, on average."""
QUAD_MARGIN = 0.2
"""In ems, round a marker's ink."""


def after_marker(style: Style, block: Block) -> Style:
    """For Latin words. A Chinese character may follow its marker with no space, or a full-width mark's blank half."""
    if not block.marker:
        return style
    box, text = Plane(style.angle).level_box(block.marker.box), block.marker.text
    is_set_again = _is_set_again(block)
    end = box.left + (QUAD_MARGIN + DIGIT * len(text)) * style.size if is_set_again else box.right
    shift = round(end + (GAP - QUAD_MARGIN) * style.size - style.area.left - max(style.indent, 0))
    if not -is_set_again * style.size < shift < min(style.size, style.area.width):
        return style
    if style.indent > 0:
        return replace(style, indent=style.indent + shift)
    return replace(style, area=replace(style.area, left=style.area.left + shift))


def _is_set_again(block: Block) -> bool:
    """A number among Chinese words has their broad punctuation, which would look foreign among Latin ones."""
    return bool(block.marker and is_wide(block.text) and ITEM_NUMBER.fullmatch(block.marker.text))


def marker_of(crop: LineCrop, block: Block, paragraph: Paragraph) -> Cutout:
    style, text = paragraph.style, crop.line.text
    if paragraph.wide or not _is_set_again(block):
        if any(map(str.isalnum, text)):
            return replace(cut_out(crop, text), baseline=crop.box.top + own_baseline(crop))
        return replace(cut_out(crop), baseline=style.baseline)
    text = unicodedata.normalize("NFKC", text).replace("、", ".")
    bold = crop.chance(BOLD, slice(crop.ink.left, crop.ink.right)) > 0.5
    face = replace(paragraph.type, weight=700 if bold or style.pen.weight > 500 else style.pen.weight)
    coverage = set_line(face, text, style.size, style.softness)
    ink = Box.of_mask(coverage > 0)
    pixels = coverage[ink.slices][..., None] * np.array([*crop.colour(slice(None)), 1], np.float32)
    words = style.area.left + max(style.indent, 0)
    left = min(crop.box.left + crop.ink.left, round(words - GAP * style.size) - ink.width)
    return Cutout(text, pixels, ink.moved(left - ink.left, 0), ABOVE * style.size)
