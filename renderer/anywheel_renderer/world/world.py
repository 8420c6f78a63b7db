"""A finished world: everything that the physics and the picture need."""

import math
from dataclasses import dataclass, field

from anywheel_protocol import UserError
from anywheel_renderer.geometry.arrays import Array, Vec3
from anywheel_renderer.geometry.mesh import Mesh
from anywheel_renderer.phrases import say
from anywheel_renderer.world.ground import Ground
from anywheel_renderer.world.network.joining import joining_route
from anywheel_renderer.world.network.road_network import RoadNetwork
from anywheel_renderer.world.network.route import Route
from anywheel_renderer.world.obstacles import Obstacles
from anywheel_renderer.world.road import Pose
from anywheel_renderer.world.terrain import Terrain

_GRID_M = 30.0  # the length of a start for four cars
_END_M = 4.0  # a car is put down no nearer than this to the end of a street
_LEVELS_APART_M = 3.0

Rectangle = tuple[float, float, float, float]
"""West, south, east and north."""


@dataclass(frozen=True)
class Layer:
    shader: str
    cell_m: float
    """The side of the chunks that it is culled in."""
    far_m: float
    """At the lowest quality it is dropped beyond this distance."""
    is_upright: bool
    """It casts shadows, and hides what is behind it."""


LAYERS = {  # in drawing order: what is cheap to shade hides what is dear
    "trim": Layer("matte", 20.0, 95.0, is_upright=True),
    "solids": Layer("matte", 32.0, 1800.0, is_upright=True),
    "facades": Layer("facade", 32.0, 1800.0, is_upright=True),
    "paving": Layer("paving", 32.0, 1280.0, is_upright=False),
    "verges": Layer("paving", 32.0, 290.0, is_upright=False),
    "water": Layer("water", 96.0, 5000.0, is_upright=False),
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
    network: RoadNetwork
    route: Route
    """The lap, timed from station 0, or else the autopilot's tour."""
    places: dict[str, float]
    """Stations on the route at which a car can start. The first is the default."""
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
    """Whether the route is a lap. In a town and on an open road it is not."""
    credit: str = ""
    notes: list[Note] = field(default_factory=list)
    paved_over: list[Rectangle] = field(default_factory=list)
    """Where paving hides all of the land, which is then not drawn."""

    def station_of(self, place: str | None) -> float:
        """On the route: at that place or street, or as near to the street as the route comes."""
        name = place.strip().lower() if place else next(iter(self.places))
        if name in self.places:
            return self.places[name]
        pose = self.start_at(place)
        return self.route.locate((pose.x, pose.y, pose.z), pose.yaw)

    def route_from(self, position: Vec3, yaw: float) -> Route:
        """The way to drive from here: the world's route, or one along the streets that joins it.

        If the car's own lane leads nowhere, it begins in the opposite lane. If that fails too, it is the
        world's route, though the car is not on it.
        """
        network, route = self.network, self.route
        here = network.lane_at(position, yaw)
        forward = network.lanes[here.lane].forward
        lanes = [lane for way in (forward, not forward) for lane in network.lanes_of(here.road, way)[:1]]
        if self.timed and any(lane in route.path for lane in lanes):
            return route
        for lane in lanes:
            if found := route if lane in route.path else joining_route(network, route, lane, here.s_m):
                return found
        return route

    def start_at(self, place: str | None, behind_m: float = 0.0, lane: int = 0) -> Pose:
        """Where a car starts: at a place, or on a street's longest piece."""
        name = place.strip().lower() if place else next(iter(self.places))
        if name in self.places:
            return self.route.pose(self.places[name] - behind_m, min(lane, self.route.lanes - 1))
        pieces = self.network.index.called(name)
        if not pieces:
            known = ", ".join(
                self.places if self.timed else self.network.index.suggestions(name) or self.places
            )
            raise UserError(say("map_error.no_place", name=self.name, place=place, known=known))
        road = max(pieces, key=lambda piece: piece.length)
        s = min((road.length + _GRID_M) / 2, road.length - _END_M) - behind_m
        pose = road.pose(s)
        if s < 0:  # the piece is too short for the whole grid
            x, y = pose.x + s * math.cos(pose.yaw), pose.y + s * math.sin(pose.yaw)
            return self.nearest_lane(x, y, pose.yaw, pose.z)
        return pose

    def nearest_lane(self, x: float, y: float, yaw: float, z: float | None = None) -> Pose:
        """The middle of the nearest lane, facing the allowed way that is nearer to `yaw`.

        On a lap it always faces the way that laps are driven.
        """
        route = self.route
        along, aside = route.from_world(x, y)
        position = x, y, route.to_world(along)[2] if z is None and self.timed else z or 0.0
        road, s, offset = self.network.nearest_road(position)
        if not self.timed:
            end_m = min(_END_M, road.length / 2)
            s = min(max(s, end_m), road.length - end_m)
        elif abs(aside) - route.width(along) <= abs(offset):
            over_or_under = abs(route.to_world(along)[2] - position[2]) > _LEVELS_APART_M
            crossing = over_or_under and abs(aside) < route.width(along)
            return route.pose(route.locate(position, yaw) if crossing else along)
        if road.one_way or math.cos(road.heading(s) - yaw) >= 0:
            return road.pose(s)
        return Pose(*road.to_world(s, road.lane_offset(s, road.lanes - 1)), road.heading(s) + math.pi)
