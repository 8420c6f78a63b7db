"""What a road network is made of. Parts name each other by their index in the network's lists."""

from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from anywheel_renderer.geometry.arrays import Array, Vec3

Turn = Literal["straight", "left", "right", "back"]
SignalKind = Literal["lights", "stop", "give_way"]


@dataclass(slots=True)
class Survey:
    """The exact centre of a lane or a connection, with its ids, where a file gives them."""

    road: str
    junction: str
    """Empty outside one."""
    packed: bytes

    @property
    def rows(self) -> Array:
        """x, y, z, the width, and the file's own s and lane id. A lane has one for each point of its road."""
        return np.frombuffer(self.packed).reshape(-1, 6)


@dataclass(slots=True)
class Lane:
    """One lane of one road, from the edge of a junction to the edge of the next."""

    road: int
    number: int
    """As in OpenDRIVE: -1, -2 and so on towards the right-hand kerb, and 1, 2 towards the left-hand one."""
    forward: bool
    """Whether traffic runs the way that the road's stations grow."""
    start_m: float
    end_m: float
    """The road's stations at which traffic enters and leaves it."""
    across: float
    """The offset of its centre, as a share of the road's width."""
    kerbside: int
    """The outermost lane of its road and direction, which may be itself."""
    left: int | None = None
    right: int | None = None
    """Its neighbours of the same direction, as a driver sees them."""
    successors: list[int] = field(default_factory=list)
    towards_route: int | None = None
    """On a kerbside lane, the next one on the best way to the world's route."""
    survey: Survey | None = None


@dataclass(slots=True)
class TurningCircle:
    centre: Vec3
    radius_m: float
    """Of the paving."""
    driven_m: float
    """The radius of the line that a car takes."""
    yaw: float
    """The direction in which a car arrives."""
    lead_in_m: float
    """How far before the end of the road a car leaves its lane for the circle."""


@dataclass(slots=True)
class Connection:
    """A way through a junction that the rules allow, from one lane to another."""

    source: int
    target: int
    turn: Turn
    angle: float
    """How far it turns, in radians to the left."""
    yields_to: list[int] = field(default_factory=list)
    """The connections of the same junction that cross or join it, and that go first."""
    circle: TurningCircle | None = None
    survey: Survey | None = None

    @property
    def has_room(self) -> bool:
        """A U-turn may be lawful, but a car can make one in a single sweep only on a turning circle."""
        return self.turn != "back" or self.circle is not None


@dataclass(slots=True)
class Junction:
    """A node at which roads end. One road makes a dead end, and two only run on into each other."""

    node: int
    """The map's id for it."""
    centre: Vec3
    roads: list[int]
    connections: list[Connection] = field(default_factory=list)
    has_lights: bool = False


@dataclass(slots=True)
class Crossing:
    """A marked crossing for pedestrians."""

    road: int
    s_m: float


@dataclass(slots=True)
class Signal:
    """Traffic lights or a sign, for one direction of a road."""

    kind: SignalKind
    road: int
    s_m: float
    forward: bool
    junction: int | None = None
    """The one that it guards. Lights at a lone crossing have none."""


@dataclass(slots=True)
class TurnRestriction:
    """After all but the last of these roads, the last is forbidden, or else it is the `only` choice."""

    roads: list[int]
    node: int
    """Where the first road meets the second."""
    only: bool


@dataclass(frozen=True, slots=True)
class LanePosition:
    lane: int
    road: int
    s_m: float
    """The station on the road."""
    offset_m: float
    """From the lane's centre, to the left as its traffic sees it."""
