"""A stage in another process, behind the same interface as one in this."""

from collections.abc import Callable, Iterator
from functools import partial
from types import SimpleNamespace
from typing import Any

import grpc

from ktrans import errors, wire
from ktrans.rpc.methods import ERROR_KEY, MESSAGE_LIMITS, Method, methods
from ktrans.settings import Settings

OPTIONS = [
    *MESSAGE_LIMITS,
    ("grpc.lb_policy_name", "round_robin"),
    ("grpc.keepalive_time_ms", 30_000),
    ("grpc.enable_http_proxy", 0),
]


def connect(name: str, contract: type, address: str, settings: Settings) -> Any:
    channel = grpc.insecure_channel(address, OPTIONS)
    where = f"the {name} service at {address}"
    return SimpleNamespace(
        **{m.attribute: _caller(channel, m, where, settings.deadline_seconds) for m in methods(name, contract)}
    )


def _caller(channel: grpc.Channel, method: Method, where: str, deadline: float) -> Callable[[Any], Any]:
    make = channel.unary_stream if method.gives_stream else channel.unary_unary
    rpc = make(f"/{method.service}/{method.name}", wire.dumps, partial(wire.loads, method.response))

    def call(request: Any) -> Any:
        try:
            return rpc(request, timeout=deadline)
        except grpc.RpcError as error:
            raise _failure(error, where) from error

    def stream(request: Any) -> Iterator[Any]:
        # A stream lasts as long as its video, so keepalives watch it instead of a deadline.
        responses = rpc(request)
        try:
            yield from responses
        except grpc.RpcError as error:
            raise _failure(error, where) from error
        finally:
            responses.cancel()

    return stream if method.gives_stream else call


def _failure(error: Any, where: str) -> errors.KtransError:
    kinds = {kind.__name__: kind for kind in errors.KtransError.__subclasses__()}
    if kind := kinds.get(dict(error.trailing_metadata() or ()).get(ERROR_KEY, "")):
        return kind(error.details())
    if error.code() is grpc.StatusCode.UNAVAILABLE:
        return errors.ServiceError(f"{where} does not answer")
    return errors.ServiceError(f"{where} failed: {error.code().name}, {error.details()}")
