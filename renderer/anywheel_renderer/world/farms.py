"""The fields and farmhouses beside open roads."""

from collections.abc import Iterable

import numpy as np

from anywheel_renderer.geometry.arrays import Array
from anywheel_renderer.world.buildings import Building
from anywheel_renderer.world.furniture import beside
from anywheel_renderer.world.road import Pose, Road
from anywheel_renderer.world.site import Site

_CROPS = ("#d9c468", "#a9c45c", "#6fa24a", "#c9b060", "#8fb653", "#b6cc6a")


def sow_fields(site: Site, farmland: Array, size_m: tuple[int, int] = (104, 72), stagger_m: int = 24) -> None:
    """Tint the chosen vertices as a patchwork, in which each strip of fields is shifted along the last."""
    x, y = site.terrain.grid()
    strip = x // size_m[0]
    fields = strip.astype(int) * 7 + ((y + strip * stagger_m) // size_m[1]).astype(int) * 13
    crop = site.random.integers(len(_CROPS), size=97)[fields % 97]
    for index, colour in enumerate(_CROPS):
        site.tint(colour, 0.9 * (farmland & (crop == index)))


def add_farmhouses(
    site: Site, road: Road, stations_m: Iterable[float], setback_m: float, garden_m: float
) -> Array:
    """On alternate sides of a road. Returns each vertex's distance beyond the nearest garden."""
    x, y = site.terrain.grid()
    room = np.full(x.shape, 100.0)
    for index, s in enumerate(stations_m):
        side = 1 if index % 2 else -1
        spot = beside(road, s, side, setback_m)
        add_farmhouse(site, spot, side, 0.5)
        room = np.minimum(room, np.hypot(x - spot.x, y - spot.y) - garden_m)
    return room


def add_farmhouse(site: Site, spot: Pose, side: int, raised_m: float) -> None:
    """At a spot `beside` a road, which it faces."""
    pose = Pose(spot.x, spot.y, site.height(spot.x, spot.y) + raised_m, spot.yaw + np.pi * (side > 0))
    Building(site, pose, site.random.uniform(11, 15), 8.5).house()
