"""One moment of a drive. The picture, the sound, the logs and the recorder read nothing else."""

import math
from dataclasses import dataclass, field
from functools import cached_property
from operator import attrgetter
from typing import Annotated, Literal, NamedTuple, Protocol

from msgspec import Meta, Struct

from anywheel_renderer.drive.display import Display
from anywheel_renderer.drive.traffic.state import TrafficState
from anywheel_renderer.geometry.arrays import Array, Vec3
from anywheel_renderer.physics.body import COLOUR
from anywheel_renderer.physics.chassis import Quaternion
from anywheel_renderer.physics.controls import Controls
from anywheel_renderer.physics.spec import CarSpec
from anywheel_renderer.physics.state import CarState
from anywheel_renderer.world.road import Pose
from anywheel_renderer.world.weather import CLEAR_DAY, Weather
from anywheel_renderer.world.world import World

Phase = Literal["instructions", "countdown", "running", "ended"]
_SEAT = attrgetter("profile.seat")


class Profile(Struct, frozen=True):
    """What stays the same about an actor."""

    id: int
    """Never used again within a drive."""
    name: str
    kind: str
    car: CarSpec
    colour: Annotated[str, Meta(pattern=COLOUR)]
    kinematic: bool = False
    seat: int | None = None
    """The seat whose part of the screen follows it."""


class Laps(NamedTuple):
    along_m: float = 0.0
    """From the start line."""
    began_s: float | None = None
    """When the lap under way began. None until the car has crossed the line."""
    cut: bool = False
    wrong_way: bool = False
    times_s: tuple[float, ...] = ()


@dataclass(frozen=True)
class ActorState:
    """Its place is the ground below the centre of its footprint, with x east, y north and z up."""

    profile: Profile
    motion: CarState
    controls: Controls
    """What its controller asked for in the last step."""
    autopilot: bool
    placements: int
    """How often it has been lifted and put down."""
    laps: Laps
    world: World = field(compare=False, repr=False)

    @property
    def x_m(self) -> float:
        """In the coordinates of the world's file, which `motion` may be shifted from."""
        return self.motion.position[0] + self.world.network.origin[0]

    @property
    def y_m(self) -> float:
        return self.motion.position[1] + self.world.network.origin[1]

    @property
    def yaw_deg(self) -> float:
        """Anticlockwise from east."""
        return math.degrees(self.motion.yaw)

    @property
    def speed_mps(self) -> float:
        """Negative in reverse."""
        return self.motion.speed_mps

    @cached_property
    def lane_offset_m(self) -> float:
        """To the left of the centre of the nearest lane that runs its way."""
        return self.world.network.lane_at(self.motion.position, self.motion.yaw).offset_m


class TaskState(NamedTuple):
    phase: Phase = "instructions"
    phase_step: int = 0
    """The step at which the phase began."""
    timed_out: bool = False
    stop_wanted: bool = False
    """A red signal shows."""
    passed: int = 0
    """Signs shown, or signals done."""
    time_s: float = 0.0
    """Since the countdown ended."""
    s_m: float = 0.0
    """From the start of the course."""
    hold_share: float = 0.0
    """How much of the time that starts the task the throttle has been held for."""
    stimulus: bool = False
    """The second task's light is on."""


class Event(NamedTuple):
    """A change that no controls made. With a pose, an actor is put down; with nothing, cones are set up."""

    actor: int = 0
    pose: Pose | None = None
    speed_mps: float = 0.0
    arrival: Profile | None = None
    """The actor is new."""
    departure: bool = False
    touchable: bool | None = None
    carried: bool = False
    """The pose is a part of its motion, so it is no placement."""
    blow: Vec3 | None = None
    """The change in its velocity to the east and north, and in its yaw rate."""


class Step(Struct, frozen=True, gc=False):
    """All that went into one step of the physics."""

    number: int
    before: tuple[Event, ...]
    controls: tuple[tuple[int, Controls, Controls], ...]
    """For each actor: its id, what its controller asked for, and what reached its body."""
    after: tuple[Event, ...]
    task: TaskState | None
    weather: Weather = CLEAR_DAY


Placing = tuple[int, Vec3, Quaternion]
"""An actor's placements, position and orientation."""


class Moment(NamedTuple):
    """As much of a `DriveState` as the picture needs, to draw between it and the next."""

    time_s: float
    placings: dict[int, Placing]
    """By the actors' ids."""


@dataclass(frozen=True)
class DriveState:
    step: int
    time_s: float
    cars: tuple[ActorState, ...]
    """Every actor, in the order of arrival."""
    cones_hit: int
    display: Display
    task: TaskState | None
    cones: Array = field(compare=False, repr=False)
    """(n, 7): the middle of each cone's base, then its orientation as w, x, y, z."""
    world: World = field(compare=False, repr=False)
    history: tuple[Step, ...] = field(default=(), compare=False, repr=False)
    """The steps of the last twentieth of a second of a live drive."""
    weather: Weather = field(default=CLEAR_DAY, kw_only=True)
    traffic: TrafficState | None = field(default=None, compare=False, repr=False)

    def __post_init__(self) -> None:
        self.cones.flags.writeable = False

    @property
    def placings(self) -> dict[int, Placing]:
        return {it.profile.id: (it.placements, it.motion.position, it.motion.orientation) for it in self.cars}

    @property
    def seated(self) -> list[ActorState]:
        """The seats' cars, by seat."""
        seated = [car for car in self.cars if car.profile.seat is not None]
        seated.sort(key=_SEAT)
        return seated


class StateFeed(Protocol):
    """What a view draws from, live or in a replay."""

    seeks: int
    """Goes up whenever time jumps."""

    @property
    def before(self) -> Moment | DriveState:
        """One step before `state`."""

    @property
    def state(self) -> DriveState: ...
