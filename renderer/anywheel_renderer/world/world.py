"""A finished world: everything that the physics and the picture need."""

import math
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from anywheel_protocol import UserError
from anywheel_renderer.geometry.arrays import Array, Vec3
from anywheel_renderer.geometry.mesh import Mesh
from anywheel_renderer.world.ground import Ground
from anywheel_renderer.world.obstacles import Obstacles
from anywheel_renderer.world.road import Pose, Road
from anywheel_renderer.world.streets import Streets
from anywheel_renderer.world.terrain import Terrain

_GRID_M = 30.0  # the length of a start for four cars
_END_M = 4.0  # a car is put down no nearer than this to the end of a street
_LEVELS_APART_M = 3.0


@dataclass(frozen=True)
class Layer:
    shader: str
    cell_m: float
    """The side of the chunks that it is culled in."""
    far_m: float
    """At the lowest quality it is dropped beyond this distance."""
    casts_shadow: bool
    near_first: bool = False
    """Worth a draw call for each chunk, because the near ones hide most of the rest."""


LAYERS = {  # in drawing order
    "facades": Layer("facade", 96.0, 1800.0, casts_shadow=True, near_first=True),
    "trim": Layer("matte", 40.0, 85.0, casts_shadow=True),
    "solids": Layer("matte", 192.0, 1800.0, casts_shadow=True),
    "paving": Layer("paving", 192.0, 1200.0, casts_shadow=False),
    "verges": Layer("paving", 96.0, 260.0, casts_shadow=False),
    "water": Layer("water", 512.0, 5000.0, casts_shadow=False),
}


@dataclass(frozen=True)
class Caption:
    """Upright text in the world."""

    text: str
    """A key in the scene's phrases, or else the words themselves."""
    position: Vec3
    yaw: float
    """The direction that it faces."""
    height_m: float
    colour: str


@dataclass(frozen=True)
class Note:
    """A line of an import's summary."""

    phrase: str
    values: dict[str, str | int | float]


@dataclass
class World:
    name: str
    roads: list[Road]
    """The first is the loop, on which laps are timed from station 0."""
    places: dict[str, float]
    """Stations on the loop at which a car can start. The first is the default."""
    ground: Ground
    obstacles: Obstacles
    levels: list[Terrain]
    """The terrain, then ever coarser copies of it for the distance."""
    land_colours: Array
    layers: dict[str, Mesh]
    plants: dict[str, Array]
    """For each species, rows of x, y, z, a quaternion, a size and a tint."""
    captions: list[Caption]
    shade: Array
    """Where the ground sees the sun, as a square picture with its first row in the south."""
    chart: Array
    """A map in RGB, laid out like `shade`."""
    side_m: float
    """Of the square about the origin that `shade` and `chart` cover."""
    water_z: float = -math.inf
    timed: bool = True
    """False in a town, whose loop is only the autopilot's tour of the other roads."""
    credit: str = ""
    notes: list[Note] = field(default_factory=list)

    @property
    def loop(self) -> Road:
        return self.roads[0]

    @cached_property
    def streets(self) -> Streets:
        """The roads that are really there, which a town's tour is not."""
        return Streets(self.roads if self.timed else self.roads[1:] or self.roads)

    def station_of(self, place: str | None) -> float:
        """On the loop: at that place or street, or as near to the street as the loop comes."""
        name = place.strip().lower() if place else next(iter(self.places))
        if name in self.places:
            return self.places[name]
        pose = self.start_at(place)
        return self.station_near((pose.x, pose.y, pose.z), pose.yaw)

    def station_near(self, point: Vec3, yaw: float) -> float:
        """Where the loop passes twice, the level and the direction tell which pass."""
        loop, s = self.loop, np.arange(0.0, self.loop.length, 2.0)
        gaps = np.linalg.norm(loop.line(s) - point, axis=1)
        gaps += 4.0 * (1.0 - np.cos(np.interp(s, loop.stations, loop.headings) - yaw))
        return float(s[gaps.argmin()])

    def start_at(self, place: str | None, behind_m: float = 0.0, lane: int = 0) -> Pose:
        """Where a car starts: at a place, or on a street's longest piece."""
        name = place.strip().lower() if place else next(iter(self.places))
        if name in self.places:
            return self.loop.pose(self.places[name] - behind_m, min(lane, self.loop.lanes - 1))
        pieces = self.streets.called(name)
        if not pieces:
            known = ", ".join(self.places if self.timed else self.streets.suggestions(name) or self.places)
            raise UserError(f"{self.name} has no place called {place!r}. Give --at one of: {known}.")
        road = max(pieces, key=lambda piece: piece.length)
        s = min((road.length + _GRID_M) / 2, road.length - _END_M) - behind_m
        pose = road.pose(s)
        if s < 0:  # the piece is too short for the whole grid
            x, y = pose.x + s * math.cos(pose.yaw), pose.y + s * math.sin(pose.yaw)
            return self.nearest_lane(x, y, pose.yaw, pose.z)
        return pose

    def nearest_lane(self, x: float, y: float, yaw: float, z: float | None = None) -> Pose:
        """The middle of the nearest lane, facing the allowed way that is nearer to `yaw`.

        On a timed loop it always faces the way that laps are driven.
        """
        if self.timed:
            found = [(road, *road.from_world(x, y)) for road in self.roads]
            road, s, offset = min(
                found, key=lambda near: abs(near[2]) - (near[0].width(near[1]) if near[0] is self.loop else 0)
            )
            over_or_under = z is not None and abs(road.to_world(s)[2] - z) > _LEVELS_APART_M
            if road is self.loop and over_or_under and abs(offset) < road.width(s):
                s = self.station_near((x, y, z or 0.0), yaw)
        else:
            road, s, _ = self.streets.nearest((x, y, z or 0.0))
            end_m = min(_END_M, road.length / 2)
            s = min(max(s, end_m), road.length - end_m)
        if road is self.loop or road.one_way or math.cos(road.heading(s) - yaw) >= 0:
            return road.pose(s)
        return Pose(*road.to_world(s, road.lane_offset(s, road.lanes - 1)), road.heading(s) + math.pi)
