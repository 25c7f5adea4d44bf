"""Starts the real CPU Triton for a test, and reads its metrics."""

import socket
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from http.client import HTTPConnection
from pathlib import Path

from prometheus_client.parser import text_string_to_metric_families

ROOT = Path(__file__).parents[2]
START_SECONDS = 180
QUEUE_MICROSECONDS = 100_000  # Long enough that requests sent together meet in the queue on a busy machine.


@dataclass(frozen=True)
class Triton:
    address: str
    metrics_port: int

    def counts(self, model):
        """The requests answered, the samples in them, and the batches in which they ran."""
        families = text_string_to_metric_families(_get(self.metrics_port, "/metrics")[1])
        samples = [sample for family in families for sample in family.samples if sample.labels.get("model") == model]
        values = {sample.name.removesuffix("_total"): sample.value for sample in samples}
        return tuple(values[f"nv_inference_{name}"] for name in ("request_success", "count", "exec_count"))


def free_ports(count):
    with ExitStack() as stack:
        return [stack.enter_context(socket.create_server(("127.0.0.1", 0))).getsockname()[1] for _ in range(count)]


@contextmanager
def cpu_triton(folder, queue_microseconds=QUEUE_MICROSECONDS):
    subprocess.run(["make", ".venv-triton/installed"], cwd=ROOT, check=True)
    http, grpc, metrics = free_ports(3)
    command = [
        sys.executable, "-m", "ktrans.inference.cpu_triton", ROOT / ".venv-triton", folder / "models",
        f"--http-port={http}", f"--grpc-port={grpc}", f"--metrics-port={metrics}",
        *([f"--queue-microseconds={queue_microseconds}"] if queue_microseconds else []),
    ]  # fmt: skip
    log = folder / "triton.log"
    with log.open("w") as output, subprocess.Popen(command, stdout=output, stderr=output) as server:
        try:
            deadline = time.monotonic() + START_SECONDS
            while not (_answers(http, "/v2/health/ready") and _answers(metrics, "/metrics")):
                assert server.poll() is None and time.monotonic() < deadline, log.read_text()
                time.sleep(0.2)
            yield Triton(f"127.0.0.1:{grpc}", metrics)
        finally:
            server.terminate()


def _answers(port, path):
    try:
        return _get(port, path)[0] == 200
    except OSError:
        return False


def _get(port, path):
    connection = HTTPConnection("127.0.0.1", port, timeout=30)
    connection.request("GET", path)
    response = connection.getresponse()
    return response.status, response.read().decode()
