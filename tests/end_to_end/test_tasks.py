"""Tasks as the real command runs them, through a real hub."""

import csv
import json

import pytest

from anywheel_protocol.trial import EVENTS, TRIAL_COLUMNS
from tests.rigs.processes import Phone, wait_until
from tests.rigs.simulator import Simulator, run_anywheel


def read_trial(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def event_times(rows):
    return {event: float(row["time_s"]) for row in rows for event in row["event"].split()}


def test_a_scripted_drivers_reaction_time_can_be_read_to_one_row(hub, tmp_path):
    task = ("--task", "braking", "--task-option", "signals=1", "--simulate", "0.01,0.35")
    outputs = ("--trial", "trial.csv", "--stats", "stats.json")
    done = run_anywheel(tmp_path, "drive", "--hub", hub.address, "--fast", *task, *outputs)
    assert done.returncode == 0, done.stderr
    rows, facts = (
        read_trial(tmp_path / "trial.csv"),
        json.loads((tmp_path / "stats.json").read_text())["task"],
    )
    times = event_times(rows)
    assert list(rows[0]) == list(TRIAL_COLUMNS)
    assert list(times) == ["start", "signal", "brake", "stopped", "green", "end"]
    assert set(times) <= set(EVENTS)
    assert times["brake"] - times["signal"] == pytest.approx(0.25 + 0.35, abs=1 / 60)
    assert len(rows) == round(times["end"] * 60) + 1
    assert (facts["finished"], facts["device"], facts["options"]["hold_speed"]) == (True, "script", True)


def test_a_phone_does_a_task_and_its_own_input_and_its_dropout_are_logged(hub, tmp_path):
    path = tmp_path / "trial.csv"
    task = ("--task", "lane-keeping", "--task-option", "seconds=60", "--trial", path)
    view = ("--headless", "--size", "160x90", "--quality", "low")
    with Phone(hub) as phone, Simulator(hub.address, *task, *view, world="course") as simulator:
        phone.hold(y=1.0)
        wait_until(path.exists, 30, "the countdown to end")
        phone.hold(x=0.05)
        simulator.wait_for(lambda row: row["speed_mps"] > 3 and row["throttle"] == 0, "the held speed")
        phone.go_silent()
        simulator.wait_for(lambda row: row["steer"] == 0, "the dropout")
        facts = simulator.stop()["task"]
    rows = read_trial(path)
    coasting = [row for row in rows if row["raw_x"] == "0.05" and row["live"] == "1"]
    assert {(row["throttle"], row["raw"]) for row in coasting} == {("0", '{"x":0.05,"y":0.0}')}
    assert "dropout" in event_times(rows)
    assert "end" not in event_times(rows)
    assert facts["dropout_s"] > 0
    assert (facts["finished"], facts["device"], facts["camera_changed"]) == (False, "phone", False)
    assert "dead_zone" in facts["shaping"]


def test_check_prints_every_option_without_a_hub(tmp_path):
    done = run_anywheel(tmp_path, "drive", "--task", "obstacle", "--task-option", "runs=2", "--check")
    options = {"seed": 1, "hold_speed": True, "speed_kmh": 40, "runs": 2}
    assert (done.returncode, json.loads(done.stdout)) == (0, {"task_options": options})


def test_a_trial_without_a_task_is_refused(tmp_path):
    done = run_anywheel(tmp_path, "drive", "--trial", "trial.csv")
    assert done.returncode == 2
    assert "--trial needs --task" in done.stderr
