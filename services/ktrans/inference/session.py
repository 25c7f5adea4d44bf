"""The one interface behind which every image network runs."""

from collections.abc import Mapping
from pathlib import Path
from typing import Protocol

import numpy as np

from ktrans.inference.networks import TRAINED
from ktrans.settings import Settings


class Session(Protocol):
    def run(self, inputs: Mapping[str, np.ndarray]) -> list[np.ndarray]:
        """The network's outputs, in their declared order. The first axis of every array is the batch."""


def open_session(name: str, weights: Path, settings: Settings) -> Session:
    """The network that the model repository calls `name`, whose ONNX file is `weights`."""

    def in_process() -> Session:
        from ktrans.inference.onnx import OnnxSession

        return OnnxSession(weights, settings.device)

    if not settings.triton:
        return in_process()
    from ktrans.inference.triton import TritonSession

    # The shipped repository holds only this project's own networks; an operator may add the others.
    return TritonSession(name, settings.triton, settings.deadline_seconds, None if name in TRAINED else in_process)
