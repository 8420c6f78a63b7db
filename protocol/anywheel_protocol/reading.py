"""Turns snapshots into what a reader wants: fresh state, and the presses that it has not yet seen."""

from msgspec import Struct
from msgspec.structs import replace

from anywheel_protocol.hub_clock import SILENT_AFTER_NS, HubClock
from anywheel_protocol.messages import Round, SeatState, Snapshot, Status, Waiting

__all__ = ["SILENT_AFTER_NS", "Follower", "Reading", "at_rest"]


class Reading(Struct):
    """The state of the seats now. When the hub is not connected, every seat is at rest."""

    connected: bool = False
    hub: str = ""
    seq: int = 0
    time_ns: int = 0
    seats: list[SeatState] = []
    queue: list[Waiting] = []
    round: Round | None = None

    def seat(self, number: int) -> SeatState:
        """That seat, or a waiting one if the hub has no such seat."""
        for state in self.seats:
            if state.seat == number:
                return state
        return SeatState(seat=number)


class Follower:
    """Follows one stream. It has no socket and no clock of its own."""

    def __init__(self) -> None:
        self.snapshot: Snapshot | None = None
        self._sent_ns = 0  # when the snapshot left the hub, on the reader's clock
        self._clock = HubClock()
        self._counted_hub: str | None = None
        self._counted: dict[int, dict[str, int]] = {}

    def count_from(self, snapshot: Snapshot) -> None:
        """Presses up to this snapshot happened before the reader came, and are never reported."""
        self._counted_hub = snapshot.hub
        self._counted = {state.seat: dict(state.presses) for state in snapshot.seats}

    def update(self, snapshot: Snapshot, after_ns: int, now_ns: int, hub_is_up: bool = True) -> None:
        """Takes a snapshot that arrived at some time between `after_ns` and `now_ns`."""
        if snapshot.hub != self._counted_hub:
            self.count_from(snapshot)
        self._sent_ns = self._clock.sent_ns(snapshot.hub, snapshot.time_ns, after_ns, now_ns, hub_is_up)
        self.snapshot = snapshot

    @property
    def hub_ahead_ns(self) -> int:
        return self._clock.hub_ahead_ns

    def fresh(self, now_ns: int) -> Snapshot | None:
        return self.snapshot if now_ns - self._sent_ns < SILENT_AFTER_NS else None

    def read(self, now_ns: int) -> Reading:
        snapshot = self.snapshot
        if snapshot is None:
            return Reading()
        if self.fresh(now_ns) is None:
            seats = [at_rest(state) for state in snapshot.seats]
            return Reading(False, snapshot.hub, snapshot.seq, snapshot.time_ns, seats)
        seats = [replace(state, presses=self._new_presses(state)) for state in snapshot.seats]
        return Reading(
            True, snapshot.hub, snapshot.seq, snapshot.time_ns, seats, snapshot.queue, snapshot.round
        )

    def _new_presses(self, state: SeatState) -> dict[str, int]:
        counted = self._counted.setdefault(state.seat, {})
        new = {}
        for button, total in state.presses.items():
            if (count := total - counted.get(button, 0)) > 0:
                new[button] = count
                counted[button] = total
        return new


def at_rest(state: SeatState) -> SeatState:
    status: Status = "lost" if state.source else "waiting"
    return SeatState(state.seat, status, state.kind, state.source, state.name, short_name=state.short_name)
