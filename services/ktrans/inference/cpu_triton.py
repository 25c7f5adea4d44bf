"""Starts the Triton server of NVIDIA's `nvidia-pytriton` wheel, on the CPU and on loopback: `make triton`."""

import os
import shutil
import subprocess
from pathlib import Path

import typer
from google.protobuf import text_format
from tritonclient.grpc.model_config_pb2 import ModelConfig, ModelInstanceGroup

from ktrans.inference.repository import CONFIG, assemble

LOOPBACK = "127.0.0.1"
SHARED_MEMORY_BYTES = 4 << 20  # To start with, for each network. It grows on demand.


def derive(repository: Path, queue_microseconds: int | None) -> None:
    """Turns each config into one for the Python backend. Shapes, batching and warm-up stay as they are."""
    for path in repository.glob(f"*/{CONFIG}"):
        config = text_format.Parse(path.read_text(), ModelConfig())
        config.backend = "python"
        config.ClearField("optimization")
        config.instance_group.add(kind=ModelInstanceGroup.KIND_CPU)
        if queue_microseconds is not None:
            config.dynamic_batching.max_queue_delay_microseconds = queue_microseconds
        path.write_text(text_format.MessageToString(config))
        shutil.copyfile(Path(__file__).with_name("python_backend.py"), path.parent / "1" / "model.py")


def _python_of(venv: Path) -> tuple[str, str]:
    """The version of the venv's Python, which is older than ours, and the folder of its libpython."""
    script = "import sysconfig; print(sysconfig.get_python_version(), sysconfig.get_config_var('LIBDIR'))"
    answer = subprocess.check_output([venv / "bin" / "python", "-I", "-c", script], text=True)
    version, _, libraries = answer.strip().partition(" ")
    return version, libraries


def serve(
    venv: Path,
    folder: Path,
    http_port: int = 8000,
    grpc_port: int = 8001,
    metrics_port: int = 8002,
    queue_microseconds: int | None = None,
) -> None:
    """Becomes the server that VENV holds, with a repository that it writes into FOLDER."""
    assemble(folder)
    derive(folder, queue_microseconds)
    venv = venv.resolve()
    version, libraries = _python_of(venv)
    packages = venv / "lib" / f"python{version}" / "site-packages"
    home = packages / "pytriton" / "tritonserver"
    server, stub = home / "bin" / "tritonserver", home / "backends" / "python" / "triton_python_backend_stub"
    if not stub.exists():
        shutil.copyfile(home / "python_backend_stubs" / version / stub.name, stub)
    for program in (server, stub):
        program.chmod(0o755)
    # Started with another environment's NumPy 2 in reach, the backend returns empty tensors and no error.
    environment = os.environ | {
        "VIRTUAL_ENV": str(venv),
        "PATH": f"{venv / 'bin'}{os.pathsep}{os.environ['PATH']}",
        "PYTHONPATH": str(packages),
        "LD_LIBRARY_PATH": libraries,
    }
    ports = {"http": http_port, "grpc": grpc_port, "metrics": metrics_port}
    arguments = [
        f"--model-repository={folder}",
        f"--backend-directory={home / 'backends'}",
        f"--backend-config=python,shm-default-byte-size={SHARED_MEMORY_BYTES}",
        *(f"--{protocol}-address={LOOPBACK}" for protocol in ports),
        *(f"--{protocol}-port={port}" for protocol, port in ports.items()),
    ]
    os.execve(server, [str(server), *arguments], environment)


if __name__ == "__main__":
    typer.run(serve)
