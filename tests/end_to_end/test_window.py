"""Real key presses in a real window."""

import os
import subprocess
import sys

import numpy as np
import pytest

from tests.end_to_end.test_driving import assert_moves_then_turns_right
from tests.rigs.desktop import Desktop
from tests.rigs.processes import wait_for_seat, wait_until
from tests.rigs.simulator import Simulator

WINDOW = ("--size", "480x360", "--quality", "low")


@pytest.fixture
def desktop():
    with Desktop() as running:
        yield running


@pytest.fixture
def simulator(desktop, hub, client):
    with Simulator(hub.address, *WINDOW, env=desktop.env) as running:
        running.window = desktop.focus("Anywheel")
        wait_for_seat(client, kind="keyboard", status="live")
        yield running


@pytest.mark.parametrize(("go", "right"), [("Up", "Right"), ("w", "d")])
def test_keys_drive_the_car(desktop, simulator, go, right):
    desktop.xdotool("keydown", go)
    assert_moves_then_turns_right(simulator, lambda: desktop.xdotool("keydown", right))


def test_r_returns_to_the_road_and_escape_to_the_start(desktop, simulator):
    desktop.xdotool("keydown", "Up", "keydown", "Right")
    simulator.wait_for(lambda row: row["off_road"], "the car to leave the road")
    desktop.xdotool("keyup", "Up", "keyup", "Right", "key", "r")
    start = simulator.start
    simulator.wait_for(
        lambda row: abs(row["y_m"] - start["y_m"]) < 0.3 and abs(row["yaw_deg"]) < 2, "the lane"
    )
    desktop.xdotool("keydown", "Up")
    simulator.wait_for(lambda row: row["x_m"] > start["x_m"] + 25, "the car to drive on")
    desktop.xdotool("keyup", "Up")
    simulator.wait_for(lambda row: row["throttle"] == 0, "the pedal to rise")  # or it drives off again
    desktop.xdotool("key", "Escape")
    simulator.wait_for(lambda row: abs(row["x_m"] - start["x_m"]) < 0.5, "the start")


def test_losing_the_focus_lets_go_of_the_throttle(desktop, simulator, client):
    desktop.xdotool("keydown", "w")
    wait_for_seat(client, throttle=1.0)
    root = desktop.xdotool("search", "--maxdepth", "0", "--name", "").split()[0]
    desktop.xdotool("mousemove", 1200, 700, "windowfocus", root)
    wait_for_seat(client, throttle=0.0, status="live")


def test_i_cycles_the_input_and_the_label_shows_it(desktop, simulator, client):
    def lamp():
        red, green, _ = desktop.picture((16, 21, 17, 22))[0, 0]
        return "green" if green > 180 > red else "red" if red > 200 > green else None

    wait_until(lambda: lamp() == "green", what="the label to say connected")
    for kind in ("keyboard", "xr", "microbit"):
        desktop.xdotool("key", "i")
        wait_for_seat(client, pinned=kind)
    wait_until(lambda: lamp() == "red", what="the label to say not connected")


def test_c_changes_the_camera_and_f1_shows_help(desktop, simulator):
    def middle():
        return desktop.picture((160, 60, 320, 300))

    chase = wait_until(lambda: [picture] if (picture := middle()).mean() > 80 else None, what="a picture")[0]
    desktop.xdotool("key", "c")
    wait_until(lambda: np.abs(middle() - chase).mean() > 15, what="the cockpit")
    desktop.xdotool("key", "c")
    wait_until(lambda: np.abs(middle() - chase).mean() < 3, what="the chase view again")
    desktop.xdotool("key", "F1")
    wait_until(lambda: middle().mean() < 0.6 * chase.mean(), what="the help's dark panel")


def test_any_size_of_window_is_filled(desktop, simulator):
    desktop.xdotool("windowsize", "--sync", simulator.window, 500, 1)
    simulator.wait_for(lambda row: True, "the simulator to carry on")
    desktop.xdotool("windowsize", "--sync", simulator.window, 900, 500)
    wait_until(lambda: desktop.picture((896, 2, 898, 4))[0, 0, 2] > 150, what="sky in the top right corner")
    assert desktop.picture((450, 496, 452, 498)).min() > 20


def test_the_route_that_an_m1_mac_takes_delivers_every_key(desktop):
    """pyglet's own loop, one turn at a time. Only that much of it can run here."""
    program = """
from anywheel_renderer.shell import cocoa, window
cocoa.loses_events = lambda: True
shown, changes = window.Window("Anywheel", (64, 64)), []
while len(changes := changes + [keys for keys in shown.poll(in_menu=False).held if keys]) < 3:
    pass
print(changes)
"""
    command = [sys.executable, "-c", program]
    with subprocess.Popen(command, env=os.environ | desktop.env, stdout=subprocess.PIPE, text=True) as child:
        try:
            desktop.focus("Anywheel")
            desktop.xdotool("key", "w", "a", "d")
            assert child.communicate(timeout=30)[0] == "[('w',), ('a',), ('d',)]\n"
        finally:
            child.kill()


def test_a_restarted_window_has_its_seat_back(desktop, hub, client, tmp_path):
    env = desktop.env | {"ANYWHEEL_CACHE_DIR": str(tmp_path)}
    sources = []
    for _ in range(2):
        with Simulator(hub.address, *WINDOW, env=env):
            sources.append(wait_for_seat(client, kind="keyboard", status="live").source)
        wait_until(lambda: client.latest().seat(0).status != "live", what="the keyboard to fall silent")
    assert sources[0] == sources[1]
