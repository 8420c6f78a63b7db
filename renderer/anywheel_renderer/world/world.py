"""A finished world: everything that the physics and the picture need."""

import math
from dataclasses import dataclass, field

from anywheel_protocol import UserError
from anywheel_renderer.geometry.arrays import Array, Vec3
from anywheel_renderer.geometry.mesh import Mesh
from anywheel_renderer.world.ground import Ground
from anywheel_renderer.world.obstacles import Obstacles
from anywheel_renderer.world.road import Pose, Road
from anywheel_renderer.world.terrain import Terrain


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

    def station_of(self, place: str | None) -> float:
        name = place.strip().lower() if place else next(iter(self.places))
        if name not in self.places:
            raise UserError(
                f"{self.name} has no place called {place!r}. Give --at one of: {', '.join(self.places)}."
            )
        return self.places[name]

    def nearest_lane(self, x: float, y: float, yaw: float) -> Pose:
        """The middle of the nearest lane, facing the way of the two that is nearer to `yaw`.

        On the loop it always faces the way that laps are driven.
        """
        found = [(road, *road.from_world(x, y)) for road in self.roads]
        road, s, _ = min(
            found, key=lambda near: abs(near[2]) - (near[0].width(near[1]) if near[0] is self.loop else 0)
        )
        if road is self.loop or math.cos(road.heading(s) - yaw) >= 0:
            return road.pose(s)
        return Pose(*road.to_world(s, road.lane_offset(s, road.lanes - 1)), road.heading(s) + math.pi)
