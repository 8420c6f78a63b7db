"""Invents the land round a road: it meets the road's heights, and rises into wooded hills further out."""

import math
from dataclasses import dataclass

import numpy as np

from anywheel_renderer.geometry.arrays import Array, smoothstep
from anywheel_renderer.world import palette
from anywheel_renderer.world.earthworks import grade, nearness
from anywheel_renderer.world.farms import sow_fields
from anywheel_renderer.world.maps.job import Job
from anywheel_renderer.world.maps.track.layout import Layout
from anywheel_renderer.world.maps.track.lines import blurred
from anywheel_renderer.world.noise import Noise
from anywheel_renderer.world.road import Road
from anywheel_renderer.world.site import Site
from anywheel_renderer.world.terrain import Terrain
from anywheel_renderer.world.woods import scatter

_BORDER_M = 650.0
_CELL_M, _MOST_CELLS, _COARSE_CELLS = 8.0, 640, 96
_NEAR_M = 90.0
_MOST_TREES = 14_000


@dataclass(frozen=True)
class Land:
    site: Site
    road_m: Array
    """Each vertex's distance from the centre line."""
    woods: Array
    rugged: float
    """From 0 on a plain to 1 in mountains."""


def open_land(job: Job, layout: Layout, flat_m: float) -> Land:
    """Shaped and coloured, and level with the road as far as `flat_m` from its centre line."""
    road = layout.road
    rugged = ruggedness([road])
    return land_round(
        job, road.points, layout.bridged, road.points[[] if road.closed else [0, -1]], rugged, flat_m
    )


def ruggedness(roads: list[Road]) -> float:
    climb_m = sum(np.abs(np.diff(road.points[:, 2])).sum() for road in roads)
    return float(np.clip(climb_m / sum(road.length for road in roads) / 0.08, 0, 1))


def land_round(job: Job, points: Array, bridged: Array, ends: Array, rugged: float, flat_m: float) -> Land:
    """`open_land`, for points along any number of roads. It is level for a turning circle at each end."""
    random = np.random.default_rng(job.seed)
    size_m = 2 * (np.abs(points[:, :2]).max() + _BORDER_M)
    cells = min(128 * math.ceil(size_m / _CELL_M / 128), _MOST_CELLS)
    cell_m = max(math.ceil(size_m / cells), _CELL_M)
    terrain, noise = Terrain.flat(cells * cell_m, cell_m), Noise(random)
    site = Site(job.path.stem, terrain, random, side_m=size_m - _BORDER_M / 2)
    x, y = terrain.grid()

    grounded = points[~bridged]

    def hills(x: Array, y: Array) -> Array:
        heights: Array = rugged**2 * (75 * noise(x, y, 310) + 16 * noise(x, y, 105))
        return heights

    # The hills are bent to meet the road, so that it runs along their sides and not on a shelf of its own.
    misfit = grounded - np.outer(hills(grounded[:, 0], grounded[:, 1]), (0, 0, 1))
    far_m, base = (field.height(x, y) for field in _spread(terrain, misfit))
    base += hills(x, y)
    near_m, _ = nearness(terrain, points[::2], _NEAR_M)
    road_m = np.where(near_m < _NEAR_M - 1, near_m, np.maximum(far_m, _NEAR_M))
    ridges = 1 - 2 * np.abs(noise(x, y, 520, 2))
    rim = smoothstep(100, 850, far_m) * smoothstep(0.3, 0.9, np.hypot(x, y) / terrain.half_m)
    terrain.heights = base + rim * (85 + 50 * rugged) * (1 + 0.45 * ridges + 0.25 * noise(x, y, 210, 3))
    terrain.heights += smoothstep(flat_m, 260, road_m) * (9 + 12 * rugged) * noise(x, y, 330, 3)
    terrain.heights += smoothstep(flat_m, flat_m + 45, road_m) * (1 + 3 * rugged) * noise(x, y, 60, 2)
    grade(terrain, grounded[::2], flat_m + cell_m / 2, 22)
    for end in ends:
        ring = np.hypot(x - end[0], y - end[1])
        terrain.heights += (end[2] - 0.25 - terrain.heights) * smoothstep(36, 18, ring) * (ring < near_m + 9)

    slope = np.hypot(*np.gradient(terrain.heights, cell_m))
    woods = smoothstep(0.0, 0.45, noise(x, y, 230, 2) + 0.35 * rim + 0.2 * rugged) * smoothstep(
        0.95, 0.7, slope
    )
    woods *= smoothstep(flat_m - 2, flat_m + 8, road_m)
    site.tint(palette.PASTURE, smoothstep(-0.6, 0.7, noise(x, y, 80, 3)))
    farmland = (woods < 0.05) & (slope < 0.14) & (road_m > flat_m + 14) & (rim < 0.3)
    sow_fields(site, farmland)
    site.tint(palette.HEATH, smoothstep(60, 190, terrain.heights - base))
    site.tint(palette.FOREST_FLOOR, woods * 0.9)
    bare = smoothstep(0.6, 0.85, slope + 0.14 * noise(x, y, 50, 2))
    site.tint(palette.ROCK, bare * np.maximum(road_m > flat_m + 4, smoothstep(0.8, 1.3, slope)))
    return Land(site, road_m, woods, rugged)


