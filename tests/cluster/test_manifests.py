"""The Kubernetes and Compose files."""

import json
import os
import subprocess
from contextlib import ExitStack

import pytest
import yaml

from ktrans.client import Client
from ktrans.contracts.orchestrator import JobOptions
from ktrans.contracts.translation import Origin
from ktrans.settings import Settings
from tests.cluster.pods import Pods, rendered, workloads
from tests.cluster.servers import kube_apiserver, run
from tests.rpc.lecture import script_of, submit
from tests.rpc.processes import ROOT, SECRET, STAGES, environment, http_get, ktrans, settings, start_all

SERVICES = ("orchestrator", *STAGES)
PRELOAD = settings(preload='["en:de=google-t5/t5-small"]', translators='["google-t5/t5-small"]')
"""An operator's choice. It is the smallest model that there is."""


@pytest.fixture(scope="module")
def overlays(tmp_path_factory):
    folder = tmp_path_factory.mktemp("overlay")
    parts = {"resources": "overlays/cpu", "components": "components/paddleocr"}
    own = {key: [os.path.relpath(ROOT / "k8s" / path, folder)] for key, path in parts.items()}
    (folder / "kustomization.yaml").write_text(yaml.safe_dump(own))
    return {name: rendered(ROOT / "k8s" / "overlays" / name) for name in ("cpu", "gpu")} | {
        "paddleocr": rendered(folder)
    }


def test_the_api_server_takes_each_overlay_and_its_pods_as_restricted(overlays, tmp_path):
    def apply(manifests, *options, check=True):
        strict = ["--validate=strict", "--warnings-as-errors", "--namespace=ktrans", *options]
        return kubectl("apply", "--filename=-", *strict, input=yaml.safe_dump_all(manifests), check=check)

    def pod(name, template):
        return {"apiVersion": "v1", "kind": "Pod", **template, "metadata": {**template["metadata"], "name": name}}

    with kube_apiserver(tmp_path) as kubectl:
        apply([each for each in overlays["cpu"] if each["kind"] == "Namespace"])
        # A controller would make this, and the pods. The level is enforced on pods alone.
        kubectl("create", "serviceaccount", "default", "--namespace=ktrans")
        for manifests in overlays.values():
            everything = manifests + [pod(*each) for each in workloads(manifests).items()]
            assert apply(everything, "--dry-run=server").stdout.count("created") == len(everything) - 1
        ocr = workloads(overlays["cpu"])["ocr"]
        lax = pod("lax", {**ocr, "spec": {**ocr["spec"], "securityContext": {}}})
        assert 'violates PodSecurity "restricted' in apply([lax], "--dry-run=server", check=False).stderr


@pytest.mark.parametrize("name", ["cpu", "gpu", "paddleocr"])
def test_every_container_is_read_only_and_sized_and_no_secret_is_shipped(overlays, name):
    assert "Secret" not in [each["kind"] for each in overlays[name]]
    for template in workloads(overlays[name]).values():
        for container in template["spec"]["containers"] + template["spec"].get("initContainers", []):
            assert container["securityContext"]["readOnlyRootFilesystem"]
            assert {"cpu", "memory"} <= set(container["resources"]["requests"])


@pytest.fixture(scope="module")
def pods(tmp_path_factory, overlays, postgres, seaweed, triton):
    """For each overlay, on one set of volumes, with the secrets that the manual has an operator make."""
    folder = tmp_path_factory.mktemp("pods")
    secrets = {
        "ktrans-cluster": settings(secret=SECRET),
        "ktrans-database": settings(database=postgres.new_database("pods")),
        "ktrans-store": seaweed.access,
    }
    made = {name: Pods(folder, manifests, secrets, {"triton": triton.address}) for name, manifests in overlays.items()}
    return made | {
        "folder": folder,
        "token": ktrans("token", "create", variables=secrets["ktrans-database"]).stdout.strip(),
    }


