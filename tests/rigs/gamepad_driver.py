"""The `anywheel` command, with a thread beside it that works SDL's virtual joysticks.

They exist only in the process that made them. Orders come as lines of JSON from tests/rigs/gamepads.py.
"""

import ctypes
import json
import os
import socket
import sys
import threading
import time

from anywheel.cli import main


class Hands:
    def __init__(self):
        while not hasattr(sys.modules.get("sdl2"), "version_info"):  # the hub loads and starts SDL
            time.sleep(0.01)
        self.sdl = sdl = sys.modules["sdl2"]
        while not sdl.SDL_WasInit(sdl.SDL_INIT_GAMECONTROLLER):
            time.sleep(0.01)
        self._handles, self._kept, self._motor = {}, [], None
        self._felt = dict.fromkeys(("rumble", "spring", "constant", "sine", "leftright", "longest_ms"), 0)

    def plug(self, name, kind, axes, buttons, hats):
        sdl = self.sdl
        shape = sdl.SDL_VirtualJoystickDesc(version=1, naxes=axes, nbuttons=buttons, nhats=hats)
        shape.type = getattr(sdl, f"SDL_JOYSTICK_TYPE_{kind}")
        shape.name = name.encode()
        shape.Rumble = sdl.joystick.CFUNC_Rumble(self._rumble)
        self._kept.append(shape)
        sdl.SDL_LockJoysticks()
        handle = sdl.SDL_JoystickOpen(sdl.SDL_JoystickAttachVirtualEx(ctypes.byref(shape)))
        sdl.SDL_UnlockJoysticks()
        assert handle, sdl.SDL_GetError()
        self._handles[len(self._kept)] = handle
        return len(self._kept)

    def unplug(self, device):
        sdl, handle = self.sdl, self._handles.pop(device)
        sdl.SDL_LockJoysticks()
        instances = [sdl.SDL_JoystickGetDeviceInstanceID(n) for n in range(sdl.SDL_NumJoysticks())]
        sdl.SDL_JoystickDetachVirtual(instances.index(sdl.SDL_JoystickInstanceID(handle)))
        sdl.SDL_JoystickClose(handle)
        sdl.SDL_UnlockJoysticks()

    def set(self, device, control, number, value):
        """Returns when, on the hub's clock."""
        now_ns = time.perf_counter_ns()
        assert (
            getattr(self.sdl, f"SDL_JoystickSetVirtual{control}")(self._handles[device], number, value) == 0
        )
        return now_ns

    def tap(self, device, number):
        """Down and up again before the hub can look."""
        self.sdl.SDL_LockJoysticks()
        for value in (1, 0):
            self.set(device, "Button", number, value)
            self.sdl.SDL_JoystickUpdate()
        self.sdl.SDL_UnlockJoysticks()

    def jam(self, is_jammed):
        """As a driver that hangs does."""
        (self.sdl.SDL_LockJoysticks if is_jammed else self.sdl.SDL_UnlockJoysticks)()

    def lose_focus(self):
        """SDL ignores joysticks by default in a process that has windows, none of them with the focus."""
        sdl = self.sdl
        assert sdl.SDL_VideoInit(b"offscreen") == 0
        assert sdl.SDL_CreateWindow(b"", 0, 0, 8, 8, sdl.SDL_WINDOW_HIDDEN)
        assert not sdl.SDL_GetKeyboardFocus()

    def fit_effects(self, *kinds):
        """Virtual joysticks have no force feedback, so SDL's calls for it are recorded instead.

        `python -m checks.forces` has the real calls.
        """
        sdl, effects = self.sdl, {}
        strengths = {
            sdl.SDL_HAPTIC_SPRING: ("spring", "condition", lambda fields: fields.right_coeff[0]),
            sdl.SDL_HAPTIC_CONSTANT: ("constant", "constant", lambda fields: fields.level),
            sdl.SDL_HAPTIC_SINE: ("sine", "periodic", lambda fields: fields.magnitude),
            sdl.SDL_HAPTIC_LEFTRIGHT: ("leftright", "leftright", lambda fields: fields.large_magnitude),
        }

        def upload(*args):
            effects[args[-1].type] = args[-1]
            return args[-1].type

        def run(_, kind, __):
            name, member, strength = strengths[kind]
            fields = getattr(effects[kind], member)
            self._felt[name] = strength(fields) / 0x7FFF
            self._felt["longest_ms"] = max(self._felt["longest_ms"], fields.length)
            if self._motor and name == "constant" and abs(fields.level) > 0.05 * 0x7FFF:
                device, sign = self._motor
                self.set(device, "Axis", 0, -sign * fields.level)

        sdl.SDL_JoystickIsHaptic = sdl.SDL_HapticOpenFromJoystick = sdl.SDL_HapticClose = lambda _: 1
        sdl.SDL_HapticQuery = lambda _: sum(getattr(sdl, f"SDL_HAPTIC_{kind.upper()}") for kind in kinds)
        sdl.SDL_HapticNewEffect = sdl.SDL_HapticUpdateEffect = upload
        sdl.SDL_HapticRunEffect = run
        sdl.SDL_HapticStopEffect = lambda _, kind: self._felt.update({strengths[kind][0]: 0.0})

    def fit_motor(self, device, sign):
        """A constant force then turns that wheel: with a sign of -1 the wrong way, and with 0 not at all."""
        self._motor = (device, sign)

    def felt(self):
        return self._felt

    def threads(self):
        return [thread.name for thread in threading.enumerate()]

    def _rumble(self, _, low, high):
        self._felt["rumble"] = max(low, high) / 0xFFFF
        return 0


def obey(port):
    with socket.create_connection(("127.0.0.1", port)) as line, line.makefile("r") as orders:
        hands = Hands()
        for order in orders:
            name, *args = json.loads(order)
            line.sendall(json.dumps(getattr(hands, name)(*args)).encode() + b"\n")


if __name__ == "__main__":
    if os.environ.get("RIG_AS_MACOS"):
        from anywheel_hub.gamepads import poller

        poller.NEEDS_MAIN_THREAD = True
    threading.Thread(target=obey, args=(int(os.environ["RIG_PORT"]),), daemon=True).start()
    main()
