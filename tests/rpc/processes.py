"""Starts real servers on loopback for tests and benchmarks, and reads their logs and metrics."""

import json
import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, suppress
from http.client import HTTPConnection
from pathlib import Path

from prometheus_client.parser import text_string_to_metric_families

from ktrans.rpc.probe import is_serving

ROOT = Path(__file__).parents[2]
KTRANS = Path(sys.executable).with_name("ktrans")
STAGES = ("keyframes", "ocr", "translation", "style", "fusion")
SECRET = "a secret for the tests alone"
GIVE_UP_SECONDS = 240
"""Only so that a broken test ends. Nothing is timed."""
_PORTS = iter(range(10_000 + os.getpid() % 100 * 200, 32_768))


def free_port():
    """Below the range that the kernel gives to clients, so that none takes it while its server restarts."""
    for port in _PORTS:
        with suppress(OSError), socket.create_server(("127.0.0.1", port)):
            return port


def until(condition, explain=lambda: ""):
    deadline = time.monotonic() + GIVE_UP_SECONDS
    while not (found := condition()):
        assert time.monotonic() < deadline, f"it never happened\n{explain()}"
        time.sleep(0.1)
    return found


def http_get(address, path):
    """The body, or None if there is no good answer."""
    connection = HTTPConnection(address, timeout=30)
    try:
        connection.request("GET", path)
        response = connection.getresponse()
        return response.read().decode() if response.status == 200 else None
    except OSError:
        return None
    finally:
        connection.close()


def environment(**variables):
    """This process's, with none of its own settings or keys."""
    kept = {name: value for name, value in os.environ.items() if not name.startswith(("KTRANS_", "AWS_"))}
    return kept | {name: str(value) for name, value in variables.items()}


def settings(**values):
    return {f"KTRANS_{name.upper()}": str(value) for name, value in values.items()}


def ktrans(*arguments, variables=None, check=True):
    result = subprocess.run([KTRANS, *arguments], env=environment(**variables or {}), capture_output=True, text=True)
    assert not (check and result.returncode), result.stderr
    return result


class Process:
    """It can be killed, with all its children, and started again."""

    def __init__(self, command, log, ready, variables=None, **options):
        self.command, self.log, self.ready, self.variables = command, log, ready, variables or {}
        self._options = options

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.kill()

    def start(self):
        with self.log.open("a") as log:
            self.process = subprocess.Popen(
                self.command,
                env=environment(**self.variables),
                stdout=log,
                stderr=log,
                start_new_session=True,
                **self._options,
            )
        return self

    def wait_until_ready(self):
        until(lambda: self.process.poll() is not None or self.ready(), self.tail)
        assert self.process.poll() is None, self.tail()
        return self

    def signal(self, number):
        with suppress(ProcessLookupError):
            os.killpg(self.process.pid, number)

    def kill(self):
        if self.process.returncode is None:
            self.signal(signal.SIGKILL)
            self.process.wait()

    def tail(self):
        return self.log.read_text()[-4000:]


class Service(Process):
    """`ktrans serve NAME`."""

    def __init__(self, name, folder, variables, program=KTRANS):
        self.name = name
        self.address, self.metrics_address, self.probes = (f"127.0.0.1:{free_port()}" for _ in range(3))
        addresses = [f"--listen={self.address}", f"--metrics={self.metrics_address}", f"--probes={self.probes}"]
        log = folder / f"{name}-{self.address.rpartition(':')[2]}.log"
        super().__init__([program, "serve", name, *addresses], log, lambda: is_serving(self.probes), variables)

    def metric(self, name, **labels):
        """The sum over the series that have these labels."""
        families = text_string_to_metric_families(http_get(self.metrics_address, "/metrics") or "")
        samples = (sample for family in families for sample in family.samples if sample.name == name)
        return sum(sample.value for sample in samples if labels.items() <= sample.labels.items())

    def calls(self, **labels):
        return self.metric("ktrans_rpc_seconds_count", **{"code": "OK", **labels})

    def logged(self, message):
        lines = (json.loads(line) for line in self.log.read_text().split("\n")[:-1] if line.startswith("{"))
        return [line for line in lines if line["message"] == message]


def start_all(stack: ExitStack, processes):
    for process in processes:
        stack.enter_context(process)
    for process in processes:
        process.wait_until_ready()
