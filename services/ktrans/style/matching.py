"""Finds the face, size, weight and softness of a line, by setting its own words in each face and comparing."""

from dataclasses import dataclass, replace

import cv2
import numpy as np
import regex

from ktrans.contracts.geometry import Box
from ktrans.contracts.style import FaceKind
from ktrans.contracts.text import TextRange
from ktrans.imaging.pixels import percentile
from ktrans.language.writing import is_wide
from ktrans.style.face_reader import FaceReading
from ktrans.style.fonts import Fonts
from ktrans.style.glyphs import ABOVE, BELOW, SLANT, Type
from ktrans.style.specimen import LineCrop, gradient, lean, middle, peak, stroke_width

WIDE_RUN = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}]+")
LATIN_RUN = regex.compile(r"\S(?:.*\S)?")
TRIAL_SIZE = 56
TRIAL_CHARACTERS = 24
COMPARE_HEIGHT = 20
"""Pixels of ink. At this height serifs still show, and a slip of one source pixel does not."""
SAME_FACE = 0.86
"""The correlation from which the source is set in this face, or in its twin."""
CERTAIN = 0.95
SAME_PROPORTIONS = 0.06
"""If width and height give sizes this close, the width is believed: it is measured over more pixels."""
TALLEST = 1.35
"""No face is this much taller for its width than an ordinary one."""
SOFTNESS = (0.0, 0.45, 0.6, 0.8, 1.1, 1.5, 2.1, 3.0)
LIGHT, BOLD = -0.3, 0.5
"""Stroke widths, on a scale from the regular face's (0) to the bold face's (1)."""
SHOWS_LIGHT = 4.5
"""Pixels. Where regular strokes are thinner than this, a light face cannot be told from a slender one."""
READER_SAY = 0.5
"""How far on that scale the reader's belief can move a line."""
READER_SAY_WITH_EFFECTS = 4.0
"""Chalk thins the measured strokes and an outline thickens them, so there the reader decides."""
SURE = 0.8
"""A belief of the reader's."""


@dataclass(frozen=True)
class Match:
    type: Type
    size: float
    baseline: float
    """In the specimen's rows."""
    softness: float
    peak_coverage: float
    recognised: bool
    """The family is the source's own."""


def match(fonts: Fonts, specimen: LineCrop, formulas: list[TextRange], reading: FaceReading, skew: float) -> Match:
    text, columns = excerpt(specimen, formulas)
    source = specimen.contrast[:, columns]
    ink = Box.of_mask(specimen.glyphs[:, columns])
    ink = ink if ink.area else Box.of(source)
    italic = _is_italic(text, source, reading, skew)
    bold = 700 if reading.bold > 0.5 else 400
    kinds = sorted(FaceKind, key=lambda kind: -reading.kinds[kind.name.lower()])
    guess = Type(fonts, kinds[0], "", bold, italic, upright=specimen.line.vertical)
    face, recognised = _recognise(guess, kinds, text, source[ink.slices])
    trial, trial_ink = _trial(face, text)
    top, bottom = _extent(source, ink)
    trial_top, trial_bottom = _extent(trial, trial_ink)
    scale = (bottom - top) / (trial_bottom - trial_top)
    if (
        recognised
        and len(text) > 3
        and abs(ink.width / trial_ink.width / scale - 1) < SAME_PROPORTIONS + 1 / ink.height
    ):
        scale = ink.width / trial_ink.width
    elif len(text) > 5 and scale > TALLEST * ink.width / trial_ink.width:
        # Something touches the line from above or below. Its densest rows still show where it lies.
        scale = ink.width / trial_ink.width
        top = bottom = middle(source) + ((trial_top + trial_bottom) / 2 - middle(trial)) * scale
    baseline = (top + bottom) / 2 + (ABOVE * TRIAL_SIZE - (trial_top + trial_bottom) / 2) * scale
    has_effects = max(reading.effects.values()) > SURE
    say = READER_SAY_WITH_EFFECTS if has_effects else READER_SAY
    weight, softness, coverage = _weigh(face, text, scale * TRIAL_SIZE, source, say * (reading.bold - 0.5))
    # A shadow or a gradient would pass for blur.
    softness = min(softness, SOFTNESS[1]) if has_effects else softness
    return Match(replace(face, weight=weight), scale * TRIAL_SIZE, baseline, softness, coverage, recognised)


def _is_italic(text: str, source: np.ndarray, reading: FaceReading, skew: float) -> bool:
    """Letters show it by their stems. Characters have slanting strokes of their own, so the reader is asked."""
    if is_wide(text):
        return reading.italic > SURE and not skew and len(text) > 1
    return len(text) > 3 and lean(source, (skew, skew + SLANT)) != skew


