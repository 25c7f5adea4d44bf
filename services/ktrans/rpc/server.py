"""Serves one contract, with health, reflection, metrics and a graceful stop."""

import logging
import signal
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from threading import Event
from typing import Any

import grpc
from grpc_health.v1 import health, health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha import reflection
from prometheus_client import Gauge, Histogram

from ktrans import wire
from ktrans.errors import KtransError, UsageError
from ktrans.rpc.methods import ERROR_KEY, MESSAGE_LIMITS, Method, methods, service_name
from ktrans.settings import Settings

WORKERS = 16
OPTIONS = [
    *MESSAGE_LIMITS,
    ("grpc.so_reuseport", 0),  # Or two servers could share a port unnoticed.
    ("grpc.http2.min_ping_interval_without_data_ms", 10_000),
]
LATENCY = Histogram(
    "ktrans_rpc_seconds",
    "The time from a call's arrival to its last response.",
    ["service", "method", "code"],
    buckets=(0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 300, 1800),
)
IN_FLIGHT = Gauge("ktrans_rpc_in_flight", "Calls that are being served.", ["service", "method"])

log = logging.getLogger(__name__)


class Server:
    def __init__(self, address: str, settings: Settings) -> None:
        self._grace = settings.grace_seconds
        self._server = grpc.server(ThreadPoolExecutor(WORKERS), options=OPTIONS)
        self._health = health.HealthServicer()
        self._names = [health.SERVICE_NAME, reflection.SERVICE_NAME]
        health_pb2_grpc.add_HealthServicer_to_server(self._health, self._server)
        try:
            self.address = f"{address.rpartition(':')[0]}:{self._server.add_insecure_port(address)}"
        except RuntimeError as error:
            raise UsageError(f"cannot listen on {address}: it is in use, or not an address of this machine") from error

    def add(self, name: str, contract: type, stage: object) -> None:
        handlers = {
            method.name: _handler(method, getattr(stage, method.attribute)) for method in methods(name, contract)
        }
        self._server.add_generic_rpc_handlers([grpc.method_handlers_generic_handler(service_name(name), handlers)])
        self._health.set(service_name(name), health_pb2.HealthCheckResponse.SERVING)
        self._names.append(service_name(name))

    def start(self) -> None:
        reflection.enable_server_reflection(self._names, self._server, wire.descriptors())
        self._server.start()

    def stop(self) -> None:
        """Health says NOT_SERVING first, so that callers go elsewhere while running calls finish."""
        self._health.enter_graceful_shutdown()
        self._server.stop(self._grace).wait()

    def run(self, on_ready: Callable[[], None]) -> None:
        """Serve until SIGTERM or SIGINT."""
        stopping = Event()
        for number in (signal.SIGTERM, signal.SIGINT):
            signal.signal(number, lambda *_: stopping.set())
        self.start()
        on_ready()
        stopping.wait()
        self.stop()


def _handler(method: Method, implementation: Callable[[Any], Any]) -> grpc.RpcMethodHandler:
    def unary(message: Any, context: grpc.ServicerContext) -> bytes:
        with _served(method, context):
            return wire.dumps(implementation(wire.from_message(method.request, message)))

    def streaming(message: Any, context: grpc.ServicerContext) -> Iterator[bytes]:
        with _served(method, context):
            for response in implementation(wire.from_message(method.request, message)):
                yield wire.dumps(response)

    parse = wire.message_class(method.request).FromString
    if method.gives_stream:
        return grpc.unary_stream_rpc_method_handler(streaming, parse)
    return grpc.unary_unary_rpc_method_handler(unary, parse)


@contextmanager
def _served(method: Method, context: grpc.ServicerContext) -> Iterator[None]:
    if not context.is_active():
        context.abort(grpc.StatusCode.DEADLINE_EXCEEDED, "the call ran out of time while it was queued")
    started, code = time.perf_counter(), "CANCELLED"
    try:
        with IN_FLIGHT.labels(method.service, method.name).track_inprogress():
            yield
        code = "OK"
    except KtransError as error:
        code = error.status
        context.set_trailing_metadata(((ERROR_KEY, type(error).__name__),))
        context.abort(grpc.StatusCode[code], str(error))
    except Exception as error:
        code = "INTERNAL"
        log.exception("%s failed", method.name)
        context.abort(grpc.StatusCode.INTERNAL, type(error).__name__)
    finally:
        LATENCY.labels(method.service, method.name, code).observe(time.perf_counter() - started)
