"""The app's phrases, and what it says about the link."""

import math
import tomllib
from pathlib import Path

from anywheel_phone.link import Link, State
from anywheel_phone.wire import Result, Round, Status

_FOLDER = Path(__file__).parent / "phrases"
_CARS = 8
_NONE = "-"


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
        if status.seat is not None and status.round:
            return self(f"car_{status.seat % _CARS}")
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
        if status.round:
            words = self._in_heats(status, status.round) or words
        return f"{words}\n{_clock(status.idle_left_s)}" if words and status.idle_left_s is not None else words

    def outcome(self, result: Result) -> str:
        if result.seconds is None:
            return self("result_unfinished")
        return self("result_champion" if result.champion else "result_finished")

    def figures(self, result: Result) -> list[tuple[str, str]]:
        """The place, the time and the rank of the day, each with its caption."""
        place, time = _NONE, _NONE
        if result.seconds is not None:
            minutes, hundredths = divmod(int(result.seconds * 100), 6000)
            place, time = _share(result.place, result.of), f"{minutes}:{hundredths / 100:05.2f}"
        captions = (self("result_place"), self("result_time"), self("result_rank"))
        return list(zip((place, time, _share(result.rank, result.ranked)), captions, strict=True))

    def _in_heats(self, status: Status, heat: Round) -> str:
        match status.prompt:
            case "start":
                return self("heat_final_call" if heat.final else "heat_call")
            case "drive" if heat.go_in_s:
                return self("heat_lights", seconds=math.ceil(heat.go_in_s))
            case "drive" if not heat.held:
                return self("heat_ready") + (
                    "" if heat.starts_in_s is None else f"\n{_clock(heat.starts_in_s)}"
                )
            case "next" | "be_ready" | "wait":
                return self("heat_after", count=heat.rounds_ahead) if heat.rounds_ahead else self("heat_next")
            case "missed":
                return self("heat_missed")
            case "join":
                return self("heat_again" if status.result else "heat_return")
        return ""


def _share(place: int | None, of: int | None) -> str:
    return _NONE if place is None else f"{place} / {of}" if of else str(place)


def _clock(left_s: float) -> str:
    minutes, seconds = divmod(math.ceil(max(0.0, left_s)), 60)
    return f"{minutes}:{seconds:02d}"
