"""What a screen and a headset need of their seats, whether those come from a hub or a recording."""

from collections.abc import Mapping
from typing import Any, Protocol

from anywheel_protocol import Reading, SeatState


class SeatFeed(Protocol):
    reading: Reading

    @property
    def hub_info(self) -> Mapping[str, Any]: ...

    def source(self, kind: str) -> str: ...

    def is_newest(self, seat: SeatState) -> bool: ...

    def forward(self, kind: str, **fields: Any) -> None: ...
