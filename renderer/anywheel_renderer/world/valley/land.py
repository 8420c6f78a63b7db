"""The valley's terrain, grown outward from its road."""

from dataclasses import dataclass

import numpy as np

from anywheel_renderer.geometry.arrays import Array, smoothstep
from anywheel_renderer.geometry.mesh import rgba
from anywheel_renderer.world import palette
from anywheel_renderer.world.earthworks import BED_M, grade, nearness
from anywheel_renderer.world.noise import Noise
from anywheel_renderer.world.paving.strips import area
from anywheel_renderer.world.site import Site
from anywheel_renderer.world.terrain import Terrain
from anywheel_renderer.world.valley import plan
from anywheel_renderer.world.valley.loop import Loop

_COARSE_M = 32.0
_RELAXATIONS = 900
_PEAKS = ((360, 880, 315), (880, 860, 330), (-300, 960, 290), (-1150, 620, 230), (1250, 250, 220))


@dataclass(frozen=True)
class Landform:
    """For each vertex of the terrain."""

    road_m: Array
    """Distance from the loop, up to a few hundred metres."""
    road_z: Array
    """The height of the loop near by."""
    city_m: Array
    lake: Array
    """Below 1 in the lake, and growing with the distance from it."""


def shape(site: Site, loop: Loop) -> Landform:
    terrain, noise = site.terrain, Noise(site.random)
    x, y = terrain.grid()
    road_m, road_z = nearness(terrain, loop.road.points[::2], 230)
    landform = Landform(road_m, road_z, _from_city(x, y), _lake(x, y) + 0.13 * noise(x, y, 170, 2))

    base = _relaxed(terrain, loop).height(x, y)
    wild = smoothstep(14, 200, road_m) * smoothstep(0, 220, landform.city_m)
    ridges = 1 - 2 * np.abs(noise(x, y, 420, 2))
    heights = base + wild * (base * (0.22 * ridges + 0.1 * noise(x, y, 110, 3)) + 7 * noise(x, y, 190, 2))
    heights += smoothstep(8, 40, road_m) * smoothstep(20, 70, base) * 4.5 * noise(x, y, 36, 2)
    # Below a mountain road the land drops away at once, which opens the view.
    below = smoothstep(0.0, 1.5, road_z - base) * smoothstep(25, 60, base)
    heights -= 11 * below * smoothstep(3, 20, road_m) * smoothstep(225, 90, road_m)
    heights = np.maximum(heights, -0.8)
    shore = plan.WATER_Z + np.clip((landform.lake - 1) * 22, -6, None)
    terrain.heights = heights + (np.minimum(shore, heights) - heights) * smoothstep(1.5, 1.1, landform.lake)
    grade(terrain, loop.road.points[::2], 8.5, 13)
    terrain.heights += (-BED_M - terrain.heights) * smoothstep(50, 8, landform.city_m)
    _fill_lake(site)
    return landform


def _from_city(x: Array, y: Array) -> Array:
    (west, south), (east, north) = plan.CITY_LOW, plan.CITY_HIGH
    distance: Array = np.hypot(x - np.clip(x, west, east), y - np.clip(y, south, north))
    return distance


def _lake(x: Array, y: Array) -> Array:
    radius: Array = np.hypot(
        (x - plan.LAKE_CENTRE[0]) / plan.LAKE_RADII[0], (y - plan.LAKE_CENTRE[1]) / plan.LAKE_RADII[1]
    )
    return radius


def _relaxed(terrain: Terrain, loop: Loop) -> Terrain:
    """The smoothest land that meets the road, the floor and a ring of mountains (Laplace's equation)."""
    coarse = Terrain.flat(2 * terrain.half_m, _COARSE_M)
    x, y = coarse.grid()
    given = np.full(x.shape, np.nan)
    rim = np.hypot(x * x, y * y) ** 0.5  # a square with round corners
    given[rim > 1330] = (215 + 0.075 * y)[rim > 1330]
    given[rim > 1500] = 120
    for peak_x, peak_y, peak_z in _PEAKS:
        gap = np.hypot(x - peak_x, y - peak_y)
        given[gap < 110] = (peak_z - 0.6 * gap)[gap < 110]
    floor = np.hypot((x - 60) / 760, (y + 235) / 420) < 1
    given[floor | (_from_city(x, y) < 130) | (_lake(x, y) < 1.1)] = 1.0
    distance, height = nearness(coarse, loop.road.points[::4], 60)
    given[distance < 17] = height[distance < 17]

    known = ~np.isnan(given)
    heights = np.where(known, given, 60.0)
    for step in range(_RELAXATIONS + 1):
        inner = heights[1:-1, 1:-1]
        inner[:] = (
            heights[:-2, 1:-1] + heights[2:, 1:-1] + heights[1:-1, :-2] + heights[1:-1, 2:] + inner
        ) / 5
        if step < _RELAXATIONS:  # the last pass rounds off the given parts too
            np.copyto(heights, given, where=known)
    return Terrain(_COARSE_M, heights)


def _fill_lake(site: Site) -> None:
    site.water_z = plan.WATER_Z
    centre, reach = np.array(plan.LAKE_CENTRE), np.array(plan.LAKE_RADII) * 1.3
    water = area(tuple(centre - reach), tuple(centre + reach), plan.WATER_Z, rgba(palette.WATER), tile_m=55)
    site.add("water", water.only(_lake(water.positions[..., 0], water.positions[..., 1]).min(axis=1) < 1.25))
