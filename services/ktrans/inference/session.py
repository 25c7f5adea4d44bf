"""Opens a network in this process or on Triton, as the settings say."""

from pathlib import Path

from ktrans.inference.networks import TRAINED
from ktrans.inference.protocol import Session
from ktrans.settings import Settings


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
