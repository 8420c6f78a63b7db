"""The tables of a scenario's TOML file, once its formulas have been filled in."""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct, field

from anywheel_protocol.drive_spec import Sky, TimeOfDay, Visibility
from anywheel_renderer.drive.scenarios.model import Seconds
from anywheel_renderer.drive.scenarios.places import Aside, LaneNumber, Metres, RoutePlace
from anywheel_renderer.drive.scenarios.state import EntityKind, Signal
from anywheel_renderer.drive.scenarios.triggers import Kmh
from anywheel_renderer.physics.settings import within

VERSION = 1
Table = dict[str, Any]
Size = Annotated[float, within(0.1, 30)]

COLOURS = {
    "white": "#e0e3e7",
    "silver": "#b4bac2",
    "grey": "#697079",
    "black": "#2a2d34",
    "red": "#c0262c",
    "blue": "#2f6fc4",
    "green": "#2f6b50",
    "yellow": "#f0bf2e",
}


class ParticipantTable(Struct, kw_only=True):
    kmh: Annotated[float, within(0, 130)] = 60.0
    start_kmh: Annotated[float, within(0, 130)] | None = None
    hold_speed: bool = False
    automation: bool = False
    at_m: Metres = 0.0
    lane: LaneNumber = 1
    offset_m: Aside = 0.0
    take_over_deg: Annotated[float, within(0.1, 180)] = 2.0
    take_over_brake: Annotated[float, within(0.02, 0.95)] = 0.1


class ActorTable(RoutePlace, frozen=True, kw_only=True):
    kind: EntityKind = "saloon"
    colour: str | None = None
    kmh: Kmh = 0.0
    hidden: bool = False
    show: Signal | None = None
    length_m: Size | None = None
    width_m: Size | None = None
    height_m: Size | None = None


class EventTable(Struct, kw_only=True):
    name: str
    when: list[Table] = []
    when_any: list[Table] = []
    until: list[Table] = []
    do: list[Table]
    repeat: Annotated[int, within(1, 1000)] = 1
    hazard: str | None = None
    measured_s: Annotated[float, within(0.5, 600)] = 10.0


class Copies(Struct):
    copies: Annotated[int, within(0, 100)]


class Delay(Struct):
    delay_s: Seconds = 0.0


class ScenarioFile(Struct, kw_only=True):
    """Actors and events are filled in later, once for each copy."""

    version: Literal[1]
    title: Annotated[str, Meta(max_length=60)] = ""
    instructions: Annotated[str, Meta(max_length=600)] = ""
    world: str = "motorway"
    at: str | None = None
    time: TimeOfDay | None = None
    weather: Sky | None = None
    visibility_m: Visibility | None = None
    time_limit_s: Annotated[float, within(1, 7200)] = 600.0
    extensions: list[str] = []
    options: Table = {}
    participant: ParticipantTable = field(default_factory=ParticipantTable)
    actors: dict[str, Table] = {}
    events: list[Table] = []
    end: list[Table] = []
