"""The hub's virtual gamepads as a game sees them, through an SDL of its own."""

import contextlib
import itertools
import os
import time

from evdev import ecodes

from anywheel_hub.gamepads.sdl_loader import load_sdl
from anywheel_protocol import Sample
from checks.forces.device import PAD_BUTTONS, Device
from tests.rigs.processes import wait_until

_PLUG_NOTICED_S = 5.0  # with no udev, SDL looks for devices every 3 s
_AXES = ("leftx", "lefty", "rightx", "righty", "lefttrigger", "righttrigger")
# A layout, what a script sends, and all that is then not at rest, by SDL's names.
CASES = [
    ("racing", {"x": -0.5, "throttle": 1.0}, {"leftx": -0.5, "righttrigger": 1}),
    ("racing", {"x": 1.0, "brake": 0.25}, {"leftx": 1, "lefttrigger": 0.25}),
    *(
        ("racing", {"held": [ours]}, {theirs: 1})
        for ours, theirs in {
            "action": "a",
            "handbrake": "b",
            "mode": "x",
            "camera": "y",
            "reset": "back",
        }.items()
    ),
    (
        "racing",
        {"channels": {"pad_start": 1, "pad_lb": 1, "pad_rx": 0.5, "pad_ry": 1}},
        {"start": 1, "leftshoulder": 1, "rightx": 0.5, "righty": -1},
    ),
    ("stick", {"x": 0.5, "y": 1.0}, {"leftx": 0.5, "lefty": -1}),
    ("dpad", {"x": -1.0, "y": 1.0}, {"dpleft": 1, "dpup": 1}),
]


class Game:
    def __init__(self):
        os.environ["SDL_JOYSTICK_DISABLE_UDEV"] = os.environ["SDL_JOYSTICK_ALLOW_BACKGROUND_EVENTS"] = "1"
        load_sdl()
        import sdl2

        self._sdl = sdl2
        assert sdl2.SDL_Init(sdl2.SDL_INIT_GAMECONTROLLER) == 0, sdl2.SDL_GetError()

    def pads(self):
        """For each device that SDL takes for a gamepad, its controls that are not at rest."""
        sdl = self._sdl
        sdl.SDL_GameControllerUpdate()
        numbers = filter(sdl.SDL_IsGameController, range(sdl.SDL_NumJoysticks()))
        return [self._read(pad) for pad in map(sdl.SDL_GameControllerOpen, numbers) if pad]

    def _read(self, pad):
        sdl = self._sdl
        controls = {name: sdl.SDL_GameControllerGetAxis(pad, n) / 32767 for n, name in enumerate(_AXES)}
        for n in range(sdl.SDL_CONTROLLER_BUTTON_MAX):
            name = sdl.SDL_GameControllerGetStringForButton(n).decode()
            controls[name] = sdl.SDL_GameControllerGetButton(pad, n)
        return {name: round(value, 2) for name, value in controls.items() if round(value, 2)}


def check(hub):
    """Yields whether each step went well, and what it was. The hub must be reading gamepads."""
    game, seq = Game(), itertools.count(1)

    def sees(wanted, sample=None):
        def is_seen():
            if sample:
                hub.client.send(Sample("script", "player", next(seq), **sample))
            return game.pads() == wanted

        try:
            return wait_until(is_seen, 30 if len(game.pads()) != len(wanted) else 3)
        except AssertionError:
            print(f"SDL has {game.pads()}, and the hub {hub.ask('info')['plugins']}")
            return False

    for layout, cases in itertools.groupby(CASES, key=lambda case: case[0]):
        hub.ask("set_output", plugin="gamepad", on=True, argument=layout)
        yield sees([{}]), f"SDL sees one gamepad at rest, in the layout {layout}"
        for _, sample, wanted in cases:
            yield sees([wanted], sample), f"it shows {sample} as {wanted}"
        yield sees([{}]), "it is at rest once the script is silent"
        time.sleep(_PLUG_NOTICED_S)
        info = hub.ask("info")
        is_unread = not info["gamepads"]["devices"] and [each["kind"] for each in info["sources"]] == [
            "script"
        ]
        yield info["gamepads"]["status"] == "ready" and is_unread, "the hub does not read it back"
        if layout == CASES[-1][0]:
            with contextlib.closing(Device(hub, (0x045E, 0x028E), PAD_BUTTONS, [ecodes.FF_RUMBLE])):
                yield len(hub.devices()) == 1, "but it reads another gamepad that has the same USB ids"
        hub.ask("set_output", plugin="gamepad", on=False)
        yield sees([]), "it is unplugged when the output is turned off"
