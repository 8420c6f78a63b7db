"""Every joystick that SDL can see. Use it from one thread. `sdl_loader.load_sdl` imports it."""

import itertools
import sys

import sdl2

from anywheel_hub.gamepads.device import Device, Devices, Force
from anywheel_hub.gamepads.layout import LEFT_TRIGGER, RIGHT_TRIGGER
from anywheel_hub.gamepads.run_loop import turn_run_loop
from anywheel_hub.gamepads.sdl_forces import Motors
from anywheel_hub.virtual_pad.identity import is_virtual_pad
from anywheel_plumbing.text import printable

_HINTS = (
    b"SDL_JOYSTICK_ALLOW_BACKGROUND_EVENTS",  # the hub never has the focus
    b"SDL_NO_SIGNAL_HANDLERS",
    b"SDL_JOYSTICK_THREAD",  # on Windows nothing else would take the messages about plugs
)
_WISHES = {
    b"SDL_JOYSTICK_HIDAPI_PS4_RUMBLE": b"1",  # over Bluetooth
    b"SDL_JOYSTICK_HIDAPI_PS5_RUMBLE": b"1",
    b"SDL_GAMECONTROLLER_USE_BUTTON_LABELS": b"0",  # by place, on Nintendo's pads too
}
_FULL = 32767
_MIDDLE_WITHIN = 256  # the middle of an 8-bit axis is not quite 0
_MOST_BUTTONS = 256
_HAT = {
    "up": sdl2.SDL_HAT_UP,
    "right": sdl2.SDL_HAT_RIGHT,
    "down": sdl2.SDL_HAT_DOWN,
    "left": sdl2.SDL_HAT_LEFT,
}
_INPUT_EVENTS = range(sdl2.SDL_JOYAXISMOTION, sdl2.SDL_JOYBUTTONUP + 1)


class Joystick:
    def __init__(self, index: int, taken: set[str]) -> None:
        is_wheel = sdl2.SDL_JoystickGetDeviceType(index) == sdl2.SDL_JOYSTICK_TYPE_WHEEL
        self._handle = handle = sdl2.SDL_JoystickOpen(index)
        if not handle:
            raise OSError(_last_error())
        is_pad = sdl2.SDL_IsGameController(index) and not is_wheel
        self._pad = sdl2.SDL_GameControllerOpen(index) if is_pad else None
        model = bytes(sdl2.SDL_JoystickGetGUID(handle).data).hex()
        keys = itertools.chain([model], (f"{model}-{count}" for count in itertools.count(2)))
        self.key = next(key for key in keys if key not in taken)
        self._name = printable((sdl2.SDL_JoystickName(handle) or b"?").decode(errors="replace").strip(), 64)
        self.motors = Motors(handle, is_pad=bool(self._pad))
        self.tapped: set[int] = set()  # so that a press between two reads is not lost
        self.is_stale = True
        self._reported: set[int] = set()

    @property
    def press_event(self) -> int:
        return int(sdl2.SDL_CONTROLLERBUTTONDOWN if self._pad else sdl2.SDL_JOYBUTTONDOWN)

    def read(self) -> Device:
        pad, handle = self._pad, self._handle
        if pad:
            axes = [sdl2.SDL_GameControllerGetAxis(pad, n) for n in range(sdl2.SDL_CONTROLLER_AXIS_MAX)]
            down = {
                n for n in range(sdl2.SDL_CONTROLLER_BUTTON_MAX) if sdl2.SDL_GameControllerGetButton(pad, n)
            }
            hat = 0
        else:
            axes = [sdl2.SDL_JoystickGetAxis(handle, n) for n in range(sdl2.SDL_JoystickNumAxes(handle))]
            count = min(sdl2.SDL_JoystickNumButtons(handle), _MOST_BUTTONS)
            down = {n for n in range(count) if sdl2.SDL_JoystickGetButton(handle, n)}
            hat = sdl2.SDL_JoystickGetHat(handle, 0) if sdl2.SDL_JoystickNumHats(handle) > 0 else 0
        tapped, self.tapped = self.tapped, set()
        self.is_stale = bool(tapped - down)
        return Device(
            self.key,
            self._name,
            standard=bool(pad),
            axes=tuple(self._position(number, value) for number, value in enumerate(axes)),
            buttons=frozenset(down | tapped),
            hat=tuple(direction for direction, bit in _HAT.items() if hat & bit),
        )

    def close(self) -> None:
        self.motors.close()
        if self._pad:
            sdl2.SDL_GameControllerClose(self._pad)
        sdl2.SDL_JoystickClose(self._handle)

    def _position(self, number: int, value: int) -> float | None:
        """An axis reads as its middle until its first event, which on a pedal would be half throttle."""
        middle = _FULL // 2 if self._pad and number in (LEFT_TRIGGER, RIGHT_TRIGGER) else 0
        if abs(value - middle) > _MIDDLE_WITHIN:
            self._reported.add(number)
        return max(-1.0, value / _FULL) if number in self._reported else None


