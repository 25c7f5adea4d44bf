"""`ktrans serve`."""

import logging
import os
import socket
from contextlib import suppress
from functools import partial

from prometheus_client import disable_created_metrics, start_http_server

from ktrans.command.readiness import load_models
from ktrans.contracts.orchestrator import OrchestratorApi
from ktrans.errors import UsageError
from ktrans.logs import log_as_json
from ktrans.pipeline.stages import CONTRACTS, local_stage
from ktrans.rpc.credentials import is_loopback, stage_gate
from ktrans.rpc.server import Server
from ktrans.settings import Settings
from ktrans.storage.store import open_store

PORTS = {name: 50051 + offset for offset, name in enumerate(["orchestrator", *CONTRACTS])}
PORTS["gateway"] = 8080
METRICS_OFFSET = 100

log = logging.getLogger(__name__)


def serve(
    name: str | None, listen: str | None, metrics: str | None, probes: str | None, web: str | None, settings: Settings
) -> None:
    """With no name, the orchestrator and the gateway together."""
    if name and web:
        raise UsageError("--web is for `ktrans serve` alone; a gateway on its own takes --listen")
    if not name:
        name, web = "orchestrator", web or f"127.0.0.1:{PORTS['gateway']}"
    if name not in PORTS:
        raise UsageError(f"there is no service {name!r}; choose one of {', '.join(PORTS)}")
    log_as_json(name)
    listen = listen or f"127.0.0.1:{PORTS[name]}"
    metrics = _serve_metrics(metrics or f"127.0.0.1:{PORTS[name] + METRICS_OFFSET}")
    if name == "orchestrator":
        _serve_orchestrator(listen, metrics, probes, web, settings)
    elif name == "gateway":
        _serve_gateway(listen, metrics, settings)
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


def _serve_gateway(listen: str, metrics: str, settings: Settings) -> None:
    from ktrans.gateway.server import Gateway

    gateway = Gateway(listen, settings.orchestrator or f"127.0.0.1:{PORTS['orchestrator']}", settings)
    _announce("gateway", gateway.url, metrics)
    # Once it has stopped, Uvicorn raises the signal that stopped it again.
    with suppress(KeyboardInterrupt):
        gateway.run()


def _serve_orchestrator(listen: str, metrics: str, probes: str | None, web: str | None, settings: Settings) -> None:
    from ktrans.command.studio import add_studio, open_gateway, welcome
    from ktrans.orchestrator.api.backend import WORKERS, Backend
    from ktrans.orchestrator.api.public import LARGEST_REQUEST, OrchestratorService

    server = Server(listen, settings, LARGEST_REQUEST)
    if probes:
        server.add_probe_port(probes)
    if not is_loopback(listen) and not settings.tls_cert:
        log.warning("tokens will reach %s unencrypted, unless a proxy before it does TLS", listen)
    backend = Backend(settings, settings.executor or f"{socket.gethostname()}:{server.address.rpartition(':')[2]}")
    server.add("orchestrator", OrchestratorApi, partial(OrchestratorService.admit, backend), WORKERS)
    add_studio(server, backend)
    gateway = open_gateway(web, server.address, settings) if web else None

    def ready() -> None:
        _announce("orchestrator", server.address, metrics)
        welcome(backend, gateway)

    backend.start()
    server.run(ready, backend.blobs.tidy)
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
