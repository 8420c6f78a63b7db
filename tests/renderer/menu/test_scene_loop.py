"""What one scene hands to the next."""

from contextlib import closing
from pathlib import Path

from msgspec.structs import replace

from anywheel_protocol import Address
from anywheel_protocol.drive_spec import DriveSpec
from anywheel_renderer.scenes.menu import start
from anywheel_renderer.shell import scene_catalogue
from anywheel_renderer.shell.options import ShellOptions
from anywheel_renderer.shell.session import Session
from tests.rigs.availability import require_opengl
from tests.rigs.processes import free_port


def test_the_drive_comes_back_as_it_was_and_no_later_scene_writes_over_its_files(setup, monkeypatch):
    require_opengl()
    spec = DriveSpec(
        "proving-ground", "hill", car="hatch", camera="cockpit", anti_lock=False, clear_laps=True
    )
    prepared, asked = [], iter(["drive", None])

    def prepare(scene, shell, spec):
        prepared.append((scene, spec, shell.stats))
        return lambda: {"next_scene": next(asked)}

    monkeypatch.setattr(scene_catalogue, "prepare", prepare)
    hub = Address("127.0.0.1", free_port())
    with closing(Session()) as session:
        shell = ShellOptions(hub, headless=True, size=(64, 36), stats=Path("s.json"), session=session)
        with closing(start.SceneLoop(shell, setup)) as scenes:
            scenes.open_with(lambda: {"next_scene": "crane"}, "drive", spec, undisturbed=False)
    assert prepared == [("crane", None, None), ("drive", replace(spec, clear_laps=False), None)]
