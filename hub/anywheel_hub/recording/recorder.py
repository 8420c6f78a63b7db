"""Writes what the hub hears and publishes to a file."""

from collections.abc import Callable
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path
from time import perf_counter_ns

from msgspec import structs

from anywheel_hub.links.stream import Stream
from anywheel_hub.recording.records import KIND, Configured, Header, Heard, Published
from anywheel_hub.settings import Settings
from anywheel_hub.sources.source import Source
from anywheel_hub.switchboard import Message, Switchboard
from anywheel_protocol import Snapshot
from anywheel_protocol.recording import Writer

# What a message holds besides the source's own raw values. Named one by one, so that no token gets in.
_SENT_FIELDS = ("tilt", "rim_m", "left", "right", "held", "presses")


class Recorder:
    """Subscribes to `board` and `stream`, and records each sample, snapshot and change of settings."""

    def __init__(self, path: Path, board: Switchboard, stream: Stream, warn: Callable[[str], None]) -> None:
        self._board = board
        started = datetime.now(UTC).isoformat(timespec="milliseconds")
        seats = len(board.seating.seats)
        header = Header(version("anywheel"), started, perf_counter_ns(), seats, board.settings)
        self._writer = Writer(path, KIND, structs.asdict(header), warn)
        board.after_sample.append(self._heard)
        board.after_configure.append(self._configured)
        stream.after_publish.append(self._published)

    def describe(self) -> str:
        return "failed" if self._writer.failed else "on"

    def close(self) -> None:
        self._writer.close()

    def _heard(self, source: Source, message: Message | None, now_ns: int) -> None:
        sent = {field: value for field in _SENT_FIELDS if (value := getattr(message, field, None))}
        seat, at_ns = self._board.seat_of(source), source.clock_ns(now_ns)
        self._writer.write(
            Heard(
                time_ns=now_ns,
                source=source.id,
                kind=source.kind,
                name=source.name,
                seq=source.seq,
                seat=seat.number if seat else None,
                raw=source.raw_at(now_ns) | sent,
                steer=source.steer_at(at_ns),
                throttle=source.throttle.at(at_ns),
                brake=source.brake.at(at_ns),
                held=source.held,
                channels=source.channels,
            )
        )

    def _published(self, snapshot: Snapshot) -> None:
        self._writer.write(Published(snapshot.time_ns, snapshot))

    def _configured(self, settings: Settings) -> None:
        self._writer.write(Configured(perf_counter_ns(), settings))
