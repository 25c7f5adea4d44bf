"""Finds the family, exact size and softness of a line, by setting its own words in each face and comparing."""

import math
from dataclasses import dataclass, replace

import cv2
import numpy as np
import regex

from ktrans.contracts.geometry import Box
from ktrans.contracts.text import InlineObject
from ktrans.imaging.pixels import percentile
from ktrans.language.writing import is_wide
from ktrans.style.glyphs import ABOVE, BELOW, Type
from ktrans.style.line_crop import LineCrop, gradient, peak, stroke_width

WIDE_RUN = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}]+")
LATIN_RUN = regex.compile(r"\S(?:.*\S)?")
TRIAL_SIZE = 56
TRIAL_CHARACTERS = 24
COMPARE_HEIGHT = 20
"""Pixels of ink. At this height serifs still show, and a slip of one source pixel does not."""
SAME_FACE = 0.86
"""The correlation from which the source is set in this face, or in its twin."""
CERTAIN = 0.95
SAME_PROPORTIONS = 0.1
"""If a line's length gives a size this close to the segmenter's, it is believed: it is measured over more pixels."""
SQUARE = 0.05
"""The same for Chinese characters. Any more is space between them."""
FLAT = 1.25
"""Clerical script is at least this much wider than it is high, and looks smaller than it is."""
CLOSE_SET = 0.8
"""The share of a line's columns that have ink, unless its characters are spaced out."""
SOFTNESS = (0.0, 0.45, 0.6, 0.8, 1.1, 1.5, 2.1, 3.0)
AS_SHARP = 1.08
"""The ratio within which two edges count as equally steep."""
LEAST_STEP = 0.5
"""Pixels. Coding noise thickens small type by nearly this much."""
LIGHT = (2.0, 4.5), (0.55, 0.82)
"""For regular strokes of so many pixels, the share of their width under which a face is light and not just slender."""


@dataclass(frozen=True)
class FaceMatch:
    family: str
    """Empty unless the source is set in an installed face, or in its twin."""
    size: float
    softness: float
    peak_coverage: float
    """The most that such strokes cover of a pixel."""
    light: bool
    regular: float
    """The stroke width of our regular face at this size and softness."""
    bold: float
    """The chance, from its strokes' width between those of our regular and our bold."""


def match(guess: Type, crop: LineCrop, objects: list[InlineObject], size: float) -> FaceMatch:
    text, columns = excerpt(crop, objects)
    source, ink = crop.contrast[:, columns], Box.of_mask(crop.glyphs[:, columns])
    ink = ink if ink.area else Box.of(source)
    face = guess if is_wide(text) else _recognise(guess, text, source[ink.slices])
    size = _size(face, text, ink, size, close_set=crop.glyphs[:, columns].any(axis=0).sum() > CLOSE_SET * ink.width)
    drawn, sharpness = set_line(face, text, size), _sharpness(source)
    # Blur hardly changes this measure for thin strokes, so the least that comes near is taken.
    tried = [value for value in SOFTNESS if value < 0.08 * size + 0.3]
    softness = next((each for each in tried if _sharpness(softened(drawn, each)) < AS_SHARP * sharpness), tried[-1])
    drawn = softened(drawn, softness)
    width = stroke_width(source)
    regular, bold = (stroke_width(set_line(replace(face, weight=each), text, size, softness)) for each in (400, 700))
    light = face.weight == 400 and bool(width < regular * np.interp(regular, *LIGHT))
    boldness = (width - regular) / max(bold - regular, LEAST_STEP)
    return FaceMatch(
        face.family, size, softness, peak(drawn), light, regular + 1e-3, float(np.clip(1.5 * boldness - 0.25, 0, 1))
    )


def _size(face: Type, text: str, ink: Box, seen: float, *, close_set: bool) -> float:
    """From the ink's length and height against the same words in our face, and from the size that the segmenter saw."""
    trial = _trial(face, text)[1]
    by_length, by_height = TRIAL_SIZE * ink.width / trial.width, TRIAL_SIZE * ink.height / trial.height
    if len(text) > 1 and is_wide(text):
        size = math.sqrt(seen * by_height) if abs(by_height / seen - 1) < SAME_PROPORTIONS * 1.5 else seen
        flat = close_set and len(text) > 2 and FLAT * by_height < by_length < FLAT**1.5 * seen
        return by_length if flat or abs(by_length / size - 1) < SQUARE else size
    # Faces differ in width and in height, so neither counts for much.
    size = (seen**2 * by_length * by_height) ** 0.25 if len(text) > 2 else seen
    return by_length if face.family and abs(by_length / size - 1) < SAME_PROPORTIONS else size


def set_line(face: Type, text: str, size: float, softness: float = 0.0) -> np.ndarray:
    canvas = np.zeros((round((ABOVE + BELOW) * size) + 1, round((face.width(text) + 1) * size)), np.float32)
    face.draw(canvas, text, size / 2, ABOVE * size, size)
    return softened(canvas, softness)


def softened(image: np.ndarray, softness: float) -> np.ndarray:
    return cv2.GaussianBlur(image, (0, 0), softness) if softness else image


def excerpt(crop: LineCrop, objects: list[InlineObject]) -> tuple[str, slice]:
    """A stretch of prose in one script, short enough that small differences of spacing do not add up."""
    line = crop.line
    prose = "".join(
        "\n" if any(each.start <= at < each.end for each in objects) else character
        for at, character in enumerate(line.text, line.start)
    )
    runs = [found.span() for found in (WIDE_RUN if is_wide(prose) else LATIN_RUN).finditer(prose)]
    start, end = max(runs, key=lambda run: run[1] - run[0], default=(0, len(prose)))
    if end - start > TRIAL_CHARACTERS:
        space = line.text.find(" ", start + TRIAL_CHARACTERS // 2, end)
        end = space if space > 0 else start + TRIAL_CHARACTERS
    return line.text[start:end], crop.columns(start, end)


def _trial(face: Type, text: str) -> tuple[np.ndarray, Box]:
    canvas = set_line(face, text, TRIAL_SIZE)
    ink = Box.of_mask(canvas > 0.4)
    return canvas, ink if ink.area else Box.of(canvas)


def _recognise(guess: Type, text: str, source: np.ndarray) -> Type:
    size = (max(4, round(source.shape[1] * COMPARE_HEIGHT / len(source))), COMPARE_HEIGHT)
    wanted = _comparable(source, size)
    best, best_score = guess, SAME_FACE
    for family in guess.fonts.candidates(guess.kind, wide=False):
        canvas, ink = _trial(face := replace(guess, family=family), text)
        stretch = abs(np.log(ink.width / ink.height * len(source) / source.shape[1]))
        if (score := float(np.vdot(_comparable(canvas[ink.slices], size), wanted)) - 0.2 * stretch) > best_score:
            best, best_score = face, score
        if best_score > CERTAIN:
            break
    return best


def _comparable(coverage: np.ndarray, size: tuple[int, int]) -> np.ndarray:
    small = cv2.GaussianBlur(cv2.resize(coverage, size, interpolation=cv2.INTER_AREA), (0, 0), 0.6)
    small -= small.mean()
    return small / (np.linalg.norm(small) + 1e-6)


def _sharpness(coverage: np.ndarray) -> float:
    """The steepness of the edges, against the height of the strokes."""
    slopes = gradient(np.minimum(coverage / peak(coverage), 1))
    edges = slopes[slopes > 0.3 * slopes.max()]
    return percentile(edges, 80) if edges.size else 0.0
