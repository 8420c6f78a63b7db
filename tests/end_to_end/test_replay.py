"""Drives recorded live through the hub, and replayed by the real command."""

import json
import subprocess
import sys
from types import SimpleNamespace

import numpy as np
import pytest

from anywheel_renderer.scenes.replay.tape import Tape
from tests.rigs.desktop import Desktop
from tests.rigs.processes import ANYWHEEL, Hub, Phone, isolated_env, wait_until
from tests.rigs.simulator import Simulator, read_telemetry, run_anywheel

TINY = ("--headless", "--size", "64x36", "--quality", "low")
SHORT = ("--world", "proving-ground", "--autopilot", "--fast", "--seconds", 2)
FULL_DISK = """
import resource, runpy
resource.setrlimit(resource.RLIMIT_FSIZE, (12_000, 12_000))
runpy.run_module("anywheel", run_name="__main__")
"""


@pytest.fixture(scope="module")
def hub():
    with Hub() as running:
        yield running


@pytest.fixture(scope="module")
def crash(tmp_path_factory):
    """A phone drives into the city's buildings in real time, is put back on the road, and drives on."""
    path = tmp_path_factory.mktemp("live") / "crash.awr"
    options = (*TINY, "--at", "city", "--record", path)
    with Hub() as hub, Phone(hub) as phone, Simulator(hub.address, *options, world="valley") as simulator:
        phone.hold(0.35, 1.0)
        simulator.wait_for(lambda row: row["collisions"], "a collision")
        phone.hold(-0.2, 1.0, held=["reset"])
        simulator.wait_for(lambda row: row["steer"] < 0, "the other way")
        stats = simulator.stop()
        assert stats["collisions"] and stats["resets"] == 1
        return SimpleNamespace(
            path=path, stats=stats, telemetry=(simulator.folder / "drive.csv").read_bytes()
        )


@pytest.mark.parametrize("pace", [("--fast",), (*TINY, "--frame-rate", 0.7), (*TINY, "--frame-rate", 3.3)])
def test_a_live_drive_with_collisions_replays_to_identical_telemetry(crash, tmp_path, pace):
    done = run_anywheel(tmp_path, "replay", crash.path, *pace, "--telemetry", "t.csv", "--stats", "s.json")
    assert done.returncode == 0, done.stderr
    assert (tmp_path / "t.csv").read_bytes() == crash.telemetry
    stats = json.loads((tmp_path / "s.json").read_text())
    assert stats["replay"]["agrees"] and "phone" in stats["replay"]["shaping"][0]["kinds"]
    for key in ("seconds", "collisions", "resets", "distance_m"):
        assert stats[key] == crash.stats[key]


def test_in_a_window_keys_and_clicks_pause_and_seek_and_no_row_is_lost(crash, tmp_path):
    def knob():
        """How far along the timeline it is. The bar runs from 138 to 502 in this window."""
        white = np.flatnonzero(desktop.picture((128, 440, 512, 441))[0].min(axis=1) > 225)
        return (white.mean() - 10) / 364 if len(white) else np.nan

    def press(*keys, until):
        desktop.xdotool(*keys)
        wait_until(lambda: abs(knob() - until) < 0.01, 20, f"the knob to be at {until} after {keys}")

    command = [*ANYWHEEL, "replay", crash.path, "--size", "640x480", "--quality", "low"]
    command += ["--telemetry", "t.csv", "--stats", "s.json"]
    with Desktop() as desktop:
        process = subprocess.Popen(command, cwd=tmp_path, env=isolated_env(tmp_path) | desktop.env)
        try:
            desktop.focus("Replay")
            press("key", "Home", "space", "End", until=1.0)  # it plays on between Home and the pause
            press("key", "Home", until=0.0)
            press("mousemove", 411, 440, "click", 1, until=0.75)
            press("key", "Right", until=1.0)
            press("key", "Left", until=max(1 - 5 / crash.stats["seconds"], 0.0))
            press("mousemove", 229, 440, "click", 1, until=0.25)
            process.terminate()
            assert process.wait(30) == 0
        finally:
            process.kill()
    stats = json.loads((tmp_path / "s.json").read_text())
    assert stats["replay"]["playhead_s"] == pytest.approx(crash.stats["seconds"] / 4, abs=0.02)
    assert (tmp_path / "t.csv").read_bytes() == crash.telemetry


def test_a_kill_loses_less_than_a_second(hub, tmp_path):
    with Simulator(hub.address, *TINY, "--autopilot", "--record", tmp_path / "a.awr") as simulator:
        simulator.wait_for(lambda row: row["time_s"] > 1.5, "two seconds")
        simulator.process.kill()
        simulator.process.wait()
        rows = read_telemetry(simulator.folder / "drive.csv")
    tape = Tape(tmp_path / "a.awr")
    assert tape.cut and tape.steps / 360 > rows[-1]["time_s"] - 1
    assert tape.motion(360).cars[0].position[0] == rows[59]["x_m"]


@pytest.mark.skipif(sys.platform == "win32", reason="needs a limit on the size of files")
@pytest.mark.skipif(sys.platform == "win32", reason="needs a limit on the size of files")
def test_a_full_disk_warns_and_the_drive_goes_on(hub, tmp_path):
    options = ("--hub", hub.address, *SHORT, "--record", "a.awr", "--stats", "s.json")
    done = run_anywheel(tmp_path, "drive", *options, command=[sys.executable, "-B", "-c", FULL_DISK])
    assert (done.returncode, done.stderr.count("Recording to a.awr has stopped")) == (0, 1)
    assert json.loads((tmp_path / "s.json").read_text())["seconds"] == 2
    assert Tape(tmp_path / "a.awr").cut


@pytest.mark.skipif(sys.platform != "linux", reason="needs a window that cannot open")
@pytest.mark.parametrize(("old", "cause"), [(b"mine", "already exists"), (None, "no display")])
def test_a_start_that_fails_leaves_the_folder_as_it_was(hub, tmp_path, old, cause):
    path = tmp_path / "a.awr"
    if old:
        path.write_bytes(old)
    options = ("--hub", hub.address, "--world", "proving-ground", "--record", path)
    done = run_anywheel(tmp_path, "drive", *options, env={"DISPLAY": ""})
    assert done.returncode == 2 and cause in done.stderr
    assert (path.read_bytes() if path.exists() else None) == old
