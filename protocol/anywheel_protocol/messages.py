"""The ZeroMQ messages of wire protocol version 1. docs/reference/protocol.md describes them."""

import sys
from collections.abc import Sequence
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

MAX_MESSAGE_BYTES = 4096
MAX_HUB_SEATS = 64
MAX_CHANNELS = 32

BUTTONS = ("action", "mode", "handbrake", "reset", "camera", "left", "right", "up", "down")

# Each kind of source, with the name that people know it by.
KINDS = {
    "keyboard": "Keyboard",
    "xr": "VR",
    "microbit": "micro:bit",
    "phone": "Phone",
    "gamepad": "Gamepad",
    "script": "Script",
    "board": "Board",
}

# The bounds refuse NaN and the infinities while decoding.
Finite = Annotated[float, Meta(ge=-sys.float_info.max, le=sys.float_info.max)]
Count = Annotated[int, Meta(ge=0, le=2**63 - 1)]
Identifier = Annotated[str, Meta(min_length=1, max_length=128)]
Status = Literal["live", "lost", "waiting"]


class PartnerState(Struct):
    """A second device that adds its channels to a seat, and perhaps some of the controls."""

    source: str
    kind: str
    name: str
    gives: Sequence[str] = ()  # of steering, pedals and buttons
    live: bool = False


class SeatState(Struct):
    """One driver's controls. Unless the status is live, they are all at rest."""

    seat: int = 0
    status: Status = "waiting"
    kind: str | None = None  # with no source, the kind that the seat is pinned to
    source: str | None = None
    name: str = ""
    steer: float = 0.0  # -1 left to 1 right
    throttle: float = 0.0
    brake: float = 0.0
    tilt: tuple[float, float] | None = None  # right and forward, in g
    held: Sequence[str] = ()
    presses: dict[str, int] = {}  # totals in a Snapshot; since the last call in a Reading
    sample_seq: int = 0
    sample_time_ns: int = 0  # when the sample arrived, on the hub's clock
    raw: dict[str, Any] = {}
    turn_left_s: float | None = None
    pinned: str | None = None
    locked: bool = False
    short_name: str = ""  # the hub's own name for a phone, in ASCII
    called: bool = False  # a phone has the seat, and has not yet been touched in it
    idle_left_s: float | None = None  # until the queue takes the seat, unless its holder uses it
    press_times_ns: dict[str, tuple[int, ...]] = {}  # when each button's last few presses reached the hub
    channels: dict[str, float] = {}  # the device's own named values, unshaped; empty unless live
    partners: tuple[PartnerState, ...] = ()


class Waiting(Struct):
    """A source in the queue for a seat."""

    source: str
    name: str
    short_name: str = ""
    away: bool = False  # silent: it keeps its place, and is passed over meanwhile


class Round(Struct):
    """The round that is being called or played, while a program plays in rounds."""

    number: int
    held: bool = False  # the call is over: those in the seats who are not `called` play it
    final: bool = False
    starts_in_s: float | None = None  # until it is held, once somebody is ready


class Snapshot(Struct):
    """The full state of every seat."""

    hub: str  # differs for each run of the hub
    seq: int
    time_ns: int
    seats: list[SeatState]
    queue: list[Waiting] = []
    v: Literal[1] = 1
    round: Round | None = None


class HandPose(Struct):
    """A hand in the frame of the unturned steering wheel: x right, y up, z toward the driver, in metres."""

    position: tuple[Finite, Finite, Finite] = (0.0, 0.0, 0.0)
    orientation: tuple[Finite, Finite, Finite, Finite] = (0.0, 0.0, 0.0, 1.0)
    tracked: bool = False
    grip: Finite = 0.0
    trigger: Finite = 0.0
    stick: tuple[Finite, Finite] = (0.0, 0.0)


class Sample(Struct, tag_field="type", tag="sample"):
    """The raw state of a source that a program forwards. The hub knows the source as `kind:id`."""

    kind: str
    id: Identifier
    seq: Count
    keys: Sequence[str] = ()
    x: Finite = 0.0
    y: Finite = 0.0
    tilt: tuple[Finite, Finite] | None = None
    rim_m: Finite | None = None
    left: HandPose | None = None
    right: HandPose | None = None
    held: Sequence[str] = ()
    presses: dict[str, Count] = {}  # running totals
    name: str = ""
    v: Literal[1] = 1
    clock_ns: Count | None = None  # a script's simulated time, by which its ramps and its delay then run
    throttle: Finite | None = None  # a script's own pedals, 0 to 1, in place of `y`
    brake: Finite | None = None
    channels: dict[str, Finite] = {}


class Feedback(Struct, tag_field="type", tag="feedback"):
    """What the driver of a seat should be shown or feel. It lapses unless repeated."""

    seat: Count = 0
    speed_mps: Finite = 0.0
    rumble: Finite = 0.0
    v: Literal[1] = 1
    torque: Finite | None = None  # the tyres' pull on the wheel, -1 left to 1 right


class Command(Struct, tag_field="type", tag="command"):
    id: Count
    name: str
    args: dict[str, Any] = {}
    v: Literal[1] = 1


class Reply(Struct, tag_field="type", tag="reply"):
    id: int
    ok: bool
    result: dict[str, Any] = {}
    error: str | None = None
    v: Literal[1] = 1


Request = Sample | Feedback | Command
