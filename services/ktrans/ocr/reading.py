"""Has lines read, and a doubtful one read a second time."""

from dataclasses import replace

import cv2
import numpy as np
import regex

from ktrans.contracts.geometry import Box
from ktrans.contracts.text import Label
from ktrans.imaging.fill import smooth_fill
from ktrans.imaging.pixels import grow
from ktrans.imaging.rectify import rectified, stretched
from ktrans.language.patterns import LIKE_SIGNS
from ktrans.language.writing import UNREAD, is_wide, word_breaks
from ktrans.ocr.networks import Reading, Recogniser
from ktrans.ocr.objects import characters_in
from ktrans.ocr.strips import Stretch

TEXT = 0.5
"""What reads with less confidence than this is a picture, not text that is hard to read."""
SURE_LETTER = 0.8
INITIAL = 0.6, 1.4
"""In ems: the least size of a character, and the room that it takes before the next."""
WIDER = 1.15
"""The second crop is stretched, so that each character falls differently on the recogniser's columns."""
ODD = regex.compile(rf"(?<=[\p{{L}}]){UNREAD}(?=\p{{L}})|[\u0100-\u024f]")
"""A letter that was passed over, or an accent that may be the foot of a letter in the line above."""


def with_initial(recogniser: Recogniser, image: np.ndarray, line: Stretch) -> Stretch:
    """A square Chinese character may pass for a bullet, but it reads as the start of its line's first word."""
    start = max(0, round(line.left - INITIAL[1] * line.em))
    labels = line.strip.answer.labels[:, start : line.left]
    shape = Box.of_mask(labels == Label.MARKER.value)
    if min(shape.width, shape.height) < INITIAL[0] * line.em or labels.shape[1] - shape.right > line.em / 3:
        return line
    head = replace(line, left=start + shape.left, right=min(line.right, round(line.left + 2 * line.em)))
    (reading,) = recogniser.read([rectified(image, line.strip.to_picture(head.readable.corners))])
    first = reading.text[:1]
    if not is_wide(first) or first in LIKE_SIGNS or reading.weakest < SURE_LETTER or 1 in word_breaks(reading.text):
        return line
    if reading.centres[0] * head.box.width > shape.width:
        return line
    labels[labels == Label.MARKER.value] = Label.PROSE.value
    return replace(line, left=head.left)


def read_lines(recogniser: Recogniser, image: np.ndarray, lines: list[Stretch]) -> list[Reading]:
    crops = [rectified(image, line.strip.to_picture(line.readable.corners)) for line in lines]
    readings = recogniser.read(crops)
    again = [at for at, line in enumerate(lines) if _is_doubtful(line, readings[at])]
    for at, second in zip(again, recogniser.read([_isolated(crops[at], lines[at]) for at in again]), strict=True):
        readings[at] = min(readings[at], second, key=lambda reading: _flaws(lines[at], reading))
    return readings


def _is_doubtful(line: Stretch, reading: Reading) -> bool:
    return reading.confidence >= TEXT and not line.is_formula and _flaws(line, reading) > 1 - SURE_LETTER


def _flaws(line: Stretch, reading: Reading) -> float:
    text = "".join(character.text for character in characters_in(line, reading))
    return len(ODD.findall(text)) + 1 - reading.weakest


def _isolated(crop: np.ndarray, line: Stretch) -> np.ndarray:
    """Without the strokes of its neighbours."""
    size = round(WIDER * crop.shape[1]), len(crop)
    foreign = grow(line.strip.answer.labels == Label.OTHER.value, 1) & ~line.strip.ink
    hidden = stretched(rectified(255 * foreign.view(np.uint8), line.readable.corners), *size) > 127
    return cv2.convertScaleAbs(smooth_fill(stretched(crop, *size), ~hidden))
