"""The app's phrases, and what it says about the link."""

import math
import tomllib
from pathlib import Path

from anywheel_phone.link import Link, State
from anywheel_phone.wire import Status

_FOLDER = Path(__file__).parent / "phrases"


class Wording:
    """Reads phrase files of the same format as the rest of Anywheel, whose reader is not in the APK."""

    def __init__(self, language: str) -> None:
        self.language = "es" if language == "es" else "en"
        self.phrases: dict[str, str] = tomllib.loads((_FOLDER / f"{self.language}.toml").read_text("utf-8"))

    def __call__(self, key: str, /, **values: object) -> str:
        return self.phrases[key].format(**values)

    def connection(self, link: Link) -> str:
        if link.state is not State.CONNECTED or link.round_trip_s is None:
            return self(link.state)
        return f"{self(link.state)} · {math.ceil(link.round_trip_s * 1000)} ms"

    def place(self, status: Status) -> str:
        if status.seat is not None:
            return self("seat", number=status.seat + 1)
        if status.queue_place is None:
            return self("no_seat")
        return self("next") if status.queue_place == 1 else self("queue", place=status.queue_place)

    def turn(self, status: Status) -> str:
        return "" if status.turn_left_s is None else self("turn_left", time=_clock(status.turn_left_s))

    def prompt(self, status: Status) -> str:
        """What to do next, and by when. A driver is told nothing, and sees the speed instead."""
        words = self.phrases.get(f"prompt_{status.prompt}", "")
        return f"{words}\n{_clock(status.idle_left_s)}" if words and status.idle_left_s is not None else words


def _clock(left_s: float) -> str:
    minutes, seconds = divmod(math.ceil(max(0.0, left_s)), 60)
    return f"{minutes}:{seconds:02d}"
