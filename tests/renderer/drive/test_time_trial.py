"""A time trial: its sectors, ghosts, medals, boards and retry, and the file that keeps its runs."""

import contextlib
from datetime import date

import msgspec
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from anywheel_protocol import Reading, SeatState, UserError
from anywheel_renderer import best_runs
from anywheel_renderer.best_runs import BestRuns, Driver, Run
from anywheel_renderer.drive.drive import Drive

PATH = np.tile([0, 0, 0, 1, 0, 0, 0], (3, 1)).astype("<f4").tobytes()
ANA, BEN = Driver("Ana", "", "phone", False), Driver("Ben", "", "microbit", False)


@pytest.fixture(autouse=True)
def own_settings(tmp_path, monkeypatch):
    monkeypatch.setenv("ANYWHEEL_CONFIG_DIR", str(tmp_path))


def hold(drive, seconds, name="Ana", kind="phone", **controls):
    drive.receive(Reading(True, seats=[SeatState(0, "live", kind, name, name, **controls)]), {})
    for _ in range(round(seconds * 360)):
        drive.tick()
    return drive.state().display


def lap(drive, **who):
    hold(drive, 0.1, **who)
    while (display := hold(drive, 1, throttle=1, **who)).race.phase != "podium":
        assert drive.time_s < 200
    return display


def test_a_lap_is_timed_kept_and_then_raced_against():
    drive = Drive("sprint", mode="time-trial", beginner=True)
    first = lap(drive, name="G29", kind="gamepad", raw={"wheel_deg": 0.0})
    (run,) = drive.stats()["time_trial"]["runs"]
    assert sum(run["sectors_s"]) == pytest.approx(run["seconds"], abs=0.005)
    assert all(10 < seconds < 25 for seconds in run["sectors_s"])
    assert (run["medal"], run["kind"], run["beginner"]) == ("bronze", "wheel", True)
    assert [(row.name, row.kind) for row in first.time_trial.by_controller] == [("G29", "wheel")]
    held_on = hold(drive, 2, "G29", "gamepad", throttle=1, raw={"wheel_deg": 0.0})
    assert held_on.race.phase == "podium"

    later = Drive("sprint", mode="time-trial", beginner=True)
    hold(later, 0.1, "G29", "gamepad", raw={"wheel_deg": 0.0})
    again = hold(later, 6.04, "G29", "gamepad", throttle=1, raw={"wheel_deg": 0.0}).time_trial
    (ghost,) = again.ghosts
    assert ghost.is_own and again.best_sectors_s == tuple(run["sectors_s"])
    assert ghost.position == pytest.approx(later.state().cars[0].motion.position, abs=0.5)

    hold(later, 0.1)
    stranger = hold(later, 2, throttle=1).time_trial
    assert ([it.is_own for it in stranger.ghosts], stranger.best_sectors_s) == ([False], ())


def test_medals_allow_for_a_wet_road():
    dry, wet = (
        Drive("sprint", mode="time-trial", weather=sky).stats()["time_trial"]["medals_s"]
        for sky in ("clear", "rain")
    )
    assert all(wet[medal] > 1.05 * dry[medal] for medal in dry)


def test_the_reset_button_starts_again_from_the_line_within_two_seconds():
    drive = Drive("sprint", mode="time-trial")
    hold(drive, 0.1)
    assert hold(drive, 4, throttle=1).race.standings[0].along_m > 5
    race = hold(drive, 1.6, presses={"reset": 1}).race
    assert race.phase == "racing" and race.time_s < 0.2 and race.standings[0].along_m < 0
    assert drive.stats()["time_trial"]["runs"] == []


@pytest.mark.long
@pytest.mark.parametrize("world", ["sprint", "canyon", "glacier"])
def test_a_hard_rival_earns_gold_and_an_easy_one_does_not(world):
    medals = []
    for strength in ("hard", "easy"):
        drive = Drive(world, mode="time-trial", autopilot=True, strength=strength)
        while not drive.mode.finished:
            drive.step(seconds=1)
        medals.append(drive.stats()["time_trial"]["runs"][0]["medal"])
    assert medals[0] == "gold" and medals[1] in ("silver", "bronze")


def test_a_driver_keeps_their_best_ever_and_their_best_today(tmp_path, monkeypatch):
    class Yesterday(date):
        today = classmethod(lambda cls: date(2020, 1, 1))

    with monkeypatch.context() as patch:
        patch.setattr(best_runs, "date", Yesterday)
        BestRuns(tmp_path, "sprint").add(Run(ANA, (10, 10, 10), PATH))
    one, other = BestRuns(tmp_path, "sprint"), BestRuns(tmp_path, "sprint")
    other.add(Run(BEN, (11, 11, 11), PATH))
    for seconds in (12, 13):
        one.add(Run(ANA, (seconds,) * 3, PATH))
    kept = BestRuns(tmp_path, "sprint")
    assert [(run.driver.name, run.seconds) for run in kept.today()] == [("Ben", 33), ("Ana", 36)]
    assert kept.best_of(ANA).seconds == 30
    assert BestRuns(tmp_path, "canyon").today() == []


@settings(max_examples=60)
@given(st.data())
def test_a_damaged_file_is_set_aside_or_read_soundly(tmp_path_factory, data):
    folder = tmp_path_factory.mktemp("runs")
    BestRuns(folder, "sprint").add(Run(ANA, (10, 10, 10), PATH))
    (path,) = folder.iterdir()
    packed = path.read_bytes()
    at = data.draw(st.integers(0, len(packed)))
    path.write_bytes(damaged := packed[:at] + data.draw(st.binary(max_size=3)) + packed[at + 2 :])
    with contextlib.suppress(UserError):
        assert all(np.isfinite(run.poses).all() for run in BestRuns(folder, "sprint").today())
    assert [file.read_bytes() for file in folder.iterdir()] == [damaged]


def test_a_newer_file_is_refused_and_left_alone(tmp_path):
    BestRuns(tmp_path, "sprint").clear()
    (path,) = tmp_path.iterdir()
    path.write_bytes(msgspec.msgpack.encode({"version": 2}))
    with pytest.raises(UserError, match="newer Anywheel"):
        BestRuns(tmp_path, "sprint")
