"""What passes between SDL and the rest of the hub."""

from collections.abc import Mapping

from msgspec import Struct


class Device(Struct, frozen=True):
    """One plugged-in device at one moment."""

    key: str  # its model, the same on any port; a second of that model gets a suffix
    name: str
    standard: bool  # SDL knows its layout, so axes and buttons are numbered as on every gamepad
    axes: tuple[float | None, ...]  # -1 to 1; None until the axis has reported
    buttons: frozenset[int] = frozenset()
    hat: tuple[str, ...] = ()  # the directions held on a wheel's d-pad

    def axis(self, number: int) -> float | None:
        return self.axes[number] if number < len(self.axes) else None


Devices = Mapping[str, Device]


class Force(Struct, frozen=True):
    """The force feedback that a device should give, in shares of its strength."""

    rumble: float = 0.0
    centring: float = 0.0
    turn: float = 0.0  # where the wheel is, from -1 at its left stop to 1, for one that has no spring
    torque: float | None = None  # positive to the right; it replaces `centring` on a wheel that can give it
    inverted: bool = False  # the wheel's driver reverses a constant force

    def __bool__(self) -> bool:
        return bool(self.rumble or self.centring or self.torque)
