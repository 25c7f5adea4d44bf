"""Says of each pixel round a line what it is, and of each column how the line is set there."""

from dataclasses import dataclass

import cv2
import numpy as np

from ktrans.contracts.text import Label
from ktrans.imaging.rectify import rectified
from ktrans.inference.networks import SEGMENTER
from ktrans.inference.protocol import Session
from ktrans.inference.session import open_session
from ktrans.inference.weights import shipped_weights
from ktrans.settings import Settings

HEIGHT = SEGMENTER.inputs["strip"][1]
"""Of a strip: a line laid level, with half its own height again above and below."""
EM = 24
"""Pixels of a strip, for a line whose quad is of the usual height."""
SPECK = 0.004
"""In square ems. A full stop is larger."""
MARGIN = 0.16
"""In ems, round a line's ink."""
MIDDLE, ASCENT, DESCENT = 0.33, 0.73, 0.1
"""In ems from the baseline."""
COLUMN = 8
"""Pixels of a strip to each column of answers."""
WITHIN, BASELINE, LOG_EM, BOLD, ITALIC = range(5)
KINDS = ("sans", "serif", "kai", "hand", "mono")
"""The rows of a column's answers: the five above, then one for each kind of face."""
BASELINE_ROW, BASELINE_UNIT = 40, 8
SCALE_UNIT = 0.25
"""The network gives the baseline and the logarithm of the em in these units, from their usual values."""
MONO = 0.3, 0.9
"""Chances of a typewriter face. Outside these, they decide between prose and code."""
GAIN_SPAN = 97
"""Pixels of a strip, over which its colours are evened out. Pale text then looks like dark text."""
LEAST_SPREAD = 5.0
"""Levels. Keeps the noise of an empty stretch from being raised into strokes."""


@dataclass(frozen=True)
class Answer:
    """Arrays are in the strip's pixels."""

    labels: np.ndarray
    within: np.ndarray
    """For each column of pixels, the chance that it lies between a line's first and last character."""
    baseline: np.ndarray
    em: np.ndarray
    bold: np.ndarray
    italic: np.ndarray
    kinds: np.ndarray
    """One row of chances for each of KINDS."""

    @property
    def mono(self) -> np.ndarray:
        return self.kinds[KINDS.index("mono")]


class Segmenter:
    def __init__(self, settings: Settings, session: Session | None = None) -> None:
        self._session = session or open_session(SEGMENTER.name, shipped_weights(SEGMENTER.name), settings)

    def segment(self, strip: np.ndarray) -> Answer:
        """`strip` is RGB, as `cut_strip` gives it."""
        width = strip.shape[1]
        padded = next(size for size in SEGMENTER.widths if size >= width)
        planes = np.pad(strip_planes(strip), ((0, 0), (0, 0), (0, padded - width)))
        (logits,), (columns,) = self._session.run({"strip": planes[None]})
        return from_outputs(logits[..., :width], columns)


def from_outputs(logits: np.ndarray, columns: np.ndarray) -> Answer:
    labels, best = np.zeros_like(logits[0], np.uint8), logits[0]
    for label in list(Label)[1:]:  # Several times faster than argmax over the first axis.
        labels[logits[label.value] > best] = label.value
        best = np.maximum(best, logits[label.value])
    rows = cv2.resize(columns, (columns.shape[1] * COLUMN, len(columns)))[:, : labels.shape[1]]
    within, bold, italic = (1 + np.tanh(rows[[WITHIN, BOLD, ITALIC]] / 2)) / 2
    kinds = np.exp(rows[-len(KINDS) :] - rows[-len(KINDS) :].max(axis=0))
    baseline, em = BASELINE_ROW + BASELINE_UNIT * rows[BASELINE], EM * np.exp(SCALE_UNIT * rows[LOG_EM])
    kinds /= kinds.sum(axis=0)
    # Code is told by its face, of which a column sees more than a pixel does.
    mono = kinds[KINDS.index("mono")]
    labels[(labels == Label.CODE.value) & (mono < MONO[0])] = Label.PROSE.value
    labels[(labels == Label.PROSE.value) & (mono > MONO[1])] = Label.CODE.value
    return Answer(labels, within, baseline, em, bold, italic, kinds)


def cut_strip(image: np.ndarray, quad: np.ndarray) -> np.ndarray:
    length, height = np.linalg.norm(quad[[1, 3]] - quad[0], axis=1)
    return rectified(image, quad, (int(np.clip(round(length * HEIGHT / height), 1, SEGMENTER.widths[-1])), HEIGHT))


def strip_planes(strip: np.ndarray) -> np.ndarray:
    """Float32, channels first: the colours less their local mean, in units of their local spread."""
    pixels = strip.astype(np.float32)

    def local_mean(values: np.ndarray) -> np.ndarray:
        return cv2.blur(cv2.reduce(values, 0, cv2.REDUCE_AVG), (GAIN_SPAN, 1))

    pixels -= local_mean(pixels)
    spread = np.sqrt(local_mean(pixels * pixels).mean(axis=2) + LEAST_SPREAD**2)
    return np.ascontiguousarray(pixels.transpose(2, 0, 1)) / spread
