"""Serves contracts, with health, reflection and a graceful stop."""

import signal
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from threading import Event
from typing import Any

import grpc
from grpc_health.v1 import health, health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha import reflection, reflection_pb2_grpc

from ktrans.errors import UsageError
from ktrans.limits import MAX_MESSAGE_BYTES
from ktrans.rpc.calls import GatedReflection, handler
from ktrans.rpc.credentials import Gate, server_tls
from ktrans.rpc.methods import methods, service_name
from ktrans.settings import Settings

WORKERS = 16
PROBE_WORKERS = 8
"""Health and reflection have threads of their own, so that a busy service is not taken for a dead one."""
CHORE_SECONDS = 60
OPTIONS = [
    ("grpc.so_reuseport", 0),  # Or two servers could share a port unnoticed.
    ("grpc.http2.min_ping_interval_without_data_ms", 10_000),
    ("grpc.keepalive_time_ms", 60_000),  # A caller that vanishes must not hold a thread.
    # Callers look the name up again when a connection ends, and so find new replicas. Running calls finish.
    ("grpc.max_connection_age_ms", 60_000),
]


class Server:
    def __init__(self, address: str, settings: Settings, largest_request: int = MAX_MESSAGE_BYTES) -> None:
        self._grace = settings.grace_seconds
        self._health = health.HealthServicer()
        self._servers: list[grpc.Server] = []
        self._names = [health.SERVICE_NAME, reflection.SERVICE_NAME]
        self._gates: list[Gate[Any]] = []
        self.address = self._listen(address, server_tls(settings), largest_request)

    def add(self, name: str, contract: type, gate: Gate[Any], workers: int = WORKERS) -> None:
        """Every call goes through the gate. Reflection goes through the first service's."""
        pool = ThreadPoolExecutor(workers, name)
        handlers = {method.name: handler(method, gate, pool) for method in methods(name, contract)}
        self._servers[0].add_generic_rpc_handlers([grpc.method_handlers_generic_handler(service_name(name), handlers)])
        self._health.set(service_name(name), health_pb2.HealthCheckResponse.SERVING)
        self._names.append(service_name(name))
        self._gates.append(gate)

    def add_probe_port(self, address: str) -> str:
        """Health alone, without TLS, which the kubelet's probes cannot speak."""
        return self._listen(address, None, 1 << 10)

    def start(self) -> None:
        described = GatedReflection(self._names, self._gates[0])
        reflection_pb2_grpc.add_ServerReflectionServicer_to_server(described, self._servers[0])
        for server in self._servers:
            server.start()

    def stop(self) -> None:
        """Health says NOT_SERVING first, so that callers go elsewhere while running calls finish."""
        self._health.enter_graceful_shutdown()
        self._servers[0].stop(self._grace).wait()
        for probed in self._servers[1:]:
            probed.stop(None)

    def run(self, on_ready: Callable[[], None], chore: Callable[[], None]) -> None:
        """Serve until SIGTERM or SIGINT, and do the chore once a minute."""
        stopping = Event()
        for number in (signal.SIGTERM, signal.SIGINT):
            signal.signal(number, lambda *_: stopping.set())
        self.start()
        on_ready()
        while not stopping.wait(CHORE_SECONDS):
            chore()
        self.stop()

    def _listen(self, address: str, tls: grpc.ServerCredentials | None, largest_request: int) -> str:
        options = [*OPTIONS, ("grpc.max_receive_message_length", largest_request)]
        server = grpc.server(ThreadPoolExecutor(PROBE_WORKERS), options=options)
        health_pb2_grpc.add_HealthServicer_to_server(self._health, server)
        try:
            port = server.add_secure_port(address, tls) if tls else server.add_insecure_port(address)
        except RuntimeError as error:
            causes = "it is in use, or not an address of this machine" + (", or the TLS files are bad" if tls else "")
            raise UsageError(f"cannot listen on {address}: {causes}") from error
        self._servers.append(server)
        return f"{address.rpartition(':')[0]}:{port}"
