"""A level straight that runs east along a valley. A task adds its own signs, cones or signals."""

import numpy as np

from anywheel_renderer.geometry.arrays import smoothstep
from anywheel_renderer.world.courses.country import dress
from anywheel_renderer.world.earthworks import BED_M
from anywheel_renderer.world.noise import Noise
from anywheel_renderer.world.paving.design import TASK_ROAD
from anywheel_renderer.world.paving.paver import pave
from anywheel_renderer.world.road import Road
from anywheel_renderer.world.site import Site
from anywheel_renderer.world.terrain import Terrain
from anywheel_renderer.world.world import World

LENGTH_M = 3240.0
START_M = 40.0


def centre_line(lanes: int, lane_m: float) -> Road:
    x = np.linspace(-LENGTH_M / 2, LENGTH_M / 2, 325)
    return Road(
        np.column_stack([x, 0 * x, 0 * x]), lanes * lane_m, lanes=lanes, one_way=True, name="straight"
    )


def build(seed: int, lanes: int, lane_m: float) -> World:
    random = np.random.default_rng(seed)
    noise, road, terrain = Noise(random), centre_line(lanes, lane_m), Terrain.flat(4096, 16)
    x, y = terrain.grid()
    road_m = np.hypot(np.maximum(np.abs(x) - LENGTH_M / 2, 0), y)
    ridges = 1 - 2 * np.abs(noise(x, y, 420, 2))
    foothills = smoothstep(90, 720, road_m + 110 * noise(x, y, 500))
    heights = 5 + 7 * noise(x, y, 150, 2) + foothills * (190 + 70 * ridges + 25 * noise(x, y, 130, 3))
    terrain.heights += smoothstep(32, 130, road_m) * heights - BED_M
    site = Site("straight", terrain, random, side_m=3400)
    site.lay_road(road)
    pave(site, site.network, TASK_ROAD)
    dress(site, road, road_m)
    return site.finish({"start": START_M})
