"""A quad segmented with its surroundings, and the stretches of it that are lines."""

from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np

from ktrans.contracts.geometry import Box, Point
from ktrans.contracts.style import FaceKind
from ktrans.contracts.text import Label, Line, Segmentation
from ktrans.imaging.labels import TEXT, among, pack
from ktrans.imaging.pixels import runs
from ktrans.ocr.corrections import correct
from ktrans.ocr.quads import widened
from ktrans.ocr.segmenter import ASCENT, DESCENT, EM, HEIGHT, KINDS, MARGIN, MIDDLE, SPECK, Segmenter, cut_strip

LOOK_ALONG = 2.3
"""In line heights: how far from its line a marker may stand."""
WORD_GAP = 0.45
"""In ems. A narrower gap never parts two lines."""
WIDEST_GAP = 5.0
"""In ems. The segmenter sees no further."""
WALL = 2.0
"""In ems. A rule or a brace that is this tall ends a line."""
SIDE = 25
"""Levels."""
TALLEST = 1.0, 0.35
"""In ems above and below the baseline: what the recogniser is shown. Only a fraction is taller."""
OFF_SCALE, OFF_CENTRE = 1.3, 0.25
"""A line whose size is this factor from the usual, or that lies so many ems from the middle, is segmented again."""
LEADER_LOOK = 25
"""In ems: how much of a leader is taken in, so that a longer translation can shorten it."""
CUT_OFF = 4
"""Pixels of ink on a strip's top and bottom rows."""
POOR_FIT = 0.5
"""A correlation. Labels that follow the pixels less well than this are tried again."""


