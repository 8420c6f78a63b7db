"""The land round a town: a level apron, then fields, wooded hills, and the sea where the map ends in it."""

import math

import numpy as np
import shapely
from shapely import Geometry, Polygon

from anywheel_renderer.geometry.arrays import Array, raised, smoothstep
from anywheel_renderer.geometry.mesh import Mesh
from anywheel_renderer.geometry.polygons import merged, without
from anywheel_renderer.geometry.shapes import grid_quads
from anywheel_renderer.world import palette
from anywheel_renderer.world.maps.town.town_map import TownMap
from anywheel_renderer.world.noise import Noise
from anywheel_renderer.world.site import Site
from anywheel_renderer.world.terrain import Terrain
from anywheel_renderer.world.woods import scatter

Bounds = tuple[float, float, float, float]

WATER_Z = -0.9
LEVELS = 3
"""Of the terrain's detail. The apron ends on the grid of the coarsest, so that all of them meet it."""
_SUNKEN_Z = -30.0
_RIM_Z = -0.08
_APRON_M = 45.0
_COUNTRY_M = 1250.0
_WIDEST_CELL_M = 40.0
_HORIZON_M = 5000.0
_OPEN_WATER_M = 90.0  # less water than this along the map's edge is a stream or a pond, and ends there
_WOODS_M = 650.0
_UNDER_STREETS = "#8b8a86"


def blank_terrain(bounds: Bounds) -> Terrain:
    size_m = 2 * (max(map(abs, bounds)) + _COUNTRY_M)
    cells = 128 * math.ceil(size_m / _WIDEST_CELL_M / 128)
    cell_m = math.ceil(size_m / cells)
    return Terrain.flat(cells * cell_m, cell_m)


def tile_m(terrain: Terrain) -> float:
    return float(terrain.cell_m * 2 ** (LEVELS - 1))


def apron(terrain: Terrain, bounds: Bounds) -> Bounds:
    """How far the town's level ground goes."""
    step = tile_m(terrain)
    west, south = (math.floor((edge - _APRON_M) / step) * step for edge in bounds[:2])
    east, north = (math.ceil((edge + _APRON_M) / step) * step for edge in bounds[2:])
    return west, south, east, north


def water_beyond(town: TownMap) -> Geometry:
    """Water that reaches the map's edge, carried on outside it."""
    inner = shapely.box(*town.bounds).buffer(-0.5, join_style="mitre")
    waters = [patch.shape for patch in town.patches if patch.cover == "water"]
    if inner.is_empty or not waters:
        return Polygon()
    shores = merged(shapely.buffer(shapely.intersection(waters, inner.exterior), 0.1))
    stretches = shapely.get_parts(
        shapely.line_merge(shapely.MultiLineString(_lines(inner.exterior & shores)))
    )
    low, high = np.reshape(inner.bounds, (2, 2))
    pieces = []
    for stretch in stretches:
        if stretch.length < _OPEN_WATER_M:
            pieces.append(stretch.interpolate(0.5, normalized=True).buffer(stretch.length / 2, quad_segs=3))
            continue
        points = shapely.get_coordinates(stretch)
        # It fans out from the town's middle, and from a corner it goes diagonally.
        away = (points > high - 1e-3) * 1.0 - (points < low + 1e-3)
        far = points + (away + 0.3 * (points - (low + high) / 2) / (high - low)) * 3 * _HORIZON_M
        quads = np.stack([points[:-1], points[1:], far[1:], far[:-1]], axis=1)
        pieces += shapely.convex_hull(shapely.multipoints(quads)).tolist()
    # A pier or a headland that the map cuts off ends there, instead of running on to the horizon.
    closed = merged(pieces).buffer(_OPEN_WATER_M, quad_segs=3).buffer(-_OPEN_WATER_M, quad_segs=3)
    return without(merged([*pieces, without(closed, inner.buffer(15))]), inner)


def _lines(shape: Geometry) -> list[Geometry]:
    return [part for part in shapely.get_parts(shape) if part.length > 0]


