"""Notes how a trial's controls were mapped, and which other devices shared its seat."""

from collections.abc import Mapping
from typing import Any

from anywheel_protocol import SeatState


class Sharing:
    def __init__(self) -> None:
        self._mapping: object = None
        self._partners: dict[str, dict[str, Any]] = {}

    def hear(self, seat: SeatState, hub_info: Mapping[str, Any]) -> None:
        """Call in each frame of the trial in which the seat is live. The last that was heard is kept."""
        if "mappings" not in hub_info:
            return
        mappings = hub_info["mappings"]
        self._mapping = mappings.get(seat.source, self._mapping)
        for each in seat.partners:
            if each.live:
                self._partners[each.source] = {
                    "device": each.kind,
                    "device_name": each.name,
                    "gives": list(each.gives),
                    "mapping": mappings.get(each.source),
                    "shaping": hub_info["shaping"].get(each.kind),
                }

    def is_whole(self, seat: SeatState) -> bool:
        """False while a partner that has given this trial some of its controls is silent."""
        return all(each.live or not each.gives or each.source not in self._partners for each in seat.partners)

    def facts(self) -> dict[str, object]:
        return {"mapping": self._mapping, "partners": list(self._partners.values())}
