"""Which axis steers, which are the pedals and what the buttons do."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from anywheel_hub.gamepads.device import Device, Devices
from anywheel_hub.phrases import say
from anywheel_hub.shaping.axis import travel

Position = Annotated[float, Meta(ge=-1, le=1)]
Index = Annotated[int, Meta(ge=0, le=255)]
Role = Literal["action", "mode", "handbrake", "reset", "camera", "left", "right", "up", "down"]


class Steering(Struct, frozen=True):
    device: str
    axis: Index
    left: Position
    centre: Position
    right: Position

    def __post_init__(self) -> None:
        if (self.left - self.centre) * (self.right - self.centre) >= 0.0:
            raise ValueError(say("error.wheel_centre"))

    def read(self, devices: Devices) -> float:
        value = _position(devices, self.device, self.axis)
        if value is None:
            return 0.0
        return travel(value, self.centre, self.right) - travel(value, self.centre, self.left)


class Pedal(Struct, frozen=True):
    """A pedal's axis and its travel.

    Two pedals that share an axis have the same rest, and are full at its opposite ends.
    """

    device: str
    axis: Index
    rest: Position
    full: Position

    def __post_init__(self) -> None:
        if self.rest == self.full:
            raise ValueError(say("error.pedal_range"))

    def read(self, devices: Devices) -> float:
        value = _position(devices, self.device, self.axis)
        return 0.0 if value is None else travel(value, self.rest, self.full)


class Button(Struct, frozen=True):
    role: Role
    device: str
    button: Index

    def is_down(self, devices: Devices) -> bool:
        return self.device in devices and self.button in devices[self.device].buttons


class Layout(Struct, frozen=True):
    """One driver's controls, which may be spread over several devices."""

    name: str
    steering: Steering
    throttle: Pedal
    brake: Pedal
    buttons: tuple[Button, ...] = ()

    def devices(self) -> set[str]:
        return {self.steering.device, self.throttle.device, self.brake.device} | {
            button.device for button in self.buttons
        }


# SDL_GameControllerButton: A, B, X, Y, Back, Start, the right shoulder, then the d-pad.
_STANDARD_BUTTONS: dict[int, Role] = {
    0: "action",
    1: "handbrake",
    2: "mode",
    3: "camera",
    4: "reset",
    6: "action",
    10: "handbrake",
    11: "up",
    12: "down",
    13: "left",
    14: "right",
}
STICK_X, STICK_Y, LEFT_TRIGGER, RIGHT_TRIGGER = 0, 1, 4, 5  # SDL_GameControllerAxis


def standard_layout(pad: Device) -> Layout:
    return Layout(
        pad.name,
        Steering(pad.key, STICK_X, left=-1.0, centre=0.0, right=1.0),
        throttle=Pedal(pad.key, RIGHT_TRIGGER, rest=0.0, full=1.0),
        brake=Pedal(pad.key, LEFT_TRIGGER, rest=0.0, full=1.0),
        buttons=tuple(Button(role, pad.key, number) for number, role in _STANDARD_BUTTONS.items()),
    )


def _position(devices: Devices, key: str, axis: int) -> float | None:
    return devices[key].axis(axis) if key in devices else None
