"""The state machine, its file, and the terminal that asks its steps."""

import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

from anywheel_hub.gamepads.calibration import Calibration
from anywheel_hub.gamepads.device import Device
from anywheel_hub.gamepads.layout import Button, Layout, Pedal, Steering
from anywheel_hub.gamepads.wheel_file import WheelFile
from tests.rigs.gamepads import NO_REAL_DEVICES, GamepadHub, poses
from tests.rigs.processes import ANYWHEEL, free_port, isolated_env, wait_for_seat, wait_until
from tests.rigs.simulator import run_anywheel

LAYOUT = Layout('A "wheel"', Steering("w", 0, 1, 0, -1), Pedal("w", 1, 1, -1), Pedal("w", 2, 1, -1))


def wheel(*axes, buttons=()):
    return {"w": Device("w", LAYOUT.name, False, axes, frozenset(buttons))}


def confirm(calibration, *axes, buttons=()):
    calibration.observe(wheel(*axes, buttons=buttons))
    calibration.confirm()
    return calibration.step, calibration.problem


def test_each_slip_is_named_and_can_be_mended():
    steps = Calibration(wheel(None, None, None))
    assert confirm(steps, None, None, None) == ("left", "wheel_still")
    assert confirm(steps, 1, None, None) == ("right", None)
    assert confirm(steps, 1, None, None) == ("right", "wheel_still")
    assert confirm(steps, -1, None, None) == ("throttle", None)
    assert confirm(steps, 0, None, None) == ("throttle", "pedal_still")
    assert confirm(steps, 0, -1, None) == ("brake", None)
    assert confirm(steps, 0, 1, None) == ("rest", None)  # the throttle came up, but no brake went down
    assert confirm(steps, 0, 1, None) == ("throttle", "pedals_unclear")
    assert confirm(steps, 0, -1, None) == ("brake", None)
    assert confirm(steps, 0, -1, -1) == ("rest", None)  # with the throttle still down
    assert confirm(steps, 0.9, 1, 1) == ("rest", "off_centre")
    assert confirm(steps, 0.01, 1, 1, buttons=[0]) == ("action", None)
    assert steps.layout == LAYOUT
    assert confirm(steps, 0, 1, 1, buttons=[0, 3]) == ("handbrake", None)
    steps.observe(wheel(0, 1, 1))
    assert confirm(steps, 0, 1, 1, buttons=[3]) == ("handbrake", "button_taken")
    assert confirm(steps, 0, 1, 1) == ("camera", None)
    assert steps.layout.buttons == (Button("action", "w", 3),)


POSITION = st.none() | st.sampled_from([-1.0, 0.0, 1.0]) | st.floats(-1, 1)


@given(st.lists(st.none() | st.tuples(POSITION, POSITION, POSITION), min_size=20, max_size=60))
def test_no_fumbling_breaks_it(moments):
    steps = Calibration({})
    for axes in moments:
        devices = wheel(*axes) if axes else {}
        steps.observe(devices)
        steps.confirm()
        if layout := steps.layout:
            assert abs(layout.steering.read(devices)) <= 1
            assert 0 <= layout.throttle.read(devices) <= 1
    assert (steps.layout is None) == (steps.step in ("left", "right", "throttle", "brake", "rest"))


def save(folder, layout=LAYOUT):
    file = WheelFile(folder)
    file.change("w", layout)
    file.close()
    return file


def test_the_file_survives_notepad_and_can_be_emptied(tmp_path):
    save(tmp_path)
    path = tmp_path / "wheels.toml"
    assert path.read_text().startswith("version = 1")
    path.write_text(path.read_text(), "utf-8-sig", newline="\r\n")
    assert WheelFile(tmp_path).layouts == {"w": LAYOUT}
    assert save(tmp_path, None).error is None
    assert WheelFile(tmp_path).layouts == {}


@pytest.mark.parametrize(
    ("right", "wrong", "named"),
    [("version = 1", "version = 2", "version"), ("full = -1", "full = 1", "differ"), ("[[", "[", "line")],
)
def test_a_bad_file_is_explained_and_left_alone(tmp_path, right, wrong, named):
    save(tmp_path)
    path = tmp_path / "wheels.toml"
    path.write_text(text := path.read_text().replace(right, wrong))
    file = save(tmp_path)
    assert named in file.error
    assert (file.layouts, path.read_text()) == ({"w": LAYOUT}, text)


def test_calibrating_in_the_terminal(tmp_path):
    with GamepadHub() as hub:
        device = hub.wheel()

        def progress():
            return hub.ask("info")["gamepads"]["calibration"] or {}

        def enter(text=""):
            before = progress()
            print(text, file=terminal.stdin, flush=True)
            wait_until(lambda: progress() != before, 30)

        gave_up = run_anywheel(tmp_path, "calibrate", "--port", hub.port, env={"ANYWHEEL_LANG": "es"})
        assert (gave_up.returncode, "Cancelado" in gave_up.stdout, progress()) == (2, True, {})

        command = [*ANYWHEEL, "calibrate", "--port", str(hub.port)]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        with subprocess.Popen(command, env=isolated_env(tmp_path), **pipes) as terminal:
            wait_until(progress, 60)
            enter()
            for _ in poses(device, (device, 1, 1, -1), (device, 2, 1, -1)):
                enter()
            device.tap(6)
            wait_until(lambda: progress()["button"] == 7)
            enter()
            enter("f")
            said = terminal.communicate(timeout=60)[0]
        print(said)
        assert terminal.returncode == 0
        assert all(words in said for words in ("has not moved", "3/5  Press the throttle", "ready to drive"))
        device.move(1, -1)
        device.button(6)
        wait_until(lambda: "action" in wait_for_seat(hub.client, throttle=1).held)


def test_with_no_wheel_the_terminal_and_the_doctor_say_so(tmp_path):
    env = {"ANYWHEEL_GAMEPADS": "1", **NO_REAL_DEVICES}
    done = run_anywheel(tmp_path, "calibrate", "--port", free_port(), env=env)
    assert (done.returncode, "No wheel is plugged in" in done.stderr) == (2, True)
    options = ("--gamepads", "--bind", "127.0.0.1", "--port", free_port())
    assert "finds no gamepad" in run_anywheel(tmp_path, "doctor", *options, env=env).stdout