def set_line(face: Type, text: str, size: float, softness: float = 0.0) -> np.ndarray:
    canvas = np.zeros((round((ABOVE + BELOW) * size) + 1, round((face.width(text) + 1) * size)), np.float32)
    face.draw(canvas, text, size / 2, ABOVE * size, size)
    return softened(canvas, softness)


def softened(image: np.ndarray, softness: float) -> np.ndarray:
    return cv2.GaussianBlur(image, (0, 0), softness) if softness else image


def excerpt(specimen: LineCrop, formulas: list[TextRange]) -> tuple[str, slice]:
    """A stretch of prose in one script, short enough that small differences of spacing do not add up."""
    line = specimen.line
    prose = "".join(
        "\n" if any(f.start <= at < f.end for f in formulas) else c for at, c in enumerate(line.text, line.start)
    )
    runs = [found.span() for found in (WIDE_RUN if is_wide(prose) else LATIN_RUN).finditer(prose)]
    start, end = max(runs, key=lambda run: run[1] - run[0], default=(0, len(prose)))
    if end - start > TRIAL_CHARACTERS:
        space = line.text.find(" ", start + TRIAL_CHARACTERS // 2, end)
        end = space if space > 0 else start + TRIAL_CHARACTERS
    return line.text[start:end], specimen.columns(start, end)


def _trial(face: Type, text: str) -> tuple[np.ndarray, Box]:
    canvas = set_line(face, text, TRIAL_SIZE)
    ink = Box.of_mask(canvas > 0.4)
    return canvas, ink if ink.area else Box.of(canvas)


def _recognise(guess: Type, kinds: list[FaceKind], text: str, source: np.ndarray) -> tuple[Type, bool]:
    size = (max(4, round(source.shape[1] * COMPARE_HEIGHT / len(source))), COMPARE_HEIGHT)
    wanted = _comparable(source, size)
    best, best_score = guess, SAME_FACE
    for kind in kinds[:3]:
        for family in guess.fonts.candidates(kind, is_wide(text)):
            face = replace(guess, kind=kind, family=family)
            canvas, ink = _trial(face, text)
            stretch = abs(np.log(ink.width / ink.height * len(source) / source.shape[1]))
            score = float(np.vdot(_comparable(canvas[ink.slices], size), wanted)) - 0.2 * stretch
            if score > best_score + (0.02 if best.family and kind is not best.kind else 0):
                best, best_score = face, score
            if best_score > CERTAIN:
                return best, True
    if is_wide(text) and best.kind is FaceKind.MONO:
        return replace(best, kind=FaceKind.SANS), bool(best.family)
    return best, bool(best.family)


def _comparable(coverage: np.ndarray, size: tuple[int, int]) -> np.ndarray:
    small = cv2.GaussianBlur(cv2.resize(coverage, size, interpolation=cv2.INTER_AREA), (0, 0), 0.6)
    small -= small.mean()
    return small / (np.linalg.norm(small) + 1e-6)


def _extent(coverage: np.ndarray, ink: Box) -> tuple[float, float]:
    """The top and bottom of the ink, to a fraction of a pixel."""
    rows = np.pad(np.minimum(coverage.max(axis=1) / peak(coverage), 1), 1)
    return ink.top + 1 - rows[ink.top : ink.top + 2].sum(), ink.bottom - 1 + rows[ink.bottom : ink.bottom + 2].sum()


def _weigh(face: Type, text: str, size: float, source: np.ndarray, belief: float) -> tuple[int, float, float]:
    """The weight, the softness, and the most that such strokes cover of a pixel. Blur widens strokes, so both are
    found together."""
    regular, bold = (set_line(replace(face, weight=weight), text, size) for weight in (400, 700))
    width, sharpness = stroke_width(source), _sharpness(source)
    nearer = bold if belief > 0 else regular
    for _ in range(2):
        softness = min(
            (value for value in SOFTNESS if value < 0.08 * size + 0.3),
            key=lambda value: abs(_sharpness(softened(nearer, value)) - sharpness),
        )
        thin, thick = (stroke_width(softened(canvas, softness)) for canvas in (regular, bold))
        position = (width - thin) / max(thick - thin, 0.1 * thin) + belief
        if nearer is (nearer := bold if position > BOLD else regular):
            break
    is_light = position - belief < LIGHT and thin > SHOWS_LIGHT and abs(belief) <= READER_SAY / 2
    weight = 700 if position > BOLD else 300 if is_light else 400
    return weight, softness, peak(softened(bold if weight == 700 else regular, softness))


def _sharpness(coverage: np.ndarray) -> float:
    """The steepness of the edges, against the height of the strokes."""
    slopes = gradient(np.minimum(coverage / peak(coverage), 1))
    edges = slopes[slopes > 0.3 * slopes.max()]
    return percentile(edges, 80) if edges.size else 0.0
