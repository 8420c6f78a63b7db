"""A town's streets, laid out in three dimensions. The ground is at a height of 0."""

from dataclasses import dataclass

from shapely import Geometry

from anywheel_renderer.geometry.arrays import Vec3
from anywheel_renderer.world.maps.town.town_map import Way
from anywheel_renderer.world.road import Road

HEADROOM_M = 4.6
LEVEL_M = 5.6
"""From one road's surface to that of a road which crosses it."""


@dataclass
class Street:
    """From one junction or end to the next. Streets that share a node have the same height there."""

    way: Way
    """The way that it is a piece of."""
    start: int
    end: int
    road: Road


@dataclass
class Network:
    streets: list[Street]
    turning_circles: list[tuple[Vec3, float]]
    """The centre and radius of the paving on which a car turns round, at dead ends that have room."""
    tour: Road
    """A closed line along the middle of lanes, which a car can follow. It is one lane wide."""
    places: dict[str, float]
    """Stations on the tour. The first is the start."""


@dataclass
class Footprint:
    """What the paved streets take from the land, as many small shapes that may overlap."""

    covered: list[Geometry]
    """The land ends here: streets on the ground with their pavements, and open cuttings."""
    kept_clear: list[Geometry]
    """Nothing may stand here: the asphalt, cuttings, ramps and bridges."""
    passages: list[Geometry]
    """Buildings may span these, above `HEADROOM_M`."""
