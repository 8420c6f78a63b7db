"""The rules of the seats while a program plays in rounds. The time is always an argument.

A round is first called, and then held:

    waiting --(its turn comes)--> called --(a touch)--> ready --(the round is held)--> playing
    called --(no touch in time)--> waiting, in its old place
    playing --(a result)--> out, until it has been let go of and is touched again
    playing --(the round ends with no result)--> waiting, in its old place

A source stays in the line until it has a result, so nothing but a result costs it its place.
docs/reference/heats.md has the rules for users.
"""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary, WeakSet

from msgspec.structs import replace

from anywheel_hub.kinds import is_guest
from anywheel_hub.refusals import Refusal
from anywheel_hub.seating import MOST_MISSED_CALLS, Seating
from anywheel_hub.seats import Seat, Turn
from anywheel_hub.sources.source import Source
from anywheel_protocol.messages import Round

if TYPE_CHECKING:
    from anywheel_hub.switchboard import Switchboard

ANSWER_S = 10.0  # to answer a call, if somebody else could have the seat
CALL_S = 20.0  # a round waits no longer than this for anybody
GATHER_S = 12.0  # after a lull, the first who is ready waits this long at most for company
SETTLE_S = 4.0  # from the last answer to the start, in which to find one's colour
SPARE_SEATS_S = 8.0  # the same while seats are free, since friends scan the code one after another
FINAL_PATIENCE = 2  # a final's call lasts this many times as long: its players did not queue for it
KEEP_PLACE_S = 1800.0  # a phone sleeps while it waits, and the queue may be long
QUIET_BEFORE_FINAL_S = 45.0

_LET_GO_NS = 1_500_000_000  # a touch so soon after a result is no wish to play again
_TOO_LATE_TO_CALL_NS = 3_000_000_000
_SEATS_TO_SPARE_ONE = 3  # with this many, one goes first to the devices of this computer


