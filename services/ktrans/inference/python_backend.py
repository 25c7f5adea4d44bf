"""The `model.py` of every network on the CPU Triton, which has no ONNX Runtime backend. Only Triton imports it."""

from __future__ import annotations  # The backend adds its classes to its module only after this one is loaded.

import json
from pathlib import Path

import numpy as np
import onnxruntime
import triton_python_backend_utils as backend


class TritonPythonModel:
    def initialize(self, arguments: dict[str, str]) -> None:
        config = json.loads(arguments["model_config"])
        self._inputs, self._outputs = ([tensor["name"] for tensor in config[side]] for side in ("input", "output"))
        options = onnxruntime.SessionOptions()
        options.log_severity_level = 3
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        weights = Path(__file__).with_name("model.onnx")
        self._session = onnxruntime.InferenceSession(weights, options, ["CPUExecutionProvider"])

    def execute(self, requests: list[backend.InferenceRequest]) -> list[backend.InferenceResponse]:
        """Runs as one batch the requests that the dynamic batcher gathered, which are of equal shape."""
        parts = {
            name: [backend.get_input_tensor_by_name(request, name).as_numpy() for request in requests]
            for name in self._inputs
        }
        outputs = self._session.run(self._outputs, {name: np.concatenate(arrays) for name, arrays in parts.items()})
        ends = np.cumsum([len(array) for array in parts[self._inputs[0]]])[:-1]
        return [
            backend.InferenceResponse(list(map(backend.Tensor, self._outputs, answer)))
            for answer in zip(*(np.split(output, ends) for output in outputs), strict=True)
        ]
