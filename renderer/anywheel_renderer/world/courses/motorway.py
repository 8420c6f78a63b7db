"""A level motorway of three lanes each way: two long straights, joined into a ring by gentle bends."""

import numpy as np

from anywheel_renderer.geometry.arrays import smoothstep
from anywheel_renderer.world import furniture, palette
from anywheel_renderer.world.courses.country import dress
from anywheel_renderer.world.earthworks import BED_M
from anywheel_renderer.world.ground import Surface
from anywheel_renderer.world.network.linking import link_roads
from anywheel_renderer.world.network.route import Route
from anywheel_renderer.world.noise import Noise
from anywheel_renderer.world.paving.design import SHOULDER_M, RoadDesign
from anywheel_renderer.world.paving.paint import marked
from anywheel_renderer.world.paving.paver import pave
from anywheel_renderer.world.paving.strips import edge, stations, strip
from anywheel_renderer.world.road import Road
from anywheel_renderer.world.site import Site
from anywheel_renderer.world.terrain import Terrain
from anywheel_renderer.world.world import World

LANES, LANE_M, LIMIT_KMH = 3, 3.75, 130
_STRAIGHT_M, _RADIUS_M, _EASING_M, _STEP_M = 2400.0, 900.0, 300.0, 10.0
_MIDDLE_M, _HARD_SHOULDER_M = 4.0, 3.5
_DESIGN = RoadDesign(margin_m=0.5, edge_line_m=0.0, shoulders=False)
_SIGNS_EVERY_M = 1200


def _middle_line() -> Road:
    """Of the whole motorway, and as wide. The curvature rises evenly into each bend."""
    bend_m = np.pi * _RADIUS_M + _EASING_M
    s = np.arange(0.0, _STRAIGHT_M + bend_m, _STEP_M)
    curvature = np.interp(s - _STRAIGHT_M, [0, _EASING_M, bend_m - _EASING_M, bend_m], [0, 1, 1, 0])
    half = np.cumsum(_STEP_M * np.exp(1j * np.pi * np.cumsum(curvature) / curvature.sum()))
    half -= half[-1] / 2
    ring = np.concatenate([half, -half])
    width_m = _MIDDLE_M + 2 * (LANES * LANE_M + _HARD_SHOULDER_M)
    return Road(np.column_stack([ring.real, ring.imag, 0 * ring.real]), width_m, closed=True)


def _carriageway(middle: Road, side: int) -> Road:
    points = middle.line(middle.stations[:-1], side * (_MIDDLE_M + LANES * LANE_M) / 2)[::-side]
    return Road(
        points,
        LANES * LANE_M,
        lanes=LANES,
        one_way=True,
        closed=True,
        name="motorway",
        rank=0,
        limits=[(0, LIMIT_KMH)],
    )


def build(seed: int) -> World:
    random = np.random.default_rng(seed)
    noise, middle, terrain = Noise(random), _middle_line(), Terrain.flat(5120, 20)
    x, y = terrain.grid()
    reach_m = np.abs(middle.points[:, :2]).max(axis=0)
    outward_m = np.hypot(np.maximum(np.abs(x) - (reach_m[0] - reach_m[1]), 0), y) - reach_m[1]
    road_m = np.abs(outward_m)
    ridges = 1 - 2 * np.abs(noise(x, y, 420, 2))
    hills = smoothstep(160, 800, road_m + 110 * noise(x, y, 500)) * (
        120 + 50 * ridges + 20 * noise(x, y, 130, 3)
    )
    terrain.heights += smoothstep(55, 170, road_m) * (4 + 6 * noise(x, y, 150, 2) + hills) - BED_M
    site = Site("motorway", terrain, random, side_m=4800)
    roads = [_carriageway(middle, side) for side in (-1, 1)]
    site.network, site.route = link_roads(roads), Route.along(roads[0])
    pave(site, site.network, _DESIGN)
    for road in roads:
        _pave_beside(site, road)
        for at_m in range(_SIGNS_EVERY_M // 4, int(road.length), _SIGNS_EVERY_M):
            furniture.speed_sign(site, furniture.beside(road, at_m, -1, _HARD_SHOULDER_M + 1.6), LIMIT_KMH)
    s = stations(middle, 0.0, middle.length)
    furniture.barrier(site, middle.line(s, -0.25), 1, palette.CONCRETE)
    dress(site, middle, road_m)
    return site.finish({"start": 40.0})


def _pave_beside(site: Site, road: Road) -> None:
    """The hard shoulder with its gravel, and half of the strip between the carriageways."""
    s, margin_m = stations(road, 0.0, road.length), _DESIGN.margin_m
    for side, inner_m, outer_m, colour, surface in (
        (-1, margin_m, _HARD_SHOULDER_M, palette.ASPHALT, Surface.ASPHALT),
        (-1, _HARD_SHOULDER_M, _HARD_SHOULDER_M + SHOULDER_M, palette.GRAVEL, Surface.GRAVEL),
        (1, margin_m, _MIDDLE_M / 2 + 0.1, palette.GRAVEL, Surface.GRAVEL),
    ):
        lines = (edge(road, s, side, gap_m, 0) for gap_m in (inner_m, outer_m))
        site.pave(strip(next(lines), next(lines), side, marked(colour)).smoothed(), surface)
