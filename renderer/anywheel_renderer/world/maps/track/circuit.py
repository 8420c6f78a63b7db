"""A race track: kerbs in the bends, run-off, and a wall all the way round."""

import numpy as np

from anywheel_renderer.geometry.arrays import Array
from anywheel_renderer.geometry.mesh import dimmed, rgba
from anywheel_renderer.world import furniture, palette
from anywheel_renderer.world.earthworks import keep_below
from anywheel_renderer.world.ground import Surface
from anywheel_renderer.world.maps.job import Job
from anywheel_renderer.world.maps.track import paddock, roadway
from anywheel_renderer.world.maps.track.land import open_land, plant
from anywheel_renderer.world.maps.track.layout import Layout
from anywheel_renderer.world.maps.track.lines import blurred, near_pairs, runs, widened, windows
from anywheel_renderer.world.maps.track.roadway import BANK_M
from anywheel_renderer.world.paving.design import RoadDesign
from anywheel_renderer.world.paving.paint import marked
from anywheel_renderer.world.paving.paver import pave
from anywheel_renderer.world.paving.strips import edge, paint_patch, strip
from anywheel_renderer.world.site import Site, points_on
from anywheel_renderer.world.terrain import Terrain
from anywheel_renderer.world.world import World

_KERB_M, _STRIPE_M = 1.2, 2.0
_KERBED, _TRAPPED = 1 / 170, 1 / 130  # the curvatures from which a bend has kerbs, and a gravel trap
_RUN_OFF_M, _TRAP_M, _BRIDGE_GAP_M = 8.0, 20.0, 2.0
_GREEN = "#3f9a6a"
_BOARDS = (palette.WHITE, palette.SIGN_BLUE, palette.WHITE, palette.YELLOW, palette.WHITE, _GREEN)


def build_circuit(job: Job, layout: Layout) -> World:
    road = layout.road
    job.progress("maps.paving", 0.3)
    half_m = road.widths.max() / 2
    land = open_land(job, layout, flat_m=half_m + _TRAP_M)
    site = land.site
    site.lay_road(road)
    curvatures = blurred(road.curvatures(), 2.0, closed=True)
    kerbed = widened(np.abs(curvatures) > _KERBED, 6, closed=True)
    s = roadway.stations_on(layout, 0.0, road.length)
    stripes = np.linspace(0, road.length, round(road.length / _STRIPE_M) + 1)
    plain = (layout.along(kerbed, s) < 0.5) | (layout.along(layout.bridged, s) > 0) | (s == 0) | (s == s[-1])
    s = np.union1d(s[plain], stripes[layout.along(kerbed, stripes) >= 0.5])
    s = s[np.diff(s, append=np.inf) > 0.01]
    pave(site, site.network, RoadDesign(lane_lines=False, shoulders=False, stations=s))

    plots = paddock.find_plots(layout)
    gaps = {side: _wall_gaps(layout, curvatures, side, plots) for side in (-1, 1)}
    for side in (-1, 1):
        _kerbs(site, layout, s, side, kerbed)
        _run_off(site, layout, s, side, gaps[side])
    job.progress("maps.building", 0.55)
    for side in (-1, 1):
        _walls(site, layout, s, side, gaps[side])
    roadway.add_bridges(site, layout, _BRIDGE_GAP_M + 0.5)
    furniture.start_gantry(site, road, float(np.clip(min(gaps[1][0], gaps[-1][0]) + 0.8, 0.5, 4.8)))
    _grid(site, layout)
    room_m = np.minimum(
        paddock.build(site, road, plots), _beyond_walls(site.terrain, layout, gaps, land.road_m)
    )
    plant(land, room_m)
    job.progress("maps.finishing", 0.75)
    return site.finish({"start": road.length - 22, "halfway": road.length / 2})


def _wall_gaps(layout: Layout, curvatures: Array, side: int, plots: list[paddock.Plot]) -> Array:
    """From the edge to the wall, for each point. It is wide outside a bend and after it."""
    road = layout.road
    outside = np.roll(widened(curvatures * side < -_TRAPPED, 22, closed=True), 8)
    wanted = np.where(outside, _TRAP_M, _RUN_OFF_M)
    for station in (0.0, *(plot.s for plot in plots if plot.side == side)):
        away_m = np.abs((road.stations - station + road.length / 2) % road.length - road.length / 2)
        wanted[away_m < (paddock.LENGTH_M / 2 + 45 if station else 30)] = paddock.WALL_GAP_M
    if layout.bridged.any():
        wanted[near_pairs(road.points, road.points[layout.bridged], 55.0)[0]] = _BRIDGE_GAP_M
    most = np.minimum(layout.room_m[side] * 0.8 - 0.5, wanted)
    # A wall closes in gently, so that a car glances off it.
    slack = 0.45 * np.abs(np.arange(-25, 26))
    eased = blurred((windows(most[:-1], 25, closed=True) + slack).min(axis=1), 2.5, closed=True)
    gaps: Array = np.minimum(np.append(eased, eased[0]), np.maximum(layout.room_m[side] - 0.6, 0))
    return gaps


