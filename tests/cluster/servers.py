"""The servers of others that a cluster needs, from `make cluster-programs`."""

import json
import os
import secrets
import shutil
import signal
import stat
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlencode

import yaml
from obstore.exceptions import BaseError
from obstore.store import S3Store

from tests.rpc.processes import ROOT, Process, free_port, http_get

PROGRAMS = ROOT / "build" / "programs" / "bin"
LOOPBACK = "127.0.0.1"
NOBODY = 65534


def run(program, *arguments, check=True, **options):
    result = subprocess.run([PROGRAMS / program, *arguments], capture_output=True, text=True, **options)
    assert not (check and result.returncode), result.stdout + result.stderr
    return result


class Postgres(Process):
    """It will not run as root, so under root it runs as nobody, in a folder of that user's."""

    def __init__(self, logs, stack: ExitStack):
        folder = Path(stack.enter_context(TemporaryDirectory()))
        owner = {"cwd": folder} | ({} if os.geteuid() else {"user": NOBODY, "group": NOBODY, "extra_groups": []})
        password, port = secrets.token_hex(8), str(free_port())
        (folder / "password").write_text(password)
        for path in [folder, folder / "password"] * ("user" in owner):
            shutil.chown(path, NOBODY, NOBODY)
        programs = _within_reach(folder) if "user" in owner else PROGRAMS
        run(
            programs / "initdb",
            "data",
            "--username=ktrans",
            "--pwfile=password",
            "--auth=scram-sha-256",
            "--encoding=UTF8",
            "--locale=C",
            "--no-sync",
            **owner,
        )
        self._server = f"postgresql://ktrans:{password}@{LOOPBACK}:{port}"
        super().__init__(
            [programs / "postgres", "-D", "data", "-h", LOOPBACK, "-p", port, "-k", ""],
            logs / "postgres.log",
            lambda: not run("pg_isready", "-h", LOOPBACK, "-p", port, check=False).returncode,
            **owner,
        )

    def new_database(self, name):
        run("psql", f"{self._server}/postgres", "--command", f"CREATE DATABASE {name}")
        return f"{self._server}/{name}"

    def kill(self):
        """Its children are in sessions of their own. This ends them all with no checkpoint, as a crash would."""
        if self.process.returncode is None:
            self.signal(signal.SIGQUIT)
            self.process.wait()


def _within_reach(folder):
    """The programs, or a second installation if the checkout is in a folder that only root may enter."""
    if all(each.stat().st_mode & stat.S_IXOTH for each in PROGRAMS.parents):
        return PROGRAMS
    # PostgreSQL knows where it was installed, so it cannot be copied.
    source = ["--override-channels", "--channel=conda-forge", "postgresql=18"]
    subprocess.run(["micromamba", "create", "--quiet", "--yes", "--prefix", folder / "programs", *source], check=True)
    return folder / "programs" / "bin"


class Seaweed(Process):
    """With the arguments that Compose gives it, but on loopback and on free ports."""

    def __init__(self, folder):
        (data := folder / "s3").mkdir()
        given = yaml.safe_load((ROOT / "deploy" / "compose.yaml").read_bytes())["services"]["s3"]["command"]
        ports = {
            f"{part}.port{kind}": free_port() for part in ("master", "volume", "filer", "s3") for kind in ("", ".grpc")
        }
        own = {"dir": data, "s3.ip.bind": LOOPBACK, "master.volumeSizeLimitMB": 64, **ports}
        own |= {f"{part}.localSocket": f"{part}.sock" for part in ("s3", "filer")}
        keys = {"AWS_ACCESS_KEY_ID": "ktrans", "AWS_SECRET_ACCESS_KEY": secrets.token_hex(16)}
        endpoint = f"http://{LOOPBACK}:{ports['s3.port']}"
        self.access = keys | {"KTRANS_BUCKET": "s3://ktrans", "AWS_ENDPOINT": endpoint, "AWS_ALLOW_HTTP": "true"}
        self._bucket = S3Store(
            "ktrans",
            config={
                "endpoint": endpoint,
                "access_key_id": "ktrans",
                "secret_access_key": keys["AWS_SECRET_ACCESS_KEY"],
            },
            client_options={"allow_http": True},
            retry_config={"max_retries": 0},
        )
        command = [PROGRAMS / "weed", *given, *(f"-{name}={value}" for name, value in own.items())]
        super().__init__(command, folder / "s3.log", self._takes_blobs, keys, cwd=data)

    def keys(self, prefix):
        return [blob["path"] for blob in self._bucket.list(prefix).collect()]

    def _takes_blobs(self):
        try:
            return self._bucket.put("ready", b"ready") is not None
        except BaseError, OSError:
            return False


