"""Runs inside the emulated computer: the real hub and SDL, against devices that the kernel offers."""

import contextlib
import signal
import time

from evdev import ecodes

from anywheel_protocol import Client, Feedback
from checks.forces.__main__ import PASSED
from checks.forces.device import Device
from tests.rigs.gamepads import GamepadHub, calibrate
from tests.rigs.processes import Hub, wait_until

LONGEST_S = 0.25
LEFT = 0x4000

_WHEEL_BUTTONS = list(range(ecodes.BTN_TRIGGER, ecodes.BTN_TRIGGER + 12))
_PAD_BUTTONS = [ecodes.BTN_A, ecodes.BTN_B, ecodes.BTN_X, ecodes.BTN_Y, ecodes.BTN_TL, ecodes.BTN_TR]
_G29 = [ecodes.FF_CONSTANT, ecodes.FF_AUTOCENTER, ecodes.FF_GAIN]  # all that Linux's driver offers
_G920 = [*_G29, ecodes.FF_SPRING, ecodes.FF_PERIODIC, ecodes.FF_SINE]
# What each should feel at full speed, in a crash, turned half way to the right.
DEVICES = {
    "a wheel with a spring": ((0x046D, 0xC262), _WHEEL_BUTTONS, _G920, {"spring": 0.5, "sine": 0.2}),
    "a wheel with no spring": ((0x046D, 0xC24F), _WHEEL_BUTTONS, _G29, {"constant": 0.25 + 0.2}),
    "a gamepad": ((0x045E, 0x028E), _PAD_BUTTONS, [ecodes.FF_RUMBLE], {"rumble": 1.0}),
}


class KernelHub(Hub):
    ask, devices = GamepadHub.ask, GamepadHub.devices


def feel(hub, device, wanted):
    """Gives feedback until the device plays these forces. Returns when the last was sent."""

    def is_felt():
        sent_s = time.monotonic()
        hub.client.send(Feedback(speed_mps=30, rumble=1))
        playing = {each.kind: each for each in list(device.played.values()) if each.ends_s > sent_s}
        assert all(each.direction == LEFT for each in playing.values() if each.kind == "constant"), playing
        is_right = all(
            kind in playing and abs(playing[kind].strength - wanted[kind]) < 0.01 for kind in wanted
        )
        return is_right and playing.keys() == wanted.keys() and sent_s

    try:
        return wait_until(is_felt, 10, str(wanted))
    except AssertionError as error:
        raise AssertionError(f"{error}; the device got {device.played}") from None


def outlasts_s(device, moment_s):
    time.sleep(4 * LONGEST_S)  # for anything that still comes
    return max(each.ends_s for each in device.played.values()) - moment_s


def check(hub, name, usb_id, buttons, effects, wanted):
    with contextlib.closing(Device(hub, usb_id, buttons, effects)) as device:
        if "wheel" in name:
            calibrate(hub, device)
        device.move(0, 0.5)
        after_hub, after_scene = [], []
        for _ in range(5):
            after_scene.append(outlasts_s(device, feel(hub, device, wanted)))
            feel(hub, device, wanted)
            hub.process.send_signal(signal.SIGSTOP)
            after_hub.append(outlasts_s(device, time.monotonic()))
            hub.process.send_signal(signal.SIGCONT)
    in_time = max(*after_hub, *after_scene) <= LONGEST_S
    print(
        f"{'ok' if in_time else 'FAILED':6} {name} got {wanted}, for at most {max(after_hub):.3f} s after "
        f"the hub froze, and {max(after_scene):.3f} s after the last feedback"
    )
    return in_time


def main():
    # There is no udev in here.
    with (
        KernelHub("--gamepads", env={"SDL_JOYSTICK_DISABLE_UDEV": "1"}) as hub,
        Client(hub.address) as hub.client,
    ):
        results = [check(hub, name, *details) for name, details in DEVICES.items()]
    if all(results):
        print(PASSED)


if __name__ == "__main__":
    main()
