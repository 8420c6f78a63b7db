"""A device's own named values, and the limits on them. docs/reference/channels.md states those for users."""

import math
import re
from collections.abc import Mapping

from anywheel_protocol.messages import MAX_CHANNELS

MAX_NAME_LENGTH = 32

# Such a name is safe in an OSC address, a terminal and a spreadsheet's title row.
_NAME = re.compile(rf"\w[\w./-]{{0,{MAX_NAME_LENGTH - 1}}}")


def is_channel_name(name: str) -> bool:
    return _NAME.fullmatch(name) is not None


class Channels:
    """The newest value of each name. `values` is replaced, never changed, so it may be kept or published."""

    def __init__(self) -> None:
        self.values: dict[str, float] = {}
        self._heard_ns: dict[str, int] = {}

    def heard_since(self, oldest_ns: float) -> dict[str, float]:
        return {name: value for name, value in self.values.items() if self._heard_ns[name] > oldest_ns}

    def take(self, given: Mapping[str, float], now_ns: int, keep_s: float) -> dict[str, str]:
        """Adds these to the ones heard within `keep_s`. Returns a refused name for each reason's hint."""
        oldest_ns = now_ns - keep_s * 1e9
        heard_ns = {name: at_ns for name, at_ns in self._heard_ns.items() if at_ns > oldest_ns}
        values = {name: self.values[name] for name in heard_ns}
        refused: dict[str, str] = {}
        for name, value in given.items():
            if name not in self._heard_ns and not is_channel_name(name):
                refused.setdefault("hint.channel_name", name)
            elif not math.isfinite(value):
                refused.setdefault("hint.channel_value", name)
                values.pop(name, None)  # a failed reading must not pass for the last good one
                heard_ns.pop(name, None)
            elif name not in values and len(values) >= MAX_CHANNELS:
                refused.setdefault("hint.channel_count", name)
            else:
                values[name], heard_ns[name] = float(value), now_ns
        self.values, self._heard_ns = values, heard_ns
        return refused


def within_limits(given: Mapping[str, float]) -> dict[str, float]:
    channels = Channels()
    channels.take(given, 0, 0.0)
    return channels.values
