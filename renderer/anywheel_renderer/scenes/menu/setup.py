"""What has been chosen, and the drive that this describes."""

from dataclasses import replace
from itertools import zip_longest
from pathlib import Path

from msgspec import structs

from anywheel_protocol import UserError
from anywheel_protocol.drive_spec import DriveSpec
from anywheel_renderer.drive.modes import mode_name
from anywheel_renderer.phrases import say
from anywheel_renderer.scenes.menu.choices import CHOICES, DRIVES, FURTHER_CARS, OPEN_DAYS, Choice, Value
from anywheel_renderer.scenes.menu.memory import Memory
from anywheel_renderer.scenes.menu.own_maps import find_maps
from anywheel_renderer.world.catalogue import map_file

_SPEC_KEYS = tuple(key for key in CHOICES if key in DriveSpec.__struct_fields__)
_PLACE = ("at", "centre", "radius_m", "left_hand")  # which belong to one world
_RECENT_MAPS = 6


class Setup:
    def __init__(self, memory: Memory) -> None:
        self.memory = memory
        self._chosen: dict[str, Value] = {
            key: value for key, value in memory.choices.items() if _is_allowed(key, value)
        }
        self._unsaved: set[str] = set()
        self._base = DriveSpec()  # has what a command line asked for, and the menu does not offer
        self._found_maps: tuple[str, ...] = ()

    def __getitem__(self, key: str) -> Value:
        choice = CHOICES[key]
        if key in self._chosen and (key in ("game", "world", "car") or self.game in choice.games):
            return self._chosen[key]
        if key == "language":
            return say.language
        return choice.default if key == "game" else choice.defaults.get(self.game, choice.default)

    @property
    def game(self) -> str:
        return str(self["game"])

    @property
    def players(self) -> int:
        return int(self["players"] or 1)

    @property
    def is_for_a_crowd(self) -> bool:
        return self.players > 1 or self.game in OPEN_DAYS

    def choices(self) -> list[Choice]:
        """Those that apply now, each with the options that it has now."""
        game, players = self.game, self.players
        return [
            replace(choice, options=self._options(choice))
            for choice in CHOICES.values()
            if game in choice.games and players >= choice.least_players
        ]

    def choose(self, key: str, value: Value) -> None:
        key = "world" if key == "map" else key
        if key == "game" and value in OPEN_DAYS and self._chosen.get("players") == 1:
            self.forget("players")
        self._chosen[key] = value
        self._unsaved.add(key)

    def choose_file(self, path: Path) -> None:
        """A map, or a car's file."""
        if self.game not in DRIVES:
            self.choose("game", DRIVES[0])
        self.choose("car" if path.suffix.lower() == ".toml" else "world", str(path.absolute()))

    def go_back_to(self, backdrop: DriveSpec) -> None:
        """What was chosen after this backdrop does not load."""
        wanted = self.backdrop()
        for key in _SPEC_KEYS:
            if getattr(wanted, key) != getattr(backdrop, key):
                self.choose(key, getattr(backdrop, key))

    def show(self, key: str, value: Value) -> None:
        """Take a value that was decided elsewhere, and is not to be remembered."""
        self._chosen[key] = value

    def forget(self, key: str) -> None:
        self._chosen.pop(key, None)
        self._unsaved.add(key)

    def adopt(self, spec: DriveSpec) -> None:
        """Show a drive that the menu did not set up."""
        if mode_name(spec) in DRIVES:
            world = str(path.absolute()) if (path := map_file(spec.world)) else spec.world
            self._base = spec = structs.replace(spec, world=world, autopilot=False, clear_laps=False)
            shown = {key: getattr(spec, key) for key in _SPEC_KEYS} | {"players": spec.seats or 1}
            shown |= dict(zip_longest((choice.key for choice in FURTHER_CARS), spec.further_cars))
            self.show("game", mode_name(spec))
            for key, value in shown.items():
                if value != self[key] and self.game in CHOICES[key].games and _is_allowed(key, value):
                    self.show(key, value)

    def look_for_maps(self) -> None:
        self._found_maps = find_maps()

    def remember(self) -> None:
        """Call it once the world and the car have loaded, so that a file that does not is never kept."""
        memory, world = self.memory, self._chosen.get("world")
        if isinstance(world, str) and Path(world).is_absolute():
            memory.maps = list(dict.fromkeys([world, *memory.maps]))[:_RECENT_MAPS]
        for key in self._unsaved - {"turn_s"}:  # which the hub keeps
            memory.choices.pop(key, None)
            memory.choices |= {key: self._chosen[key]} if key in self._chosen else {}
        self._unsaved.clear()
        memory.save()

    def spec(self) -> DriveSpec:
        """For a game that is a drive."""
        fields = self._fields(*(key for key in _SPEC_KEYS if self.game in CHOICES[key].games))
        cars = [self[choice.key] for choice in FURTHER_CARS[: self.players - 1]]
        further = [car or self["car"] for car in cars if any(cars)]
        seats = self.players if self.is_for_a_crowd else None
        return DriveSpec.of(**fields, mode=self.game, seats=seats, further_cars=further)

    def backdrop(self) -> DriveSpec:
        """The drive behind the menu, which shows the chosen world, car and conditions."""
        shown = (key for key in _SPEC_KEYS if CHOICES[key].group in ("world", "car", "conditions"))
        return DriveSpec.of(**self._fields(*shown), autopilot=True)

    def _fields(self, *keys: str) -> dict[str, object]:
        fields = {key: self[key] for key in keys}
        kept = ["seed", "camera", "vignette", "visibility_m"]
        kept += _PLACE if fields["world"] == self._base.world else ()
        return {key: getattr(self._base, key) for key in kept} | fields

    def _options(self, choice: Choice) -> tuple[Value, ...]:
        if choice.key == "map":
            return self._found_maps
        recent = self.memory.maps if choice.key == "world" else ()
        return tuple(dict.fromkeys((*choice.options, *recent, self[choice.key])))


def _is_allowed(key: str, value: object) -> bool:
    """A drive takes more values than the menu offers, such as any file or seven laps."""
    if key not in CHOICES:
        return False
    if key in _SPEC_KEYS and value is not None:
        try:
            DriveSpec.of(**{key: value})
        except UserError:
            return False
        return "\0" not in str(value)
    return any(type(value) is type(option) and value == option for option in CHOICES[key].options)
