"""A two-lane loop round a lake, which never stops bending. The seed changes only the scenery."""

import numpy as np

from anywheel_renderer.geometry.arrays import smoothstep
from anywheel_renderer.geometry.mesh import rgba
from anywheel_renderer.world import palette
from anywheel_renderer.world.alignment import STEP_M
from anywheel_renderer.world.courses.country import dress
from anywheel_renderer.world.earthworks import grade, nearness
from anywheel_renderer.world.noise import Noise
from anywheel_renderer.world.paving.design import TASK_ROAD
from anywheel_renderer.world.paving.paver import pave
from anywheel_renderer.world.paving.strips import area
from anywheel_renderer.world.road import Road
from anywheel_renderer.world.site import Site
from anywheel_renderer.world.terrain import Terrain
from anywheel_renderer.world.world import World

LANE_M = 3.6
_LAKE_M = 390.0


def centre_line() -> Road:
    """Two waves on a circle, so that the curvature has no steps and the bends differ."""
    angle = np.linspace(0, 2 * np.pi, 4000, endpoint=False)
    radius = 540 + 50 * np.sin(5 * angle) + 12 * np.sin(9 * angle + 1)
    points = np.column_stack([radius * np.cos(angle), radius * np.sin(angle), 6 + 3 * np.sin(3 * angle)])
    fine = Road(points, 2 * LANE_M, closed=True)
    even = np.linspace(0, fine.length, round(fine.length / STEP_M), endpoint=False)
    return Road(fine.line(even), 2 * LANE_M, closed=True, name="winding road")


def build(seed: int) -> World:
    random = np.random.default_rng(seed)
    noise, road, terrain = Noise(random), centre_line(), Terrain.flat(2560, 10)
    x, y = terrain.grid()
    out = np.hypot(x, y)
    ridges = 1 - 2 * np.abs(noise(x, y, 420, 2))
    terrain.heights += 6 + 4 * noise(x, y, 150, 2)
    terrain.heights += smoothstep(590, 1200, out) * (190 + 65 * ridges + 25 * noise(x, y, 130, 3))
    terrain.heights -= 14 * smoothstep(_LAKE_M + 70, _LAKE_M - 60, out + 30 * noise(x, y, 170, 2))
    grade(terrain, road.points[::2], 14, 40)
    site = Site("winding-road", terrain, random, side_m=1800)
    site.lay_road(road)
    site.water_z = -1.0
    water = area((-500, -500), (500, 500), site.water_z, rgba(palette.WATER), tile_m=55)
    site.add("water", water.only(np.linalg.norm(water.positions, axis=2).min(axis=1) < _LAKE_M + 60))
    pave(site, site.network, TASK_ROAD)
    near_m, _ = nearness(terrain, road.points[::3], 80)
    dress(site, road, np.where(near_m < 79, near_m, np.maximum(np.abs(out - 540), 80)))
    return site.finish({"start": 0.0})
