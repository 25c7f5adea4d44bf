"""Networks on a Triton server, over gRPC."""

import logging
from collections.abc import Callable, Mapping
from functools import cached_property

import numpy as np
from tritonclient import grpc as triton
from tritonclient.grpc.model_config_pb2 import ModelConfig
from tritonclient.utils import InferenceServerException

from ktrans.errors import KtransError, ModelError, ServiceError
from ktrans.inference.protocol import Session

log = logging.getLogger(__name__)

CHANNEL_OPTIONS = [
    ("grpc.max_send_message_length", -1),
    ("grpc.max_receive_message_length", -1),  # The recogniser answers a long line with tens of megabytes.
    ("grpc.lb_policy_name", "round_robin"),
    ("grpc.enable_http_proxy", 0),
]
CONFIG_SECONDS = 10  # The answer takes no work, so a longer wait means that the address is wrong.


class TritonSession:
    """Connects at its first run, so that a service can start before Triton does.

    A network with a `fallback` runs there if the server does not hold it.
    """

    def __init__(self, name: str, address: str, seconds: float, fallback: Callable[[], Session] | None = None) -> None:
        self._name, self._address, self._seconds, self._fallback = name, address, seconds, fallback
        self._client = triton.InferenceServerClient(address, channel_args=CHANNEL_OPTIONS)

    def run(self, inputs: Mapping[str, np.ndarray]) -> list[np.ndarray]:
        try:
            served = self._served
            return self._run_in_batches(served, inputs) if isinstance(served, ModelConfig) else served.run(inputs)
        except InferenceServerException as error:
            raise self._explain(error) from error

    @cached_property
    def _served(self) -> ModelConfig | Session:
        try:
            return self._client.get_model_config(self._name, client_timeout=CONFIG_SECONDS).config
        except InferenceServerException as error:
            if not (self._fallback and _is_unknown(error)):
                raise
        log.warning("Triton at %s does not hold %s, so it runs in this process", self._address, self._name)
        return self._fallback()

    def _run_in_batches(self, config: ModelConfig, inputs: Mapping[str, np.ndarray]) -> list[np.ndarray]:
        count, size = len(next(iter(inputs.values()))), config.max_batch_size
        answers = [
            self._client.infer(
                self._name,
                [_tensor(name, array[start : start + size]) for name, array in inputs.items()],
                client_timeout=self._seconds,
            )
            for start in range(0, count, size)
        ]
        return [np.concatenate([answer.as_numpy(output.name) for answer in answers]) for output in config.output]

    def _explain(self, error: InferenceServerException) -> KtransError:
        if _is_unknown(error):
            return ModelError(f"Triton at {self._address} does not hold the network {self._name}")
        reason = " ".join(str(error.message()).split())
        return ServiceError(f"Triton at {self._address} did not run {self._name}: {reason}")


def _is_unknown(error: InferenceServerException) -> bool:
    return error.status() == "StatusCode.NOT_FOUND"


def _tensor(name: str, array: np.ndarray) -> triton.InferInput:
    return triton.InferInput(name, array.shape, "FP32").set_data_from_numpy(array)
