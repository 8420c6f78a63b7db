"""What a map says of a town, in metres east and north of its middle. Tags end here."""

from dataclasses import dataclass, field
from typing import Literal

from shapely import Polygon

from anywheel_renderer.geometry.arrays import Array
from anywheel_renderer.world.network.parts import SignalKind, Turn

LEVEL_M = 5.6
"""From one road's surface to that of a road which crosses it."""


@dataclass
class Way:
    """A drivable piece of road. Ways meet where they share a node, and nowhere else."""

    nodes: list[int]
    points: Array
    """(n, 2), with no two neighbours alike. A one-way road runs in its direction of travel."""
    name: str
    rank: int
    """0 motorway or trunk, 1 primary, 2 secondary, 3 tertiary, 4 residential, 5 service road."""
    width_m: float
    lanes_forward: int
    lanes_back: int
    """0 on a one-way road. A single-track road has 1 of each, and `marked` false."""
    marked: bool
    limit_kmh: float
    lanes_middle: int = 0
    """1 if there is a lane between the two directions, from which both turn."""
    roundabout: bool = False
    structure: Literal["ground", "bridge", "tunnel", "passage"] = "ground"
    """A passage goes through a building, or under a roof, at ground level."""
    layer: int = 0
    """Where ways cross without a node, the higher is on top."""
    map_id: int = 0
    arrows_forward: list[set[Turn]] = field(default_factory=list)
    arrows_back: list[set[Turn]] = field(default_factory=list)
    """The turns that each lane is for at the end of the way, from left to right."""

    @property
    def lanes(self) -> int:
        return self.lanes_forward + self.lanes_middle + self.lanes_back


@dataclass(frozen=True)
class MappedSignal:
    kind: SignalKind
    forward: bool | None
    """Whether it is for the traffic that runs as its way does, if the map says."""


@dataclass(frozen=True)
class MappedRestriction:
    """A turn that is forbidden, or the `only` one allowed, through a node or along some ways."""

    from_way: int
    via_node: int | None
    via_ways: tuple[int, ...]
    to_way: int
    only: bool
    u_turn: bool


@dataclass
class Outline:
    """A building. Its holes are courtyards."""

    shape: Polygon
    kind: str
    """The map's word for it, in lower case: house, school, church, roof, yes and so on."""
    height_m: float | None = None
    storeys: int | None = None
    base_m: float = 0.0
    """How far above the ground it begins."""
    roof: str | None = None
    colour: str | None = None
    roof_colour: str | None = None
    """Both as #rrggbb."""
    name: str = ""


@dataclass
class Patch:
    shape: Polygon
    cover: Literal["water", "park", "wood", "scrub", "field", "pitch", "sand", "square", "parking", "rail"]
    """Water includes the sea, and rivers that are mapped only as lines."""


@dataclass
class TownMap:
    bounds: tuple[float, float, float, float]
    """West, south, east and north. Everything is cropped to it, and every shape is valid."""
    ways: list[Way]
    trees: Array
    """(n, 2)."""
    crossings: set[int] = field(default_factory=set)
    """The nodes that are marked pedestrian crossings."""
    buildings: list[Outline] = field(default_factory=list)
    patches: list[Patch] = field(default_factory=list)
    paths: list[Array] = field(default_factory=list)
    """Footpaths and cycle paths at ground level that are not pavements or crossings, each (n, 2)."""
    raceways: list[Way] = field(default_factory=list)
    """These are not among `ways`, and are whole even where they leave the bounds."""
    signals: dict[int, MappedSignal] = field(default_factory=dict)
    """By node."""
    restrictions: list[MappedRestriction] = field(default_factory=list)
