"""A scenario, whichever file it was read from. Nothing here changes while it runs."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, NamedTuple

from msgspec import Meta, Struct

from anywheel_renderer.drive.scenarios.state import EntityKind
from anywheel_renderer.world.road import Road

if TYPE_CHECKING:
    from anywheel_renderer.drive.scenarios.run import Run

PARTICIPANT = "Ego"
"""The name of the participant's car among the actors."""

Steps = Iterator[None]
"""Something that takes time. It yields once for each step of the scenario that it lasts."""
Seconds = Annotated[float, Meta(ge=0, le=7200)]
TimeRange = Annotated[tuple[Seconds, ...], Meta(max_length=2)]
"""Seconds, or two between which they are drawn."""


class Spot(NamedTuple):
    """A place in road coordinates. An actor that is put there goes on along `way`."""

    way: Road
    s_m: float
    offset_m: float = 0.0
    """To the left."""
    turn: float = 0.0
    """From the way's heading, in radians anticlockwise."""


class Place(Struct, frozen=True, kw_only=True):
    def find(self, run: "Run") -> Spot:
        """Where it is just now. It raises a UserError if the world has no such place."""
        raise NotImplementedError


class Trigger(Struct, frozen=True, kw_only=True):
    """Something that is true or false at each step. Its fields are its keys in a scenario's file."""

    def holds(self, run: "Run") -> bool:
        raise NotImplementedError


class Action(Struct, frozen=True, kw_only=True):
    """Something that an event does. Its fields are its keys in a scenario's file."""

    def perform(self, run: "Run") -> Steps | None:
        """Either do it at once, or be a generator that yields once for each step that it lasts."""
        raise NotImplementedError

    def check(self, run: "Run") -> None:
        """Called before the first step. It raises a UserError if the action does not fit the world."""


class Wait(Action, frozen=True):
    """Holds back the actions after it: for a time, or else until those before it have finished."""

    seconds: TimeRange = ()


@dataclass(frozen=True, eq=False)
class Condition:
    trigger: Trigger
    delay_s: float = 0.0
    edge: Literal["none", "rising", "falling", "either"] = "none"
    """With an edge, it is met only in the step in which the trigger changes."""


When = tuple[tuple[Condition, ...], ...]
"""Met when all the conditions of any one group are. With no groups, it is never met."""
AT_ONCE: When = ((),)


@dataclass(frozen=True, eq=False)
class Element:
    """An event, or a part of the storyboard that holds others, such as a story or an act.

    It stands by while its parent runs, and runs from `start` until `stop`, or until its actions and its
    children have finished. Then it stands by again, until it has run `times` times.
    """

    name: str
    kind: str = "event"
    start: When = AT_ONCE
    stop: When = ()
    actions: tuple[Action, ...] = ()
    children: tuple["Element", ...] = ()
    times: int = 1
    priority: Literal["parallel", "override", "skip"] = "parallel"
    """While a sibling runs: whether it runs too, stops that one, or does not start."""
    hazard: str | None = None
    """The actor that the participant must react to. The event is then measured."""
    measured_s: float = 10.0


@dataclass(frozen=True)
class Entity:
    """What stays the same about an actor."""

    name: str
    kind: EntityKind
    size_m: tuple[float, float, float]
    """Length, width and height."""
    colour: str = "#c8ccd0"
    centre_m: float = 0.0
    """How far the middle of its box lies ahead of the point that places and distances refer to."""


@dataclass(frozen=True)
class Driving:
    """How the participant's car is driven."""

    speed_kmh: float | None = None
    """The speed that is asked for. By default, that at which the participant starts."""
    hold_speed: bool = False
    take_over_deg: float = 2.0
    take_over_brake: float = 0.1


@dataclass(frozen=True)
class Scenario:
    title: str
    world: str
    """As `--world` takes it."""
    entities: tuple[Entity, ...]
    """One is named `PARTICIPANT`. Its size counts only if the scenario drives it."""
    init: tuple[Action, ...]
    """They place every actor and set it going, before the first step."""
    storyboard: Element
    """The run ends when this stops. If it has no `stop`, that is when its children have finished."""
    instructions: str = ""
    at: str | None = None
    driving: Driving = Driving()
    time_limit_s: float = 600.0
    changes_weather: bool = False
    files: tuple[Path, ...] = ()
    """Any others that it was read from, such as catalogues."""
    extensions: tuple[Path, ...] = ()
    """The Python files that some of its triggers and actions come from."""
    options: Mapping[str, Any] = field(default_factory=dict)
    """The value of each option or parameter, for the log."""
