"""Checks what was erased and what was drawn, before either reaches the picture."""

from collections.abc import Callable

import cv2
import numpy as np
import regex
from rapidfuzz import fuzz

from ktrans.contracts.fusion import EraseResponse
from ktrans.contracts.geometry import Box
from ktrans.contracts.ocr import RecogniseRequest, RecogniseResponse
from ktrans.contracts.style import Drawing, Ink, Painter
from ktrans.contracts.text import Doubt, DoubtKind, Label, Line
from ktrans.imaging.labels import among, labels_in
from ktrans.imaging.lines import quad_mask
from ktrans.imaging.pixels import edges_of, grow

READS_BACK = 88
"""Similarity, of 100, between drawn letters and OCR's reading of them."""
GHOST = 0.33
"""The share of a block's edges, beyond its background's own, that may be left. A photo leaves about a fifth."""
LEFT_GLYPH = 0.7
"""The same share for the room of any one character."""
INTRUDING = 0.7
"""What has less than this share in the quads is no glyph of the block."""


def proofread(
    drawing: Drawing, recognise: Callable[[RecogniseRequest], RecogniseResponse]
) -> tuple[Ink | None, Painter | None, list[Doubt]]:
    """The generator's work is kept only if OCR reads it back. Type from a font is right even if it does not."""
    if drawing.ink is None:
        return None, None, drawing.doubts
    texts = recognise(RecogniseRequest([proof.crop for proof in drawing.proofs])).texts if drawing.proofs else []
    legible = all(
        fuzz.ratio(_letters(text), _letters(proof.text)) >= READS_BACK
        for text, proof in zip(texts, drawing.proofs, strict=True)
    )
    if drawing.painted and legible:
        return drawing.painted, Painter.GENERATOR, drawing.doubts
    failed = (
        [] if legible or drawing.painted else [Doubt(DoubtKind.FAILED_READ_BACK, f"reads back as “{' '.join(texts)}”")]
    )
    return drawing.ink, Painter.TYPESET, drawing.doubts + failed


def leaves_ghost(lines: list[Line], still: np.ndarray, erased: EraseResponse) -> bool:
    """A translation over the ruins of its source is worse than none."""
    inside = np.any([quad_mask(line, erased.box) for line in lines], axis=0)
    inside &= ~grow(_intruding(lines, erased.box, inside), 2)
    if not inside.any():
        return False
    before, after = edges_of(still[erased.box.slices]), edges_of(erased.background)
    length = round(min(line.height for line in lines)) | 1
    rules = cv2.max(
        *(cv2.morphologyEx(after, cv2.MORPH_OPEN, np.ones(shape, np.uint8)) for shape in ((1, 2 * length), (length, 1)))
    )
    before, after = cv2.subtract(before, rules), cv2.subtract(after, rules)
    ground = 0 if inside.all() else np.median(before[~inside])
    before, after = ((edges - np.float32(ground)) * inside for edges in (before, after))
    if after.sum() > GHOST * before.sum():
        return True
    before, after = (cv2.blur(edges, (length, length)) for edges in (before, after))
    return bool((after > LEFT_GLYPH * before)[inside & (before > before[inside].mean())].any())


def _intruding(lines: list[Line], box: Box, inside: np.ndarray) -> np.ndarray:
    """The drawings and the neighbours that reach into a block's quads, and are meant to stay."""
    other = np.any([among(labels_in(line, box), Label.OTHER) for line in lines], axis=0)
    count, shapes = cv2.connectedComponents(other.view(np.uint8))
    within, whole = (np.bincount(shapes[mask], minlength=count) for mask in (other & inside, other))
    return other & (within < INTRUDING * whole).take(shapes)


def _letters(text: str) -> str:
    return regex.sub(r"\W", "", text.casefold())
