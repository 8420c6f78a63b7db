"""Learns a wheel's layout from a few poses. No I/O, and no clock.

The pose at rest comes last, because a pedal does not tell where it rests until it has been pressed.
"""

from anywheel_hub.gamepads.device import Devices
from anywheel_hub.gamepads.layout import Button, Layout, Pedal, Role, Steering

POSES = ("left", "right", "throttle", "brake", "rest")
ROLES: tuple[Role, ...] = ("action", "handbrake", "camera", "reset", "mode")

_LEAST_TRAVEL = 0.3  # of an axis that runs from -1 to 1
_TRUE_CENTRE = 0.03  # nobody centres a wheel by eye better than this, so the wheel's own zero is meant

Axis = tuple[str, int]  # a device, and the axis's number on it
Pose = dict[Axis, float]


class Calibration:
    """The steps of one wheel's calibration.

    Give it every change through `observe`, and call `confirm` when the person has done `step`.
    """

    def __init__(self, devices: Devices) -> None:
        self.problem: str | None = None  # why the last `confirm` did not move on
        self.pressed: tuple[str, int] | None = None  # the button that this step would take
        self._devices = devices
        self._first = _pose(devices)
        self._poses: dict[str, Pose] = {}
        self._axes: Layout | None = None
        self._buttons: list[Button] = []
        self._roles = list(ROLES)

    @property
    def step(self) -> str | None:
        """None once there is nothing left to ask."""
        return next((pose for pose in POSES if pose not in self._poses), None) or next(
            iter(self._roles), None
        )

    @property
    def layout(self) -> Layout | None:
        """What has been learnt, once that is enough to drive."""
        axes = self._axes
        return axes and Layout(axes.name, axes.steering, axes.throttle, axes.brake, tuple(self._buttons))

    def observe(self, devices: Devices) -> None:
        for key, device in devices.items():
            # Only a button that goes down counts: a gear lever holds one all the time.
            if self._axes and key in self._devices and (new := device.buttons - self._devices[key].buttons):
                self.pressed, self.problem = (key, min(new)), None
        self._devices = devices

    def confirm(self) -> None:
        step = self.step
        if step in POSES:
            self.problem = self._take_pose(step, _pose(self._devices))
        elif step is not None:
            self.problem = self._take_button()

    def _take_pose(self, step: str, pose: Pose) -> str | None:
        if step == "left" and not _moved(dict.fromkeys(pose, 0.0) | self._first, pose):
            return "wheel_still"
        if step == "right" and not _moved(self._poses["left"], pose):
            return "wheel_still"
        if step in ("throttle", "brake"):
            before = dict.fromkeys(pose, 0.0) | self._poses[POSES[POSES.index(step) - 1]]
            if not set(_moved(before, pose)) - {self._wheel()}:
                return "pedal_still"
        if step == "rest":
            return self._solve(pose)
        self._poses[step] = pose
        return None

    def _wheel(self) -> Axis:
        return _moved(self._poses["left"], self._poses["right"])[0]

    def _solve(self, rest: Pose) -> str | None:
        wheel = self._wheel()
        if wheel not in rest:
            return "unplugged"
        left, centre, right = self._poses["left"][wheel], rest[wheel], self._poses["right"][wheel]
        if not 0.3 < (centre - left) / (right - left) < 0.7:
            return "off_centre"
        pedals: list[Pedal] = []
        for name in ("throttle", "brake"):
            held = self._poses[name]
            found = [Pedal(*axis, rest[axis], held[axis]) for axis in _moved(rest, held) if axis != wheel]
            found = [pedal for pedal in found if not any(_are_one(pedal, other) for other in pedals)]
            if not found:
                del self._poses["throttle"], self._poses["brake"]
                return "pedals_unclear"
            pedals.append(found[0])
        steering = Steering(*wheel, left, 0.0 if abs(centre) < _TRUE_CENTRE else centre, right)
        self._axes = Layout(self._devices[steering.device].name, steering, pedals[0], pedals[1])
        self._poses["rest"] = rest
        return None

    def _take_button(self) -> str | None:
        pressed, self.pressed = self.pressed, None
        if any((button.device, button.button) == pressed for button in self._buttons):
            return "button_taken"
        role = self._roles.pop(0)
        if pressed is not None:
            self._buttons.append(Button(role, *pressed))
        return None


def _pose(devices: Devices) -> Pose:
    return {
        (key, number): round(value, 4)
        for key, device in devices.items()
        for number, value in enumerate(device.axes)
        if value is not None
    }


def _moved(before: Pose, after: Pose) -> list[Axis]:
    """The axes that travelled, the furthest first."""
    travel = {axis: abs(after[axis] - before[axis]) for axis in after if axis in before}
    return sorted((axis for axis in travel if travel[axis] >= _LEAST_TRAVEL), key=lambda axis: -travel[axis])


def _are_one(pedal: Pedal, other: Pedal) -> bool:
    same_way = (pedal.full > pedal.rest) == (other.full > other.rest)
    return same_way and (pedal.device, pedal.axis) == (other.device, other.axis)
