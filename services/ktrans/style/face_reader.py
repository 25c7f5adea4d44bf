"""Names the kind, weight, slant and effects of the face in which a line is written."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from ktrans.inference.networks import FACE_READER
from ktrans.inference.session import Session, open_session
from ktrans.inference.weights import shipped_weights
from ktrans.settings import Settings

KINDS = ("sans", "serif", "hand", "mono")
EFFECTS = ("outline", "shadow", "gradient", "texture")
_, HEIGHT, WIDTH = FACE_READER.inputs["ink"]
"""The network sees windows of one shape, so that any lines share a batch."""
MOST_WINDOWS = 6  # About twenty Chinese characters or fifty letters; more adds nothing.
CHROMA_WEIGHT = 0.5  # Video keeps chroma at half size, so it shows strokes less truly than luma does.
INK_PERCENTILE = 99  # Thin strokes cover few pixels; the very top is codec ringing.
LEAST_CONTRAST = 8.0  # In levels of 255. Keeps the noise of a blank crop from being scaled up into strokes.


@dataclass(frozen=True)
class FaceReading:
    """Every number is a probability."""

    kinds: dict[str, float]
    """By KINDS; they sum to 1. Kai counts as hand."""
    bold: float
    italic: float
    effects: dict[str, float]
    """By EFFECTS; each stands alone. Texture is chalk or marker."""

    @property
    def kind(self) -> str:
        return max(self.kinds, key=self.kinds.__getitem__)

    @classmethod
    def from_logits(cls, logits: np.ndarray) -> FaceReading:
        kinds = np.exp(logits[: len(KINDS)] - logits[: len(KINDS)].max())
        bold, italic, *effects = ((1 + np.tanh(logits[len(KINDS) :] / 2)) / 2).tolist()
        shares = (kinds / kinds.sum()).tolist()
        return cls(dict(zip(KINDS, shares, strict=True)), bold, italic, dict(zip(EFFECTS, effects, strict=True)))


class FaceReader:
    def __init__(self, settings: Settings, session: Session | None = None) -> None:
        self._session = session or open_session(FACE_READER.name, shipped_weights(FACE_READER.name), settings)

    def read(self, crops: Sequence[np.ndarray]) -> list[FaceReading]:
        """Each crop is RGB uint8 of one upright line, with a margin of 0.1 to 0.3 of the text's height."""
        if not crops:
            return []
        lines = [windows(ink_planes(crop)) for crop in crops]
        (logits,) = self._session.run({"ink": np.concatenate(lines)})
        ends = np.cumsum([len(line) for line in lines])
        return [FaceReading.from_logits(line.mean(0)) for line in np.split(logits, ends[:-1])]


def ink_planes(crop: np.ndarray, height: int = HEIGHT) -> np.ndarray:
    """The line at `height`, whatever its colours, as two float32 planes.

    The first is near 0 on the background and near 1 in a stroke. The second is whatever colour that leaves unexplained.
    """
    width = max(round(crop.shape[1] * height / len(crop)), 1)
    scaled = cv2.resize(crop, (width, height), interpolation=cv2.INTER_AREA if len(crop) > height else cv2.INTER_CUBIC)
    colours = cv2.cvtColor(scaled, cv2.COLOR_RGB2YCrCb) * np.array([1, CHROMA_WEIGHT, CHROMA_WEIGHT], np.float32)
    offsets = (colours - np.median(colours[[0, -1]], axis=(0, 1))).reshape(-1, 3)
    axes = np.linalg.eigh(offsets.T @ offsets).eigenvectors
    least, less, along = axes.T @ offsets.T
    if along @ np.abs(along) < 0:
        along = -along
    contrast = max(np.percentile(along, INK_PERCENTILE), LEAST_CONTRAST)
    planes = np.stack([along, np.hypot(less, least)]) / contrast
    return np.clip(planes, -1, 1.5).reshape(2, height, width).astype(np.float32)


def windows(planes: np.ndarray) -> np.ndarray:
    """Windows spread evenly along a line. A short line is repeated until it fills one."""
    width = planes.shape[-1]
    count = min(-(-width // WIDTH), MOST_WINDOWS)
    starts = np.linspace(0, max(width - WIDTH, 0), count).astype(int)
    return np.stack([planes.take(range(start, start + WIDTH), axis=-1, mode="wrap") for start in starts])
