"""A switchboard whose seats and sources come from a recording. No I/O, and no clock."""

from collections import defaultdict

from msgspec.structs import replace

from anywheel_hub.recording.records import Configured, Header, Heard, Published, Record
from anywheel_hub.recording.sanitising import sanitised_sample, sanitised_snapshot
from anywheel_hub.settings import Network, Settings
from anywheel_hub.shaping.presses import PressCounter
from anywheel_hub.sources.source import Source
from anywheel_hub.switchboard import Switchboard
from anywheel_protocol import KINDS, Sample, SeatState, Snapshot
from anywheel_protocol.reading import SILENT_AFTER_NS

_MAX_SEATS = 64


class PlayedSource(Source):
    """Shows a recorded source in `info`."""

    def __init__(self, first: Heard, settings: Settings) -> None:
        self.kind = first.kind  # type: ignore[misc]  # one class stands for every kind
        super().__init__(first.source, settings, first.name)

    def show(self, sample: Heard, now_ns: int) -> None:
        self._hear(now_ns, sample.seq, sample.raw)
        self._take_channels(sample.channels)
        self.steer.jump(sample.steer)
        self.throttle.jump(sample.throttle)
        self.brake.jump(sample.brake)
        self.held = tuple(sample.held)


class PlayedBoard(Switchboard):
    def __init__(self, header: Header, network: Network) -> None:
        """`network` is this computer's: a file from elsewhere must not open the hub to the network."""
        self._first_settings = replace(header.settings, network=network)
        super().__init__(self._first_settings, max(1, min(header.seats, _MAX_SEATS)))
        self._shown: Snapshot | None = None
        self._shown_ns = 0
        self._offset_ns = 0  # this hub's clock minus the recording's
        self._counters: dict[int, PressCounter] = defaultdict(PressCounter)  # by seat, for this pass

    def start_pass(self, offset_ns: int) -> None:
        self._offset_ns = offset_ns
        self.configure(self._first_settings)

    def end_pass(self) -> None:
        """Puts the seats at rest. Their press totals go on from where they are."""
        self._counters.clear()
        self._shown = None
        self.seating.seat_of.clear()

    def play(self, record: Record, now_ns: int) -> None:
        match record:
            case Configured():
                self.configure(replace(record.settings, network=self.settings.network))
            case Heard() if record.kind in KINDS:
                if record.source not in self.sources:
                    self.add(PlayedSource(record, self.settings), now_ns)
                if isinstance(source := self.sources.get(record.source), PlayedSource):
                    source.show(sanitised_sample(record), now_ns)
            case Published():
                self._show(sanitised_snapshot(record.snapshot), now_ns)

    def forward(self, sample: Sample, now_ns: int) -> bool:
        """Ignores the sample: a window goes on sending its keys, but only the recording may drive."""
        return False

    def tick(self, now_ns: int) -> None:
        for source in self.sources.values():
            source.tick(now_ns)

    def snapshot(self, now_ns: int) -> Snapshot:
        at_rest = super().snapshot(now_ns)
        # Where the recorded hub stalled, its readers let go of the controls. So do these.
        if self._shown is None or now_ns - self._shown_ns >= SILENT_AFTER_NS:
            return at_rest
        pairs = zip(self._shown.seats, self.seating.seats, strict=False)
        seats = [self._moved(state, seat.output.presses, now_ns) for state, seat in pairs]
        return replace(at_rest, seats=seats, queue=self._shown.queue)

    def _show(self, snapshot: Snapshot, now_ns: int) -> None:
        self._shown, self._shown_ns = snapshot, now_ns
        self.seating.seat_of.clear()
        for state, seat in zip(snapshot.seats, self.seating.seats, strict=False):
            for button, count in self._counters[seat.number].count((), state.presses).items():
                seat.output.presses[button] = seat.output.presses.get(button, 0) + count
            if source := self.sources.get(state.source or ""):
                self.seating.seat_of[source] = seat

    def _moved(self, state: SeatState, presses: dict[str, int], now_ns: int) -> SeatState:
        def moved(time_ns: int) -> int:
            return time_ns and max(0, min(time_ns + self._offset_ns, now_ns))

        times_ns = {button: tuple(map(moved, each)) for button, each in state.press_times_ns.items()}
        return replace(
            state, presses=presses, press_times_ns=times_ns, sample_time_ns=moved(state.sample_time_ns)
        )