def _kerbs(site: Site, layout: Layout, s: Array, side: int, kerbed: Array) -> None:
    middles = (s[1:] + s[:-1]) / 2
    striped = layout.along(kerbed, middles) >= 0.5
    red = (middles * round(layout.road.length / _STRIPE_M) // layout.road.length % 2 == 0)[:, None, None]
    lines = edge(layout.road, s, side, drop_m=0), edge(layout.road, s, side, _kerb_widths(layout, s, side))
    stripes = np.where(red, marked(palette.RED), marked(palette.WHITE))
    site.pave(strip(*lines, side, stripes, striped), Surface.PAVEMENT, "verges")
    site.pave(strip(*lines, side, marked(_GREEN), ~striped), Surface.PAVEMENT, "verges")


def _kerb_widths(layout: Layout, s: Array, side: int) -> Array:
    return np.minimum(layout.along(layout.room_m[side], s), _KERB_M)


def _run_off(site: Site, layout: Layout, s: Array, side: int, gaps: Array) -> None:
    road, gap, kerb = layout.road, layout.along(gaps, s), _kerb_widths(layout, s, side)
    back = np.maximum(gap + 0.5, kerb)
    # The gravel lies between two bands of grass, and narrows to nothing at each end of a trap.
    trap = np.clip((gap - _RUN_OFF_M - 1) * 1.45, 0, None)
    near = np.minimum(kerb + 1.5, back)
    lines = [edge(road, s, side, offset) for offset in (kerb, near, np.minimum(near + trap, back), back)]
    hard = (gap[1:] + gap[:-1]) / 2 < _BRIDGE_GAP_M + 0.3
    gravel = trap[1:] + trap[:-1] > 0
    mown = marked(dimmed(palette.MEADOW, 0.95))
    site.pave(strip(lines[1], lines[2], side, marked(palette.SAND), gravel), Surface.GRAVEL)
    site.pave(strip(lines[0], lines[3], side, marked(palette.PAVEMENT), hard), Surface.PAVEMENT)
    for inner, outer, chosen in ((0, 1, gravel), (2, 3, gravel), (0, 3, ~gravel & ~hard)):
        grass = strip(lines[inner], lines[outer], side, mown, chosen)
        site.pave(grass, Surface.GRASS, "verges")
        if np.ptp(road.points[:, 2]) > 0.1:
            keep_below(site.terrain, points_on(grass.positions.astype(float)), 0.1)


def _walls(site: Site, layout: Layout, s: Array, side: int, gaps: Array) -> None:
    road, gap = layout.road, layout.along(gaps, s)
    back = np.maximum(gap + 0.5, _kerb_widths(layout, s, side))
    reach = np.clip(layout.along(layout.room_m[side], s), back + 0.1, back + BANK_M)
    roadway.add_banks(site, layout, s, side, (back, reach))
    for first, last in runs(gap > 0.6):
        posts = s[first : last + 1]
        # A wall needs fewer pieces than a kerb has stripes.
        posts = posts[np.union1d(np.unique(posts // 4, return_index=True)[1], len(posts) - 1)]
        if len(posts) < 3:
            continue
        pieces, wide = np.arange(len(posts) - 1), layout.along(gaps, posts[1:]) > _RUN_OFF_M + 2
        tyres = np.where(pieces[:, None] % 2, rgba(palette.RED), rgba(palette.WHITE))
        boards = np.array([rgba(colour) for colour in _BOARDS])[(posts[1:] // 32).astype(int) % len(_BOARDS)]
        face = edge(road, posts, side, layout.along(gaps, posts))
        furniture.barrier(site, face, side, np.where(wide[:, None], tyres, boards)[:, None])


def _grid(site: Site, layout: Layout) -> None:
    road = layout.road
    for place in range(min(10, int(road.length / 60))):
        s = road.length - 19.0 - 10 * place
        middle = road.lane_offset(s, place % 2)
        paint_patch(site, road, (s, s + 0.2), (middle - 1.2, middle + 1.2), palette.WHITE)
        for offset in (middle - 1.2, middle + 1.05):
            paint_patch(site, road, (s - 1.2, s), (offset, offset + 0.15), palette.WHITE)


def _beyond_walls(terrain: Terrain, layout: Layout, gaps: dict[int, Array], road_m: Array) -> Array:
    """About how far each vertex is outside the walls and their banks."""
    road, (x, y) = layout.road, terrain.grid()
    room_m: Array = road_m - road.widths.max() / 2 - _TRAP_M - BANK_M
    near = np.flatnonzero(room_m < 15)
    spots, least = np.column_stack([x.flat[near], y.flat[near]]), np.full(len(near), 15.0)
    outer = (road.widths / 2 + np.maximum(gaps[1], gaps[-1]))[::3]
    i, j, distance = near_pairs(spots, road.points[::3], outer.max() + BANK_M + 15)
    np.minimum.at(least, i, distance - outer[j] - BANK_M)
    room_m.flat[near] = least
    return room_m
