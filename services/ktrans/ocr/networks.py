"""PP-OCR's two networks, as rapidocr carries them."""

from collections import ChainMap
from dataclasses import dataclass
from importlib.util import find_spec
from itertools import pairwise
from pathlib import Path

import cv2
import numpy as np
import onnxruntime

from ktrans.contracts.geometry import Box
from ktrans.imaging.rectify import resized
from ktrans.inference.session import open_session
from ktrans.ocr.spelling import respelt
from ktrans.parallel import each
from ktrans.settings import Settings

STRIDE = 32
"""The detector takes sides that are multiples of this."""
LINE_HEIGHT = 48
COLUMN_WIDTH = 8
"""Pixels of a line to each of the recogniser's outputs."""
WIDTH_STEP = 32
"""Lines are padded to multiples of this, so that those of about one length share a batch."""
MAX_WIDTH = 3200
MAX_BATCH = 4


@dataclass(frozen=True)
class Reading:
    text: str
    confidences: list[float]
    centres: list[float]
    """For each character, 0 to 1 along the crop."""

    @property
    def _letters(self) -> list[float]:
        """The recogniser always hesitates between full-width and narrow punctuation, so that does not count."""
        letters = [value for character, value in zip(self.text, self.confidences, strict=True) if character.isalnum()]
        return letters or self.confidences or [0]

    @property
    def confidence(self) -> float:
        return float(np.mean(self._letters))

    @property
    def weakest(self) -> float:
        return min(self._letters)


def weights(network: str) -> Path:
    """Found without importing rapidocr, which is slow."""
    spec = find_spec("rapidocr")
    assert spec and spec.origin
    return Path(spec.origin).parent / "models" / f"PP-OCRv6_{network}_small.onnx"


class Detector:
    def __init__(self, settings: Settings) -> None:
        from rapidocr.ch_ppocr_det.utils import DBPostProcess

        self._session = open_session("ocr_detector", weights("det"), settings)
        self._boxes = DBPostProcess(thresh=0.3, box_thresh=0.35, unclip_ratio=1.6, use_dilation=True)

    def detect(self, image: np.ndarray, box: Box, scale: float) -> list[np.ndarray]:
        """The quads of the lines in one part of an RGB image, which is looked at `scale` times its size."""
        width, height = max(1, round(box.width * scale)), max(1, round(box.height * scale))
        small = resized(image[box.slices], (width, height))
        padded = cv2.copyMakeBorder(small, 0, -height % STRIDE, 0, -width % STRIDE, cv2.BORDER_REPLICATE)
        (chances,) = self._session.run({"x": _tensor(padded)[None]})
        quads, _ = self._boxes(chances[..., :height, :width], (box.height, box.width))
        return [quad.astype(float) + (box.left, box.top) for quad in quads]  # noqa: RUF005


class Recogniser:
    def __init__(self, settings: Settings) -> None:
        self._session = open_session("ocr_recogniser", weights("rec"), settings)
        self._characters = ["", *_characters(weights("rec")), " "]
        self._numbers = {character: number for number, character in enumerate(self._characters)}

    def read(self, crops: list[np.ndarray]) -> list[Reading]:
        """Each crop is one level line, in RGB."""
        widths = [int(np.clip(round(c.shape[1] * LINE_HEIGHT / len(c)), COLUMN_WIDTH, MAX_WIDTH)) for c in crops]
        by_width: dict[int, list[int]] = {}
        for index, width in enumerate(widths):
            by_width.setdefault(width + COLUMN_WIDTH + -(width + COLUMN_WIDTH) % WIDTH_STEP, []).append(index)
        batches = [
            (padded, indices[start : start + MAX_BATCH])
            for padded, indices in sorted(by_width.items(), reverse=True)
            for start in range(0, len(indices), MAX_BATCH)
        ]

        def read_batch(batch: tuple[int, list[int]]) -> dict[int, Reading]:
            padded, chosen = batch
            lines = np.zeros((len(chosen), 3, LINE_HEIGHT, padded), np.float32)
            for row, index in zip(lines, chosen, strict=True):
                row[..., : widths[index]] = _tensor(resized(crops[index], (widths[index], LINE_HEIGHT)))
            (chances,) = self._session.run({"x": lines})
            return {index: self._decode(row, widths[index]) for index, row in zip(chosen, chances, strict=True)}

        readings = ChainMap(*each(read_batch, batches))
        return [readings[index] for index in range(len(crops))]

    def _decode(self, chances: np.ndarray, width: int) -> Reading:
        """Greedy CTC, which keeps where each character was seen."""
        best = chances.argmax(axis=1)
        edges = np.flatnonzero(np.diff(best, prepend=-1, append=-1))
        runs = [(start, end) for start, end in pairwise(edges) if best[start]]
        text = "".join(self._characters[best[start]][:1] for start, _ in runs)
        confidences = [float(chances[start:end, best[start]].max()) for start, end in runs]
        return Reading(
            respelt(text, confidences, lambda at, other: chances[slice(*runs[at]), self._numbers[other]].max()),
            confidences,
            [min(1.0, float(start + end) / 2 * COLUMN_WIDTH / width) for start, end in runs],
        )


def _tensor(rgb: np.ndarray) -> np.ndarray:
    return cv2.dnn.blobFromImage(rgb, 1 / 127.5, mean=(127.5,) * 3, swapRB=True)[0]


def _characters(path: Path) -> list[str]:
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    session = onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])
    return session.get_modelmeta().custom_metadata_map["character"].splitlines()