class RoundSeating(Seating):
    """It stands in for the usual rules, and shares their seats and their line."""

    def __init__(self, board: "Switchboard", now_ns: int) -> None:
        self._usual = usual = board.seating
        super().__init__(0, usual.rules)
        self.seats, self.seat_of, self.line = usual.seats, usual.seat_of, usual.line
        self._spare_seats, self._regrouped_ns = usual._spare_seats, usual._regrouped_ns
        self._board = board
        self.number = 0
        self.held = self.final = self.final_wanted = False
        self.go_ns: int | None = None
        self._opened_ns = self._answered_ns = now_ns
        self._first_ready_ns: int | None = None
        self._starts_ns: int | None = None
        self._finalists: list[Source] = []  # and their reserves, the fastest first
        self._passed: set[Source] = set()  # missed their call to this round
        self._lapsed: set[Seat] = set()  # whose first call to this round was missed
        self._slow: WeakSet[Source] = WeakSet()  # missed a call since they last played
        # Those who may still be at the controls: after a result, or after pressing what began the game.
        pressing = (each for each in board.sources.values() if each.acting and not is_guest(each))
        self._released_ns = WeakKeyDictionary(dict.fromkeys(pressing, now_ns))
        drivers = [each for each in self.seat_of if is_guest(each) and each not in self.line]
        self._reorder(sorted([*drivers, *self.line], key=self.rounds_played))

    @property
    def queue(self) -> list[Source]:
        """Those who will be called. The rest of the line keep their places until they are back."""
        return [each for each in self.line if each not in self.seat_of and _can_be_called(each)]

    @property
    def final_is_next(self) -> bool:
        """By the host's wish, or once two rounds' worth of newcomers have played and none is left waiting."""
        results = self._board.results
        is_due = results.automatic_finals and results.newcomers >= max(2 * len(self.seats), 4)
        return not self.final and (self.final_wanted or (is_due and not self._first_timers(self.queue)))

    def rounds_played(self, source: Source) -> int:
        return self._board.results.rounds_played[source.player]

    def round(self, now_ns: int) -> Round:
        left_s = None if self._starts_ns is None else max(0, self._starts_ns - now_ns) / 1e9
        return Round(self.number, self.held, self.final, left_s)

    def heard(self, source: Source, now_ns: int) -> None:
        if source.removed:
            return
        if not source.acting and now_ns - self._released_ns.get(source, now_ns) >= _LET_GO_NS:
            del self._released_ns[source]
        is_touched = source.acting and source not in self._released_ns
        if is_touched:
            source.missed_calls = 0
            self._passed.discard(source)
        is_new_phone = is_guest(source) and source.missed_calls < MOST_MISSED_CALLS
        if not self.has_place(source) and (is_touched or is_new_phone):
            self._enter_line(source)
        if is_touched and not self.held and source not in self.seat_of:
            self._fill(now_ns)
        if seat := self.seat_of.get(source):
            if is_touched and seat.turn.called and not self.held:
                seat.turn.called, seat.turn.idle_ends_ns, self._answered_ns = False, None, now_ns
            seat.output.take(source)

    def tick(self, now_ns: int) -> None:
        for source in [each for each in self.line if not (each.live or each in self.seat_of)]:
            keep_s = max(KEEP_PLACE_S, self.rules.keep_place_s) if is_guest(source) else self.rules.keep_s
            if now_ns - source.lost_ns >= keep_s * 1e9:
                del self.line[source]
        if self.held:
            return
        if not (self.final or self._ready()) and self._final_is_due(now_ns):
            self.open(now_ns, final=True)
        for seat in self.seats:
            self._follow_call(seat, now_ns)
        if not self._ready() or self._deadline_ns(now_ns) - now_ns > _TOO_LATE_TO_CALL_NS:
            self._fill(now_ns)
        self._count_down(now_ns)
        is_over = now_ns - self._opened_ns >= self._ns(CALL_S) or not self._unanswered()
        if self.final and is_over and not self._ready():
            self.open(now_ns)  # nobody came

    def regroup(self, now_ns: int) -> None:
        super().regroup(now_ns)
        self._opened_ns, self._first_ready_ns = now_ns, None
        for seat in self.seats:
            seat.turn.since_ns = now_ns

    # What the program does.

    def open(self, now_ns: int, *, final: bool | None = None, after: int = 0) -> None:
        """Releases the seats, and calls the next round."""
        for seat in self.seats:
            if seat.locked:
                seat.turn = Turn(now_ns, called=seat.holder is not None)
                continue
            if self.held and seat.holder and not seat.holder.live:
                seat.holder.missed_calls = max(seat.holder.missed_calls, 1)
            self._seat(seat, None, now_ns)
        final = self.final_is_next if final is None else final
        self._begin(max(self._board.results.last_round, after) + 1, final, now_ns)
        self._fill(now_ns)

    def hold(self, number: int, players: Sequence[Source | None], final: bool, now_ns: int) -> None:
        """The program's word holds, since its round went on if this hub restarted or stopped hearing it."""
        for seat, source in zip(self.seats, players, strict=True):
            if not seat.locked and not (source in self.seat_of and self.seat_of[source].locked):
                if seat.holder is not source:
                    self._seat(seat, source, now_ns)
                seat.turn.called = False
        if not (self.held and self.number == number):
            self._begin(number, final, now_ns)
            self.held = True

    def release(self, source: Source, now_ns: int) -> None:
        """It has had its round, and is asked whether it wants another."""
        self._leave_line(source)
        self._slow.discard(source)
        seat = self.seat_of.get(source)
        if seat is None or not seat.locked:
            source.missed_calls = MOST_MISSED_CALLS
            self._released_ns[source] = now_ns
            if seat:
                self._seat(seat, None, now_ns)

    def end(self, now_ns: int) -> Seating:
        """The usual rules, with everybody who has had no result back in their place in the queue."""
        for seat in self.seats:
            if not seat.locked:
                self._seat(seat, None, now_ns)
            seat.turn = Turn(now_ns, granted=True)
        self._reorder(
            [each for each in self.line if is_guest(each) and each.missed_calls < MOST_MISSED_CALLS]
        )
        for phone in self.line:
            phone.lost_ns = now_ns  # or the shorter patience of those rules would drop all who sleep
        self._usual.rules = self.rules
        return self._usual

    # What the host does.

    def assign(self, seat: Seat, source: Source | None, now_ns: int) -> None:
        """Whoever had been called to that seat keeps their place."""
        if source is not (holder := seat.holder):
            self._refuse_if_held()
            line = list(self.line)
            super().assign(seat, source, now_ns)
            self._reorder(line)
            if holder and source is None:
                self._passed.add(holder)

    def pin(self, seat: Seat, kind: str | None, sources: Iterable[Source], now_ns: int) -> None:
        self._refuse_if_locked(seat)
        seat.pinned = kind
        if seat.holder and not (self.held or seat.admits(seat.holder)):
            self._seat(seat, None, now_ns)

    def skip_turn(self, seat: Seat, now_ns: int) -> None:
        self._refuse_if_held()
        holder = seat.holder
        super().skip_turn(seat, now_ns)
        if holder:
            self._passed.add(holder)

    # The line.

    def _enter_line(self, source: Source) -> None:
        """A phone goes ahead of those that have played more. A device is shared, so it goes to the back."""
        played = self.rounds_played(source)
        order = list(self.line)
        behind = (n for n, each in enumerate(order) if is_guest(each) and self.rounds_played(each) > played)
        order.insert(next(behind, len(order)) if is_guest(source) else len(order), source)
        self._reorder(order)

    def _first_timers(self, sources: Iterable[Source]) -> list[Source]:
        return [each for each in sources if is_guest(each) and not self.rounds_played(each)]

    def _candidates(self) -> list[Source]:
        known = self._board.sources
        sources = [it for it in self._finalists if known.get(it.id) is it] if self.final else self.queue
        return [
            each for each in sources if not (each in self._passed or each in self.seat_of or each.removed)
        ]

    def _waiting(self, seat: Seat, now_ns: int) -> list[Source]:
        """Those who could be called to this seat, in order."""
        waiting = [each for each in self._candidates() if seat.admits(each)]
        others = [holder for it, holder in self._unanswered() if it is not seat]
        if not self.final and self._first_timers([*waiting, *others]):
            waiting = [each for each in waiting if not (is_guest(each) and self.rounds_played(each))]
        if seat in self._lapsed:  # there is little time left in which to wake a phone
            waiting.sort(key=lambda each: not each.live)
        if not self.final and len(self.seats) >= _SEATS_TO_SPARE_ONE and all(map(is_guest, self.seat_of)):
            waiting.sort(key=is_guest)
        return waiting

    # The call.

    def _begin(self, number: int, final: bool, now_ns: int) -> None:
        results = self._board.results
        self.number, self.final, self.held, self.go_ns = number, final, False, None
        self._opened_ns, self._first_ready_ns, self._starts_ns = now_ns, None, None
        self._passed, self._lapsed = set(), set()
        self._finalists = self._best_present(now_ns) if final else []
        self.final_wanted &= not final
        last_final = number if final else results.last_final
        self._board.results = replace(
            results, last_round=max(number, results.last_round), last_final=last_final
        )

    def _best_present(self, now_ns: int) -> list[Source]:
        """Those who have a time, the fastest first. A phone that has slept for long has gone home."""
        here = {
            each.player: each
            for each in self._board.sources.values()
            if not (each.removed or each.is_partner)
            and (each.live or (is_guest(each) and now_ns - each.lost_ns < KEEP_PLACE_S * 1e9))
        }
        return [here[each.player] for each in self._board.results.ranking if each.player in here]

    def _final_is_due(self, now_ns: int) -> bool:
        """A small party gets its final too, once it has played a few rounds and nobody asks for more."""
        results = self._board.results
        is_quiet = now_ns - self._opened_ns >= QUIET_BEFORE_FINAL_S * 1e9 and not self.seat_of
        if results.automatic_finals and is_quiet and len({each.round for each in results.since_final}) > 1:
            return sum(each.live for each in self._best_present(now_ns)) > 1 or self.final_wanted
        return self.final_wanted or (self.final_is_next and not self._first_timers(self.seat_of))

    def _ready(self) -> list[Seat]:
        return [seat for seat in self.seats if seat.holder and not seat.turn.called]

    def _unanswered(self) -> list[tuple[Seat, Source]]:
        return [(it, it.holder) for it in self.seats if it.holder and it.turn.called and not it.locked]

    def _ns(self, seconds: float) -> int:
        return round(seconds * 1e9 * (FINAL_PATIENCE if self.final else 1))

    def _follow_call(self, seat: Seat, now_ns: int) -> None:
        holder, turn = seat.holder, seat.turn
        if holder is None:
            return
        if not turn.called:
            silent_ns = 0 if holder.live else now_ns - max(holder.lost_ns, self._regrouped_ns)
            turn.called = silent_ns >= self.rules.keep_s * 1e9
        if not turn.called or seat.locked:
            return
        waiting = self._waiting(seat, now_ns)
        # One who has yet to play gives way early only to another.
        is_owed = not self.final and self._first_timers([holder]) and not self._first_timers(waiting)
        is_back = holder in self._slow and not holder.missed_calls
        if waiting and not (is_owed or is_back):
            turn.idle_ends_ns = turn.since_ns + self._ns(ANSWER_S)
        elif self._candidates() or self.final or not (holder.live and is_guest(holder)):
            turn.idle_ends_ns = turn.since_ns + self._ns(CALL_S)
        else:
            turn.idle_ends_ns = None
        if turn.idle_ends_ns is not None and now_ns >= max(turn.idle_ends_ns, self._regrouped_ns):
            self._pass_over(seat, holder, now_ns)

    def _pass_over(self, seat: Seat, holder: Source, now_ns: int) -> None:
        if not self.final and now_ns - seat.turn.since_ns >= ANSWER_S * 1e9:
            holder.missed_calls += 1
            self._slow.add(holder)
            if not is_guest(holder):
                self._leave_line(holder)
        self._passed.add(holder)
        self._lapsed.add(seat)
        self._seat(seat, None, now_ns)

    def _fill(self, now_ns: int) -> None:
        if not (self.final or self.seat_of or self._candidates()):
            self._passed.clear()  # nobody else wants this round, so they may be called again
        for seat in sorted(self.seats, key=lambda seat: seat.pinned is None):
            if seat.holder is None and self._waiting(seat, now_ns):
                self._call_next(seat, now_ns)

    def _deadline_ns(self, now_ns: int) -> int:
        first_ready_ns = now_ns if self._first_ready_ns is None else self._first_ready_ns
        return max(self._opened_ns + self._ns(CALL_S), first_ready_ns + self._ns(GATHER_S))

    def _count_down(self, now_ns: int) -> None:
        if not self._ready():
            self._first_ready_ns = self._starts_ns = None
            return
        if self._first_ready_ns is None:
            self._first_ready_ns = now_ns
        starts_ns = self._deadline_ns(now_ns)
        if not self._unanswered():
            has_room = not self.final and any(not (seat.holder or seat.locked) for seat in self.seats)
            pause_s = SPARE_SEATS_S if has_room else SETTLE_S
            starts_ns = min(starts_ns, self._answered_ns + round(pause_s * 1e9))
        self._starts_ns = starts_ns = max(starts_ns, self._regrouped_ns)
        for seat, _ in self._unanswered():
            seat.turn.idle_ends_ns = min(seat.turn.idle_ends_ns or starts_ns, starts_ns)
        if now_ns >= starts_ns:
            for seat, holder in self._unanswered():
                self._pass_over(seat, holder, now_ns)
            self.held, self._starts_ns = True, None

    # Changes of holder.

    def _call_next(self, seat: Seat, now_ns: int) -> None:
        self._give(seat, self._waiting(seat, now_ns)[0], now_ns)

    def _give(self, seat: Seat, source: Source | None, now_ns: int, granted: bool = False) -> None:
        """A phone that the host has taken out of the line, as well as this seat, joins again at the back."""
        leaving = seat.holder
        self._seat(seat, source, now_ns)
        if leaving and leaving not in self.line and is_guest(leaving) and not self.final:
            self._enter_line(leaving)

    def _seat(self, seat: Seat, source: Source | None, now_ns: int) -> None:
        if source in self.seat_of:
            self._seat(self.seat_of[source], None, now_ns)
        if seat.holder:
            del self.seat_of[seat.holder]
        seat.holder, seat.last_holder, seat.turn = source, None, Turn(now_ns, True, called=bool(source))
        if source:
            self.seat_of[source] = seat
            self._released_ns.pop(source, None)

    def _refuse_if_held(self) -> None:
        if self.held:
            raise Refusal("round_held", "The seats are held for a round. Try again when it is over.")


def _can_be_called(source: Source) -> bool:
    """A phone that sleeps is called once, since its owner may see the name on the screen."""
    return source.missed_calls < (MOST_MISSED_CALLS if source.live else int(is_guest(source)))