class Triton(Process):
    def __init__(self, folder):
        ports = {protocol: free_port() for protocol in ("http", "grpc", "metrics")}
        self.http, self.address, self.metrics_address = (f"{LOOPBACK}:{port}" for port in ports.values())
        command = [sys.executable, "-m", "ktrans.inference.cpu_triton", ROOT / ".venv-triton", folder / "triton"]
        command += [f"--{protocol}-port={port}" for protocol, port in ports.items()]
        super().__init__(command, folder / "triton.log", lambda: http_get(self.http, "/v2/health/ready") is not None)

    def kill(self):
        """A killed server leaves its shared memory behind."""
        maps = Path(f"/proc/{self.process.pid}/maps")
        mapped = maps.read_text().split() if self.process.poll() is None else []
        super().kill()
        for path in {word for word in mapped if word.startswith("/dev/shm/triton_python_backend")}:
            Path(path).unlink(missing_ok=True)


class Prometheus(Process):
    """With the shipped configuration and rules, but with these targets, and a scrape every second."""

    def __init__(self, folder, targets):
        self.address = f"{LOOPBACK}:{free_port()}"
        shipped = ROOT / "deploy" / "prometheus"
        config = yaml.safe_load((shipped / "prometheus.yml").read_bytes())
        config["global"] = dict.fromkeys(config["global"], "1s")
        config["rule_files"] = [str(shipped / name) for name in config["rule_files"]]
        for job in config["scrape_configs"]:
            del job["dns_sd_configs"]
            job["static_configs"] = [{"targets": targets[job["job_name"]]}]
        (folder / "prometheus.yml").write_text(yaml.safe_dump(config))
        command = [PROGRAMS / "prometheus", "--config.file=prometheus.yml", "--storage.tsdb.path=prometheus"]
        command += [f"--web.listen-address={self.address}"]
        super().__init__(command, folder / "prometheus.log", lambda: http_get(self.address, "/-/ready"), cwd=folder)

    def values(self, expression):
        answer = http_get(self.address, f"/api/v1/query?{urlencode({'query': expression})}")
        assert answer, f"Prometheus refuses {expression}"
        return [float(series["value"][1]) for series in json.loads(answer)["data"]["result"]]


@contextmanager
def kube_apiserver(folder):
    """Gives a function that runs kubectl against it."""
    etcd_url, peer_url, port = f"http://{LOOPBACK}:{free_port()}", f"http://{LOOPBACK}:{free_port()}", free_port()
    token = secrets.token_hex(16)
    (folder / "tokens.csv").write_text(f"{token},admin,admin,system:masters\n")
    run("openssl", "genrsa", "-out", folder / "accounts.key", "2048")

    def kubectl(*arguments, **options):
        access = [f"--server=https://{LOOPBACK}:{port}", f"--token={token}", f"--kubeconfig={os.devnull}"]
        files = [f"--certificate-authority={folder / 'apiserver.crt'}", f"--cache-dir={folder / 'cache'}"]
        return run("kubectl", *access, *files, *arguments, **options)

    etcd = [PROGRAMS / "etcd", f"--listen-client-urls={etcd_url}", f"--advertise-client-urls={etcd_url}"]
    etcd += [f"--listen-peer-urls={peer_url}", "--data-dir=etcd"]
    server = [
        PROGRAMS / "kube-apiserver",
        f"--etcd-servers={etcd_url}",
        f"--bind-address={LOOPBACK}",
        f"--advertise-address={LOOPBACK}",
        f"--secure-port={port}",
        "--endpoint-reconciler-type=none",
        "--cert-dir=.",
        "--token-auth-file=tokens.csv",
        "--authorization-mode=RBAC",
        "--service-cluster-ip-range=10.96.0.0/16",
        "--service-account-issuer=test",
        "--service-account-key-file=accounts.key",
        "--service-account-signing-key-file=accounts.key",
    ]

    def is_ready():
        return not kubectl("get", "--raw=/readyz", check=False).returncode

    with (
        Process(etcd, folder / "etcd.log", None, cwd=folder),
        Process(server, folder / "apiserver.log", is_ready, cwd=folder) as process,
    ):
        process.wait_until_ready()
        yield kubectl
