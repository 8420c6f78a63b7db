"""A joystick made with uinput, which notes every force that it is told to play."""

import contextlib
import math
import select
import threading
from dataclasses import dataclass

import evdev
from evdev import ecodes

from tests.rigs.processes import wait_until

PAD_BUTTONS = [ecodes.BTN_A, ecodes.BTN_B, ecodes.BTN_X, ecodes.BTN_Y, ecodes.BTN_TL, ecodes.BTN_TR]

_FULL = 32767
_AXES = (ecodes.ABS_X, ecodes.ABS_Y, ecodes.ABS_Z, ecodes.ABS_RX, ecodes.ABS_RY, ecodes.ABS_RZ)
_KINDS = {
    ecodes.FF_CONSTANT: ("constant", lambda effect: effect.ff_constant_effect.level / _FULL),
    ecodes.FF_SPRING: ("spring", lambda effect: effect.ff_condition_effect[0].right_coeff / _FULL),
    ecodes.FF_PERIODIC: ("sine", lambda effect: effect.ff_periodic_effect.magnitude / _FULL),
    ecodes.FF_RUMBLE: ("rumble", lambda effect: effect.ff_rumble_effect.strong_magnitude / 0xFFFF),
}


@dataclass
class Played:
    kind: str
    strength: float
    direction: int
    ends_s: float
    """On the clock of `time.monotonic`, unless it is played again."""


class Device:
    def __init__(self, hub, usb_id, buttons, effects):
        self._hub, self._uploaded, self._closed = hub, {}, False
        self.motor = 0  # at 1 a constant force turns it as Linux's docs say, and at -1 the other way
        self.played = {}  # the newest, by the effect's number
        axes = [(axis, evdev.AbsInfo(0, -_FULL, _FULL, 0, 0, 0)) for axis in _AXES]
        abilities = {ecodes.EV_KEY: buttons, ecodes.EV_ABS: axes, ecodes.EV_FF: effects}
        self._device = evdev.UInput(abilities, "Test device", *usb_id, max_effects=16)
        self._thread = threading.Thread(target=self._answer, daemon=True)
        self._thread.start()
        (self.key,) = wait_until(hub.devices, 60, "the hub to see the device")

    def move(self, axis, value):
        def has_arrived():
            return abs((self._hub.devices()[self.key]["axes"][axis] or 0.0) - value) < 0.01

        self._device.write(ecodes.EV_ABS, _AXES[axis], round(value * _FULL))
        self._device.syn()
        wait_until(has_arrived, 30, f"axis {axis} to reach {value}")

    def close(self):
        self._closed = True
        self._thread.join()
        self._device.close()
        if self._hub.process.poll() is None:
            wait_until(lambda: not self._hub.devices(), 60, "the hub to miss the device")

    def _answer(self):
        """An upload blocks its caller until the device has answered."""
        while not self._closed:
            if select.select([self._device.fd], [], [], 0.1)[0]:
                with contextlib.suppress(BlockingIOError):
                    for event in self._device.read():
                        self._take(event)

    def _take(self, event):
        device = self._device
        if (event.type, event.code) == (ecodes.EV_UINPUT, ecodes.UI_FF_UPLOAD):
            upload = device.begin_upload(event.value)
            self._uploaded[upload.effect.id] = upload.effect
            device.end_upload(upload)
        elif (event.type, event.code) == (ecodes.EV_UINPUT, ecodes.UI_FF_ERASE):
            device.end_erase(device.begin_erase(event.value))
        elif (event.type, event.code) == (ecodes.EV_FF, ecodes.FF_AUTOCENTER) and event.value:
            self.played[event.code] = Played("autocentre", event.value / 0xFFFF, 0, math.inf)
        elif event.type == ecodes.EV_FF and event.code in self._uploaded:
            effect = self._uploaded[event.code]
            kind, strength = _KINDS[effect.type]
            length_s = (effect.ff_replay.length or math.inf) / 1000 * event.value if event.value else 0
            self.played[event.code] = Played(
                kind, strength(effect.u), effect.direction, event.timestamp() + length_s
            )
            if self.motor and kind == "constant" and event.value:
                rightward = -math.sin(effect.direction / 0x10000 * math.tau) * strength(effect.u)
                device.write(ecodes.EV_ABS, _AXES[0], round(self.motor * rightward * _FULL / 10))
                device.syn()
