"""The rules of the seats and the queue, as one state machine. The time is always an argument.

A phone is in one of four states:

    out --(first sample, or a touch)--> waiting --(a seat is free, unused or due)--> called
    called --(first touch)--> driving --(its turn ends)--> waiting, at the back
    called --(silence)--> waiting, in its old place
    called --(no touch in time)--> waiting, at the back; out, the second time running
    driving --(silence, or no control in use)--> out

Only the first phone in the queue that is present is ever called. The devices of this computer do not queue:
one that is used takes a seat that is not. docs/reference/seats.md has the rules for users.
"""

import math
from collections.abc import Iterable
from itertools import takewhile

from anywheel_hub.kinds import is_guest
from anywheel_hub.refusals import Refusal
from anywheel_hub.seats import Seat, Turn
from anywheel_hub.settings import SeatRules
from anywheel_hub.sources.source import Source
from anywheel_protocol.messages import Round

WARNING_S = 5.0  # a phone has at least this long to answer before its seat passes on
REGROUP_NS = 5_000_000_000  # for phones to find a hub that has restarted or stood still
MOST_MISSED_CALLS = 2

_STILL_TILT_NS = 20_000_000_000  # a device that stays tilted for longer is lying askew, not cornering


class Seating:
    def __init__(self, count: int, rules: SeatRules) -> None:
        self.rules = rules
        self.seats = [Seat(number) for number in range(count)]
        self.seat_of: dict[Source, Seat] = {}
        self.line: dict[Source, None] = {}  # in order: the phones that wait, and those that are called
        self._spare_seats: dict[int, Seat] = {}  # taken away, but their totals of presses must not fall
        self._ticked_ns: int | None = None
        self._regrouped_ns = 0

    @property
    def queue(self) -> list[Source]:
        """The phones that wait, present or away."""
        return [source for source in self.line if source not in self.seat_of]

    def has_place(self, source: Source) -> bool:
        return source in self.seat_of or source in self.line

    def round(self, now_ns: int) -> Round | None:
        """These rules have turns instead. `RoundSeating` has rounds."""
        return None

    def heard(self, source: Source, now_ns: int) -> None:
        """Call after each sample: seats or queues its source if the rules allow, and counts its presses."""
        if source.removed:
            return
        if source.acting:
            source.missed_calls = 0
        if source not in self.seat_of:
            (self._join if is_guest(source) else self._walk_up)(source, now_ns)
        if seat := self.seat_of.get(source):
            if seat.turn.called and source.acting:
                self._start_driving(seat, now_ns)
            seat.output.take(source)

    def tick(self, now_ns: int) -> None:
        """Frees the places of those who have gone, and passes on the seats that are unused or due."""
        passed_ns = 0 if self._ticked_ns is None else now_ns - self._ticked_ns
        self._ticked_ns = now_ns
        keep_place_ns = max(self.rules.keep_place_s, self.rules.keep_s) * 1e9
        for source in self.queue:
            if not source.live and now_ns - source.lost_ns >= keep_place_ns:
                del self.line[source]
        for seat in self.seats:
            self._keep_or_free(seat, passed_ns, now_ns)
        self._pass_on_unused(now_ns)
        self._run_turns(passed_ns, now_ns)

    def regroup(self, now_ns: int) -> None:
        """The hub was away, not the phones: until they have found it again, none is passed over."""
        self._regrouped_ns = now_ns + REGROUP_NS

    def is_regrouping(self, now_ns: int) -> bool:
        return now_ns < self._regrouped_ns

    def restore(
        self, phone: Source, number: int | None, driving: bool, left_s: int | None, now_ns: int
    ) -> None:
        """Puts a phone back after a restart: in that seat if there is one, or else at the back."""
        self.regroup(now_ns)
        self.line.setdefault(phone)
        if number is not None and number < len(self.seats):
            seat = self.seats[number]
            self._give(seat, phone, now_ns, granted=True)
            if driving:
                seat.turn.called, seat.turn.left_ns = False, None if left_s is None else left_s * 10**9
                self._leave_line(phone)

    # What the host and programs may do.

    def assign(self, seat: Seat, source: Source | None, now_ns: int) -> None:
        if source is seat.holder:
            return
        self._refuse_if_locked(seat)
        if source is not None and source.removed:
            raise Refusal(
                "source_removed", f"{source.id} was removed. Let it back in first.", name=source.name
            )
        if source is not None and source.is_partner:
            raise Refusal(
                "source_is_partner", f"{source.id} shares a seat. End that first.", name=source.name
            )
        if source is not None:
            self._refuse_if_locked(self.seat_of.get(source))
            if not seat.admits(source):
                seat.pinned = None
        self._leave_line(seat.holder)
        self._give(seat, source, now_ns, granted=True)

    def pin(self, seat: Seat, kind: str | None, sources: Iterable[Source], now_ns: int) -> None:
        """Keeps the seat for one kind, connected or not, or for any kind given None."""
        self._refuse_if_locked(seat)
        seat.pinned = kind
        if kind is None or (seat.holder is not None and seat.holder.kind == kind):
            return
        live = [source for source in sources if source.live and source.kind == kind and not source.removed]
        free = [source for source in live if source not in self.seat_of and not source.is_partner]
        movable = [s for s in live if (at := self.seat_of.get(s)) and not at.locked and not at.pinned]
        if self._waiting(seat, now_ns):
            self._call_next(seat, now_ns)
        else:
            self._give(seat, max(free or movable, key=lambda source: source.used_ns, default=None), now_ns)

    def skip_turn(self, seat: Seat, now_ns: int) -> None:
        self._refuse_if_locked(seat)
        if not self._waiting(seat, now_ns):
            raise Refusal("nobody_waiting", f"Nobody is waiting for seat {seat.number}.", seat=seat.number)
        self._leave_line(seat.holder)
        self._call_next(seat, now_ns)

    def resize(self, count: int, now_ns: int) -> None:
        """A phone whose seat is taken away goes to the head of the queue."""
        while len(self.seats) > count:
            seat = self.seats.pop()
            holder, self._spare_seats[seat.number] = seat.holder, seat
            self._give(seat, None, now_ns)
            if holder and is_guest(holder):
                self._reorder([holder, *self.line])
        self.seats += [self._spare_seats.get(it, Seat(it)) for it in range(len(self.seats), count)]

    def restart_turns(self) -> None:
        _reset_clocks(self.seats)

    def dismiss(self, source: Source, now_ns: int) -> None:
        """Takes the source out of the queue, or out of its seat even if that is locked."""
        if source in self.seat_of:
            self._give(self.seat_of[source], None, now_ns)
        self._leave_line(source)

    # Sources that have no seat.

    def _join(self, phone: Source, now_ns: int) -> None:
        if phone in self.line or phone.missed_calls >= MOST_MISSED_CALLS:
            return
        self.line[phone] = None
        if (seat := self._free_seat(phone)) and self._waiting(seat, now_ns) == [phone]:
            self._give(seat, phone, now_ns)
        else:
            self._pass_on_unused(now_ns)

    def _walk_up(self, device: Source, now_ns: int) -> None:
        if seat := self._free_seat(device):
            if not self._waiting(seat, now_ns):
                self._give(seat, device, now_ns)
                return
            self._call_next(seat, now_ns)
        if not (self.rules.takeover and (device.acting or device.tilting)):
            return
        held = [(seat, seat.holder) for seat in self.seats if seat.holder is not None and seat.admits(device)]
        held = [(seat, holder) for seat, holder in held if not self._is_kept(seat, holder, now_ns)]
        for seat, holder in held:
            if not holder.has_acted and not seat.turn.granted:
                self._take(seat, holder, device, now_ns, granted=False)
                return
        for seat, holder in held if device.acting else ():
            idle_ns = now_ns - max(holder.used_ns, seat.turn.since_ns, seat.turn.excused_ns)
            is_back = holder.samples > 0  # a phone that was restored after a restart may never return
            if (holder.live or not is_back) and idle_ns >= self.rules.yield_after_s * 1e9:
                self._take(seat, holder, device, now_ns, granted=True)
                return

    def _take(self, seat: Seat, holder: Source, device: Source, now_ns: int, granted: bool) -> None:
        holder.missed_calls += seat.turn.called  # or a phone left on the desk would be called for ever
        self._give(seat, device, now_ns, granted)

    def _free_seat(self, source: Source) -> Seat | None:
        """The one that it last had, if that is still free."""
        free = [seat for seat in self.seats if seat.holder is None and seat.admits(source)]
        return min(free, key=lambda seat: seat.last_holder is not source, default=None)

    def _waiting(self, seat: Seat, now_ns: int) -> list[Source]:
        """Those who are present and could have this seat, in order."""
        if not self.line:
            return []
        queue = [source for source in self.queue if seat.admits(source)]
        present = takewhile if self.is_regrouping(now_ns) else filter
        return list(present(lambda source: source.live, queue))

    # Holders.

    def _start_driving(self, seat: Seat, now_ns: int) -> None:
        seat.turn.called, seat.turn.since_ns, seat.turn.idle_ends_ns = False, now_ns, None
        self._leave_line(seat.holder)

    def _is_excused(self, seat: Seat, holder: Source) -> bool:
        return holder.busy and seat.turn.busy_ns < self.rules.setup_s * 1e9

    def _is_kept(self, seat: Seat, holder: Source, now_ns: int) -> bool:
        return self._is_excused(seat, holder) or (seat.turn.called and now_ns < seat.turn.reserved_until_ns)

    def _keep_or_free(self, seat: Seat, passed_ns: int, now_ns: int) -> None:
        holder, turn = seat.holder, seat.turn
        if holder is None or seat.locked:
            return
        if self._is_excused(seat, holder):
            turn.busy_ns, turn.excused_ns = turn.busy_ns + passed_ns, now_ns
        silent_ns = now_ns - max(holder.lost_ns, turn.since_ns, turn.excused_ns, self._regrouped_ns)
        if not holder.live and silent_ns >= self.rules.keep_s * 1e9:
            self._give(seat, None, now_ns)

    def _pass_on_unused(self, now_ns: int) -> None:
        for seat in self.seats:
            if seat.holder is None and self._waiting(seat, now_ns):
                self._call_next(seat, now_ns)
        for seat in self.seats:
            holder, turn = seat.holder, seat.turn
            if holder is None or not self._waiting(seat, now_ns):
                turn.wanted_ns = turn.idle_ends_ns = None
                continue
            turn.wanted_ns = now_ns if turn.wanted_ns is None else turn.wanted_ns
            turn.idle_ends_ns = self._idle_ends_ns(holder, turn, turn.wanted_ns)
            if turn.idle_ends_ns is not None and now_ns >= turn.idle_ends_ns:
                holder.missed_calls += 1 if turn.called else MOST_MISSED_CALLS
                self._leave_line(holder)
                self._call_next(seat, now_ns)

    def _idle_ends_ns(self, holder: Source, turn: Turn, wanted_ns: int) -> int | None:
        rules = self.rules
        if rules.takeover and not (holder.has_acted or turn.granted or turn.called):
            return wanted_ns
        if not holder.live or not (rules.takeover or (turn.called and rules.turn_s)):
            return None
        if turn.called:
            used_ns, patience_s = turn.since_ns, self._call_s()
        else:
            used_ns = min(holder.used_ns, holder.acted_ns + _STILL_TILT_NS)
            used_ns = max(used_ns, turn.since_ns) if turn.granted else used_ns
            patience_s = rules.yield_to_phone_after_s
        warning_s = min(WARNING_S, patience_s) if is_guest(holder) else 0.0
        return round(max(max(used_ns, turn.excused_ns) + patience_s * 1e9, wanted_ns + warning_s * 1e9))

    def _call_s(self) -> float:
        """With takeover off, a call that is not answered lasts as long as the turn would have."""
        rules = self.rules
        return max(rules.call_s, rules.yield_to_phone_after_s) if rules.takeover else rules.turn_s

    def _run_turns(self, passed_ns: int, now_ns: int) -> None:
        """Runs one clock for each phone that waits, so a turn ends only if somebody else will drive."""
        if not (self.rules.turn_s and self.queue):
            self.restart_turns()
            return
        timed = self._by_turn(now_ns)
        for seat in self.seats:
            turn, was_running = seat.turn, seat.turn.running
            turn.running = seat in timed[: len(self._waiting(seat, now_ns))]
            if turn.running and turn.left_ns is None:
                turn.left_ns = round(self.rules.turn_s * 1e9)
            elif turn.running and turn.left_ns is not None and was_running:
                turn.left_ns -= passed_ns
        for seat in timed:
            if seat.turn_left_s() == 0:
                self._call_next(seat, now_ns)

    def _by_turn(self, now_ns: int) -> list[Seat]:
        """The driven seats that somebody waits for, in the order in which their turns end."""
        driven = [s for s in self.seats if s.holder and not s.turn.called and self._waiting(s, now_ns)]
        return sorted(
            driven, key=lambda s: (math.inf if s.turn.left_ns is None else s.turn.left_ns, s.turn.since_ns)
        )

    # Changes of holder.

    def _call_next(self, seat: Seat, now_ns: int) -> None:
        first, *others = self._waiting(seat, now_ns)
        was_in_use = seat.holder is not None and now_ns - seat.holder.used_ns < self.rules.yield_after_s * 1e9
        # Clocks that ran for this phone start afresh, or the leaver would at once be sent to another car.
        still_due = [each for each in self._by_turn(now_ns) if each is not seat][: len(others)]
        _reset_clocks(each for each in self.seats if each not in still_due)
        for each in () if others else self.seats:
            each.turn.wanted_ns = each.turn.idle_ends_ns = None
        self._give(seat, first, now_ns, granted=True)
        if others or was_in_use:
            seat.turn.reserved_until_ns = now_ns + round(self._call_s() * 1e9)

    def _give(self, seat: Seat, source: Source | None, now_ns: int, granted: bool = False) -> None:
        """A phone that leaves before it has driven keeps its place in the line. A driver goes to the back."""
        if (leaving := seat.holder) is not None:
            del self.seat_of[leaving]
            seat.last_holder = leaving
            if leaving.missed_calls >= MOST_MISSED_CALLS:
                self._leave_line(leaving)
            elif leaving.live and is_guest(leaving):
                self.line.setdefault(leaving)
        if source in self.seat_of:
            self._give(self.seat_of[source], None, now_ns)
        seat.holder, seat.turn = source, Turn(now_ns, granted)
        if source is not None:
            self.seat_of[source] = seat
            if is_guest(source):
                seat.turn.called = True
                self.line.setdefault(source)

    def _reorder(self, line: list[Source]) -> None:
        self.line.clear()
        self.line.update(dict.fromkeys(line))

    def _leave_line(self, source: Source | None) -> None:
        if source in self.line:
            del self.line[source]

    @staticmethod
    def _refuse_if_locked(seat: Seat | None) -> None:
        if seat is not None and seat.locked:
            raise Refusal("seat_locked", f"Seat {seat.number} is locked. Unlock it first.", seat=seat.number)


def _reset_clocks(seats: Iterable[Seat]) -> None:
    for seat in seats:
        seat.turn.left_ns, seat.turn.running = None, False
