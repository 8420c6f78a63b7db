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
        state = self._holders_state(now_ns)
        for partner in self.partners:
            partner.add_to(state, now_ns)
        return state

    def _holders_state(self, now_ns: int) -> SeatState:
        source = self.holder
        if source is None:
            name = KINDS[self.pinned] if self.pinned else ""
            return SeatState(
                self.number,
                kind=self.pinned,
                name=name,
                presses=self.output.presses,
                pinned=self.pinned,
                locked=self.locked,
            )
        state = SeatState(
            seat=self.number,
            status="live" if source.live else "lost",
            kind=source.kind,
            source=source.id,
            name=source.name,
            presses=self.output.presses,
            press_times_ns=self.output.press_times_ns,
            turn_left_s=self.turn_left_s(),
            pinned=self.pinned,
            locked=self.locked,
            short_name=source.short_name,
            called=self.turn.called,
            idle_left_s=self.idle_left_s(now_ns),
        )
        if present := self.output.present(source, now_ns):
            shown, at_ns = present
            state.steer, state.tilt, state.held = shown.steer_at(at_ns), shown.tilt, shown.held
            state.throttle, state.brake = shown.throttle.at(at_ns), shown.brake.at(at_ns)
            state.sample_seq, state.sample_time_ns = shown.seq, shown.heard_ns
            state.raw = shown.raw_at(at_ns) if shown.live else {}
            state.channels = shown.channels
        if source.has_own_clock:  # its clock stands still until it sees its sample come back
            state.sample_seq = source.seq
        return state
