"""What a hub's recording holds. docs/reference/recording-format.md describes it for other languages."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from anywheel_hub.phrases import say
from anywheel_hub.settings import Settings
from anywheel_protocol import Snapshot, UserError
from anywheel_protocol.messages import Count
from anywheel_protocol.recording import Reader

KIND = "hub"


class Header(Struct):
    anywheel: str  # the release
    started: str  # ISO 8601, in UTC
    started_ns: Count  # the same moment on the hub's clock
    seats: int
    settings: Settings


class Heard(Struct, tag_field="type", tag="sample"):
    """A sample that the hub accepted, and the source's controls just after it."""

    time_ns: Count
    source: str
    kind: str
    name: str
    seq: int
    seat: int | None
    raw: dict[str, Any]
    steer: float
    throttle: float
    brake: float
    held: Sequence[str]
    channels: dict[str, float] = {}


class Published(Struct, tag_field="type", tag="snapshot"):
    time_ns: Count
    snapshot: Snapshot


class Configured(Struct, tag_field="type", tag="settings"):
    time_ns: Count
    settings: Settings


Record = Heard | Published | Configured

_TYPES = {"sample": Heard, "snapshot": Published, "settings": Configured}


class HubRecording:
    """Iterates over the records in the order of their writing. After that, `cut` says if some are missing."""

    def __init__(self, path: Path | str) -> None:
        self._reader = Reader(path, KIND)
        self.path = Path(path)
        self.cut = False
        try:
            self.header = msgspec.convert(self._reader.header, Header)
        except msgspec.ValidationError as error:
            raise UserError(say("error.bad_header", path=path, error=error)) from None

    def __iter__(self) -> Iterator[Record]:
        for plain in self._reader:
            try:
                shape = _TYPES.get(plain["type"])
                if shape is None:  # a later release may add types
                    continue
                record: Record = msgspec.convert(plain, shape)
            except (msgspec.ValidationError, KeyError, TypeError):
                self.cut = True
                return
            yield record
        self.cut = self._reader.cut
