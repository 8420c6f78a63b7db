"""Runs inside the emulated computer: the real hub and SDL, against devices that the kernel offers."""

import contextlib
import signal
import sys
import time

from evdev import ecodes

from anywheel_protocol import Client, Feedback
from checks.forces import virtual_pad
from checks.forces.__main__ import PASSED
from checks.forces.device import PAD_BUTTONS, Device
from tests.rigs.gamepads import GamepadHub, calibrate
from tests.rigs.processes import Hub, wait_for_seat, wait_until

LONGEST_S = 0.25
LEFT = 0x4000

_WHEEL_BUTTONS = list(range(ecodes.BTN_TRIGGER, ecodes.BTN_TRIGGER + 12))
_G29 = [ecodes.FF_CONSTANT, ecodes.FF_AUTOCENTER, ecodes.FF_GAIN]  # all that Linux's driver offers
_G920 = [*_G29, ecodes.FF_SPRING, ecodes.FF_PERIODIC, ecodes.FF_SINE]
# What each should feel at full speed, in a crash, turned half way to the right.
DEVICES = {
    "a wheel with a spring": ((0x046D, 0xC262), _WHEEL_BUTTONS, _G920, {"spring": 0.5, "sine": 0.2}),
    "a wheel with no spring": ((0x046D, 0xC24F), _WHEEL_BUTTONS, _G29, {"constant": 0.25 + 0.2}),
    "a gamepad": ((0x045E, 0x028E), PAD_BUTTONS, [ecodes.FF_RUMBLE], {"rumble": 1.0}),
}
CRASH = Feedback(speed_mps=30, rumble=1)
# The tyres pull to the right, which is a negative level in the direction LEFT.
BEND, IN_A_BEND = Feedback(speed_mps=30, torque=0.6), {"constant": -0.3}


class KernelHub(Hub):
    ask, devices = GamepadHub.ask, GamepadHub.devices


def feel(hub, device, wanted, feedback):
    """Gives feedback until the device plays these forces. Returns when the last was sent."""

    def is_felt():
        sent_s = time.monotonic()
        hub.client.send(feedback)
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


def report(is_ok, text):
    print(f"{'ok' if is_ok else 'FAILED':6} {text}")
    return is_ok


def lapses(hub, device, name, wanted, feedback):
    after_hub, after_scene = [], []
    for _ in range(5):
        after_scene.append(outlasts_s(device, feel(hub, device, wanted, feedback)))
        feel(hub, device, wanted, feedback)
        hub.process.send_signal(signal.SIGSTOP)
        after_hub.append(outlasts_s(device, time.monotonic()))
        hub.process.send_signal(signal.SIGCONT)
    return report(
        max(*after_hub, *after_scene) <= LONGEST_S,
        f"{name} got {wanted}, for at most {max(after_hub):.3f} s after the hub froze, "
        f"and {max(after_scene):.3f} s after the last feedback",
    )


def direction(hub, device, name):
    """Tests a wheel that turns as it should, one that is reversed, and that one with the cure."""
    outcomes = []
    for motor, invert_force in ((1, False), (-1, False), (-1, True)):
        hub.ask("set_shaping", kind="gamepad", invert_force=invert_force)
        time.sleep(2 * LONGEST_S)  # for the last force to lapse
        device.move(0, 0)
        device.motor = motor
        hub.ask("test_force", device=device.key)
        outcomes.append(wait_until(lambda: hub.ask("info")["gamepads"]["force_test"]["outcome"]))
        device.motor = 0
    hub.ask("set_shaping", kind="gamepad")
    return report(outcomes == ["correct", "reversed", "correct"], f"{name}'s direction tested as {outcomes}")


def take_seat(hub, device):
    """Turns it half way to the right. The seat is kept for the last device for a while."""
    device.move(0, 0.5)
    wait_for_seat(hub.client, timeout_s=60, source=f"gamepad:{device.key}")


def check(hub, name, usb_id, buttons, effects, wanted):
    with contextlib.closing(Device(hub, usb_id, buttons, effects)) as device:
        if "wheel" in name:
            calibrate(hub, device)
        take_seat(hub, device)
        yield lapses(hub, device, name, wanted, CRASH)
        if "wheel" in name:
            yield lapses(hub, device, f"in a bend, {name}", IN_A_BEND, BEND)
            yield direction(hub, device, name)


def kill(hub):
    with contextlib.closing(Device(hub, *DEVICES["a wheel with a spring"][:3])) as device:
        calibrate(hub, device)
        take_seat(hub, device)
        feel(hub, device, IN_A_BEND, BEND)
        killed_s = time.monotonic()
        hub.process.kill()
        after_s = outlasts_s(device, killed_s)
    return report(after_s <= LONGEST_S, f"the torque ended {after_s:.3f} s after the hub was killed")


def main():
    # There is no udev in here.
    with (
        KernelHub("--gamepads", env={"SDL_JOYSTICK_DISABLE_UDEV": "1"}) as hub,
        Client(hub.address) as hub.client,
    ):
        results = []
        if "virtual_pad" in sys.argv:
            results += [report(*result) for result in virtual_pad.check(hub)]
        if "wheels" in sys.argv:
            results += [result for name, details in DEVICES.items() for result in check(hub, name, *details)]
        if "kill" in sys.argv:
            results.append(kill(hub))
    if all(results):
        print(PASSED)


if __name__ == "__main__":
    main()
