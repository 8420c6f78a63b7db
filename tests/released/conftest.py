import pytest

from tests.released.frozen import unpack
from tests.rigs.processes import Hub


@pytest.fixture
def folder(tmp_path):
    """A user's files, as the release left them."""
    return unpack(tmp_path)


@pytest.fixture(scope="module")
def idle_hub():
    with Hub() as hub:
        yield hub
