"""Turns the plugged-in devices into sources, and runs their calibration. No SDL, and no clock."""

from typing import Any, Literal

from msgspec import Struct

from anywheel_hub.commands import Call, Result
from anywheel_hub.gamepads.calibration import POSES, ROLES, Calibration
from anywheel_hub.gamepads.device import Device, Devices, Force
from anywheel_hub.gamepads.direction_test import DirectionTest
from anywheel_hub.gamepads.layout import Layout, standard_layout
from anywheel_hub.gamepads.wheel_file import WheelFile
from anywheel_hub.refusals import Refusal
from anywheel_hub.sources.gamepad import Gamepad
from anywheel_hub.switchboard import Switchboard
from anywheel_plumbing.typed_values import to_struct

_ABANDONED_NS = 300_000_000_000
_STOPPING_NS = 100_000_000  # a tick and a poll, by which a force must lapse before its feedback does
_STEPS = (*POSES, *ROLES)
_HINT = "hint.calibrate"
_PARKED_MPS = 1.0
_NEAR_CENTRE = 0.5  # of the way to a stop


class CalibrateArgs(Struct):
    action: Literal["start", "next", "finish", "cancel"]
    step: str | None = None  # the one that the caller shows, so that a double click confirms only that


class WheelArgs(Struct):
    device: str


def role_of(device: Device, wheels: dict[str, Layout]) -> str:
    if device.key in wheels:
        return "wheel"
    if any(device.key in layout.devices() for layout in wheels.values()):
        return "part"
    return "gamepad" if device.standard else "unknown" if device.axes else "buttons"


