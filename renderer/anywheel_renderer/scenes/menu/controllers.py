"""Turns the seats' buttons into the menu's moves, and says whose count. The time is always an argument."""

from collections.abc import Collection

from anywheel_protocol import Reading, SeatState
from anywheel_renderer.scenes.menu.navigation import Move

BUTTON_MOVES: dict[str, Move] = {
    "left": "left",
    "right": "right",
    "up": "choose",
    "action": "choose",
    "down": "back",
}
HOLD_TO_START_S = 1.2

_FIRST_REPEAT_S, _REPEAT_S = 0.6, 0.4
_ASKEW_S = 4.0  # a device that stays tilted for longer is lying on the desk


def seats_in_charge(reading: Reading, *, crowd: bool) -> list[SeatState]:
    """This computer's devices; and a phone, if it is the only one and no crowd is expected."""
    live = [seat for seat in reading.seats if seat.status == "live"]
    own = [seat for seat in live if not seat.short_name]  # the hub names only visitors
    phones = len(live) - len(own) + sum(not waiting.away for waiting in reading.queue)
    return own if crowd or phones > 1 else live


class Holds:
    """How long each seat has held each button. One that was down from the first does not count."""

    def __init__(self, but_for: Collection[str] = ()) -> None:
        self._but_for = but_for
        self._since_s: dict[tuple[int, str], float] = {}
        self._now_s = 0.0

    def follow(self, seats: list[SeatState], now_s: float) -> None:
        self._now_s = now_s
        self._since_s = {
            (seat.seat, button): now_s
            if button in seat.presses
            else self._since_s.get((seat.seat, button), now_s)
            for seat in seats
            for button in seat.held
            if button in seat.presses or (seat.seat, button) in self._since_s or button in self._but_for
        }

    def seconds(self, button: str) -> float:
        return max((self._now_s - s for (_, held), s in self._since_s.items() if held == button), default=0.0)


class Controllers:
    def __init__(self, *, first: bool = False) -> None:
        """In the `first` menu, a throttle that is already down is not left over from a drive."""
        self._holds = Holds(but_for=["up"] if first else [])
        self.kind: str | None = None
        """Of the device that was used last, for the hints."""

    @property
    def start_share(self) -> float:
        """From 0 to 1, as the throttle is held. That starts the game wherever the focus has strayed to."""
        return min(self._holds.seconds("up") / HOLD_TO_START_S, 1.0)

    def moves(self, seats: list[SeatState], now_s: float) -> list[Move]:
        before = {side: _repeats(self._holds.seconds(side)) for side in ("left", "right")}
        self._holds.follow(seats, now_s)
        moves = [BUTTON_MOVES[side] for side in before if _repeats(self._holds.seconds(side)) > before[side]]
        for seat in seats:
            # A choice comes first: whoever steers and accelerates in one go wants to drive.
            for button in ("up", "action", "down", "left", "right"):
                if count := seat.presses.get(button):
                    moves += [BUTTON_MOVES[button]] * min(count, 4)
                    self.kind = seat.kind
        return moves


def _repeats(held_s: float) -> int:
    return max(int((min(held_s, _ASKEW_S) - _FIRST_REPEAT_S) // _REPEAT_S) + 1, 0)
