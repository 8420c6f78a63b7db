from contextlib import closing

import pytest

from anywheel_renderer.graphics.gpu import Gpu
from anywheel_renderer.graphics.quality import QUALITIES
from anywheel_renderer.shell.display import Offscreen
from anywheel_renderer.world.catalogue import load_world
from tests.rigs.availability import require_opengl


@pytest.fixture(scope="session")
def valley():
    return load_world("valley")


@pytest.fixture(scope="session")
def proving_ground():
    return load_world("proving-ground")


@pytest.fixture(scope="module")
def gpu():
    require_opengl()
    with closing(Offscreen((16, 16))) as display:
        yield Gpu(display.context, QUALITIES["low"])
