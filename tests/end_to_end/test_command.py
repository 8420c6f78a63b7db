"""The `anywheel` command: its files, its exit status and its messages."""

import json
import socket
import sys

import numpy as np
import pytest
from PIL import Image

from tests.rigs.availability import require
from tests.rigs.processes import free_port
from tests.rigs.simulator import SMALL, read_telemetry, run_anywheel


def with_own_hub(port):
    return ("--port", port, "--bind", "127.0.0.1", "--world", "proving-ground")


def test_one_command_starts_both_leaves_its_files_and_stops_both(tmp_path):
    port = free_port()
    files = ("--screenshot", "a.png", "--telemetry", "a.csv", "--stats", "a.json")
    done = run_anywheel(
        tmp_path, *with_own_hub(port), "--headless", *SMALL, "--autopilot", "--seconds", 2, *files
    )
    assert (done.returncode, done.stderr) == (0, "")
    rows = read_telemetry(tmp_path / "a.csv")
    assert [row["time_s"] for row in rows] == pytest.approx(np.arange(1, 121) / 60, abs=1e-6)
    stats = json.loads((tmp_path / "a.json").read_text())
    assert stats["distance_m"] == pytest.approx(rows[-1]["x_m"] - rows[0]["x_m"], rel=0.02)
    assert 0 < stats["draw_calls"] < 150
    assert stats["assists"] == {"abs": True, "traction": True, "steering": True}
    with Image.open(tmp_path / "a.png") as picture:
        assert picture.size == (320, 180)
        red, _, blue = np.asarray(picture).astype(int).transpose(2, 0, 1)
    sky = (blue > 200) & (blue > red + 40)
    assert sky[:40].mean() > 0.2 > 0.01 > sky[120:].mean()
    with pytest.raises(ConnectionRefusedError):
        socket.create_connection(("127.0.0.1", port + 2))


def test_each_assist_can_be_switched_off(tmp_path):
    flags = ("--no-abs", "--no-traction-control", "--no-steering-assist")
    run_anywheel(tmp_path, *with_own_hub(free_port()), "--fast", "--seconds", 1, "--stats", "a.json", *flags)
    assert not any(json.loads((tmp_path / "a.json").read_text())["assists"].values())


def test_telemetry_is_the_same_at_any_frame_rate(tmp_path, hub):
    paces = {"fast": ["--fast"], "7": ["--frame-rate", 7], "50": ["--frame-rate", 50], "clock": []}
    common = ("drive", "--hub", hub.address, "--world", "proving-ground", "--autopilot", "--seconds", 3)
    for name, pace in paces.items():
        done = run_anywheel(tmp_path, *common, "--headless", *SMALL, *pace, "--telemetry", f"{name}.csv")
        assert done.returncode == 0, done.stderr
    assert len({(tmp_path / f"{name}.csv").read_bytes() for name in paces}) == 1
    assert read_telemetry(tmp_path / "fast.csv")[-1]["speed_mps"] > 5


@pytest.mark.parametrize(
    ("args", "cure"),
    [
        (["--world", "moon"], "proving-ground"),
        (["--at", "moon"], "start"),
        (["--car", "missing.toml"], "missing.toml"),
        (["--size", "big"], "1280x720"),
        (["--seconds", "nan"], "above 0"),
        (["--telemetry", "no/such/folder.csv"], "existing folder"),
        (["--screenshot", "picture.txt"], ".png"),
        (["--settings", "missing.toml"], "missing.toml"),
        (["--hub", "127.0.0.1:1"], "anywheel hub"),
    ],
)
def test_a_mistake_gets_one_message_with_the_cure(tmp_path, args, cure):
    done = run_anywheel(tmp_path, *with_own_hub(free_port()), "--headless", "--seconds", 0.1, *args)
    assert done.returncode == 2
    assert cure in done.stderr
    assert len(done.stderr.splitlines()) == 1


@pytest.mark.parametrize(
    ("args", "env", "words"),
    [
        ([], {"DISPLAY": ""}, "--headless"),
        (["--headless"], {"MESA_GL_VERSION_OVERRIDE": "2.1"}, "OpenGL 3.3"),
    ],
)
def test_a_missing_display_or_driver_is_explained(tmp_path, args, env, words):
    require(sys.platform == "linux", "X11 and Mesa")
    done = run_anywheel(tmp_path, *with_own_hub(free_port()), *args, env=env)
    assert done.returncode == 2
    assert words in done.stderr
    assert "Traceback" not in done.stderr
