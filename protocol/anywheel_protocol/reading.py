"""Turns snapshots into what a reader wants: fresh state, and the presses that it has not yet seen."""

from msgspec import Struct
from msgspec.structs import replace

from anywheel_protocol.messages import Round, SeatState, Snapshot, Status, Waiting

SILENT_AFTER_NS = 250_000_000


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
        self._offset_ns = 0  # the reader's clock minus the hub's
        self._same_clock = True
        self._counted_hub: str | None = None
        self._counted: dict[int, dict[str, int]] = {}

    def count_from(self, snapshot: Snapshot) -> None:
        """Presses up to this snapshot happened before the reader came, and are never reported."""
        self._counted_hub = snapshot.hub
        self._counted = {state.seat: dict(state.presses) for state in snapshot.seats}

    def update(self, snapshot: Snapshot, after_ns: int, now_ns: int, hub_is_up: bool = True) -> None:
        """Takes a snapshot that arrived at some time between `after_ns` and `now_ns`.

        That interval is long for a reader that stalled, so the snapshot's own time places it. The offset
        between the clocks is nudged whenever it would put a snapshot outside its interval.
        """
        if self.snapshot is None or snapshot.hub != self.snapshot.hub:
            self._same_clock = same_clock = after_ns - SILENT_AFTER_NS <= snapshot.time_ns <= now_ns
            self._offset_ns = 0 if same_clock else (now_ns if hub_is_up else after_ns) - snapshot.time_ns
        if snapshot.hub != self._counted_hub:
            self.count_from(snapshot)
        self._sent_ns = min(max(snapshot.time_ns + self._offset_ns, after_ns), now_ns)
        self._offset_ns = self._sent_ns - snapshot.time_ns
        self.snapshot = snapshot

    @property
    def hub_ahead_ns(self) -> int:
        """The hub's clock minus the reader's: 0 on one computer, and otherwise an estimate."""
        return 0 if self._same_clock else -self._offset_ns

    def fresh(self, now_ns: int) -> Snapshot | None:
        return self.snapshot if now_ns - self._sent_ns < SILENT_AFTER_NS else None

    def read(self, now_ns: int) -> Reading:
        snapshot = self.snapshot
        if snapshot is None:
            return Reading()
        if self.fresh(now_ns) is None:
            seats = [_at_rest(state) for state in snapshot.seats]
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


def _at_rest(state: SeatState) -> SeatState:
    status: Status = "lost" if state.source else "waiting"
    return SeatState(state.seat, status, state.kind, state.source, state.name, short_name=state.short_name)
