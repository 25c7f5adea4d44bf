"""`ktrans serve`."""

from prometheus_client import start_http_server

from ktrans.blobs import BlobStore
from ktrans.contracts.orchestrator import OrchestratorStage
from ktrans.errors import UsageError
from ktrans.orchestrator.stages import CONTRACTS, Stages, local_stage
from ktrans.rpc.server import Server
from ktrans.settings import Settings

PORTS = {name: 50051 + offset for offset, name in enumerate(["orchestrator", *CONTRACTS])}
METRICS_OFFSET = 100


def serve(name: str, listen: str | None, metrics: str | None, settings: Settings) -> None:
    if name not in PORTS:
        raise UsageError(f"there is no service {name!r}; choose one of {', '.join(PORTS)}")
    blobs = BlobStore(settings.store)
    server = Server(listen or f"127.0.0.1:{PORTS[name]}", settings)
    if name == "orchestrator":
        from ktrans.orchestrator.service import OrchestratorService

        server.add(name, OrchestratorStage, OrchestratorService(Stages(settings, blobs)))
    else:
        server.add(name, CONTRACTS[name], local_stage(name, settings, blobs))
    host, _, port = (metrics or f"127.0.0.1:{PORTS[name] + METRICS_OFFSET}").rpartition(":")
    try:
        exporter, _ = start_http_server(int(port), host)
    except (OSError, ValueError, OverflowError) as error:
        raise UsageError(f"cannot serve metrics on {host}:{port}: {error}") from error
    server.run(
        lambda: print(f"{name} listens on {server.address}, with metrics on {host}:{exporter.server_port}", flush=True)
    )
