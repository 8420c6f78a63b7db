"""The real labyrinth, through a real hub."""

import os

import pytest

from anywheel_protocol import Client
from anywheel_renderer.scenes.ball.game import Labyrinth
from anywheel_renderer.scenes.ball.tilt import FULL_AXIS_G
from tests.rigs.desktop import Desktop
from tests.rigs.processes import Hub, Phone, wait_for_seat, wait_until
from tests.rigs.serial_line import SerialLine
from tests.rigs.simulator import SMALL, Simulator

# Each lean ends with the ball at rest in a corner, so it does not matter how late the next one comes.
LEANS = ((1, 1), (-1, 1), (1, -0.5), (-1, 0.25), (1, 1), (1, -1), (-0.5, 1), (1, 1), (-0.5, -1))
LAST_LEAN = (1, -1)


def wait_for_newest(scene, condition, what):
    """Reads only the end of the telemetry, which grows quickly under `--fast`."""

    def newest():
        assert scene.process.poll() is None, scene.output
        with (scene.folder / "drive.csv").open("rb") as file:
            file.seek(-1000, os.SEEK_END)
            values = map(float, file.read().split(b"\n")[-2].split(b",")[1:])
        row = dict(zip(Labyrinth.telemetry_columns, values, strict=True))
        return row if condition(row) else None

    return wait_until(newest, 30, what)


def rests_under(x, y):
    wanted = pytest.approx((x * FULL_AXIS_G, y * FULL_AXIS_G, 0, 0), abs=1e-6)
    return lambda row: (row["tilt_right_g"], row["tilt_forward_g"], row["vx_mps"], row["vy_mps"]) == wanted


def test_a_phone_finishes_the_maze(hub, client):
    client.command("tune", 10, kind="phone", lost_after_s=10)  # or a pause would level the board halfway
    with Phone(hub) as phone, Simulator(hub.address, "--fast", scene="ball") as scene:
        for lean in LEANS:
            phone.hold(*lean)
            row = wait_for_newest(scene, rests_under(*lean), f"the ball to rest under {lean}")
        assert (row["checkpoint"], row["falls"], row["finishes"]) == (4, 0, 0)
        phone.hold(*LAST_LEAN)
        wait_for_newest(scene, lambda row: row["finishes"], "the goal")
        stats = scene.stop()
        assert stats["finishes"] == 1 and stats["best_s"] == stats["last_s"] > row["timer_s"]


def test_a_microbit_tilts_from_its_starting_pose_and_changes_the_mode(tmp_path):
    with SerialLine(tmp_path / "port") as board, Hub("--serial", board.path) as hub:
        board.hold(b"256,0,-512,0\n")
        with Client(hub.address) as client:
            wait_for_seat(client, status="live", kind="microbit")
        with Simulator(hub.address, "--fast", "--board", "open", scene="ball") as scene:
            # Until it has been heard the scene is level too, so a change of mode shows that it has.
            board.hold(b"256,0,-512,1\n")
            row = wait_for_newest(scene, lambda row: row["bounce"], "bounce mode")
            assert (row["x_m"], row["y_m"]) == pytest.approx((0, 0), abs=1e-6)
            board.hold(b"0,0,-256,0\n")
            wait_for_newest(scene, lambda row: row["x_m"] < -1.2 and row["y_m"] > 0.8, "the far left")
            lean = pytest.approx((-0.25, 0.25), abs=0.01)
            wait_for_newest(scene, lambda row: (row["tilt_right_g"], row["tilt_forward_g"]) == lean, "a lean")


def test_the_keyboard_rolls_bounces_and_restarts_in_a_window(hub):
    with Desktop() as desktop, Simulator(hub.address, *SMALL, scene="ball", env=desktop.env) as scene:
        desktop.focus("Anywheel")
        desktop.xdotool("keydown", "Right", "keydown", "m")
        scene.wait_for(
            lambda row: row["bounce"] and row["x_m"] > scene.start["x_m"] + 0.3, "the ball to roll"
        )
        desktop.xdotool("keyup", "Right", "keyup", "m")
        scene.wait_for(lambda row: row["tilt_right_g"] < 0.01, "a level board")
        desktop.xdotool("key", "Escape")
        scene.wait_for(lambda row: (row["x_m"], row["timer_s"]) == (scene.start["x_m"], 0), "a new run")
