"""A picture at a lower scale, where it may not have one, and the shaders' first draws."""

from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

from anywheel_protocol import Address, Reading
from anywheel_protocol.drive_spec import OWN_COURSE, DriveSpec
from anywheel_renderer.drive.drive import Drive
from anywheel_renderer.graphics import warm_up
from anywheel_renderer.scenes.drive import start
from anywheel_renderer.scenes.drive.game import DriveGame
from anywheel_renderer.scenes.drive.view import DriveView
from anywheel_renderer.shell.display import Offscreen
from anywheel_renderer.shell.options import ShellOptions
from anywheel_renderer.shell.screen import Screen
from anywheel_renderer.shell.session import Session
from tests.rigs.availability import require_opengl

IN_A_WINDOW = ShellOptions(Address(), sound=False)
SIZE = (640, 720)


@pytest.mark.parametrize(
    "given", [{"quality": "high"}, {"headless": True}, {"frame_rate": 60}, {"screenshot": Path("a.png")}]
)
def test_a_picture_that_was_chosen_or_must_repeat_does_not_adapt(given):
    assert IN_A_WINDOW.adapts
    assert not replace(IN_A_WINDOW, **given).adapts


@pytest.mark.parametrize("task", [None, "braking"])
def test_a_trial_does_not_adapt(monkeypatch, task):
    monkeypatch.setattr(start, "run", lambda shell, *_: {"adapts": shell.adapts})
    spec = DriveSpec(task=task, world=OWN_COURSE if task else "proving-ground")
    assert start.prepare(IN_A_WINDOW, spec)() == {"adapts": task is None}


def test_slow_frames_soften_both_panes_and_leave_the_instruments_sharp():
    require_opengl()
    game = DriveGame(Drive(world="proving-ground", seats=2, autopilot=True))
    link = SimpleNamespace(source=str, reading=Reading(), hub_info={})

    def picture(elapsed_s):
        screen.draw(1.0, elapsed_s)
        return np.frombuffer(screen.target.resolved.read(), np.uint8).reshape(*SIZE[::-1], 3).astype(int)

    with closing(Session()) as session:
        session.display = Offscreen(SIZE)
        options = replace(IN_A_WINDOW, session=session, check_gl=True)
        screen = Screen(options, "drive", partial(DriveView, feed=game, camera="chase"), link)
        picture(1 / 60)
        sharp = picture(1 / 60)
        for _ in range(48):
            screen._adaptation.governor.frame(0.1)
        soft = picture(1 / 60)
        stats = screen.stats()
    assert (stats["adapts"], stats["scale"]) == (True, round(420 / 640, 3))
    assert stats["detail"] < 1
    for pane in (slice(0, 318), slice(322, 640)):
        assert 0.1 < np.abs(soft - sharp)[:, pane].mean() < 6
    assert (soft[:, 318:322] == sharp[:, 318:322]).all()
    lettering = (sharp[-60:] == 255).all(axis=2)
    assert lettering.sum() > 20
    assert (soft[-60:][lettering] == 255).all()


def test_every_shader_of_the_3d_picture_is_warmed_up():
    shaders = Path(warm_up.__file__).with_name("shaders").glob("*.glsl")
    whole = {path.stem for path in shaders if "void main" in path.read_text(encoding="utf-8")}
    flat = {"hud", "labyrinth", "labyrinth_wood", "led", "upscale", "vignette"}
    assert whole - set(warm_up._PASSES) == flat | {"sky"}  # which is always in sight
