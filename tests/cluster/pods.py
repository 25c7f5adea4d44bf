"""Runs a manifest's container as a process, as far as that can be done without a container runtime."""

import os
import re
import sys
from pathlib import Path

import yaml

from ktrans.rpc.probe import is_serving
from tests.cluster.servers import run
from tests.rpc.processes import ROOT, Process


def rendered(folder):
    return list(yaml.safe_load_all(run("kubectl", "kustomize", folder).stdout))


def workloads(manifests):
    """Each pod's template, by its workload's name."""
    return {
        each["metadata"]["name"]: each["spec"]["template"]
        for each in manifests
        if each["kind"] in ("Deployment", "Job")
    }


class Pods:
    """A pod gets a loopback address of its own, a volume gets a folder, and an image is a virtual environment."""

    def __init__(self, folder, manifests, secrets, addresses):
        self._folder, self.templates, self._addresses = folder, workloads(manifests), addresses
        self._data = {
            each["metadata"]["name"]: each["data"] for each in manifests if each["kind"] == "ConfigMap"
        } | secrets

    def host(self, name):
        return f"127.{1 + os.getpid() % 250}.0.{1 + list(self.templates).index(name)}"

    def address(self, name, port):
        return f"{self.host(name)}:{port}"

    def process(self, name, kind="containers", **overrides):
        (container,) = self.templates[name]["spec"][kind]
        variant = re.fullmatch(r"ktrans-(\w+):.*", container["image"])[1]
        variables = _image_variables(variant) | self._variables(container)
        mounts = self._mounts(name, container)
        for written in {"HOME", "KTRANS_STORE", "KTRANS_CACHE"} & set(variables) if "startupProbe" in container else ():
            assert any(Path(variables[written]).is_relative_to(each) for each in mounts), f"{written} is on no volume"

        def local(text):
            for path, folder in mounts.items():
                text = re.sub(rf"^{path}(?=/|$)", str(folder), text)
            text = re.sub(r"dns:///(\w+):(\d+)", lambda m: self._addresses.get(m[1]) or self.address(m[1], m[2]), text)
            return text.replace("0.0.0.0", self.host(name))

        venv = ROOT / ".venv-paddleocr" / "bin" if variant == "paddleocr" else Path(sys.executable).parent
        program, *arguments = container.get("command", ["ktrans"]) + container.get("args", [])
        probe = container.get("readinessProbe", {}).get("grpc", {}).get("port")
        return Process(
            [venv / program, *map(local, arguments)],
            self._folder / f"{name}.log",
            lambda: is_serving(self.address(name, probe)),
            {key: local(value) for key, value in variables.items()} | overrides,
        )

    def _variables(self, container):
        variables = {}
        for (source,) in (each.values() for each in container.get("envFrom", [])):
            variables |= self._data.get(source["name"], {}) if source.get("optional") else self._data[source["name"]]
        for each in container.get("env", []):
            (source,) = each.get("valueFrom", {"": None}).values()
            variables[each["name"]] = self._data[source["name"]][source["key"]] if source else each["value"]
        return variables

    def _mounts(self, name, container):
        claims = {
            volume["name"] for volume in self.templates[name]["spec"]["volumes"] if "persistentVolumeClaim" in volume
        }
        mounts = {}
        for mount in container["volumeMounts"]:
            mounts[mount["mountPath"]] = self._folder / ("claims" if mount["name"] in claims else name) / mount["name"]
            mounts[mount["mountPath"]].mkdir(parents=True, exist_ok=True)
        return mounts


def _image_variables(variant):
    lines = re.findall(r"^ENV (.*)", (ROOT / "deploy" / f"{variant}.Dockerfile").read_text(), re.MULTILINE)
    pairs = (word.split("=", 1) for line in lines for word in line.split())
    return {name: value for name, value in pairs if name != "PATH"}
