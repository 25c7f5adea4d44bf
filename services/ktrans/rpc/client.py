"""A service in another process, behind the same interface as one in this."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from types import SimpleNamespace
from typing import Any

import grpc

from ktrans import errors, logs
from ktrans.contracts import wire
from ktrans.rpc.credentials import client_tls
from ktrans.rpc.methods import ERROR_KEY, JOB_KEY, MESSAGE_LIMITS, Method, methods
from ktrans.settings import Settings

OPTIONS = [
    *MESSAGE_LIMITS,
    ("grpc.lb_policy_name", "round_robin"),
    ("grpc.keepalive_time_ms", 30_000),
    ("grpc.http2.max_pings_without_data", 0),  # Or a long, silent call stops watching its peer after two pings.
    ("grpc.max_reconnect_backoff_ms", 2_000),  # The default lets a restarted service wait two minutes for work.
    ("grpc.dns_min_time_between_resolutions_ms", 5_000),
    ("grpc.enable_http_proxy", 0),
]
PASSING = {grpc.StatusCode.UNAVAILABLE, grpc.StatusCode.CANCELLED, grpc.StatusCode.DEADLINE_EXCEEDED}
"""What a call ends with when its server dies, stops or is overloaded."""


def open_channel(address: str, tls: grpc.ChannelCredentials | None = None) -> grpc.Channel:
    return grpc.secure_channel(address, tls, OPTIONS) if tls else grpc.insecure_channel(address, OPTIONS)


def connect(name: str, contract: type, address: str, settings: Settings) -> Any:
    """A stage, called with the cluster's secret."""
    channel = open_channel(address, client_tls(settings.tls_ca) if settings.tls_ca else None)
    secret = settings.secret.get_secret_value() if settings.secret else ""
    return Link(channel, f"the {name} service at {address}", secret, settings.deadline_seconds).to(name, contract)


@dataclass(frozen=True)
class Link:
    """One caller's use of a channel. Many may share the channel."""

    channel: grpc.Channel
    where: str
    """The other end, for messages."""
    bearer: str
    deadline_seconds: float

    def to(self, name: str, contract: type) -> Any:
        return SimpleNamespace(**{method.attribute: self._caller(method) for method in methods(name, contract)})

    def _caller(self, method: Method) -> Callable[[Any], Any]:
        shape = "_".join("stream" if streams else "unary" for streams in (method.takes_stream, method.gives_stream))
        rpc = getattr(self.channel, shape)(
            f"/{method.service}/{method.name}", wire.dumps, partial(wire.loads, method.response)
        )
        # A stream lasts as long as its video, so keepalives watch it instead of a deadline.
        timeout = None if method.takes_stream else self.deadline_seconds

        def call(request: Any) -> Any:
            try:
                return rpc(request, timeout=timeout, metadata=self._metadata())
            except grpc.RpcError as error:
                raise self._failure(error) from error

        def stream(request: Any) -> Iterator[Any]:
            responses = rpc(request, metadata=self._metadata())
            try:
                yield from responses
            except grpc.RpcError as error:
                raise self._failure(error) from error
            finally:
                responses.cancel()

        return stream if method.gives_stream else call

    def _metadata(self) -> list[tuple[str, str]]:
        if not (self.bearer.isascii() and self.bearer.isprintable()):
            raise errors.CredentialsError("a token or secret has only printable ASCII characters")
        values = {"authorization": self.bearer and f"Bearer {self.bearer}", JOB_KEY: logs.job_id.get()}
        return [(key, value) for key, value in values.items() if value]

    def _failure(self, error: Any) -> errors.KtransError:
        if kind := errors.error_named(dict(error.trailing_metadata() or ()).get(ERROR_KEY, "")):
            return kind(error.details())
        if error.code() is grpc.StatusCode.UNAVAILABLE:
            return errors.ServiceError(f"{self.where} does not answer")
        if error.code() is grpc.StatusCode.RESOURCE_EXHAUSTED:
            return errors.LimitError(f"the message is too large for {self.where}")
        kind = errors.ServiceError if error.code() in PASSING else errors.ServiceFault
        return kind(f"{self.where} failed: {error.code().name}, {error.details()}")
