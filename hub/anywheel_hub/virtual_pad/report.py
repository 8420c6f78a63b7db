"""What a virtual gamepad shows of a seat. No I/O, and no clock."""

from typing import NamedTuple

from anywheel_protocol import SeatState

LAYOUTS = ("racing", "stick", "dpad")

STICK_FULL = 32767
TRIGGER_FULL = 255
TAP_NS = 70_000_000  # two frames of a game that runs at 30 a second

# The way round in which the hub reads a real gamepad.
_BUTTONS = {"action": "a", "handbrake": "b", "mode": "x", "camera": "y", "reset": "back"}
_DIRECTIONS = {each: each for each in ("left", "right", "up", "down")}
_CHANNEL_BUTTONS = {"pad_start": "start", "pad_lb": "lb", "pad_rb": "rb"}
_MOST_WAITING_TAPS = 3


class Report(NamedTuple):
    """An Xbox 360 gamepad's state. A stick is positive to the right and forward."""

    x: int = 0
    y: int = 0
    right_x: int = 0
    right_y: int = 0
    left_trigger: int = 0
    right_trigger: int = 0
    buttons: frozenset[str] = frozenset()


class SeatReports:
    """Turns one seat's states into reports, in one of LAYOUTS."""

    def __init__(self, layout: str) -> None:
        self._layout = layout
        self._names = _BUTTONS | _DIRECTIONS if layout == "dpad" else _BUTTONS
        self._buttons: dict[str, _Button] = {}

    def report(self, seat: SeatState, now_ns: int) -> Report:
        if seat.status != "live" or not self._buttons:  # presses from before are not played
            self._buttons = {name: _Button(seat.presses.get(name, 0)) for name in self._names}
        if seat.status != "live":
            return Report()
        down = {
            self._names[name]
            for name, button in self._buttons.items()
            if button.is_down(name in seat.held, seat.presses.get(name, 0), now_ns)
        }
        channels = seat.channels
        down.update(name for channel, name in _CHANNEL_BUTTONS.items() if channels.get(channel, 0.0) >= 0.5)
        x, y, brake, throttle = self._axes(seat)
        return Report(
            x=_stick(x),
            y=_stick(y),
            right_x=_stick(channels.get("pad_rx", 0.0)),
            right_y=_stick(channels.get("pad_ry", 0.0)),
            left_trigger=round(brake * TRIGGER_FULL),
            right_trigger=round(throttle * TRIGGER_FULL),
            buttons=frozenset(down),
        )

    def _axes(self, seat: SeatState) -> tuple[float, float, float, float]:
        if self._layout == "racing":
            return seat.steer, 0.0, seat.brake, seat.throttle
        if self._layout == "stick":
            return seat.steer, seat.throttle - seat.brake, 0.0, 0.0
        return 0.0, 0.0, 0.0, 0.0


class _Button:
    """Games look once a frame, so each press lasts at least TAP_NS, and so does the gap before the next."""

    def __init__(self, presses: int) -> None:
        self._presses = presses
        self._waiting = 0
        self._down = False
        self._stays_until_ns = 0

    def is_down(self, held: bool, presses: int, now_ns: int) -> bool:
        self._waiting = min(self._waiting + max(0, presses - self._presses), _MOST_WAITING_TAPS)
        self._presses = presses
        wanted = (held and not self._waiting) if self._down else (held or self._waiting > 0)
        if wanted != self._down and now_ns >= self._stays_until_ns:
            self._down, self._stays_until_ns = wanted, now_ns + TAP_NS
            self._waiting = max(0, self._waiting - wanted)
        return self._down


def _stick(position: float) -> int:
    return round(max(-1.0, min(1.0, position)) * STICK_FULL)