class Strip:
    def __init__(
        self, segmenter: Segmenter, image: np.ndarray, quad: np.ndarray, vertical: bool, *, alone: bool = False
    ) -> None:
        """With `alone`, the segmenter sees nothing above or below the quad but the line's own background."""
        outer = widened(quad, LOOK_ALONG, 0.5)
        self.pixels, self.vertical = cut_strip(image, outer), vertical
        self.answer = segmenter.segment(_alone(self.pixels) if alone else self.pixels)
        corners = Box.of(self.answer.labels).corners.astype(np.float32)
        self._to_picture = cv2.getPerspectiveTransform(corners, outer.astype(np.float32))
        if (box := Box.around(outer)) != box & Box.of(image):
            shown = cv2.fillConvexPoly(np.zeros_like(self.answer.labels), self._visible(Box.of(image) & box), 1)
            self.answer.labels[shown == 0] = Label.BACKGROUND.value
        self.width, self.zoom = len(self.answer.within), float(np.linalg.norm(outer[3] - outer[0])) / HEIGHT
        self.inner = self.from_picture(quad)[:2, 0]
        whole = self.whole()
        correct(self.answer, slice(whole.left, whole.right), whole.em, whole.baseline)

    @property
    def ink(self) -> np.ndarray:
        return among(self.answer.labels, *TEXT)

    def _visible(self, box: Box) -> np.ndarray:
        return np.rint(self.from_picture(box.corners) - 0.5).astype(np.int32)

    def to_picture(self, points: np.ndarray) -> np.ndarray:
        return cv2.perspectiveTransform(points[None].astype(np.float64), self._to_picture)[0]

    def from_picture(self, points: np.ndarray) -> np.ndarray:
        return cv2.perspectiveTransform(points[None].astype(np.float64), np.linalg.inv(self._to_picture))[0]

    def count(self, *labels: Label) -> np.ndarray:
        """In each column."""
        return among(self.answer.labels, *labels).sum(axis=0)

    def is_walled(self, gap: slice, em: float) -> bool:
        """Does a rule or a brace stand in a gap, or the side of a shape in a wide one?"""
        labels = self.answer.labels[:, gap]
        if (labels == Label.OTHER.value).any(axis=1).sum() > WALL * em:
            return True
        if labels.shape[1] < em or (labels == Label.BAND.value).any():
            return False
        tones = np.median(self.pixels[HEIGHT // 3 : -HEIGHT // 3, gap], axis=0)[3:-3]
        return bool(np.abs(tones[3:] - tones[:-3]).max(initial=0) > SIDE)

    def whole(self) -> Stretch:
        """The quad, whatever the segmenter saw in it."""
        return Stretch(self, max(0, round(self.inner[0])), min(self.width, round(self.inner[1]) + 1))

    def lines(self) -> list[Stretch]:
        """Those that reach into the quad."""
        counts, within, em = self.ink.sum(axis=0), self.answer.within, self.whole().em
        spans: list[list[int]] = []
        for left, right in runs(counts > 0):
            gap = (left - spans[-1][1]) / em if spans else np.inf
            between = slice(spans[-1][1] if spans else left, left)
            near = gap < WORD_GAP or (gap < WIDEST_GAP and within[between].min() > 0.5)
            if near and not (gap > MARGIN and self.is_walled(between, em)):
                spans[-1][1] = right
            elif counts[left:right].sum() > SPECK * em**2:
                spans.append([left, right])
        found = (Stretch(self, left, right) for left, right in spans if within[left:right].max() > 0.5)
        return [line for line in found if line.right > self.inner[0] + em / 3 and line.left < self.inner[1] - em / 3]


@dataclass(frozen=True, eq=False)
class Stretch:
    """Some columns of a strip. Lengths are in the strip's pixels."""

    strip: Strip
    left: int
    right: int
    labels: tuple[Label, ...] = (*TEXT, Label.MARKER)

    @property
    def ink(self) -> np.ndarray:
        return among(self.strip.answer.labels[:, self.left : self.right], *self.labels)

    @cached_property
    def _weights(self) -> np.ndarray:
        """Prose shows a line's size and face better than a formula does."""
        prose = self.strip.answer.labels[:, self.left : self.right] == Label.PROSE.value
        return prose.sum(axis=0) + 0.1 * self.ink.sum(axis=0) + 1e-3

    @property
    def code(self) -> float:
        """The share of its ink that is labelled as code."""
        return float(self.strip.count(Label.CODE)[self.left : self.right].sum() / max(1, self.ink.sum()))

    def mean(self, values: np.ndarray) -> np.ndarray:
        return np.average(values[..., self.left : self.right], axis=-1, weights=self._weights)

    @cached_property
    def em(self) -> float:
        return float(self.mean(self.strip.answer.em))

    @property
    def size(self) -> float:
        """Its em in the picture's pixels."""
        return self.em * self.strip.zoom

    @cached_property
    def baseline(self) -> float:
        return float(self.mean(self.strip.answer.baseline))

    @cached_property
    def box(self) -> Box:
        """Round its ink with a margin, and at least as high as a capital."""
        rows, em = np.flatnonzero(self.ink.any(axis=1)), self.em
        top = min([self.baseline - ASCENT * em, *rows[:1]])
        bottom = max([self.baseline + DESCENT * em, *rows[-1:] + 1])
        return Box(self.left, round(top), self.right, round(bottom)).grown(MARGIN * em + 1 / self.strip.zoom)

    @property
    def quad(self) -> np.ndarray:
        return self.strip.to_picture(self.box.corners)

    @property
    def readable(self) -> Box:
        top, bottom = self.baseline - (TALLEST[0] + MARGIN) * self.em, self.baseline + (TALLEST[1] + MARGIN) * self.em
        return self.box & Box(self.box.left, round(top), self.box.right, round(bottom))

    @property
    def usual_quad(self) -> np.ndarray:
        """The quad that the segmenter answers best for."""
        middle, half = self.baseline - MIDDLE * self.em, HEIGHT / 4 * self.em / EM
        half = max(half, (max(middle - self.box.top, self.box.bottom - middle) + self.is_cut_off * self.em / 2) / 2)
        left, right, top, bottom = (
            self.left,
            self.right + LEADER_LOOK * self.em * self._leads_on,
            middle - half,
            middle + half,
        )
        return self.strip.to_picture(np.array([[left, top], [right, top], [right, bottom], [left, bottom]]))

    @property
    def is_cut_off(self) -> bool:
        """Is a formula in it taller than the strip?"""
        return bool(self.ink[[0, -1]].sum() > CUT_OFF)

    @property
    def _leads_on(self) -> bool:
        """Do dots run from it to the end of the strip?"""
        dots = self.strip.count(Label.LEADER)[self.right :] > 0
        return bool(dots[: round(1.5 * self.em)].any() and dots[-round(self.em) :].any())

    @property
    def is_well_seen(self) -> bool:
        centred = abs(self.baseline - MIDDLE * self.em - HEIGHT / 2) < OFF_CENTRE * self.em
        whole = (
            self.em < self.left and self.right < self.strip.width - self.em and not (self._leads_on or self.is_cut_off)
        )
        return centred and whole and 1 / OFF_SCALE < self.em / EM < OFF_SCALE

    @property
    def fit(self) -> float:
        """How well its ink's labels follow the picture: their correlation with its best channel, in the worse half."""
        rows = slice(max(0, round(self.baseline - ASCENT * self.em)), max(1, round(self.baseline)))
        pixels, ink = self.strip.pixels[rows, self.left : self.right], self.ink[rows]
        fits = []
        for part in np.array_split(np.arange(ink.shape[1]), max(1, round(ink.shape[1] / (3 * self.em)))):
            if 0 < (share := ink[:, part].mean() if ink[:, part].size else 0) < 1:
                colours, inked = pixels[:, part].reshape(-1, 3).astype(np.float32), ink[:, part].ravel()
                apart = np.abs(colours[inked].mean(axis=0) - colours[~inked].mean(axis=0)) * np.sqrt(
                    share * (1 - share)
                )
                fits.append(float(apart.max() / (colours.std(axis=0)[apart.argmax()] + 1e-3)))
        return float(np.percentile(fits, 35)) if fits else 0.0

    @property
    def hand(self) -> float:
        """The chance that it is written by hand."""
        return float(self.mean(self.strip.answer.kinds[KINDS.index("hand")]))

    @property
    def is_formula(self) -> bool:
        return bool(self.strip.count(Label.MATHS)[self.left : self.right].sum() > self.ink.sum() / 2)

    def part(self, left: int, right: int) -> Stretch:
        """Trimmed to its ink."""
        inked = left + np.flatnonzero(self.ink[:, left - self.left : right - self.left].any(axis=0))
        left, right = (int(inked[0]), int(inked[-1]) + 1) if inked.size else (left, max(right, left + 1))
        return replace(self, left=left, right=right)

    def line(self, text: str = "", confidence: float = 1.0, centres: np.ndarray | None = None) -> Line:
        """`centres` are the characters' columns."""
        box = self.box
        places = np.full(len(text), 0.5) if centres is None else ((centres - box.left) / box.width).clip(0, 1)
        line = Line(_points(self.quad), text, round(confidence, 3), places.round(4).tolist(), 0, self.strip.vertical)
        return replace(line, segmentation=self.segmentation(line.points))

    def segmentation(self, quad: np.ndarray) -> Segmentation:
        """For a line with this quad. To it, the strip's other lines are things that must not be touched."""
        answer, em = self.strip.answer, self.em
        window = Box(self.left, 0, self.right, HEIGHT).grown(em, 0) & Box.of(answer.labels)
        labels, columns = answer.labels[window.slices].copy(), np.arange(window.left, window.right)
        away = np.maximum(self.left - columns, columns + 1 - self.right)
        labels[among(labels, *TEXT, Label.MARKER, Label.LEADER) & (away > 0)] = Label.OTHER.value
        labels[among(labels, Label.DECORATION) & (away > em / 2)] = Label.OTHER.value
        top, bottom = self.strip.from_picture(quad)[[0, 3], 1]
        kinds = dict(zip(KINDS, self.mean(answer.kinds).round(3).tolist(), strict=True))
        return Segmentation(
            _points(self.strip.to_picture(window.corners)),
            pack(labels, answer.bold[columns], answer.italic[columns]),
            round(self.size, 2),
            round(float((self.baseline - top) / (bottom - top)), 4),
            [kinds[kind.name.lower()] for kind in FaceKind],
        )


def _alone(pixels: np.ndarray) -> np.ndarray:
    inner = pixels[HEIGHT * 9 // 32 : -HEIGHT * 9 // 32]
    ground = cv2.medianBlur(np.median(inner, axis=0).astype(np.uint8)[None], 2 * EM + 1)
    margin = ground.repeat(HEIGHT * 9 // 32, axis=0)
    return np.vstack([margin, inner, margin])


def _points(quad: np.ndarray) -> list[Point]:
    return [Point(x, y) for x, y in quad.round(2).tolist()]
