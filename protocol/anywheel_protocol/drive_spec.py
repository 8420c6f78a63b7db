"""The description of a drive, which the command line, the menu, a study and a recording all hold."""

import json
import re
from typing import Annotated, Any, Literal, Self

import msgspec
from msgspec import Meta

from anywheel_plumbing.numbers import parse_number
from anywheel_protocol.errors import UserError
from anywheel_protocol.phrases import say
from anywheel_protocol.trial import SCENARIO_TASKS

MAX_SEATS = 8
_MOST_PANES = 4
MAX_LAPS = 99
MAX_RIVALS = 11
MAX_TRAFFIC = 2_000
MIN_VISIBILITY_M, MAX_VISIBILITY_M = 10, 50_000
OWN_COURSE = "course"
"""As the name of a world: the one that was made for the task."""

Strength = Literal["easy", "medium", "hard"]
TimeOfDay = Literal["day", "dusk", "night"]
Density = Literal["none", "light", "busy"] | Annotated[int, Meta(ge=0, le=MAX_TRAFFIC)]
Sky = Literal["clear", "fog", "rain"]
Visibility = Annotated[float, Meta(ge=MIN_VISIBILITY_M, le=MAX_VISIBILITY_M)]


class Secondary(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A second task, done while driving."""

    name: Literal["drt"]
    """The detection response task."""


class DriveSpec(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """All that decides a drive, apart from its controls. Recordings store it, so no field is ever renamed."""

    world: str = "valley"
    at: str | None = None
    seed: Annotated[int, Meta(ge=0, le=2**32)] = 1
    car: str = "sport"
    camera: Literal["chase", "cockpit", "vr"] = "chase"
    autopilot: bool = False
    anti_lock: bool = True
    traction_control: bool = True
    steering_assist: bool = True
    vignette: bool = True
    seats: Annotated[int, Meta(ge=1, le=MAX_SEATS)] | None = None
    clear_laps: bool = False
    task: str | None = None
    task_options: dict[str, Any] = {}
    caption: str = ""
    centre: tuple[Annotated[float, Meta(ge=-90, le=90)], Annotated[float, Meta(ge=-180, le=180)]] | None = (
        None
    )
    """With `radius_m`, the part of a map to keep."""
    radius_m: Annotated[float, Meta(ge=50, le=100_000)] | None = None
    left_hand: bool = False
    mode: str | None = None
    """By default a task makes it "task", laps "race", seats "open-day", and nothing "free-drive"."""
    race: Annotated[int, Meta(ge=1, le=MAX_LAPS)] | None = None
    """The laps of a race."""
    rivals: Annotated[int, Meta(ge=0, le=MAX_RIVALS)] | None = None
    """Computer cars beside the seats'. By default there are as many as make a grid of six."""
    strength: Strength = "medium"
    """Of the rivals."""
    beginner: bool = False
    """Players begin on the beginner's level, which limits speed and helps to brake and steer."""
    contact: bool = True
    """Whether cars collide with each other."""
    further_cars: Annotated[tuple[str, ...], Meta(max_length=MAX_SEATS - 1)] = ()
    """For the second seat and on. Seats beyond these have `car`."""
    time: TimeOfDay = "day"
    weather: Sky = "clear"
    visibility_m: Visibility | None = None
    """Where a black thing keeps 5 % of its contrast. By default the weather decides it."""
    traffic: Density = "none"
    """Or a number of cars. With any come parked cars, people and working lights."""
    shared_camera: bool | None = None
    """One picture for all the seats, in the place of a pane for each. By default, beyond four seats."""
    scenario: str | None = None
    """A scenario's file, which makes the task "scenario". Its options are `task_options`."""
    scripted_ego: bool = False
    """The scenario drives the participant's car too."""
    staged: dict[str, Any] | None = None
    """In a recording of a scenario: how its car was set up, so that a replay needs none of its files."""
    secondary: Secondary | None = None
    markers: Literal["lsl"] | None = None
    """Where a task sends its events and the car's state as it runs."""
    show_device: bool = True
    """Like the three below, it is off for a task's participant who is not to learn anything from it."""
    show_count: bool = True
    show_map: bool = True
    show_arrows: bool = True
    instructions: str = ""
    """Shown before a task in the place of its own."""
    more_instructions: str = ""
    """Shown after those."""

    @property
    def shares_camera(self) -> bool:
        """If it does, a player who drops out of view is brought back."""
        usual = (self.seats or 1) > _MOST_PANES and self.camera == "chase"
        return usual if self.shared_camera is None else self.shared_camera

    @property
    def runs_scenario(self) -> bool:
        return bool(self.scenario) or self.task in SCENARIO_TASKS

    @property
    def has_traffic(self) -> bool:
        return self.traffic not in ("none", 0)

    def car_of(self, seat: int) -> str:
        return self.further_cars[seat - 1] if 0 < seat <= len(self.further_cars) else self.car

    @classmethod
    def of(cls, /, **fields: object) -> Self:
        """Unlike the constructor, this checks the values."""
        try:
            return msgspec.convert(fields, cls)
        except msgspec.ValidationError as error:
            known = ", ".join(cls.__struct_fields__)
            raise UserError(say("error.bad_drive", error=error, known=known)) from None

    @classmethod
    def from_json(cls, text: str) -> Self:
        try:
            return cls.of(**json.loads(text))
        except (ValueError, TypeError, RecursionError) as error:
            raise UserError(say("error.drive_not_json", error=error)) from None

    def to_json(self) -> str:
        """In ASCII, so that any command line can carry it."""
        return json.dumps(msgspec.to_builtins(self))


def parse_traffic(text: str) -> Density:
    """As `--traffic` takes it."""
    plain = text.strip().lower()
    try:
        return DriveSpec.of(traffic=int(plain) if plain.isdecimal() else plain).traffic
    except (UserError, ValueError):
        raise UserError(say("error.bad_traffic", text=text[:40], most=MAX_TRAFFIC)) from None


def parse_centre(text: str) -> tuple[float, float]:
    """As maps give it to copy: `60.17, 24.94`, `60,17; 24,94`, `60.17/24.94` or `60.17 N, 24.94 E`."""
    number = r"([-+]?[0-9]{1,3}(?:[.,][0-9]+)?)\s*\u00b0?\s*"
    plain = text[:100].strip().upper().replace("\u2212", "-")
    match = re.fullmatch(rf"{number}([NS])?\s*[,;/\s]\s*{number}([EWO])?", plain)
    if match:
        latitude, longitude = (parse_number(match[i]) or 0.0 for i in (1, 3))
        if abs(latitude) <= 90 and abs(longitude) <= 180:
            south, west = match[2] == "S", match[4] in ("W", "O")
            return -latitude if south else latitude, -longitude if west else longitude
    raise UserError(say("error.bad_centre", text=text))
