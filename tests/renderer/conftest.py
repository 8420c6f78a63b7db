import pytest

from anywheel_renderer.world.catalogue import load_world


@pytest.fixture(scope="session")
def valley():
    return load_world("valley")


@pytest.fixture(scope="session")
def proving_ground():
    return load_world("proving-ground")
