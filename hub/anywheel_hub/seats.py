"""Who holds which seat, and who is next. The time is always an argument."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from anywheel_hub.kinds import KIND_TABLE
from anywheel_hub.settings import SeatRules
from anywheel_hub.sources.source import Source
from anywheel_protocol import KINDS, HubError, SeatState


@dataclass(eq=False)
class Seat:
    number: int
    holder: Source | None = None
    since_ns: int = 0
    granted: bool = False  # by the queue or by `assign`: its holder gets time to start, as if it had acted
    pinned: str | None = None
    locked: bool = False
    turn_ends_ns: int | None = None
    presses: dict[str, int] = field(default_factory=dict)

    def admits(self, source: Source) -> bool:
        return not self.locked and self.pinned in (None, source.kind)

    def state(self, now_ns: int) -> SeatState:
        source = self.holder
        if source is None:
            name = KINDS[self.pinned] if self.pinned else ""
            return SeatState(
                self.number,
                kind=self.pinned,
                name=name,
                presses=self.presses,
                pinned=self.pinned,
                locked=self.locked,
            )
        return SeatState(
            seat=self.number,
            status="live" if source.live else "lost",
            kind=source.kind,
            source=source.id,
            name=source.name,
            steer=source.steer_at(now_ns),
            throttle=source.throttle.at(now_ns),
            brake=source.brake.at(now_ns),
            tilt=source.tilt,
            held=source.held,
            presses=self.presses,
            sample_seq=source.seq,
            sample_time_ns=source.heard_ns,
            raw=source.raw_at(now_ns) if source.live else {},
            turn_left_s=None if self.turn_ends_ns is None else max(0, self.turn_ends_ns - now_ns) / 1e9,
            pinned=self.pinned,
            locked=self.locked,
        )


class Seating:
    def __init__(self, count: int, rules: SeatRules) -> None:
        self.rules = rules
        self.seats = [Seat(number) for number in range(count)]
        self.queue: list[Source] = []
        self.seat_of: dict[Source, Seat] = {}

    def heard(self, source: Source, now_ns: int) -> None:
        """Call after each sample: seats its source if the rules allow, and counts its presses."""
        if source.removed:
            return
        seat = self.seat_of.get(source) or self._find_seat(source, now_ns)
        if seat is not None:
            for button, count in source.pressed.items():
                seat.presses[button] = seat.presses.get(button, 0) + count

    def tick(self, now_ns: int) -> None:
        """Frees the seats and places of sources long lost, and runs the turns."""
        self.queue = [source for source in self.queue if not self._is_gone(source, now_ns)]
        for seat in self.seats:
            if seat.locked:
                seat.turn_ends_ns = None
                continue
            if seat.holder is not None and self._is_gone(seat.holder, now_ns):
                self._give(seat, None, now_ns)
            head = self._head(seat)
            if head is None or (seat.holder is not None and not self.rules.turn_s):
                seat.turn_ends_ns = None
            elif seat.holder is not None and seat.turn_ends_ns is None:
                seat.turn_ends_ns = now_ns + round(self.rules.turn_s * 1e9)
            elif seat.turn_ends_ns is None or now_ns >= seat.turn_ends_ns:
                self._give(seat, head, now_ns, granted=True)

    def assign(self, seat: Seat, source: Source | None, now_ns: int) -> None:
        if source is seat.holder:
            return
        self._refuse_if_locked(seat)
        if source is not None:
            if source.removed:
                raise HubError(f"{source.id} was removed. Let it back in first.")
            self._refuse_if_locked(self.seat_of.get(source))
            if not seat.admits(source):
                seat.pinned = None
        self._give(seat, source, now_ns, granted=True)

    def pin(self, seat: Seat, kind: str | None, sources: Iterable[Source], now_ns: int) -> None:
        """Keeps the seat for one kind, connected or not, or for any kind given None."""
        self._refuse_if_locked(seat)
        seat.pinned = kind
        if kind is None or (seat.holder is not None and seat.holder.kind == kind):
            return
        live = [source for source in sources if source.live and source.kind == kind and not source.removed]
        free = [source for source in live if source not in self.seat_of]
        movable = [s for s in live if (at := self.seat_of.get(s)) and not at.locked and not at.pinned]
        latest_used = max(free or movable, key=lambda source: source.used_ns, default=None)
        self._give(seat, self._head(seat) or latest_used, now_ns)

    def skip_turn(self, seat: Seat, now_ns: int) -> None:
        self._refuse_if_locked(seat)
        head = self._head(seat)
        if head is None:
            raise HubError(f"Nobody is waiting for seat {seat.number}.")
        self._give(seat, head, now_ns, granted=True)

    def dismiss(self, source: Source, now_ns: int) -> None:
        """Takes the source out of the queue, or out of its seat even if that is locked."""
        if source in self.seat_of:
            self._give(self.seat_of[source], None, now_ns)
        if source in self.queue:
            self.queue.remove(source)

    def _find_seat(self, source: Source, now_ns: int) -> Seat | None:
        guest = KIND_TABLE[source.kind].guest
        for seat in self.seats:
            if seat.holder is None and seat.admits(source):
                head = self._head(seat)
                self._give(seat, head or source, now_ns, granted=head is not None)
                if seat.holder is source:
                    return seat
        if guest and source not in self.queue:
            self.queue.append(source)
        if self.rules.takeover and (source.acting or source.tilting):
            self._take_over(source, guest, now_ns)
        return self.seat_of.get(source)

    def _take_over(self, source: Source, guest: bool, now_ns: int) -> None:
        held = [(seat, seat.holder) for seat in self.seats if seat.holder is not None and seat.admits(source)]
        for seat, holder in held:
            if not holder.has_acted and not seat.granted:
                self._give(seat, source, now_ns)
                return
        if not source.acting:
            return
        patience_s = self.rules.yield_to_phone_after_s if guest else self.rules.yield_after_s
        for seat, holder in held:
            if holder.live and now_ns - max(holder.used_ns, seat.since_ns) >= patience_s * 1e9:
                self._give(seat, self._head(seat) if guest else source, now_ns, granted=True)
                return

    def _give(self, seat: Seat, source: Source | None, now_ns: int, granted: bool = False) -> None:
        leaving = seat.holder
        if leaving is not None:
            del self.seat_of[leaving]
            if leaving.live and KIND_TABLE[leaving.kind].guest:
                self.queue.append(leaving)
        if source is not None:
            if source in self.seat_of:
                self._give(self.seat_of[source], None, now_ns)
            if source in self.queue:
                self.queue.remove(source)
            self.seat_of[source] = seat
        seat.holder, seat.since_ns, seat.granted, seat.turn_ends_ns = source, now_ns, granted, None

    def _head(self, seat: Seat) -> Source | None:
        return next((source for source in self.queue if source.live and seat.admits(source)), None)

    def _is_gone(self, source: Source, now_ns: int) -> bool:
        seat = self.seat_of.get(source)
        kept_from_ns = max(source.lost_ns, seat.since_ns if seat else 0)
        return not source.live and now_ns - kept_from_ns >= self.rules.keep_s * 1e9

    @staticmethod
    def _refuse_if_locked(seat: Seat | None) -> None:
        if seat is not None and seat.locked:
            raise HubError(f"Seat {seat.number} is locked. Unlock it first.")
