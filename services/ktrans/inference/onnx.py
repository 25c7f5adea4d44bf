"""Networks in this process, on ONNX Runtime."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
import onnxruntime

from ktrans.errors import ModelError

CUDA = "CUDAExecutionProvider"


class OnnxSession:
    def __init__(self, weights: Path, device: str) -> None:
        options = onnxruntime.SessionOptions()
        options.log_severity_level = 3
        # Idle threads must sleep: the decoder and the encoder want the same cores.
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        # The arena keeps the peak of every shape that it has seen, and lines come in hundreds of widths.
        options.enable_cpu_mem_arena = options.enable_mem_pattern = False
        on_cuda = device != "cpu" and CUDA in onnxruntime.get_available_providers()
        providers = [CUDA, "CPUExecutionProvider"] if on_cuda else ["CPUExecutionProvider"]
        self._session = onnxruntime.InferenceSession(weights, options, providers)
        if device == "cuda" and CUDA not in self._session.get_providers():
            raise ModelError(
                "KTRANS_DEVICE is cuda, but ONNX Runtime finds no CUDA; install onnxruntime-gpu, or use cpu"
            )

    def run(self, inputs: Mapping[str, np.ndarray]) -> list[np.ndarray]:
        return self._session.run(None, inputs)
