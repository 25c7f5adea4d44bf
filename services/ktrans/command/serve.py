"""`ktrans serve`."""

import logging
import os
import socket
from functools import partial

from prometheus_client import disable_created_metrics, start_http_server

from ktrans.blobs import open_store
from ktrans.command.readiness import load_models
from ktrans.contracts.orchestrator import OrchestratorApi
from ktrans.errors import UsageError
from ktrans.logs import log_as_json
from ktrans.orchestrator.stages import CONTRACTS, local_stage
from ktrans.rpc.credentials import is_loopback, stage_gate
from ktrans.rpc.server import Server
from ktrans.settings import Settings

PORTS = {name: 50051 + offset for offset, name in enumerate(["orchestrator", *CONTRACTS])}
METRICS_OFFSET = 100

log = logging.getLogger(__name__)


def serve(name: str, listen: str | None, metrics: str | None, probes: str | None, settings: Settings) -> None:
    if name not in PORTS:
        raise UsageError(f"there is no service {name!r}; choose one of {', '.join(PORTS)}")
    log_as_json(name)
    listen = listen or f"127.0.0.1:{PORTS[name]}"
    metrics = _serve_metrics(metrics or f"127.0.0.1:{PORTS[name] + METRICS_OFFSET}")
    if name == "orchestrator":
        _serve_orchestrator(listen, metrics, probes, settings)
    else:
        _serve_stage(name, listen, metrics, probes, settings)


def _serve_stage(name: str, listen: str, metrics: str, probes: str | None, settings: Settings) -> None:
    if not is_loopback(listen) and not settings.secret:
        raise UsageError(f"to listen on {listen}, which is not loopback, the {name} service needs KTRANS_SECRET")
    blobs = open_store(settings)
    stage = local_stage(name, settings, blobs)
    load_models(name, stage, settings)
    server = Server(listen, settings)
    server.add(name, CONTRACTS[name], stage_gate(stage, settings))
    if probes:
        server.add_probe_port(probes)
    server.run(partial(_announce, name, server.address, metrics), blobs.tidy)


def _serve_orchestrator(listen: str, metrics: str, probes: str | None, settings: Settings) -> None:
    from ktrans.orchestrator.backend import WORKERS, Backend
    from ktrans.orchestrator.service import LARGEST_REQUEST, OrchestratorService

    server = Server(listen, settings, LARGEST_REQUEST)
    if probes:
        server.add_probe_port(probes)
    if not is_loopback(listen) and not settings.tls_cert:
        log.warning("tokens will reach %s unencrypted, unless a proxy before it does TLS", listen)
    backend = Backend(settings, settings.executor or f"{socket.gethostname()}:{server.address.rpartition(':')[2]}")
    server.add("orchestrator", OrchestratorApi, partial(OrchestratorService.admit, backend), WORKERS)
    backend.start()
    server.run(partial(_announce, "orchestrator", server.address, metrics), backend.blobs.tidy)
    backend.stop()
    # Python would wait for the running jobs, which can take hours and are safe to drop.
    os._exit(0)


def _serve_metrics(address: str) -> str:
    host, _, port = address.rpartition(":")
    disable_created_metrics()
    try:
        exporter, _ = start_http_server(int(port), host.strip("[]"))
    except (OSError, ValueError, OverflowError) as error:
        raise UsageError(f"cannot serve metrics on {address}: {error}") from error
    return f"{host}:{exporter.server_port}"


def _announce(name: str, address: str, metrics: str) -> None:
    print(f"{name} listens on {address}, with metrics on {metrics}", flush=True)
