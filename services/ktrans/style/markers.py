"""Gives a paragraph's marker as it is to be drawn: its own pixels, or its number in the translation's punctuation."""

import unicodedata
from dataclasses import replace

import numpy as np

from ktrans.contracts.geometry import Box
from ktrans.imaging.labels import BOLD
from ktrans.style.cutouts import Cutout, cut_out, own_baseline
from ktrans.style.glyphs import ABOVE
from ktrans.style.line_crop import LineCrop
from ktrans.style.matching import set_line
from ktrans.style.paragraph import Paragraph

WIDE_MARKS = frozenset("、（）．")
GAP = 0.3
"""In ems, between a number and its words."""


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