def shape_outskirts(site: Site, town: TownMap) -> None:
    """Sink the terrain under the town, and raise, colour and plant it outside."""
    terrain, noise = site.terrain, Noise(site.random)
    x, y = terrain.grid()
    west, south, east, north = level = apron(terrain, town.bounds)
    town_m = np.hypot(x - np.clip(x, west, east), y - np.clip(y, south, north))
    under = (x > west + 1) & (x < east - 1) & (y > south + 1) & (y < north - 1)
    shore_m = _from_shore(water_beyond(town), x, y) + 70 * smoothstep(0, 400, town_m) * noise(x, y, 330, 2)

    ridges = 1 - 2 * np.abs(noise(x, y, 620, 2))
    hills = smoothstep(120, 1150, town_m) * (105 + 38 * ridges + 45 * noise(x, y, 900))
    hills += smoothstep(0, 260, town_m) * (7 + 6 * noise(x, y, 210, 2))
    heights = _RIM_Z + np.maximum(hills, 0) * smoothstep(0, 650, shore_m)
    heights = np.where(shore_m < 0, np.maximum(WATER_Z - 0.6 + shore_m * 0.1, -12), heights)
    terrain.heights = np.where(under, _SUNKEN_Z, heights)

    woods = smoothstep(-0.05, 0.3, noise(x, y, 300, 2) + 0.25 * smoothstep(20, 90, heights))
    fields = smoothstep(0, 90, town_m)
    site.tint(palette.PASTURE, fields * smoothstep(-0.2, 0.5, noise(x, y, 170, 2)))
    site.tint(palette.HEATH, fields * smoothstep(0.2, 0.6, noise(y, x, 240)))
    site.tint(palette.FOREST_FLOOR, fields * woods)
    site.tint(palette.SAND, smoothstep(30, 0, shore_m))

    density = (0.02 + 0.7 * woods) * smoothstep(_WOODS_M, _WOODS_M / 2, town_m)
    high = smoothstep(5, 40, heights)
    mix: dict[str, Array | float] = {"oak": 1.05 - high, "birch": 0.15, "pine": 0.3 + high, "spruce": high}
    scatter(site, density, 19.0, mix, np.minimum(terrain.heights + 0.3, town_m - 4), (1.0, 1.6))
    _add_sea(site, level)


def tint_under(site: Site, paved: list[Geometry]) -> None:
    """The sunken terrain shows where far ground is not drawn, so it is grey under the streets."""
    x, y = site.terrain.grid()
    reach_m = site.terrain.cell_m / 3
    near = shapely.STRtree(paved).query(
        shapely.box(x - reach_m, y - reach_m, x + reach_m, y + reach_m).ravel()
    )
    share = np.zeros(x.size)
    share[near[0]] = 1
    site.tint(_UNDER_STREETS, share.reshape(x.shape) * (site.terrain.heights == _SUNKEN_Z))


def _from_shore(sea: Geometry, x: Array, y: Array) -> Array:
    """Metres inland, which are negative at sea."""
    parts = shapely.get_parts(sea)
    sea = merged(parts[shapely.area(parts) > _HORIZON_M * _OPEN_WATER_M])
    if sea.is_empty:
        return np.full(x.shape, _HORIZON_M)
    gaps = shapely.distance(sea.boundary, shapely.points(x, y))
    inland: Array = np.where(shapely.contains_xy(sea, x, y), -gaps, gaps)
    return inland


def _add_sea(site: Site, level: Bounds) -> None:
    """Water over all the low land outside the apron, and on to the horizon."""
    terrain, step = site.terrain, tile_m(site.terrain)
    far = terrain.half_m + _HORIZON_M * np.array([0.1, 0.3, 0.6, 1.0])
    axis = np.concatenate([-far[::-1], np.arange(-terrain.half_m, terrain.half_m + 1, step), far])
    quads = grid_quads(np.stack(np.meshgrid(axis, axis), axis=-1))
    shares = np.stack(np.meshgrid(*[np.linspace(0, 1, 2 ** (LEVELS - 1) + 1)] * 2), axis=-1).reshape(-1, 2)
    samples = quads[:, :1] + (quads[:, 2:3] - quads[:, :1]) * shares
    heights = terrain.height(samples[..., 0], samples[..., 1])
    outside = ~shapely.contains_xy(shapely.box(*level), *quads.mean(axis=1).T)
    wet = outside & (heights.min(axis=1) < WATER_Z)
    site.add("water", Mesh.quads(raised(quads[wet], WATER_Z), palette.WATER))
