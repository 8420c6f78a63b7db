"""A test track: a circuit with a long straight and a hill, and a yard with cones, a wall and a slope."""

import math

import numpy as np

from anywheel_renderer.geometry.arrays import Array, smoothstep
from anywheel_renderer.geometry.shapes import box
from anywheel_renderer.world import furniture, palette
from anywheel_renderer.world.alignment import closed_line
from anywheel_renderer.world.earthworks import BED_M, grade
from anywheel_renderer.world.ground import Surface
from anywheel_renderer.world.noise import Noise
from anywheel_renderer.world.paving.design import SHOULDER_M
from anywheel_renderer.world.paving.open_roads import add_verges
from anywheel_renderer.world.paving.paint import marked
from anywheel_renderer.world.paving.paver import pave
from anywheel_renderer.world.paving.strips import area, strip
from anywheel_renderer.world.road import Road
from anywheel_renderer.world.site import Site
from anywheel_renderer.world.terrain import Terrain
from anywheel_renderer.world.woods import scatter
from anywheel_renderer.world.world import World

SLOPE_DEG = 10.0
_WIDTH_M = 10.0
_STRAIGHT_Y = -100.0
_CORNERS = [
    (-200, _STRAIGHT_Y, 0),
    (380, _STRAIGHT_Y, 70),
    (380, 90, 70),
    (200, 170, 120),
    (20, 110, 140),
    (-150, 170, 100),
    (-340, 120, 60),
    (-340, _STRAIGHT_Y, 60),
]
_YARD_LOW, _YARD_HIGH = (-170.0, _STRAIGHT_Y + _WIDTH_M / 2 + SHOULDER_M), (30.0, -34.0)


def build(seed: int) -> World:
    random = np.random.default_rng(seed)
    noise = Noise(random)
    terrain = Terrain.flat(2048, 8)
    x, y = terrain.grid()
    outside = np.hypot(x / 1.35, y)
    terrain.heights += smoothstep(300, 800, outside) * (95 + 60 * noise(x, y, 300, 4)) - BED_M
    terrain.heights += 13 * np.exp(-(((x - 110) / 95) ** 2) - ((y - 150) / 75) ** 2)
    site = Site("proving-ground", terrain, random, side_m=1600)

    line = closed_line(_CORNERS)
    hill = 11 * (1 - smoothstep(0, 165, np.abs(line[:, 0] - 110))) * (line[:, 1] > 0)
    road = Road(np.column_stack([line, hill]), _WIDTH_M, closed=True, name="circuit")
    site.lay_road(road)
    distance = grade(terrain, road.points[::2], 12, 50)
    pave(site, site.network)

    woods = smoothstep(0.0, 0.5, noise(x, y, 150, 2) + smoothstep(260, 420, outside) * 0.5)
    open_field = (np.abs(x) < 400) & (y > -190) & (y < 10)
    woods *= (distance > 22) * ~open_field
    site.tint(palette.PASTURE, smoothstep(-0.6, 0.7, noise(x, y, 70, 3)))
    site.tint(palette.FOREST_FLOOR, woods * 0.8)
    add_verges(site, road)
    mix: dict[str, Array | float] = {"pine": 3, "spruce": 2, "oak": 2, "birch": 1.5, "maple": 0.6}
    scatter(site, woods * 0.5 * (outside < 620), 13, mix, distance - 18)

    _yard(site)
    furniture.start_gantry(site, road)
    for s, curvature in zip(road.stations[::12].tolist(), road.curvatures()[::12].tolist(), strict=True):
        if abs(curvature) > 1 / 80:
            turn = 1 if curvature > 0 else -1
            furniture.bend_marker(site, furniture.beside(road, s, -turn, 4.0), turn)
    return site.finish({"start": road.length - 22, "hill": road.from_world(290, 130)[0]})


def _yard(site: Site) -> None:
    site.pave(area(_YARD_LOW, _YARD_HIGH, -0.04, marked("#73757c")), Surface.ASPHALT)
    site.cones += [(x, -82.0, -0.04) for x in range(-150, -20, 16)]
    site.cones += [
        (-70.0 + 1.1 * row, -62.0 + 1.1 * (i - row / 2), -0.04) for row in range(5) for i in range(row + 1)
    ]

    for i in range(8):
        colour = palette.RED if i % 2 else palette.WHITE
        site.add("solids", box((0.8, 4.0, 2.2), colour, (29.0, -84.0 + 4 * i, 0.9), bottom=False))
    site.block((29.0, -70.0, 0.9), (0.8, 32.0, 2.2))

    # The slope climbs north from the yard to a platform, and comes down again beyond it.
    rise = 30 * math.tan(math.radians(SLOPE_DEG))
    spine = np.array(
        [
            (-120.0, _YARD_HIGH[1] + y, z)
            for y, z in ((0, -0.04), (30, rise - 0.04), (44, rise - 0.04), (74, -0.2))
        ]
    )
    right, left = np.add(spine, (8, 0, 0)), np.subtract(spine, (8, 0, 0))
    site.pave(strip(right, left, 1, marked(palette.PAVEMENT)), Surface.ASPHALT)
    for side, edge in ((-1, right), (1, left)):
        foot = (edge - np.outer(edge[:, 2] + 0.4, (2.2 * side, 0, 0))) * (1, 1, 0) - (0, 0, 0.4)
        site.pave(strip(edge, foot, side, marked(palette.MEADOW)), Surface.GRASS)
