"""The real hub as a process, with SDL's virtual joysticks to plug into it."""

import contextlib
import json
import socket
import sys
from pathlib import Path

from anywheel_protocol import Client
from tests.rigs.processes import Hub, wait_until

# SDL then passes over every real device, but not the virtual ones.
NO_REAL_DEVICES = {"SDL_GAMECONTROLLER_IGNORE_DEVICES_EXCEPT": "0xffff/0xffff"}

A, B, X, Y, BACK, DPAD_UP, DPAD_DOWN, DPAD_LEFT, DPAD_RIGHT = 0, 1, 2, 3, 4, 11, 12, 13, 14
LEFT_TRIGGER, RIGHT_TRIGGER = 4, 5

_DRIVER = str(Path(__file__).with_name("gamepad_driver.py"))


class GamepadHub(Hub):
    command = (sys.executable, "-P", _DRIVER)  # -P: the other rigs must not hide modules

    def __init__(self, *args, env=None):
        self._stack = contextlib.ExitStack()
        self._door = self._stack.enter_context(socket.create_server(("127.0.0.1", 0)))
        self._door.settimeout(60)
        rig = {"RIG_PORT": str(self._door.getsockname()[1]), **NO_REAL_DEVICES}
        super().__init__("--gamepads", *args, env=rig | (env or {}))

    def __enter__(self):
        super().__enter__()
        self._line = self._stack.enter_context(self._door.accept()[0])
        self._line.settimeout(60)
        self._answers = self._stack.enter_context(self._line.makefile("r"))
        self.client = self._stack.enter_context(Client(self.address))
        return self

    def __exit__(self, *_):
        self._stack.close()
        super().__exit__()

    def order(self, *order):
        """Runs a method of `gamepad_driver.Hands`."""
        self._line.sendall(json.dumps(order).encode() + b"\n")
        answer = self._answers.readline()
        assert answer, self.output
        return json.loads(answer)

    def ask(self, name, **args):
        return self.client.command(name, timeout_s=20, **args)

    def devices(self):
        return {device["device"]: device for device in self.ask("info")["gamepads"]["devices"]}

    def pad(self, name="Pad"):
        return Joystick(self, name, "GAMECONTROLLER", 6, 15, 0)

    def wheel(self, name="Wheel", axes=3):
        return Joystick(self, name, "WHEEL", axes, 8, 1)

    def pedals(self, name="Pedals"):
        return Joystick(self, name, "UNKNOWN", 2, 0, 0)


class Joystick:
    """Plugging, unplugging and `move` each wait until the hub has seen it."""

    def __init__(self, hub, *shape):
        self._hub = hub
        before = hub.devices().keys()
        self.number = hub.order("plug", *shape)
        (self.key,) = wait_until(lambda: hub.devices().keys() - before, 30, "the hub to see the device")

    def unplug(self):
        self._hub.order("unplug", self.number)
        wait_until(lambda: self.key not in self._hub.devices(), what="the hub to miss the device")

    def set_axis(self, axis, value):
        return self._hub.order("set", self.number, "Axis", axis, round(value * 32767))

    def move(self, axis, value):
        def has_arrived():
            return abs((self._hub.devices()[self.key]["axes"][axis] or 0.0) - value) < 0.001

        self.set_axis(axis, value)
        wait_until(has_arrived, what=f"axis {axis} to reach {value}")

    def button(self, number, is_down=True):
        self._hub.order("set", self.number, "Button", number, int(is_down))

    def tap(self, number):
        self._hub.order("tap", self.number, number)

    def hat(self, bits):
        self._hub.order("set", self.number, "Hat", 0, bits)


def poses(wheel, throttle, brake):
    """Strikes each pose of a calibration in turn. A pedal is (device, axis, rest, full)."""
    for value, step in ((-1, "left"), (1, "right")):
        wheel.move(0, value)
        yield step
    for (device, axis, rest, full), step in ((throttle, "throttle"), (brake, "brake")):
        device.move(axis, full)
        yield step
        device.move(axis, rest)
    wheel.move(0, 0)
    yield "rest"


def calibrate(hub, wheel, throttle=None, brake=None):
    progress = hub.ask("calibrate", action="start")["calibration"]
    for step in poses(wheel, throttle or (wheel, 1, 1, -1), brake or (wheel, 2, 1, -1)):
        assert (progress["step"], progress["problem"]) == (step, None)
        progress = hub.ask("calibrate", action="next")["calibration"]
    assert hub.ask("calibrate", action="finish")["calibrated"]
