"""Corrects the mistakes that the segmenter is known to make in a whole strip, from the shapes that it labelled."""

import cv2
import numpy as np

from ktrans.contracts.geometry import Box
from ktrans.contracts.text import Label
from ktrans.imaging.labels import TEXT, among, shapes_of
from ktrans.imaging.pixels import grow, joined, runs
from ktrans.ocr.segmenter import DESCENT, HEIGHT, MARGIN, MIDDLE, SPECK, Answer

ELLIPSIS = 2.5
"""In ems. A longer row of dots is a leader."""
DIVIDER = 1.45
"""In ems. A taller stroke is a rule."""
BAR = 0.17, 2.5
"""In ems, down and along: the smallest solid shape that is no part of a line."""
BRACE = 1.0, 1.6, 0.22
"""In ems: its greatest width, its least height, and how far at least its middle is from the line's."""
DOTS = 0.25, 0.65
"""Against the height of the words above: that of a row of navigation dots."""
PARTED = 0.2
"""Against the ink in a row through the dots: the most in the row between them and the words."""


def correct(answer: Answer, columns: slice, em: float, baseline: float) -> None:
    """`em` and `baseline` are those of the line in these columns."""
    _return_initials(answer, em, baseline)
    _return_ellipses(answer, em)
    _return_dividers(answer, em)
    _disown_bars(answer, em)
    _disown_braces(answer, em, baseline)
    _disown_dots(answer, columns)


def _inked(answer: Answer, label: Label) -> np.ndarray:
    return (answer.labels == label.value).any(axis=0)


def _return_initials(answer: Answer, em: float, baseline: float) -> None:
    """A glyph, or part of one, may pass for a bullet. But a bullet stands apart from text, and half-way up."""
    marker, prose = answer.labels == Label.MARKER.value, _inked(answer, Label.PROSE)
    for left, right in runs(marker.any(axis=0)):
        own, columns = marker[:, left:right], answer.labels[:, left:right]
        shape = Box.of_mask(own)
        shared = (columns == Label.PROSE.value)[grow(np.ascontiguousarray(own), 1)].sum() > SPECK * em**2
        initial = max(shape.width, shape.height) > 0.6 * em and prose[right : right + round(MARGIN * em)].any()
        is_comma = shape.centre.y > baseline - DESCENT * em and prose[right : right + round(1.2 * em)].any()
        if is_comma:
            answer.within[left : right + round(1.2 * em)] = 1
        if shared or initial or is_comma:
            columns[own] = Label.PROSE.value
        elif (icon := columns == Label.ICON.value).sum() < own.sum():
            columns[icon] = Label.MARKER.value


def _return_ellipses(answer: Answer, em: float) -> None:
    for left, right in joined(runs(_inked(answer, Label.LEADER)), em):
        if right - left < ELLIPSIS * em and right < len(answer.within) - em / 2:
            dots = answer.labels[:, left:right]
            dots[dots == Label.LEADER.value] = Label.PROSE.value


def _return_dividers(answer: Answer, em: float) -> None:
    """The `|` between two parts of a title is no rule: it is hardly taller than they are."""
    (numbers, boxes), prose = shapes_of(answer.labels, Label.OTHER), _inked(answer, Label.PROSE)
    for number, box in enumerate(boxes[1:], 1):
        if box.width < em / 4 and 0.8 * em < box.height < DIVIDER * em and 0 < box.top < box.bottom < HEIGHT:
            before, after = slice(max(0, round(box.left - em)), box.left), slice(box.right, round(box.right + em))
            if prose[before].any() and prose[after].any():
                answer.labels[numbers == number] = Label.PROSE.value
                answer.within[before.start : after.stop] = 1


def _disown_bars(answer: Answer, em: float) -> None:
    """A band that runs on from a line may pass for a blank to fill in, which is thin."""
    solid = np.ones((round(BAR[0] * em) | 1, round(BAR[1] * em) | 1), np.uint8)
    if _inked(answer, Label.ICON).sum() > solid.shape[1]:
        ink = among(answer.labels, *TEXT)
        bars = cv2.morphologyEx(ink.view(np.uint8), cv2.MORPH_OPEN, solid, borderValue=0)
        answer.labels[grow(bars > 0, 3) & ink] = Label.OTHER.value


def _disown_braces(answer: Answer, em: float, baseline: float) -> None:
    """A formula's own bracket is level with it. One that gathers lines of prose runs on above or below."""
    drawn = among(answer.labels, *TEXT, Label.MARKER, Label.OTHER)
    whole = cv2.morphologyEx(drawn.view(np.uint8), cv2.MORPH_CLOSE, np.ones((3, 1), np.uint8))
    _, numbers, stats, _ = cv2.connectedComponentsWithStats(whole)
    for number, (left, top, width, height, _) in enumerate(stats[1:].tolist(), 1):
        if (
            width < BRACE[0] * em
            and height > BRACE[1] * em
            and abs((top + height / 2 - baseline) / em + MIDDLE) > BRACE[2]
        ):
            near, own = slice(max(0, round(left - 1.5 * em)), round(left + width + 1.5 * em)), numbers == number
            beside = answer.labels[:, near][~own[:, near]]
            if (beside == Label.PROSE.value).sum() > 4 * (beside == Label.MATHS.value).sum():
                answer.labels[own & drawn] = Label.OTHER.value


def _disown_dots(answer: Answer, columns: slice) -> None:
    """Beamer sets a dot for each slide close under a section's name, and the two may pass for one tall line."""
    labels = answer.labels[:, columns]
    ink = among(labels, *TEXT)
    counts, whole = ink.sum(axis=1), Box.of_mask(ink)
    first, last = (round(whole.top + whole.height / (1 + share)) for share in DOTS[::-1])
    if last - first < 2:
        return
    cut = first + int(counts[first:last].argmin())
    under = ink[cut + 1 :].any(axis=0)
    if under.sum() < 1.5 * (whole.bottom - cut) or counts[cut] > PARTED * counts[cut + 1 : whole.bottom].mean():
        return
    solid = ink[cut + 1 : whole.bottom, under].mean() > 0.3
    if solid and (labels[:cut, under] == Label.PROSE.value).sum() > 0.9 * ink[:cut, under].sum():
        labels[cut:][ink[cut:]] = Label.OTHER.value
        answer.em[columns] = em = np.minimum(answer.em[columns], (cut - whole.top) / 0.9)
        answer.baseline[columns] = np.minimum(answer.baseline[columns], cut - DESCENT * em)
