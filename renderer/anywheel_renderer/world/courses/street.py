"""A straight street through a long village, with a lane each way, room to park, and pavements."""

import math

import numpy as np

from anywheel_renderer.geometry.arrays import smoothstep
from anywheel_renderer.world import furniture, palette
from anywheel_renderer.world.buildings import Building
from anywheel_renderer.world.earthworks import BED_M
from anywheel_renderer.world.ground import Surface
from anywheel_renderer.world.noise import Noise
from anywheel_renderer.world.paving.design import KERB_M, RoadDesign
from anywheel_renderer.world.paving.paint import marked
from anywheel_renderer.world.paving.paver import pave
from anywheel_renderer.world.paving.strips import edge, stations, strip
from anywheel_renderer.world.road import Pose, Road
from anywheel_renderer.world.site import Site
from anywheel_renderer.world.terrain import Terrain
from anywheel_renderer.world.woods import scatter
from anywheel_renderer.world.world import World

LENGTH_M, START_M, LANE_M = 2700.0, 60.0, 3.4
_PARKING_M, _PAVEMENT_M, _DEPTH_M = 2.3, 2.6, 10.0
_LAMPS_EVERY_M = 36


def build(seed: int) -> World:
    random = np.random.default_rng(seed)
    east = np.linspace(-LENGTH_M / 2, LENGTH_M / 2, 271)
    road = Road(np.column_stack([east, 0 * east, 0 * east]), 2 * LANE_M, name="street")
    noise, terrain = Noise(random), Terrain.flat(4096, 16)
    x, y = terrain.grid()
    road_m = np.hypot(np.maximum(np.abs(x) - LENGTH_M / 2, 0), y)
    terrain.heights += smoothstep(60, 700, road_m) * (110 + 60 * noise(x, y, 400, 3)) - BED_M
    site = Site("street", terrain, random, side_m=2900)
    site.lay_road(road)
    pave(site, site.network, RoadDesign(margin_m=_PARKING_M, edge_line_m=0.0, shoulders=False))
    site.tint(palette.PASTURE, smoothstep(-0.6, 0.7, noise(x, y, 80, 3)))
    for side in (-1, 1):
        _pavement(site, road, side)
        _buildings(site, road, side)
    mix = {"oak": 1.0, "birch": 1.0, "maple": 0.8, "pine": 0.6}
    scatter(site, 0.5 * (road_m < 70) + 0.06 * (road_m < 400), 14.0, {**mix}, road_m - 27, (0.9, 1.5))
    return site.finish({"start": START_M})


def _pavement(site: Site, road: Road, side: int) -> None:
    s = stations(road, 0.0, road.length)
    foot = edge(road, s, side, _PARKING_M, 0)
    kerb, inner, outer = (edge(road, s, side, _PARKING_M + it, -KERB_M) for it in (0.05, 0.25, _PAVEMENT_M))
    lawn = edge(road, s, side, _PARKING_M + _PAVEMENT_M + 2.5, BED_M + 0.05)
    for a, b, colour in (
        (foot, kerb, palette.KERB),
        (kerb, inner, palette.KERB),
        (inner, outer, palette.PAVEMENT),
    ):
        site.pave(strip(a, b, side, marked(colour)), Surface.ASPHALT)
    site.pave(strip(outer, lawn, side, marked(palette.MEADOW)), Surface.GRASS)
    for at_m in range(_LAMPS_EVERY_M * (side + 3) // 4, int(road.length), _LAMPS_EVERY_M):
        x, y, _ = road.to_world(at_m, side * (LANE_M + _PARKING_M + 0.6))
        furniture.street_lamp(site, Pose(x, y, KERB_M, -side * math.pi / 2))


def _buildings(site: Site, road: Road, side: int) -> None:
    """Rows of shops on the pavement's edge take turns with houses behind lawns."""
    random, s_m = site.random, 0.0
    while s_m < road.length - 20:
        width_m, shops = random.uniform(11, 17), math.sin(s_m / 55 + side) > 0
        back_m = LANE_M + _PARKING_M + _PAVEMENT_M + _DEPTH_M / 2 + (-0.1 if shops else random.uniform(4, 6))
        x, y, _ = road.to_world(s_m + width_m / 2, side * back_m)
        building = Building(site, Pose(x, y, KERB_M * shops, math.pi * (side < 0)), width_m, _DEPTH_M)
        if shops:
            building.terrace(int(random.integers(2, 5)))
        else:
            building.house()
        s_m += width_m + (0.06 if shops else random.uniform(4, 9))
