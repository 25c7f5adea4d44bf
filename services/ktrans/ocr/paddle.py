"""PP-OCR's two networks, run by the `paddleocr` package. It needs an environment of its own: docs/deployment.md."""

from pathlib import Path
from threading import Lock
from typing import Any

import cv2
import numpy as np
import yaml

from ktrans.contracts.geometry import Box
from ktrans.errors import ModelError
from ktrans.imaging.rectify import resized
from ktrans.ocr.networks import COLUMN_WIDTH, LINE_HEIGHT, MAX_WIDTH, STRIDE, Detector, Reading, Recogniser
from ktrans.settings import Settings

HUB_MODEL = "PaddlePaddle/PP-OCRv6_medium_{network}_onnx"
"""The package's own default, one size up from rapidocr's."""
FILES = ("inference.onnx", "inference.yml")
LARGEST_SIDE = 8192
"""Images come at the size at which they should be looked at, so the package must not shrink them."""


class PaddleDetector(Detector):
    def __init__(self, settings: Settings) -> None:
        self._model = _Model(
            "TextDetection", "det", settings, limit_side_len=LARGEST_SIDE, limit_type="max", unclip_ratio=1.6
        )

    def detect(self, image: np.ndarray, box: Box, scale: float) -> list[np.ndarray]:
        width, height = max(1, round(box.width * scale)), max(1, round(box.height * scale))
        small = resized(image[box.slices], (width, height))
        padded = cv2.copyMakeBorder(small, 0, -height % STRIDE, 0, -width % STRIDE, cv2.BORDER_REPLICATE)
        quads = (np.minimum(quad, (width, height)) for quad in self._model.run(padded)["dt_polys"])
        stretch, corner = np.divide((box.width, box.height), (width, height)), np.array([box.left, box.top])
        return [quad * stretch + corner for quad in quads if np.ptp(quad, axis=0).all()]


class PaddleRecogniser(Recogniser):
    def __init__(self, settings: Settings) -> None:
        self._model = _Model("TextRecognition", "rec", settings)

    def read(self, crops: list[np.ndarray]) -> list[Reading]:
        return [self._read(crop) for crop in crops]

    def _read(self, crop: np.ndarray) -> Reading:
        """The package gives one confidence for a line, and the column in which it saw each character."""
        width = int(np.clip(round(crop.shape[1] * LINE_HEIGHT / len(crop)), COLUMN_WIDTH, MAX_WIDTH))
        found = self._model.run(resized(crop, (width, LINE_HEIGHT)), return_word_box=True)
        text, (_, _, words, _) = found["rec_text"]
        centres = [min(1.0, (column + 0.5) * COLUMN_WIDTH / width) for word in words for column in word]
        return Reading(text, [float(found["rec_score"])] * len(text), centres)


class _Model:
    def __init__(self, kind: str, network: str, settings: Settings, **options: object) -> None:
        try:
            import paddleocr
        except ImportError as error:
            raise ModelError("KTRANS_PADDLEOCR needs the paddleocr package: `deploy/install.sh paddleocr`") from error
        folder = _folder(network, settings.paddleocr or "hub")
        try:
            name = yaml.safe_load((folder / "inference.yml").read_bytes())["Global"]["model_name"]
            device = "gpu" if settings.device == "cuda" else "cpu"
            self._predictor = getattr(paddleocr, kind)(
                model_name=name, model_dir=str(folder), engine="onnxruntime", device=device, **options
            )
        except Exception as error:  # The package's errors have no common base.
            raise ModelError(f"paddleocr cannot load {folder}, which needs {' and '.join(FILES)}: {error}") from error
        self._lock = Lock()
        """The package does not promise that a predictor can be shared by threads."""

    def run(self, rgb: np.ndarray, **options: object) -> Any:
        with self._lock:
            (found,) = self._predictor.predict(cv2.cvtColor(rgb, cv2.COLOR_RGB2BGR), **options)
        return found


def _folder(network: str, source: str) -> Path:
    """The hub's own client fetches, so that its cache and its offline mode apply as they do for translation."""
    if source != "hub":
        return Path(source, network)
    from huggingface_hub import snapshot_download

    repository = HUB_MODEL.format(network=network)
    try:
        return Path(snapshot_download(repository, allow_patterns=list(FILES)))
    except Exception as error:
        raise ModelError(f"{repository} cannot be had from the hub; set KTRANS_PADDLEOCR to a folder") from error