class Joysticks:
    def __init__(self) -> None:
        for hint in _HINTS:
            sdl2.SDL_SetHintWithPriority(hint, b"1", sdl2.SDL_HINT_OVERRIDE)
        for hint, value in _WISHES.items():
            sdl2.SDL_SetHint(hint, value)
        sdl2.SDL_InitSubSystem(sdl2.SDL_INIT_HAPTIC)  # all but a wheel's forces works without it
        if sdl2.SDL_InitSubSystem(sdl2.SDL_INIT_GAMECONTROLLER) != 0:
            raise OSError(_last_error())
        self._open: dict[int, Joystick] = {}  # by SDL's instance id
        self._devices: dict[str, Device] = {}
        self._event = sdl2.SDL_Event()

    def read(self, thorough: bool = False) -> Devices:
        """Reads the devices that had events; or all, as SDL takes an axis's first value without one."""
        if sys.platform == "darwin":
            turn_run_loop()
        event = self._event
        while sdl2.SDL_PollEvent(event):
            kind = event.type
            if kind in (sdl2.SDL_JOYDEVICEADDED, sdl2.SDL_JOYDEVICEREMOVED):
                self._follow_plugs()
            elif kind in _INPUT_EVENTS or kind == sdl2.SDL_CONTROLLERBUTTONDOWN:
                joystick = self._open.get(event.jbutton.which)  # all these events begin alike
                if joystick is not None:
                    joystick.is_stale = True
                    if kind == joystick.press_event:
                        joystick.tapped.add(event.jbutton.button)
        for joystick in self._open.values():
            if joystick.is_stale or thorough:
                self._devices[joystick.key] = joystick.read()
        return dict(self._devices)

    def push(self, forces: dict[str, Force], now_s: float) -> None:
        for joystick in self._open.values():
            joystick.motors.run(forces.get(joystick.key), now_s)

    def close(self) -> None:
        for joystick in self._open.values():
            joystick.close()
        sdl2.SDL_Quit()

    def _follow_plugs(self) -> None:
        present = {sdl2.SDL_JoystickGetDeviceInstanceID(n): n for n in range(sdl2.SDL_NumJoysticks())}
        for instance in self._open.keys() - present.keys():
            gone = self._open.pop(instance)
            self._devices.pop(gone.key, None)
            gone.close()
        for instance in sorted(present.keys() - self._open.keys()):
            if _is_ours(present[instance]):
                continue
            try:
                self._open[instance] = Joystick(present[instance], {each.key for each in self._open.values()})
            except OSError:
                continue  # it has gone again, or is not ours to open


def _is_ours(index: int) -> bool:
    path = (sdl2.SDL_JoystickPathForIndex(index) or b"").decode(errors="replace")
    vendor, product = sdl2.SDL_JoystickGetDeviceVendor(index), sdl2.SDL_JoystickGetDeviceProduct(index)
    return is_virtual_pad(vendor, product, path)


def _last_error() -> str:
    return str(sdl2.SDL_GetError().decode(errors="replace"))