def finishes(process):
    with process:
        return process.process.wait()


@pytest.fixture(scope="module")
def filled_volume(pods):
    early = pods["cpu"].process("translation", **PRELOAD)
    assert finishes(early) == 4, "with the hub off and the volume empty, translation must not start"
    job = pods["cpu"].process("models", **PRELOAD)
    assert finishes(job) == 0, job.tail()


@pytest.mark.parametrize("name", ["cpu", "gpu"])
def test_the_containers_of_an_overlay_start_and_translate_with_the_hub_off(name, pods, filled_volume, lecture):
    # There is no GPU here, so that one setting is changed.
    processes = [pods[name].process(service, **PRELOAD, KTRANS_DEVICE="cpu") for service in SERVICES]
    assert all(process.variables["HF_HUB_OFFLINE"] == "1" for process in processes)
    with ExitStack() as stack:
        start_all(stack, processes)
        client = stack.enter_context(Client(pods[name].address("orchestrator", 50051), pods["token"]))
        job = submit(client, lecture, options=JobOptions("de", "en", "google-t5/t5-small"), wording=None)
        script = script_of(client, client.wait(job.id))
        assert Origin.MODEL in [track.translation.origin for track in script.tracks if track.painter]
        for service in SERVICES:
            port = pods[name].templates[service]["metadata"]["annotations"]["prometheus.io/port"]
            assert 'code="OK"' in http_get(pods[name].address(service, port), "/metrics")


def test_the_gpu_overlay_gives_triton_every_network_and_options_that_it_knows(pods, triton):
    assert finishes(pods["gpu"].process("triton", "initContainers")) == 0
    repository = pods["folder"] / "triton" / "models" / "repository"
    held = {path.parts[-3] for path in repository.glob("*/1/model.onnx")}
    assert held == {"face_reader", "generator", "joiner", "segmenter", "ocr_detector", "ocr_recogniser"}
    (container,) = pods["gpu"].templates["triton"]["spec"]["containers"]
    usage = subprocess.run([f"/proc/{triton.process.pid}/exe", "--help"], capture_output=True, text=True)
    for option in container["command"][1:]:
        assert f"{option.partition('=')[0]} <" in usage.stdout + usage.stderr
    for probe in ("startupProbe", "readinessProbe", "livenessProbe"):
        assert http_get(triton.http, container[probe]["httpGet"]["path"]) is not None
    assert pods["gpu"].process("translation").variables["KTRANS_DEVICE"] == "cuda"


def test_the_paddleocr_component_starts_its_engine_from_a_folder_and_not_without_models(pods, paddle_models):
    without = pods["paddleocr"].process("ocr")
    assert finishes(without) == 4 and "PaddlePaddle/" in without.tail()
    with pods["paddleocr"].process("ocr", KTRANS_PADDLEOCR=paddle_models) as process:
        assert process.wait_until_ready().ready()


@pytest.mark.parametrize("files", [["compose.yaml"], ["compose.yaml", "compose.gpu.yaml"]])
def test_compose_reads_its_files_and_wants_passwords(files):
    command = [
        *(f"--file={ROOT / 'deploy' / name}" for name in files),
        f"--env-file={os.devnull}",
        "config",
        "--format=json",
    ]
    assert "set it in deploy/.env" in run("docker-compose", *command, check=False, env=environment()).stderr
    passwords = dict.fromkeys(["KTRANS_SECRET", "S3_SECRET", "POSTGRES_PASSWORD", "GRAFANA_PASSWORD"], SECRET)
    services = json.loads(run("docker-compose", *command, env=environment(**passwords)).stdout)["services"]
    assert {port["host_ip"] for service in services.values() for port in service.get("ports", [])} == {"127.0.0.1"}
    for name in SERVICES:
        given = {key.removeprefix("KTRANS_").lower() for key in services[name]["environment"] if "KTRANS_" in key}
        assert "secret" in given and given <= set(Settings.model_fields)
