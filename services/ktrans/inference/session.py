"""The one interface behind which every image network runs."""

from collections.abc import Mapping
from pathlib import Path
from typing import Protocol

import numpy as np

from ktrans.settings import Settings


class Session(Protocol):
    def run(self, inputs: Mapping[str, np.ndarray]) -> list[np.ndarray]:
        """The network's outputs, in their declared order. The first axis of every array is the batch."""


def open_session(name: str, weights: Path, settings: Settings) -> Session:
    """The network that the model repository calls `name`, whose ONNX file is `weights`."""
    from ktrans.inference.onnx import OnnxSession

    return OnnxSession(weights, settings.device)
