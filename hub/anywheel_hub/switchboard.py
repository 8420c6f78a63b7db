"""The hub's whole state: its sources, its seats and the snapshots of them. No I/O, and no clock."""

import secrets
from collections.abc import Callable

from msgspec.structs import replace

from anywheel_hub.kinds import KIND_TABLE, is_guest
from anywheel_hub.partners import Partners
from anywheel_hub.results import Results
from anywheel_hub.seating import Seating
from anywheel_hub.seats import Seat
from anywheel_hub.settings import Settings
from anywheel_hub.sources.forwarded import ForwardedSource
from anywheel_hub.sources.source import Source
from anywheel_hub.vehicles import VehicleReports
from anywheel_protocol import Feedback, Sample, Snapshot
from anywheel_protocol.messages import Waiting
from anywheel_protocol.phone_messages import PhoneSample

Message = Sample | PhoneSample

MAX_SOURCES = 64  # phones, and as many again of the rest, so that a crowd cannot shut the host out
MAX_KNOWN_PHONES = 2 * MAX_SOURCES  # with those that are away

_FEEDBACK_LAPSES_NS = 250_000_000
_FORGET_AFTER_NS = 600_000_000_000
_FORGET_PLAYERS_AFTER_NS = 1_800_000_000_000  # they may yet be called to a final


