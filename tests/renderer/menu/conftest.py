from contextlib import closing

import pytest

from anywheel_plumbing.language import use_language
from anywheel_protocol import Address
from anywheel_renderer.drive.drive import Drive
from anywheel_renderer.scenes.menu.dashboard import Dashboard
from anywheel_renderer.scenes.menu.game import MenuGame
from anywheel_renderer.scenes.menu.hub_hook import HubHook
from anywheel_renderer.scenes.menu.memory import Memory
from anywheel_renderer.scenes.menu.setup import Setup
from anywheel_renderer.shell.session import Session
from tests.rigs.processes import free_port


@pytest.fixture
def setup(tmp_path):
    yield Setup(Memory(tmp_path / "menu.json"))
    use_language("en")


@pytest.fixture
def open_menu(setup):
    """Opens the menu on what has been chosen, over a small world, with no window and no hub."""
    setup.show("world", "sprint")
    with closing(Dashboard(Address("127.0.0.1", free_port()))) as dashboard:
        hook = HubHook(setup, Session(), dashboard)
        yield lambda: MenuGame(setup, hook, Drive.from_spec(setup.backdrop()))
