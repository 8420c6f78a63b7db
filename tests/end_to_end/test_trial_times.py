"""The second task, the clocks and the markers, as the real command runs them through a real hub."""

import json
import subprocess
import sys
import time
from datetime import datetime

import numpy as np
import pytest
from PIL import Image
from pytest import approx

from anywheel_protocol import Client
from anywheel_study.measures.detection import detection_scores
from anywheel_study.report.trial_file import parse_trial
from tests.end_to_end.test_tasks import read_trial
from tests.rigs import opendrive
from tests.rigs.network import private_network
from tests.rigs.processes import Hub
from tests.rigs.simulator import run_anywheel

DRT = ("--task", "lane-keeping", "--secondary", "drt", "--trial", "trial.csv", "--stats", "stats.json")
SMALL = ("--headless", "--size", "320x180", "--quality", "low")


def drive(folder, hub, seconds, *more):
    done = run_anywheel(
        folder, "drive", "--hub", hub.address, *DRT, f"--task-option=seconds={seconds}", *more
    )
    assert done.returncode == 0, done.stderr
    return read_trial(folder / "trial.csv"), json.loads((folder / "stats.json").read_text())["task"]


def scores(folder):
    found = detection_scores(parse_trial((folder / "trial.csv").read_bytes(), ["time_s"]))
    return found["drt_hit_rate"].value, found["drt_reaction_time"].value


def test_a_fast_rehearsal_responds_and_is_delayed_in_simulated_time(tmp_path):
    settings = tmp_path / "hub.toml"
    settings.write_text("[script]\ndelay_ms = 200\nlost_after_s = 10\n")
    with Hub("--settings", settings) as hub:
        rows, facts = drive(tmp_path, hub, 8, "--fast", "--simulate", "0,0.1")
    assert scores(tmp_path) == (1, approx(0.25 + 0.1, abs=1e-5))  # the delay is no part of it
    onset = next(number for number, row in enumerate(rows) if row["event"] == "drt")
    assert [row["drt_lit"] for row in rows[onset:]].index("0") / 60 == approx(0.35 + 0.2, abs=1.5 / 60)
    assert (facts["secondary"], facts["picture_px"], facts["shaping"]["delay_ms"]) == (
        {"name": "drt"},
        None,
        200,
    )
    assert datetime.fromisoformat(facts["began"]).timestamp() == approx(
        float(rows[0]["wall_time_s"]), abs=0.002
    )


@pytest.mark.long
def test_a_replay_shows_the_light_when_the_drive_did(hub, tmp_path):
    rows, _ = drive(tmp_path, hub, 6, "--fast", "--simulate", "0,0.5", "--record", "drive.awr")
    onset_s = 4 + next(float(row["time_s"]) for row in rows if row["event"] == "drt")  # after the countdown
    for after_s, lit in ((0.3, True), (1.0, False)):
        at = ("--from", str(onset_s + after_s), "--seconds", "0.05", "--screenshot", "seen.png")
        done = run_anywheel(tmp_path, "replay", "drive.awr", *SMALL, *at)
        assert done.returncode == 0, done.stderr
        assert (Image.open(tmp_path / "seen.png").getpixel((96, 59)) == (255, 0, 0)) == lit


@pytest.mark.long
def test_check_warns_when_nothing_would_show_the_way(tmp_path):
    (tmp_path / "cross.xodr").write_text(opendrive.crossroads())
    task = ("drive", "--task", "lane-keeping", "--world", "cross.xodr", "--check")
    shown, hidden = (run_anywheel(tmp_path, *task, *more) for more in ((), ("--hide", "arrows")))
    assert "warnings" not in json.loads(shown.stdout)
    assert "nothing shows the way" in json.loads(hidden.stdout)["warnings"][0]


READER = """
import json, pylsl
names = ("Anywheel markers", "Anywheel car")
inlets = [pylsl.StreamInlet(pylsl.resolve_byprop("name", name, timeout=100)[0]) for name in names]
for inlet in inlets:
    inlet.open_stream(30)
markers, car = [], []
while not markers or markers[-1][0] != "end":
    sample, stamp = inlets[0].pull_sample(60)
    markers.append((sample[0], stamp, pylsl.local_clock()))
while (pulled := inlets[1].pull_sample(0.5))[0]:
    car.append(pulled)
print(json.dumps([markers, car, inlets[1].info().get_channel_labels()]))
"""


@pytest.mark.long
def test_an_lsl_readers_times_agree_with_the_logs(tmp_path):
    """LSL multicasts, so all of it runs in a network of its own. On Linux its clock is the hub's."""
    with private_network(), Hub() as hub, Client(hub.address) as client:
        reader = subprocess.Popen([sys.executable, "-c", READER], stdout=subprocess.PIPE)
        try:
            rows, facts = drive(tmp_path, hub, 8, *SMALL, "--simulate", "0,0", "--markers", "lsl")
            markers, car, channels = json.loads(reader.communicate(timeout=30)[0])
        finally:
            reader.kill()
            reader.wait()
        client.next_snapshot(5)
        wall_ahead_s = time.time() - time.perf_counter() - client.hub_ahead_ns / 1e9
    logged = []
    for row in rows:
        presses = (press.split("@") for press in row["presses"].split())
        logged += [(f"press:{button}", float(time_s)) for button, time_s in presses]
        logged += [(event, float(row["hub_time_s"])) for event in row["event"].split()]
        logged += [("drt_shown", float(row["drt_shown_s"]))] if row["drt_shown_s"] else []
    assert [name for name, *_ in markers] == [name for name, _ in logged]
    assert {"start", "drt", "drt_shown", "press:action", "end"} <= {name for name, _ in logged}
    errors_s = [stamp - time_s for (_, stamp, _), (_, time_s) in zip(markers, logged, strict=True)]
    assert max(map(abs, errors_s)) < 0.002
    assert all(stamp <= got for _, stamp, got in markers)
    hub_s, wall_s, lsl_s = (
        np.array([float(row[f"{it}_time_s"]) for row in rows]) for it in ("hub", "wall", "lsl")
    )
    assert wall_s - hub_s == approx(wall_ahead_s, abs=0.002)
    assert [stamp for _, stamp in car] == approx(lsl_s, abs=1e-5)
    assert car[-1][0] == approx([float(rows[-1][channel]) for channel in channels], abs=1e-5)
    assert facts["picture_px"] == [320, 180] and 52 <= facts["field_of_view_deg"][1] <= 62
    assert facts["frame_rate_hz"] > 0