class DeviceSources:
    """The sources of all the gamepads and wheels that are plugged in."""

    def __init__(self, board: Switchboard, file: WheelFile) -> None:
        self._board = board
        self._file = file
        self._devices: Devices = {}
        self._layouts: dict[str, Layout | None] = {}  # of each device that is a source; None if unknown
        self._calibration: Calibration | None = None
        self._test: DirectionTest | None = None
        self._with_pads = False
        self._stepped_ns = 0

    def update(self, devices: Devices, now_ns: int) -> bool:
        """Takes the present state of the devices. Returns True if that changed a seat."""
        before, self._devices = self._devices, devices
        if self._calibration is not None:
            self._calibration.observe(self._calibrating())
        if before.keys() != devices.keys():
            if self._test and self._test.device not in devices:
                self._test = None
            self._arrange(now_ns)
        return self.read(now_ns) or before.keys() != devices.keys()

    def read(self, now_ns: int) -> bool:
        """A device sends only changes, so this also runs on each tick, to keep its source alive."""
        if self._calibration is not None and now_ns - self._stepped_ns > _ABANDONED_NS:
            self._calibration = None
        busy, has_news = self._calibrating() if self._calibration else {}, False
        for key, layout in self._layouts.items():
            source = self._source(key) or self._add(key, now_ns)
            if source is None:
                continue
            if layout is None:
                source.hint(_HINT)
                source.lost_ns = now_ns  # or the board would forget it
                continue
            if key in busy:
                source.rest(now_ns)
            else:
                source.read(layout, key in self._file.layouts, self._devices, now_ns)
            has_news |= self._board.heard(source, now_ns)
        return has_news

    def forces(self, now_ns: int) -> dict[str, Force]:
        if not (self._test or self._board.has_feedback(now_ns)):
            return {}
        busy = self._calibrating() if self._calibration else {}
        ready = {
            key: source
            for key in self._layouts
            if key not in busy and (source := self._source(key)) and source.live
        }
        forces = {
            key: source.force(
                self._board.feedback_for(source, now_ns + _STOPPING_NS), key in self._file.layouts, now_ns
            )
            for key, source in ready.items()
        }
        if (test := self._test) and not test.outcome:
            forces[test.device] = test.step(
                ready[test.device].wheel_deg if test.device in ready else None, now_ns
            )
        return forces

    def is_in_use(self) -> bool:
        return any((source := self._source(key)) and source.acting for key in self._layouts)

    def describe(self) -> dict[str, Any]:
        wheels = self._file.layouts
        return {
            "devices": [
                {"device": key, "name": device.name, "role": role_of(device, wheels), "axes": device.axes}
                for key, device in self._devices.items()
            ],
            "calibration": self._progress(),
            "force_test": self._test.describe() if self._test else None,
            "file": self._file.describe(),
        }

    def calibrate(self, call: Call) -> Result:
        args = to_struct(call.args, CalibrateArgs)
        calibration, learnt = self._calibration, None
        self._stepped_ns = call.now_ns
        if args.action == "cancel":
            self._calibration = None
        elif args.action == "start":
            if not self._devices:
                raise Refusal("no_devices", "No wheel or gamepad is plugged in. Plug it in, then try again.")
            # Others may be driving with gamepads. They take part only when there is nothing else.
            self._with_pads = all(device.standard or not device.axes for device in self._devices.values())
            self._calibration = Calibration(self._calibrating())
        elif calibration is None:
            raise Refusal("not_calibrating", "No calibration is under way. Start it again.")
        elif args.step in (None, calibration.step):
            if args.action == "finish" and calibration.layout is None:
                raise Refusal(
                    "pedals_first", "The wheel and the pedals come first. Only the buttons can be left out."
                )
            calibration.confirm()
            if (args.action == "finish" or calibration.step is None) and (learnt := calibration.layout):
                self._calibration = None
                self._file.change(learnt.steering.device, learnt)
                self._arrange(call.now_ns)
        return {"calibration": self._progress(), "calibrated": learnt.name if learnt else None}

    def forget(self, call: Call) -> Result:
        key = self._wheel_of(call)
        self._file.change(key, None)
        self._arrange(call.now_ns)
        return {"device": key}

    def test_force(self, call: Call) -> Result:
        key = self._wheel_of(call)
        source = self._source(key)
        if source is None or not source.live or self._calibration:
            raise Refusal("wheel_not_ready", "That wheel is unplugged, or a calibration is under way.")
        if abs(self._board.feedback_for(source, call.now_ns).speed_mps) > _PARKED_MPS:
            raise Refusal("wheel_driving", "That wheel's car is moving. Stop it, then test again.")
        if abs(source.raw.get("x", 0.0)) > _NEAR_CENTRE:
            raise Refusal("wheel_turned", "Turn the wheel to its centre and let go, then test again.")
        if self._test is None or self._test.outcome or self._test.device != key:
            self._test = DirectionTest(key, source.wheel_deg, source.shaping, call.now_ns)
        return self._test.describe()

    def _wheel_of(self, call: Call) -> str:
        key = to_struct(call.args, WheelArgs).device
        if key not in self._file.layouts:
            raise Refusal("no_wheel", f"There is no calibrated wheel {key!r}. `info` lists the devices.")
        return key

    def _progress(self) -> dict[str, Any] | None:
        calibration = self._calibration
        if calibration is None or calibration.step is None:
            return None
        return {
            "step": calibration.step,
            "number": _STEPS.index(calibration.step) + 1,
            "optional": calibration.step in ROLES,
            "button": calibration.pressed[1] + 1 if calibration.pressed else None,
            "problem": calibration.problem,
        }

    def _calibrating(self) -> Devices:
        return {
            key: device for key, device in self._devices.items() if self._with_pads or not device.standard
        }

    def _arrange(self, now_ns: int) -> None:
        wheels, before = self._file.layouts, self._layouts
        self._layouts = {
            key: standard_layout(device) if role == "gamepad" else wheels.get(key)
            for key, device in self._devices.items()
            if (role := role_of(device, wheels)) in ("gamepad", "wheel", "unknown")
        }
        for key, layout in before.items():
            source = self._source(key)
            if source is not None and (key not in self._layouts or self._layouts[key] != layout):
                source.hints.clear()
                source.lose(now_ns)
                if key not in self._layouts and not source.samples:
                    self._board.seating.dismiss(source, now_ns)
                    del self._board.sources[source.id]

    def _source(self, key: str) -> Gamepad | None:
        source = self._board.sources.get(f"gamepad:{key}")
        return source if isinstance(source, Gamepad) else None

    def _add(self, key: str, now_ns: int) -> Gamepad | None:
        source = Gamepad(f"gamepad:{key}", self._board.settings, self._devices[key].name)
        return source if self._board.add(source, now_ns) else None
