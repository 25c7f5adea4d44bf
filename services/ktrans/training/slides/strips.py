"""Cuts a line of a synthetic slide as a detector would, with the answers that the segmenter should give."""

from dataclasses import dataclass
from random import Random

import cv2
import numpy as np

from ktrans.contracts.text import Label
from ktrans.imaging.pixels import grow
from ktrans.ocr import segmenter
from ktrans.ocr.segmenter import COLUMN, EM, HEIGHT, KINDS
from ktrans.training.slides.truth import TrueLine, TrueSlide

MIDDLE = 0.33
"""In ems above the baseline: where a quad is centred."""
SAME_ROW = 0.4
"""In ems. Lines whose middles are this close to the strip's are its own."""
INKED = 64
"""Coverage, of 255. It is low, so that a hairline is labelled too."""
VISIBLE = 20
"""Levels."""
WOBBLE = 1.4
"""Pixels of the strip. A hand is never as even as a handwriting face."""
UNKNOWN = -1


@dataclass(frozen=True)
class TrueStrip:
    pixels: np.ndarray
    labels: np.ndarray
    columns: np.ndarray
    """The segmenter's first five rows, then the kind's number. UNKNOWN marks a column that has no face."""


def cut_true_strip(slide: TrueSlide, width: int, random: Random) -> TrueStrip:
    """One strip in twenty lies anywhere, as the detector's mistakes do."""
    lengths = [(line.atoms[-1].right - line.atoms[0].left) / line.em + 8 for line in slide.lines]
    (line,) = random.choices(slide.lines, lengths)
    step = line.em / EM * random.lognormvariate(0, random.choice((0.1, 0.1, 0.27)))
    left, right = line.atoms[0].left - 3 * line.em, line.atoms[-1].right + 3 * line.em - width * step
    x = random.choice((left, right, random.uniform(left, right), random.uniform(left, right))) + random.gauss(
        0, line.em
    )
    y = line.baseline - (MIDDLE + random.gauss(0, random.choice((0.06, 0.06, 0.16)))) * line.em
    if random.random() < 0.05:
        x, y = random.uniform(0, slide.picture.shape[1]), random.uniform(0, len(slide.picture))
    slope = random.gauss(0, 0.02) * (random.random() < 0.2)
    across = step * random.lognormvariate(0, random.choice((0.05, 0.05, 0.15)))
    top = y - step * HEIGHT / 2 - slope * across * width / 2
    shear = random.gauss(0, 0.07) * (random.random() < 0.1) * step
    start = x + across / 2 - 0.5 - shear * HEIGHT / 2
    matrix = np.array([[across, shear, start], [slope * across, step, top + step / 2 - 0.5]])

    wobble = np.zeros((HEIGHT, width, 2), np.float32)
    if any(atom.kind == "hand" for atom in line.atoms) and random.random() < 0.6:
        knots = np.random.default_rng(random.getrandbits(32)).normal(0, WOBBLE, (4, width // 14, 2))
        wobble = cv2.resize(knots.astype(np.float32), (width, HEIGHT), interpolation=cv2.INTER_CUBIC)
    places = cv2.transform(
        np.dstack(np.meshgrid(np.arange(width), np.arange(HEIGHT))).astype(np.float32) + wobble, matrix
    )

    def cut(plane: np.ndarray, interpolation: int, zoom: int = 1) -> np.ndarray:
        sources = cv2.resize(places, None, fx=zoom, fy=zoom)
        large = cv2.remap(plane, sources, None, interpolation, borderMode=cv2.BORDER_REPLICATE)
        return cv2.resize(large, (width, HEIGHT), interpolation=cv2.INTER_AREA)

    zoom = 1 + (step > 1.2)
    smooth = cv2.INTER_LINEAR if step > 1 else cv2.INTER_CUBIC
    own = {
        number: each
        for number, each in enumerate(slide.lines, 1)
        if each is line or abs(each.baseline - MIDDLE * each.em - y) < SAME_ROW * min(each.em, line.em)
    }
    if abs(line.baseline - MIDDLE * line.em - y) > 0.6 * line.em:
        own = {number: each for number, each in own.items() if each is not line}
    front, behind, owners = (cut(plane, cv2.INTER_NEAREST) for plane in (slide.labels, slide.behind, slide.owners))
    inked = (cut(slide.coverage, cv2.INTER_LINEAR, zoom) >= INKED) & (front > 0)
    labels = np.where(np.isin(owners, list(own)), np.where(inked, front, behind), Label.OTHER.value * inked)
    xs = x + across * (np.arange(width // COLUMN) + 0.5) * COLUMN
    columns = _columns(list(own.values()), xs, top + slope * (xs - x), step)
    pixels, labels = cut(slide.picture, smooth, zoom), labels.astype(np.uint8)
    if (effect := labels == Label.EFFECT.value).any():
        labels[effect] = _seen_as(pixels, labels, effect, line.body[0].colour).value
        columns[-1] = UNKNOWN  # An outline hides the face's own weight.
    return TrueStrip(pixels, labels, columns)


def _seen_as(pixels: np.ndarray, labels: np.ndarray, effect: np.ndarray, ink: list[int]) -> Label:
    """An outline in the background's colour cannot be seen, and one in the ink's colour is part of the glyph."""
    around = grow(effect, 4) & ~grow(labels > 0, 1)
    colour, ground = (pixels[mask if mask.any() else effect].mean(axis=0) for mask in (effect, around))
    span = ink - ground
    share = float((colour - ground) @ span / (span @ span + 1))
    if np.abs(colour - ground - max(share, 0) * span).max() > VISIBLE or 0.3 < share < 0.6:
        return Label.EFFECT
    return Label.PROSE if share > 0.5 else Label.BACKGROUND


def _columns(lines: list[TrueLine], xs: np.ndarray, tops: np.ndarray, step: float) -> np.ndarray:
    columns = np.zeros((6, len(xs)), np.float32)
    columns[-1] = UNKNOWN
    for line in lines:
        within = (xs > line.body[0].left) & (xs < line.body[-1].right)
        columns[segmenter.WITHIN, within] = 1
        rows = (line.baseline - tops[within]) / step
        columns[segmenter.BASELINE, within] = (rows - segmenter.BASELINE_ROW) / segmenter.BASELINE_UNIT
        columns[segmenter.LOG_EM, within] = np.log(line.em / step / EM) / segmenter.SCALE_UNIT
        for atom in (atom for atom in line.body if atom.kind):
            columns[segmenter.BOLD :, (xs > atom.left) & (xs < atom.right)] = np.array(
                [[atom.bold], [atom.italic], [KINDS.index(atom.kind)]]
            )
    return columns
