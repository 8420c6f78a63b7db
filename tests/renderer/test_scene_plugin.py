"""What a plug-in's scene is promised, without a window."""

import tomllib
from pathlib import Path

import pytest

import anywheel.scene
from anywheel.scene import Game, Reading, Scene, SeatState, UserError, translate
from anywheel_renderer.shell import scene_catalogue
from anywheel_renderer.shell.plugin.game import SteppedGame

ROOT = Path(__file__).parents[2]


class Counting(Game):
    def __init__(self):
        self.seen = []

    def step(self, controls, seconds):
        self.seen.append((controls.seat(1).steer, controls.seat(1).presses))


def test_a_press_is_in_one_step_whether_its_frame_has_none_or_several():
    stepped = SteppedGame("counting", Counting)
    for presses, steps in (({"action": 1}, 0), ({"action": 2, "mode": 1}, 2), ({}, 1)):
        stepped.receive(Reading(True, seats=[SeatState(0), SeatState(1, steer=0.5, presses=presses)]), {})
        for _ in range(steps):
            stepped.step()
    assert stepped.game.seen == [(0.5, {"action": 3, "mode": 1}), (0.5, {}), (0.5, {})]
    stepped.restart()
    assert stepped.game.seen == []


def test_a_figure_whose_name_would_break_the_telemetry_is_refused():
    with pytest.raises(UserError, match="=a,b"):
        SteppedGame("odd", type("Odd", (Game,), {"figures": lambda _: {"=a,b": 1}}))


@pytest.mark.parametrize(
    ("words", "spanish"),
    [
        ("a\x1b", "a?"),
        ({"en": "a", "es": "b"}, "b"),
        ({"fr": "c", "en": "a"}, "a"),
        ({"fr": "c"}, "c"),
        ({}, ""),
        (5, "5"),
    ],
)
def test_every_text_has_something_to_show(words, spanish):
    assert translate(words, "es") == spanish


@pytest.mark.parametrize(
    "wrong", [{"title": None}, {"about": {"en": 3}}, {"keys": {"up": ["Go"]}}, {"devices": {"fone": "Tilt"}}]
)
def test_a_description_that_the_menu_could_not_show_is_refused_at_once(wrong):
    with pytest.raises((TypeError, ValueError), match=r"A text is|no kind of controller"):
        Scene(**{"title": "Fine", "game": Counting, "draw": print, **wrong})


def test_ours_are_entry_points_too():
    declared = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["entry-points"]
    assert declared[scene_catalogue.GROUP] == scene_catalogue.OURS
    assert all(
        isinstance(scene_catalogue.load(name), scene_catalogue.SceneEntry) for name in scene_catalogue.OURS
    )


def test_the_reference_has_every_name():
    reference = (ROOT / "docs/reference/scene-plugins.md").read_text("utf-8")
    assert [name for name in anywheel.scene.__all__ if f"`{name}" not in reference] == []
