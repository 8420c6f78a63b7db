"""The table of choices, the drives that they describe, and the file that remembers them."""

import json

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from anywheel_protocol import codec
from anywheel_protocol.drive_spec import DriveSpec
from anywheel_protocol.messages import Command
from anywheel_renderer.drive.drive import Drive
from anywheel_renderer.drive.modes import mode_name
from anywheel_renderer.scenes.menu.choices import CHOICES, DRIVES, GAMES
from anywheel_renderer.scenes.menu.dashboard import describe
from anywheel_renderer.scenes.menu.memory import Memory
from anywheel_renderer.scenes.menu.pictures import picture_file
from anywheel_renderer.scenes.menu.setup import Setup

OPTIONS = [(key, option) for key, choice in CHOICES.items() for option in choice.options]


def reopened(tmp_path):
    return Setup(Memory(tmp_path / "menu.json"))


def test_with_nothing_chosen_the_drive_is_that_of_the_plain_command(setup):
    assert setup.spec() == DriveSpec(mode="free-drive")


@given(st.lists(st.sampled_from(OPTIONS), max_size=12))
def test_any_choices_make_a_drive_and_are_remembered(tmp_path_factory, picks):
    folder = tmp_path_factory.mktemp("menu")
    setup = reopened(folder)
    for key, option in picks:
        setup.choose(key, option)
    setup.remember()
    again = reopened(folder)
    assert [again[key] for key in CHOICES if key != "turn_s"] == [setup[k] for k in CHOICES if k != "turn_s"]
    assert setup.backdrop().world == setup["world"]
    if setup.game in DRIVES:
        assert (mode_name(setup.spec()), setup.spec().seats or 1) == (setup.game, setup.players)


@pytest.mark.parametrize("game", DRIVES)
def test_every_game_starts_with_the_most_players(setup, game, tmp_path, monkeypatch):
    monkeypatch.setenv("ANYWHEEL_CONFIG_DIR", str(tmp_path))
    for key, option in {"game": game, "world": "sprint", "players": 8, "car_1": "hatch"}.items():
        setup.choose(key, option)
    assert len(Drive.from_spec(setup.spec()).seated) == setup.players


def test_a_command_lines_drive_is_shown_but_not_remembered(setup, tmp_path):
    spec = DriveSpec("proving-ground", "hill", 7, "hatch", "cockpit", anti_lock=False, seats=3, time="night")
    setup.adopt(spec)
    assert setup.spec() == msgspec.structs.replace(spec, mode="open-day")
    setup.remember()
    assert not (tmp_path / "menu.json").exists()
    setup.choose("world", "valley")
    assert (setup.spec().at, setup.spec().seed) == (None, 7)


def test_the_latest_maps_are_offered_again(setup, tmp_path):
    for number in (*range(9), 4):
        setup.choose_file(tmp_path / f"año {number}.osm")
        setup.remember()
    (worlds,) = (choice for choice in reopened(tmp_path).choices() if choice.key == "world")
    own = worlds.options[len(CHOICES["world"].options) :]
    assert own == tuple(str(tmp_path / f"año {number}.osm") for number in (4, 8, 7, 6, 5, 3))


@pytest.mark.parametrize("text", [b"", b'{"version": 1, "choi', b"\0" * 99, b"[1]", b"[" * 9999, b"{}"])
def test_a_damaged_file_is_kept_and_the_menu_remembers_afresh(tmp_path, text):
    (tmp_path / "menu.json").write_bytes(text)
    setup = reopened(tmp_path)
    (kept,) = tmp_path.glob("menu-damaged-*.json")
    assert kept.read_bytes() == text and kept.name in setup.memory.trouble
    setup.choose("car", "hatch")
    setup.remember()
    assert reopened(tmp_path)["car"] == "hatch"


def test_a_newer_file_or_one_that_cannot_be_written_is_left_alone(tmp_path):
    (tmp_path / "menu.json").write_text('{"version": 2, "choices": []}')
    (tmp_path / "blocked").touch()
    for folder, words in ((tmp_path, "newer"), (tmp_path / "blocked", "cannot be remembered")):
        setup = reopened(folder)
        setup.choose("car", "hatch")
        setup.remember()
        assert words in setup.memory.trouble and setup.spec().car == "hatch"
    assert json.loads((tmp_path / "menu.json").read_text())["version"] == 2


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(), st.lists, max_leaves=3
)


@given(st.dictionaries(st.sampled_from([*sorted(CHOICES.keys() - {"car"}), "from_the_future"]), JSON))
def test_a_wrong_value_costs_no_other_and_stays_in_the_file(tmp_path_factory, choices):
    path = tmp_path_factory.mktemp("menu") / "menu.json"
    path.write_text(json.dumps({"version": 1, "choices": choices | {"car": "hatch"}}), "utf-8-sig")
    setup = reopened(path.parent)
    assert setup.game in GAMES and setup.backdrop().car == "hatch"
    assert all(describe(choice).label for choice in setup.choices())
    setup.choose("car", "sport")
    setup.remember()
    assert json.dumps(json.loads(path.read_text())["choices"]) == json.dumps(choices | {"car": "sport"})


def test_each_choice_fits_in_a_message_with_the_longest_names(setup, tmp_path, monkeypatch):
    monkeypatch.setattr("platformdirs.user_downloads_path", lambda: tmp_path)
    for number in range(20):
        (path := tmp_path / f"{number}{'東' * 70}.osm").touch()
        setup.choose_file(path)
        setup.remember()
    setup.look_for_maps()
    for choice in setup.choices():
        assert choice.options
        command = Command(1, "describe_choice", msgspec.to_builtins(describe(choice)))
        assert codec.decode_request(codec.encode(command)) == command


def test_every_game_world_and_car_has_a_small_picture():
    for key in ("game", "world", "car"):
        for option in CHOICES[key].options:
            assert 0 < picture_file(key, option).stat().st_size < 40_000
