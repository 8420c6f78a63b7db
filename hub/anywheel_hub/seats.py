"""One seat: who holds it, its clocks, and what the stream says of it."""

from dataclasses import dataclass, field

from anywheel_hub.partner import Partner
from anywheel_hub.seat_output import SeatOutput
from anywheel_hub.sources.source import Source
from anywheel_protocol import KINDS, SeatState


@dataclass
class Turn:
    """One holder's time in a seat."""

    since_ns: int = 0
    granted: bool = False  # by the queue or by `assign`: its holder gets time to start, as if it had acted
    called: bool = False  # its holder is a phone that has not yet been touched in this seat
    reserved_until_ns: int = 0  # until then, no device of this computer takes the seat from a called phone
    left_ns: int | None = None  # None until somebody waits for this seat
    running: bool = False  # `left_ns` stands still while whoever waits is away
    wanted_ns: int | None = None  # since when somebody present has waited
    idle_ends_ns: int | None = None  # when the seat passes on, unless its holder uses it
    busy_ns: int = 0  # how long the seat has been kept for a phone that was being set up
    excused_ns: int = 0  # when it last was


@dataclass(eq=False)
class Seat:
    number: int
    holder: Source | None = None
    last_holder: Source | None = None
    turn: Turn = field(default_factory=Turn)
    pinned: str | None = None
    locked: bool = False
    output: SeatOutput = field(default_factory=SeatOutput)
    partners: list[Partner] = field(default_factory=list)

    def admits(self, source: Source) -> bool:
        return not self.locked and self.pinned in (None, source.kind)

    def outputs(self) -> list[tuple[SeatOutput, Source | None]]:
        """The holder's way into the seat, and each partner's."""
        outputs = [(self.output, self.holder)]
        for partner in self.partners:
            outputs.append((partner.output, partner.source))
        return outputs

    def is_moving(self, now_ns: int) -> bool:
        """Whether a ramp is changing its controls."""
        for output, source in self.outputs():
            if source and (present := output.present(source, now_ns)):
                shown, at_ns = present
                if shown.moves_until_ns() > at_ns:
                    return True
        return False

    def turn_left_s(self) -> float | None:
        return max(0, self.turn.left_ns or 0) / 1e9 if self.turn.running else None

    def idle_left_s(self, now_ns: int) -> float | None:
        ends_ns = self.turn.idle_ends_ns
        return None if ends_ns is None else max(0, ends_ns - now_ns) / 1e9

    def state(self, now_ns: int) -> SeatState:
        state = self._holders_state(self.holder, now_ns) if self.holder else self._empty_state()
        for partner in self.partners:
            partner.add_to(state, now_ns)
        return state

    def _empty_state(self) -> SeatState:
        return SeatState(
            self.number,
            kind=self.pinned,
            name=KINDS[self.pinned] if self.pinned else "",
            presses=self.output.presses,
            pinned=self.pinned,
            locked=self.locked,
        )

    def _holders_state(self, source: Source, now_ns: int) -> SeatState:
        if present := self.output.present(source, now_ns):
            shown, at_ns = present
            steer, throttle, brake = shown.steer_at(at_ns), shown.throttle.at(at_ns), shown.brake.at(at_ns)
            tilt, held, channels = shown.tilt, shown.held, shown.channels
            raw = shown.raw_at(at_ns) if shown.live else {}
            sample_seq, sample_time_ns = shown.seq, shown.heard_ns
        else:  # its first sample is still being delayed
            steer = throttle = brake = 0.0
            tilt, held, channels, raw = None, (), {}, {}
            sample_seq = sample_time_ns = 0
        if source.has_own_clock:  # its clock stands still until it sees its sample come back
            sample_seq = source.seq
        # Every sample waits for this, and msgspec takes fields faster in their order than by name.
        return SeatState(
            self.number,
            "live" if source.live else "lost",
            source.kind,
            source.id,
            source.name,
            steer,
            throttle,
            brake,
            tilt,
            held,
            self.output.presses,
            sample_seq,
            sample_time_ns,
            raw,
            self.turn_left_s(),
            self.pinned,
            self.locked,
            source.short_name,
            self.turn.called,
            self.idle_left_s(now_ns),
            self.output.press_times_ns,
            channels,
        )
