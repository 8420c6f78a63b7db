"""The one table of what can be chosen. The window's tiles and the dashboard's card are both made from it."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import get_args

from anywheel_plumbing.language import LANGUAGES, Phrases
from anywheel_plumbing.text import printable
from anywheel_protocol.drive_spec import MAX_SEATS, Sky, Strength, TimeOfDay
from anywheel_renderer.drive.modes import MODES
from anywheel_renderer.graphics.quality import QUALITIES
from anywheel_renderer.phrases.clock_text import clock_text
from anywheel_renderer.physics.car_files import shipped_cars
from anywheel_renderer.shell import scene_catalogue
from anywheel_renderer.world.catalogue import WORLDS

Value = str | int | float | bool | None

OPEN_DAYS = ("heats", "open-day")
RACES = ("race", "heats")
CONTESTS = (*RACES, "time-trial")
DRIVES = tuple(mode for mode in ("free-drive", "race", "time-trial", *OPEN_DAYS) if mode in MODES)
GAMES = (*DRIVES, *scene_catalogue.in_menu()[1:])
"""A mode of the drive, or another scene."""

_SHARED = tuple(game for game in DRIVES if game != "time-trial")
_SWITCH = (True, False)
_CARS = tuple(sorted(shipped_cars(), reverse=True))
_LONGEST_NAME = 48


@dataclass(frozen=True)
class Choice:
    key: str
    """Where it is also a field of `DriveSpec`, the drive gets its value."""
    group: str
    options: tuple[Value, ...]
    default: Value
    games: Collection[str] = DRIVES
    """The games that it applies to."""
    defaults: Mapping[str, Value] = field(default_factory=dict)
    """For the games that have another."""
    least_players: int = 1
    pictures: str | None = None
    """The key under which its options have pictures."""

    def name(self, say: Phrases) -> str:
        return say(f"menu.choice.{self.key}")

    def label(self, value: Value, say: Phrases) -> str:
        for key in (f"{self.pictures or self.key}.{value}", f"any.{value}"):
            if (phrase := f"menu.option.{key.lower()}") in say:
                return say(phrase)
        if self.key == "game":
            return scene_catalogue.words(str(value), "name", say)
        if isinstance(value, str):
            return printable(Path(value).name, _LONGEST_NAME)
        return clock_text(value or 0) if self.key == "turn_s" else str(value)

    def about(self, value: Value, say: Phrases) -> str:
        if self.key == "game" and value not in DRIVES:
            return scene_catalogue.words(str(value), "about", say)
        return say.get(f"menu.about_option.{self.pictures or self.key}.{value}", "")


FURTHER_CARS = tuple(
    Choice(f"car_{seat}", "car", (None, *_CARS), None, least_players=seat + 1, pictures="car")
    for seat in range(1, MAX_SEATS)
)

_TABLE = (
    Choice("game", "game", GAMES, "free-drive", GAMES, pictures="game"),
    Choice(
        "world", "world", tuple(WORLDS), "valley", DRIVES, dict.fromkeys(CONTESTS, "sprint"), pictures="world"
    ),
    Choice("map", "world", (), None),
    Choice("car", "car", _CARS, "sport", pictures="car"),
    *FURTHER_CARS,
    Choice("players", "players", tuple(range(1, MAX_SEATS + 1)), 1, _SHARED, dict.fromkeys(OPEN_DAYS, 4)),
    Choice("shared_camera", "players", (None, False, True), None, _SHARED, least_players=2),
    Choice("turn_s", "players", (0, 60, 90, 120, 180, 300, 600), 0, set(GAMES) - {"heats"}),
    Choice("race", "race", (1, 2, 3, 5, 10), 2, RACES, {"heats": 1}),
    Choice("rivals", "race", (None, *range(8)), None, RACES),
    Choice("strength", "race", get_args(Strength), "medium", RACES, {"heats": "easy"}),
    Choice("contact", "race", _SWITCH, True, (*RACES, "open-day")),
    Choice("time", "conditions", get_args(TimeOfDay), "day"),
    Choice("weather", "conditions", get_args(Sky), "clear"),
    Choice("traffic", "conditions", ("none", "light", "busy"), "none", ("free-drive", "open-day")),
    Choice("beginner", "assists", _SWITCH, False, defaults={"heats": True}),
    Choice("anti_lock", "assists", _SWITCH, True),
    Choice("traction_control", "assists", _SWITCH, True),
    Choice("steering_assist", "assists", _SWITCH, True),
    Choice("language", "settings", LANGUAGES, None, GAMES),
    Choice("quality", "settings", (None, *QUALITIES), None, GAMES),
    Choice("full_screen", "settings", _SWITCH, False, GAMES),
)
CHOICES = {choice.key: choice for choice in _TABLE}
"""In the order in which they are shown. `map` chooses a world from the files on this computer."""
