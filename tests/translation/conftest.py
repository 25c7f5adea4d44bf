import pytest

from tests.translation.desk import Desk


@pytest.fixture
def desk(tmp_path):
    """With no model."""
    return Desk(tmp_path)
