"""Running alone must not pay for the cluster."""

import pytest

from tests.rpc.lecture import make_lecture
from tests.rpc.processes import ktrans

CLUSTER = {"dbos", "sqlalchemy", "alembic", "grpc", "obstore", "prometheus_client"}


def imported(*arguments):
    lines = ktrans(*arguments, variables={"PYTHONPROFILEIMPORTTIME": "1"}).stderr.splitlines()
    return {line.rpartition("|")[2].strip().partition(".")[0] for line in lines if line.startswith("import time")}


@pytest.mark.parametrize("command", [[], ["token"], ["serve"]])
def test_help_imports_nothing_heavy(command):
    found = imported(*command, "--help")
    assert "typer" in found and not found & {*CLUSTER, "numpy", "cv2", "torch"}


def test_the_embedded_command_imports_nothing_of_the_cluster(tmp_path):
    found = imported("translate", make_lecture(tmp_path), "--to=zh", "--translator=none")
    assert "av" in found and not found & CLUSTER
