"""The real rover, through a real hub."""

import json

import numpy as np

from tests.rigs.desktop import Desktop
from tests.rigs.processes import Phone, wait_until
from tests.rigs.simulator import SMALL, Simulator, read_telemetry, run_anywheel

WANDERER = """
import random, time
while True:
    motors(random.random(), hash(str(time.time())) % 10 / 10)
    time.sleep(random.random() / 10)
"""


def rover(folder, hub, *args):
    done = run_anywheel(folder, "rover", "--hub", hub.address, *args)
    assert done.returncode == 0, done.stderr
    return done


def test_a_phone_drives_into_the_wall_and_the_bumper_shows_it(hub):
    with Phone(hub) as phone, Simulator(hub.address, "--headless", *SMALL, scene="rover") as scene:
        assert not scene.start["bumper"]
        phone.hold(y=1.0)
        hit = scene.wait_for(lambda row: row["bumper"], "the bumper", 60)
        assert hit["x_m"] > 1.48 and hit["bumper_left"] and hit["bumper_right"]
        assert scene.stop()["bumps"] == 1


def test_the_line_follower_completes_a_lap_on_the_line(hub, tmp_path):
    outputs = ("--stats", "stats.json", "--telemetry", "run.csv")
    rover(tmp_path, hub, "--program", "line-follower", "--fast", "--seconds", 25, *outputs)
    stats = json.loads((tmp_path / "stats.json").read_text())
    assert (stats["laps"], stats["bumps"], stats["program"]["state"]) == (1, 0, "running")
    assert all(any(row[f"floor_{n}"] for n in "1234") for row in read_telemetry(tmp_path / "run.csv"))


def test_a_program_gives_the_same_run_at_any_frame_rate(hub, tmp_path):
    (tmp_path / "wander.py").write_text(WANDERER)
    runs = []
    for pace in (["--fast"], ["--headless", *SMALL], ["--headless", *SMALL, "--frame-rate", 7]):
        rover(tmp_path, hub, "--program", "wander.py", "--seconds", 1, "--telemetry", "run.csv", *pace)
        runs.append(read_telemetry(tmp_path / "run.csv"))
    assert runs[0] == runs[1] == runs[2] and len({row["motor_left"] for row in runs[0]}) > 5


def test_an_error_shows_in_the_window_and_escape_reloads_the_file(hub, tmp_path):
    def red_pixels():
        red, green, _ = np.moveaxis(desktop.picture((0, 50, 110, 200)).astype(int), 2, 0)
        return ((red > 230) & (green < 120)).sum()

    path = tmp_path / "mine.py"
    path.write_text("motors(1, 1)\nwiat(1)\n")
    window = ("--size", "480x360", "--quality", "low", "--program", path)
    with Desktop() as desktop, Simulator(hub.address, *window, scene="rover", env=desktop.env) as scene:
        desktop.focus("Anywheel")
        assert "mine.py, line 2: NameError" in scene.output and "Traceback" not in scene.output
        wait_until(lambda: red_pixels() > 100, 30, "the error's card")
        path.write_text("print('mended')\nmotors(1, 1)\nwait(600)\n")
        desktop.xdotool("key", "Escape")
        scene.wait_for(lambda row: row["speed_mps"] > 0.1, "the robot to move")
        assert "mended" in scene.output
        wait_until(lambda: red_pixels() < 100, 30, "the card to go")
