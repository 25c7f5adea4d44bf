"""The rows of a synthetic slide as OCR would give them, and which of them the joiner should join."""

from dataclasses import replace
from random import Random

import numpy as np

from ktrans.contracts.geometry import Point
from ktrans.contracts.text import InlineObject, Label, Line
from ktrans.language.patterns import NUMBERING
from ktrans.ocr.joiner import find_pairs
from ktrans.ocr.rows import Row
from ktrans.training.slides.truth import TrueLine, TrueSlide

WORD_SPACE = 0.12
"""In ems."""


def true_pairs(slide: TrueSlide, random: Random) -> tuple[np.ndarray, np.ndarray]:
    """Each pair's features, and whether it is one paragraph. A build shows OCR only some paragraphs."""
    share = random.choice((1, 1, 1, 0.6))
    shown = {number for number in {line.paragraph for line in slide.lines} if random.random() < share}
    lines = [line for line in slide.lines if line.paragraph in shown and any(atom.text.strip() for atom in line.body)]
    rows, capitals = [_row(line, random) for line in lines], random.random() < 0.4
    rows = [_by_hand(row, capitals, random) if row.hand > 0.5 else row for row in rows]
    pairs = find_pairs(slide.picture, rows)
    joined = [lines[pair.upper].paragraph == lines[pair.lower].paragraph for pair in pairs]
    return np.array([pair.features for pair in pairs], np.float32), np.array(joined, np.float32)


def _by_hand(row: Row, capitals: bool, random: Random) -> Row:
    """A handwriting face keeps its margin, size and spacing, and a hand does not."""
    left, right, drop = (random.gauss(0, spread) * row.em for spread in (0.35, 0.7, 0.08))
    return replace(
        row,
        line=replace(row.line, text=row.line.text.upper()) if capitals and row.line.text.isascii() else row.line,
        em=row.em * random.lognormvariate(0, 0.06),
        left=row.left + left,
        right=max(row.right + right, row.left + left + row.em / 2),
        baseline=row.baseline + drop,
    )


def _row(true: TrueLine, random: Random) -> Row:
    atoms = [atom for atom in true.body if atom.text.strip()]
    numbered = len(atoms) > 1 and bool(NUMBERING.fullmatch(atoms[0].text))
    atoms, listed = atoms[numbered:], numbered or true.atoms[0].label is Label.MARKER
    em = true.em * random.lognormvariate(0, 0.02 + 0.04 / len(atoms))
    left, right = atoms[0].left + random.gauss(0.05, 0.06) * em, atoms[-1].right - random.gauss(0.05, 0.06) * em
    right -= 0.6 * em * (atoms[-1].text[-1] in "，。、；：？）》")
    right, baseline = max(right, left + 0.2 * em), true.baseline + random.gauss(0, 0.025) * em
    start, end, top, bottom = left - 0.2 * em, right + 0.2 * em, baseline - em, baseline + 0.35 * em
    text, centres, objects = "", [], []
    for before, atom in zip([atoms[0], *atoms], atoms, strict=False):
        word = " " * (atom.left - before.right > WORD_SPACE * em) + atom.text.strip()
        if atom.label is not Label.PROSE:
            objects.append(InlineObject(len(text) + word.startswith(" "), len(text + word)))
        text += word
        centres += ((np.linspace(atom.left, atom.right, 2 * len(word) + 1)[1::2] - start) / (end - start)).tolist()
    if random.random() < 0.1 and text[-1] in ".。,，" and len(text) > 1:
        text = text[:-1]  # The recogniser often drops a final stop.
    quad = [Point(start, top), Point(end, top), Point(end, bottom), Point(start, bottom)]
    bold = [abs(atom.bold - abs(random.gauss(0, 0.15))) for atom in (atoms[0], atoms[-1])]
    code = sum(atom.right - atom.left for atom in atoms if atom.label is Label.CODE) / (right - left)
    listed &= random.random() > 0.03
    hand = abs(any(atom.kind == "hand" for atom in atoms) - abs(random.gauss(0, 0.2)))
    line = Line(quad, text, 1, centres)
    return Row(line, em, left, right, baseline, (bold[0], bold[1]), objects, min(1, code), listed, hand=hand)
