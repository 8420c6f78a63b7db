"""The records of a drive, as docs/reference/recording-format.md gives them. Add fields only at the end."""

from typing import Annotated, Any

from msgspec import Meta, Struct

from anywheel_protocol.drive_spec import MAX_SEATS
from anywheel_protocol.messages import Status
from anywheel_renderer.drive.display import Card, Panel, Prop, Text
from anywheel_renderer.drive.racing.state import Guide, RaceState
from anywheel_renderer.drive.racing.time_trial_state import TimeTrialState
from anywheel_renderer.drive.scenarios.state import ScenarioState
from anywheel_renderer.drive.state import Phase, Profile
from anywheel_renderer.world.weather import Weather

DRIVE_VERSION = 1
CHECKPOINT_HZ = 20
WHEEL_NUMBERS = 11

# The bounds also refuse NaN and the infinities.
Number = Annotated[float, Meta(ge=-1e7, le=1e7)]
Share = Annotated[float, Meta(ge=-2, le=2)]
Count = Annotated[int, Meta(ge=0, le=2**40)]
Vector = tuple[Number, Number, Number]
ConePose = tuple[Number, Number, Number, Share, Share, Share, Share]


class Header(Struct):
    drive_version: int
    release: str
    system: str
    step_hz: Annotated[int, Meta(ge=60, le=6000, multiple_of=60)]
    options: dict[str, Any]
    car: dict[str, Any]
    assists: dict[str, Any]
    further_cars: Annotated[list[dict[str, Any]], Meta(max_length=MAX_SEATS)] = []


class Input(Struct, array_like=True, gc=False):
    """An actor's controls, from this step until the next that has any."""

    step: Count
    actor: Count
    steer: Share
    throttle: Share
    brake: Share
    handbrake: bool
    live: bool


class Move(Struct, array_like=True):
    """An `Event`, just before a step or after it."""

    step: Count
    after: bool
    actor: Count
    pose: tuple[Number, Number, Number, Number] | None
    speed_mps: Number
    arrival: Profile | None = None
    departure: bool = False
    touchable: bool | None = None
    carried: bool = False
    blow: Vector | None = None

    @property
    def places(self) -> bool:
        """It puts an actor down elsewhere."""
        return bool(self.pose) and not self.carried

    @property
    def resets_cones(self) -> bool:
        return not (self.pose or self.departure or self.blow) and self.touchable is None


class Body(Struct, array_like=True, gc=False):
    """A `CarState`. Its wheels are only drawn, so they are packed as 32-bit floats."""

    position: Vector
    orientation: tuple[Share, Share, Share, Share]
    velocity: Vector
    yaw: Number
    yaw_rate: Number
    roll: Number
    pitch: Number
    speed_mps: Number
    rpm: Number
    gear: Annotated[int, Meta(ge=-1, le=99)]
    engine_load: Number
    braking: bool
    steering_wheel_deg: Number
    distance_m: Number
    collisions: Count
    impact: Annotated[float, Meta(ge=0, le=1e7)]
    off_road: bool
    needs_reset: bool
    wheels: Annotated[bytes, Meta(min_length=16 * WHEEL_NUMBERS, max_length=16 * WHEEL_NUMBERS)]


class Progress(Struct, array_like=True, gc=False):
    """What the instruments say of a driver."""

    placements: Count
    autopilot: bool
    along_m: Number
    lap_began_s: Number | None
    lap_cut: bool
    wrong_way: bool
    lap_times_s: list[Number]


class TaskProgress(Struct, array_like=True, gc=False):
    time_s: Number
    along_m: Number
    hold_share: Share


class Checkpoint(Struct, array_like=True, gc=False):
    step: Count
    cars: Annotated[list[Body], Meta(min_length=1)]
    progress: list[Progress]
    cones: list[tuple[Count, ConePose]]
    """The number and pose of each cone that has moved since the last checkpoint. The first has them all."""
    cones_hit: Count
    task: TaskProgress | None = None
    ids: list[Count] | None = None
    """Of the cars, unless they count up from 0."""

    @property
    def actors(self) -> list[int]:
        return self.ids or list(range(len(self.cars)))


class Steps(Struct, array_like=True, tag="steps"):
    """The steps since the last checkpoint, up to and with this one's."""

    inputs: list[Input]
    moves: list[Move]
    checkpoint: Checkpoint
    asked: list[Input] = []
    """What a controller asked for, once the mode has not let all of it reach the car."""


class Label(Struct):
    status: Status = "waiting"
    kind: str | None = None
    name: str = ""
    pinned: str | None = None
    locked: bool = False


class Seats(Struct, array_like=True, tag="seats"):
    """Who drives, once this many steps have been taken."""

    step: Count
    connected: bool
    labels: Annotated[list[Label], Meta(max_length=MAX_SEATS)]


class Shaping(Struct, array_like=True, tag="shaping"):
    """The hub's settings for each kind of source, once this many steps have been taken."""

    step: Count
    kinds: dict[str, dict[str, Any]]
    mappings: dict[str, dict[str, Any]] = {}  # by source, as is the next
    partners: dict[str, dict[str, Any]] = {}


class Scenery(Struct):
    phase: Phase = "instructions"
    phase_step: Count = 0
    timed_out: bool = False
    stop_wanted: bool = False
    passed: Count = 0
    """Signs shown, or signals done."""
    stimulus: bool = False


class TaskChange(Struct, array_like=True, tag="task"):
    step: Count
    scenery: Scenery


class Shown(Struct, array_like=True, tag="shown"):
    """What a scenario, or a mode that is no task, shows, from this checkpoint on."""

    step: Count
    panel: Panel | None = None
    card: Card | None = None
    notice: Text = ""
    undisturbed: bool = False
    race: RaceState | None = None
    guides: tuple[Guide, ...] = ()
    time_trial: TimeTrialState | None = None
    scenario: ScenarioState | None = None
    props: Annotated[tuple[Prop, ...], Meta(max_length=1000)] = ()
    """Only a scenario's."""


class WeatherChange(Struct, array_like=True, tag="weather"):
    """The weather once this many steps have been taken. With None, it is as the drive was set up."""

    step: Count
    weather: Weather | None = None


class TrafficNote(Struct, array_like=True, tag="traffic"):
    """The traffic once this many steps have been taken."""

    step: Count
    guided: list[Count] = []
    """The actors that it plans for, from this step on."""
    vehicles: bytes = b""
    people: bytes = b""
    unparked: list[Count] = []
    counts: tuple[Count, Count, Count] = (0, 0, 0)


Note = Seats | TaskChange | Shown | WeatherChange | TrafficNote
"""Each holds until the next of its type."""
Record = Steps | Shaping | Note
TAGS = ("steps", "seats", "shaping", "task", "shown", "weather", "traffic")
