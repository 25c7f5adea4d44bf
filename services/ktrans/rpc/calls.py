"""What happens round each call: the gate, decoding, the status, the metrics and the log line."""

import logging
import re
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any

import grpc
from google.protobuf.message import DecodeError
from grpc_reflection.v1alpha import reflection
from prometheus_client import Gauge, Histogram

from ktrans import logs
from ktrans.contracts import wire
from ktrans.errors import InputError, KtransError
from ktrans.rpc.credentials import Gate
from ktrans.rpc.methods import ERROR_KEY, JOB_KEY, Method

LATENCY = Histogram(
    "ktrans_rpc_seconds",
    "The time from a call's start to its last response.",
    ["service", "method", "code"],
    buckets=(0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 300, 1800),
)
IN_FLIGHT = Gauge("ktrans_rpc_in_flight", "Calls that are being served.", ["service", "method"])
ALERTED_CODES = ("OK", "INTERNAL", "UNAVAILABLE")
"""These series exist from the start, since Prometheus cannot see the first rise of one that does not."""
JOB_ID = re.compile(r"\w{1,64}")
LONGEST_DETAILS = 600
"""In characters. Clients drop trailers past 8 KiB, and one character can take twelve bytes there."""

log = logging.getLogger(__name__)


def handler(method: Method, gate: Gate[Any], pool: ThreadPoolExecutor) -> grpc.RpcMethodHandler:
    """Every call is handled as a pair of streams, so that no request is read before its caller is authenticated."""

    def serve(messages: Iterator[bytes], context: grpc.ServicerContext) -> Iterator[bytes]:
        with _served(method, context):
            implementation = getattr(gate(_bearer(context)), method.attribute)
            requests = _requests(method, messages, context)
            answer = implementation(requests if method.takes_stream else _only(requests))
            if method.gives_stream:
                yield from map(wire.dumps, answer)
                return
            data = wire.dumps(answer)
        yield data

    for code in ALERTED_CODES:
        LATENCY.labels(method.service, method.name, code)
    IN_FLIGHT.labels(method.service, method.name)
    serve.experimental_thread_pool = pool  # type: ignore[attr-defined]
    return grpc.stream_stream_rpc_method_handler(serve)


class GatedReflection(reflection.ReflectionServicer):
    def __init__(self, names: list[str], gate: Gate[Any]) -> None:
        super().__init__(names, wire.descriptors())
        self._gate = gate

    def ServerReflectionInfo(self, request_iterator: Any, context: grpc.ServicerContext) -> Iterator[Any]:
        try:
            self._gate(_bearer(context))
        except KtransError as error:
            _refuse(context, error)
        yield from super().ServerReflectionInfo(request_iterator, context)


def _bearer(context: grpc.ServicerContext) -> str:
    scheme, _, token = str(dict(context.invocation_metadata()).get("authorization", "")).partition(" ")
    return token.strip() if scheme.lower() == "bearer" else ""


def _requests(method: Method, messages: Iterator[bytes], context: grpc.ServicerContext) -> Iterator[Any]:
    try:
        for message in messages:
            yield wire.loads(method.request, message)
    except DecodeError:
        raise InputError(f"the message is no {method.request.__name__}") from None
    # A cancelled stream can end as a finished one does, and half an upload must not pass for a whole one.
    next(messages, None)
    if not context.is_active():
        raise grpc.RpcError


def _only(requests: Iterator[Any]) -> Any:
    if (request := next(requests, None)) is None:
        raise InputError("the call has no request")
    return request


def _refuse(context: grpc.ServicerContext, error: KtransError) -> None:
    context.set_trailing_metadata(((ERROR_KEY, type(error).__name__),))
    context.abort(grpc.StatusCode[error.status], str(error)[:LONGEST_DETAILS])


@contextmanager
def _served(method: Method, context: grpc.ServicerContext) -> Iterator[None]:
    if not context.is_active():
        context.abort(grpc.StatusCode.DEADLINE_EXCEEDED, "the call ran out of time while it was queued")
    job = str(dict(context.invocation_metadata()).get(JOB_KEY, ""))
    started, code = time.perf_counter(), "CANCELLED"
    with logs.about_job(job if JOB_ID.fullmatch(job) else ""):
        try:
            with IN_FLIGHT.labels(method.service, method.name).track_inprogress():
                yield
            code = "OK" if context.is_active() else code
        except KtransError as error:
            code = error.status
            _refuse(context, error)
        except Exception as error:
            if isinstance(error, grpc.RpcError) and not context.is_active():
                context.abort(grpc.StatusCode.CANCELLED, "the caller has gone")
            code = "INTERNAL"
            log.exception("%s failed", method.name)
            context.abort(grpc.StatusCode.INTERNAL, type(error).__name__)
        finally:
            seconds = time.perf_counter() - started
            if code == "CANCELLED" and context.time_remaining() == 0:
                code = "DEADLINE_EXCEEDED"
            LATENCY.labels(method.service, method.name, code).observe(seconds)
            log.info("call", extra={"method": method.name, "code": code, "seconds": round(seconds, 4)})
