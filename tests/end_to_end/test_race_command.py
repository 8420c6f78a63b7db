"""`anywheel drive --race`."""

import json

import pytest

from anywheel.commands.game_flags import check_game_flags
from anywheel_protocol import UserError
from anywheel_protocol.drive_spec import DriveSpec
from tests.rigs.processes import Hub
from tests.rigs.racers import write_town
from tests.rigs.simulator import run_anywheel


def test_on_the_autopilot_a_race_starts_and_ends_by_itself_and_reports_its_results(tmp_path):
    town = write_town(tmp_path, blocks=1, block_m=80)
    race = ("--race", 2, "--rivals", 1, "--strength", "hard", "--autopilot")
    with Hub() as hub:
        done = run_anywheel(
            tmp_path, "--world", town, *race, "--fast", "--stats", "s.json", "--hub", hub.address
        )
    assert done.returncode == 0, done.stderr
    results = json.loads((tmp_path / "s.json").read_text())["race"]["results"]
    assert [(it["place"], len(it["lap_times_s"])) for it in results] == [(1, 2), (2, 2)]
    assert len({it["name"] for it in results}) == 2
    assert all(it["seconds"] == pytest.approx(sum(it["lap_times_s"]), abs=0.002) for it in results)


@pytest.mark.parametrize(
    ("flags", "cure"),
    [(("--rivals", 3), "--race 3"), (("--seats", 1, "--further-car", "hatch"), "--seats 2")],
)
def test_flags_that_lack_another_say_which(tmp_path, flags, cure):
    done = run_anywheel(tmp_path, "drive", *flags)
    assert done.returncode and cure in done.stderr


@pytest.mark.parametrize(
    ("mode", "options", "words"),
    [
        ("time-trial", {"seats": 4}, "one driver at a time"),
        ("time-trial", {"race": 3}, "--race does nothing"),
        ("open-day", {"rivals": 0}, "--rivals does nothing"),
        ("heats", {"autopilot": True}, "--autopilot does nothing"),
        ("race", {"clear_laps": True}, "--clear-laps does nothing"),
    ],
)
def test_a_flag_that_the_game_would_ignore_is_refused(mode, options, words):
    check_game_flags(DriveSpec(mode=mode, seats=1), mode, strength_given=False)
    with pytest.raises(UserError, match=words):
        check_game_flags(DriveSpec(mode=mode, **options), mode, strength_given=False)