def plant(land: Land, room_m: Array) -> None:
    """Nothing grows where `room_m` is negative."""
    site, woods, road_m = land.site, land.woods, land.road_m
    x, y = site.terrain.grid()
    stands = smoothstep(-0.3, 0.4, Noise(site.random)(x, y, 130) + 0.4 * land.rugged - 0.2)
    mix: dict[str, Array | float] = {
        "pine": 0.4 + 2.5 * stands,
        "spruce": 0.1 + 2 * stands,
        "oak": 2.6 * (1 - stands) + 0.1,
        "birch": 1.3 * (1 - 0.6 * stands),
        "maple": 0.7 * (1 - stands) + 0.05,
    }
    # Trees stand close where drivers see trunks, and apart where they see only crowns.
    close = room_m < 32
    # Shade that reached the border of its picture would be smeared over the hills beyond.
    room_m = np.minimum(room_m, site.side_m / 2 - 40 - np.maximum(np.abs(x), np.abs(y)))
    far = (0.5 * woods + 0.012) * ~close * smoothstep(620, 250, road_m)
    for density, spacing_m in (((0.7 * woods + 0.07) * close, 10.0), (far, 17.0)):
        expected = density.sum() * (site.terrain.cell_m / spacing_m) ** 2
        scatter(site, density * min(_MOST_TREES / 2 / (expected + 1), 1), spacing_m, mix, room_m, (0.85, 1.5))
    scatter(site, close * (0.12 + 0.2 * woods), 13.0, {"bush": 1.0}, room_m, (0.5, 1.1))
    scatter(site, close * 0.12 * land.rugged, 17.0, {"boulder": 1.0}, room_m - 2, (0.6, 1.5))


def _spread(terrain: Terrain, points: Array) -> tuple[Terrain, Terrain]:
    """Coarse fields of the distance from the road, and of its heights weighted by nearness (Shepard)."""
    cell_m = 2 * terrain.half_m / _COARSE_CELLS
    x, y = Terrain.flat(2 * terrain.half_m, cell_m).grid()
    points = points[:: max(len(points) // 700, 6)]
    distance, height = np.zeros_like(x), np.zeros_like(x)
    for row in range(len(x)):
        squared = (x[row, :, None] - points[:, 0]) ** 2 + (y[row, :, None] - points[:, 1]) ** 2
        weights = (squared + cell_m**2 / 2) ** -2.0
        distance[row], height[row] = (
            np.sqrt(squared.min(axis=1)),
            weights @ points[:, 2] / weights.sum(axis=1),
        )
    return Terrain(cell_m, distance), Terrain(cell_m, blurred(blurred(height, 0.6, False).T, 0.6, False).T)
