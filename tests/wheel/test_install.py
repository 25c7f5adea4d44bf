"""The package as a user installs it: no checkout in reach, no extras, no Node."""

import subprocess
import sys

import pytest

from lectures.filming import frames, write_memory
from tests.pipeline.media import MEMORY, lecture
from tests.rpc.processes import ROOT, Process, environment, free_port, http_get, settings


@pytest.fixture(scope="module")
def venv(tmp_path_factory):
    folder = tmp_path_factory.mktemp("venv")
    subprocess.run([sys.executable, "-m", "venv", folder], check=True)
    return folder / "bin"


@pytest.fixture(scope="module", params=["wheel", "git"])
def installed(request, venv, tmp_path_factory):
    """Both use one environment, since only the package itself differs."""
    pip, wheels = [venv / "pip", "--quiet", "--disable-pip-version-check"], tmp_path_factory.mktemp("wheels")
    subprocess.run([*pip, "uninstall", "--yes", "knowledge-translator"], check=True, capture_output=True)
    source = f"git+{ROOT.as_uri()}"
    if request.param == "wheel":
        subprocess.run([*pip, "wheel", "--no-deps", "--wheel-dir", wheels, ROOT], check=True)
        (source,) = wheels.iterdir()
    subprocess.run([*pip, "install", "--no-compile", "--constraint", ROOT / "constraints.txt", source], check=True)
    return venv


def test_it_translates_a_video_with_its_own_networks_and_no_torch(installed, tmp_path):
    write_memory(tmp_path / "memory.tsv", MEMORY, "en", "zh")
    options = ["--to=zh", "--memory=memory.tsv", "--translator=none", "--style=generator", "-o", "out.mp4"]
    command = [installed / "ktrans", "translate", lecture(tmp_path), *options]
    result = subprocess.run(command, cwd=tmp_path, env=environment(), capture_output=True, text=True)
    assert "2 from the memory, 2 painted by the generator" in result.stdout, result.stderr
    assert len(list(frames(tmp_path / "out.mp4"))) == 20
    assert subprocess.run([installed / "python", "-c", "import torch"], capture_output=True).returncode


def test_it_serves_the_page(installed, tmp_path):
    listen, metrics, web = (f"127.0.0.1:{free_port()}" for _ in range(3))
    command = [installed / "ktrans", "serve", f"--listen={listen}", f"--metrics={metrics}", f"--web={web}"]
    with Process(
        command, tmp_path / "log", lambda: http_get(web, "/"), settings(store=tmp_path / "store"), cwd=tmp_path
    ) as server:
        server.wait_until_ready()
        script = http_get(web, "/").partition('src="')[2].partition('"')[0]
        assert len(http_get(web, script)) > 1000
