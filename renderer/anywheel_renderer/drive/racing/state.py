"""What a race shows, as plain data. Recordings store it, so fields may only be added, at the end."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from anywheel_renderer.physics.body import COLOUR

LIGHTS = 3
RIVAL = "rival"
"""As an entrant's kind: the computer drives."""

Name = Annotated[str, Meta(max_length=2000)]
Number = Annotated[float, Meta(ge=-1e7, le=1e7)]
Count = Annotated[int, Meta(ge=0, le=2**40)]
Point = tuple[Number, Number, Number]

RacePhase = Literal["lobby", "lights", "racing", "podium"]
Trouble = Literal["stuck", "overturned", "lost", "wrong way", "short cut", "left behind", "asked"]


class Gate(Struct, frozen=True):
    """A line across the course."""

    position: Point
    yaw: float
    """The way to drive through it."""
    width_m: float
    along_m: float
    turn: float = 0.0
    """How far the course turns just beyond it, in radians, positive to the left."""


class CourseMap(Struct, frozen=True):
    """What is drawn of a course. It stays the same for a whole drive."""

    line: tuple[Point, ...]
    """Its middle, every few metres."""
    length_m: float
    closed: bool
    gates: tuple[Gate, ...]
    """In order. The first is the start, which on a closed course is also the finish; else the last is."""
    in_streets: bool
    """Other roads branch off, so the gates must be drawn to show the way."""


class Guide(Struct, frozen=True, array_like=True):
    """The help that one car is getting, in a race or on an open day."""

    actor: Count
    arrow: Point | None = None
    """The spot on the course, a little way ahead, that its arrow points at."""
    trouble: Trouble | None = None
    """Why it is about to be put back, or while it is untouchable, why it was."""
    untouchable: bool = False
    """It has just been put back, or has parked in a race, and other cars pass through it."""
    beginner: bool = False


class Entrant(Struct, frozen=True, array_like=True):
    name: Name
    colour: Annotated[str, Meta(pattern=COLOUR)]
    seat: Count | None = None
    """The seat whose car it has. A rival may have one too, if no player does."""
    car: Name = ""
    """A name or a file, as for `--car`. By default, the one that the drive's spec gives it."""
    kind: Name | None = None
    """Of its controller, as the hub names it, or `RIVAL`. None in a seat that nobody holds."""
    beginner: bool = False
    short_name: Name = ""
    """The hub's name for a phone, shown if no font has the letters of `name`."""

    @property
    def is_rival(self) -> bool:
        return self.kind == RIVAL


class Standing(Struct, frozen=True, array_like=True):
    """How one entrant is doing, and in the end its result."""

    actor: Count
    entrant: Entrant
    place: Count
    """From 1. Before the start it is the place on the grid."""
    ready: bool = False
    lap: Count = 1
    """The one under way, from 1 to the race's last."""
    along_m: Number = 0.0
    """From the start line, over all laps. It is negative on the grid."""
    gap_s: Number = 0.0
    """How long ago the leader was where this car is."""
    next_gate: Count = 0
    lap_times_s: tuple[Number, ...] = ()
    """The first runs from the start. With the lap under way, they add up to the time and the penalty."""
    seconds: Number | None = None
    """From the start to its finish. None until then, and for good if time ran out."""
    penalty_s: Number = 0.0
    """For being brought up as a straggler. It is counted in the gap, the lap times and `seconds`."""


class RaceState(Struct, frozen=True, array_like=True):
    number: Count
    """Goes up with each new grid."""
    phase: RacePhase
    phase_s: Number
    """Since the phase began."""
    laps: Count
    standings: Annotated[tuple[Standing, ...], Meta(max_length=64)]
    """By place. On the podium they are the results."""
    lights: Count = 0
    """How many of the `LIGHTS` are red. They come on one a second, and all go out at the start."""
    time_s: Number = 0.0
    """Since the start. It stops when the race is over."""
    left_s: Number | None = None
    """Until the lobby closes, the stragglers' time runs out or the podium ends, if that is counting down."""

    def of_seat(self, seat: int) -> Standing | None:
        return next((it for it in self.standings if it.entrant.seat == seat), None)