class Switchboard:
    def __init__(self, settings: Settings, seats: int = 1) -> None:
        self.id = secrets.token_hex(6)
        self.settings = settings
        self.sources: dict[str, Source] = {}
        self.seating = Seating(seats, settings.seats)
        self.partners = Partners(self.sources)
        self.results = Results()
        self.vehicles = VehicleReports()
        self.dropped = 0  # messages that belong to no source
        self.is_behind: Callable[[], bool] = lambda: False  # samples are coming from a backlog
        self.after_sample: list[Callable[[Source, Message | None, int], None]] = []
        self.after_feedback: list[Callable[[int], None]] = []
        self.after_configure: list[Callable[[Settings], None]] = []
        self._seq = 0
        self._feedback: dict[int, tuple[Feedback, int]] = {}

    def configure(self, settings: Settings) -> None:
        self.settings = settings
        self.seating.rules = settings.seats
        for source in self.sources.values():
            source.configure(settings)
        for step in self.after_configure:
            step(settings)

    def seat_of(self, source: Source) -> Seat | None:
        """The seat that it holds, or shares as a partner."""
        return self.seating.seat_of.get(source) or self.partners.seat_of.get(source)

    def arrange_partners(self, now_ns: int) -> None:
        self.partners.arrange(self.settings.partner, self.seating, now_ns)

    def add(self, source: Source, now_ns: int) -> bool:
        """Adds a source, forgetting the longest lost one to make room. False if the hub is full."""
        seating, guest = self.seating, is_guest(source)
        alike = [other for other in self.sources.values() if is_guest(other) == guest]
        gone = [other for other in alike if not other.live and other not in seating.seat_of]
        if len(alike) - len(gone) >= MAX_SOURCES:
            return False
        if len(alike) >= (MAX_KNOWN_PHONES if guest else MAX_SOURCES):
            stalest = min(gone, key=lambda other: (other.removed, seating.has_place(other), other.lost_ns))
            seating.dismiss(stalest, now_ns)
            del self.sources[stalest.id]
        source.lost_ns = now_ns
        self.sources[source.id] = source
        return True

    def forget(self, source_id: str) -> None:
        """Forgets a source, unless it is live, seated or in the queue."""
        if self.sources.get(source_id) in self._forgettable():
            del self.sources[source_id]

    def forward(self, sample: Sample, now_ns: int) -> bool:
        """Applies a program's sample. True if that changed a seat."""
        source_id = f"{sample.kind}:{sample.id}"
        source = self.sources.get(source_id)
        kind = KIND_TABLE.get(sample.kind)
        if source is None and kind is not None and kind.forwarded is not None:
            newcomer = kind.forwarded(source_id, self.settings, sample.name)
            source = newcomer if self.add(newcomer, now_ns) else None
        if not isinstance(source, ForwardedSource):
            self.dropped += 1
            return False
        source.read(sample, now_ns)
        return self.heard(source, now_ns, sample)

    def heard(self, source: Source, now_ns: int, message: Message | None = None) -> bool:
        """Call once a source has read a sample. True if it has a seat, so that there is news to publish."""
        if self.is_behind():
            source.lose(now_ns)
            source.dropped += 1
            return False
        if self.settings.partner or self.partners.all:
            self.arrange_partners(now_ns)
            if not source.is_partner:
                self.partners.lend_use(source, self.settings.partner, self.seating.seat_of.get(source))
        if source.is_partner:
            self.partners.heard(source)
        else:
            self.seating.heard(source, now_ns)
        for step in self.after_sample:
            step(source, message, now_ns)
        return source in self.seating.seat_of or source in self.partners.seat_of

    def resume(self, now_ns: int) -> None:
        """Puts every source at rest after a stall, since its last sample is out of date."""
        for source in self.sources.values():
            source.lose(now_ns)
        self.seating.regroup(now_ns)

    def count_dropped(self, source: Source | None) -> None:
        (source or self).dropped += 1

    def take_feedback(self, feedback: Feedback, now_ns: int) -> None:
        if feedback.seat < len(self.seating.seats):
            self._feedback[feedback.seat] = (feedback, now_ns)
            for step in self.after_feedback:
                step(now_ns)

    def has_feedback(self, now_ns: int) -> bool:
        return any(now_ns - at_ns < _FEEDBACK_LAPSES_NS for _, at_ns in self._feedback.values())

    def feedback_for(self, source: Source, now_ns: int) -> Feedback:
        """A partner that does not steer is spared the tyres' torque."""
        seat = self.seat_of(source)
        if seat is not None and seat.number in self._feedback:
            feedback, at_ns = self._feedback[seat.number]
            is_last_drivers = seat.turn.called and seat.last_holder not in (None, seat.holder)
            if now_ns - at_ns < _FEEDBACK_LAPSES_NS and not is_last_drivers:
                steers = not source.is_partner or self.partners.steers(source)
                return feedback if steers else replace(feedback, torque=None)
        return Feedback()

    def tick(self, now_ns: int) -> None:
        for source in self.sources.values():
            source.tick(now_ns)
        self.seating.tick(now_ns)
        for source in self._forgettable():
            after_ns = _FORGET_PLAYERS_AFTER_NS if source.player in self.results.ranks else _FORGET_AFTER_NS
            if now_ns - source.lost_ns > after_ns and not source.removed:
                del self.sources[source.id]

    def is_moving(self, now_ns: int) -> bool:
        """Whether a ramp is changing some seat's controls."""
        return any(seat.is_moving(now_ns) for seat in self.seating.seats if seat.holder or seat.partners)

    def next_due_ns(self) -> int | None:
        """When a sample that is being delayed is next to be published."""
        first_ns = None
        for seat in self.seating.seats:
            for output, _ in seat.outputs():
                if due_ns := output.due_ns:
                    first_ns = min(due_ns, first_ns or due_ns)
        return first_ns

    def snapshot(self, now_ns: int) -> Snapshot:
        """Every sample waits for this, so it makes no calls for partners or a queue that there are not."""
        self._seq += 1
        if self.settings.partner or self.partners.all:
            self.arrange_partners(now_ns)
        seating, seats, queue = self.seating, [], []
        for seat in seating.seats:
            seat.output.advance(seat.holder, now_ns)
            for partner in seat.partners:
                partner.output.advance(partner.source, now_ns)
            seats.append(seat.state(now_ns))
        if seating.line:
            queue = [Waiting(each.id, each.name, each.short_name, not each.live) for each in seating.queue]
        return Snapshot(self.id, self._seq, now_ns, seats, queue, round=seating.round(now_ns))

    def _forgettable(self) -> list[Source]:
        return [each for each in self.sources.values() if not each.live and not self.seating.has_place(each)]
