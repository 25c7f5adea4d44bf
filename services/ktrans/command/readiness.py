"""Gets a service's models before it takes calls, so that one that is ready can really work."""

import logging
import time
from typing import Any

import cv2
import numpy as np

from ktrans.contracts.ocr import ReadRequest
from ktrans.errors import ServiceError, UsageError
from ktrans.pipeline.stages import local_stage
from ktrans.settings import Settings
from ktrans.storage.blobs import BlobStore

RETRY_SECONDS = 1

log = logging.getLogger(__name__)


def load_models(name: str, stage: Any, settings: Settings) -> None:
    """It waits for a Triton server that is not up yet. A model that cannot be had is an error."""
    while True:
        try:
            return _load(name, stage, settings)
        except ServiceError as error:
            log.warning("not ready", extra={"reason": str(error)})
            time.sleep(RETRY_SECONDS)


def fetch(settings: Settings) -> None:
    """`ktrans fetch`. Loading a model leaves it in the cache, and shows that it works."""
    settings = settings.model_copy(update={"triton": None, "device": "cpu"})
    for name in ["translation"] * bool(settings.preload) + ["ocr"] * bool(settings.paddleocr):
        _load(name, local_stage(name, settings, BlobStore(settings.store)), settings)
        print(f"The {name} service has its models.")


def _load(name: str, stage: Any, settings: Settings) -> None:
    if name == "ocr":
        stage.read(ReadRequest(np.vstack([_specimen()] * 2)))  # The joiner is asked only about two lines.
    elif name == "style":
        stage.load(_specimen())
    elif name == "translation":
        for pair, _, spec in (each.partition("=") for each in settings.preload):
            if pair.count(":") != 1:
                raise UsageError(f"KTRANS_PRELOAD: {pair!r} is not a pair of languages, such as en:zh")
            stage.load(spec or "auto", *pair.split(":"))


def _specimen() -> np.ndarray:
    line = np.full((64, 192, 3), 255, np.uint8)
    return cv2.putText(line, "Ready", (20, 46), cv2.FONT_HERSHEY_SIMPLEX, 1.4, (0, 0, 0), 3, cv2.LINE_AA)
