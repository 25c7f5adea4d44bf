import pytest

from ktrans.command.workspace import Workspace
from ktrans.settings import Settings
from tests.pipeline.rig import Rig


@pytest.fixture(scope="session")
def workspace():
    with Workspace(Settings()) as opened:
        yield opened


@pytest.fixture
def rig(workspace, tmp_path):
    return Rig(workspace, tmp_path)
