"""What tracks and roads are both built of: asphalt, bands beside it, banks, walls and bridges."""

import math
from itertools import pairwise

import numpy as np

from anywheel_renderer.geometry.arrays import Array, smoothstep
from anywheel_renderer.geometry.mesh import Colour, Mesh, dimmed, rgba
from anywheel_renderer.geometry.shapes import box, grid_quads, loft
from anywheel_renderer.world import palette
from anywheel_renderer.world.ground import Surface
from anywheel_renderer.world.maps.track.layout import Layout
from anywheel_renderer.world.maps.track.lines import runs
from anywheel_renderer.world.paving import marked, stations, strip
from anywheel_renderer.world.road import Road
from anywheel_renderer.world.site import Site

DROP_M = 0.04
"""How far what lies beside the asphalt is below it."""
BANK_M = 5.0
_DECK_M = 1.0
_WALL_M = 0.45
_ALOFT = "paving"  # this layer casts no baked shade, which would fall on the deck as well as under it


def cuts(layout: Layout, start: float, end: float) -> Array:
    """The stations at which everything along the road is cut, so that no crack opens between bands."""
    road = layout.road
    ends = road.stations[np.array(runs(layout.bridged), int).reshape(-1, 2)]
    extra = np.concatenate([ends.ravel(), (ends + np.array([-2.0, 2.0])).ravel()])
    if road.closed and np.ptp(road.points[:, 2]) > 0:  # paint at the start would sink into long flat pieces
        extra = np.concatenate([extra, [1.0], road.length - np.arange(1.0, 120.0, 5.0)])
    return np.union1d(stations(road, start, end), extra[(extra > start) & (extra < end)])


def edge(road: Road, s: Array, side: int, gap_m: Array | float = 0.0, drop_m: float = DROP_M) -> Array:
    """A line beyond the left (1) or right (-1) edge."""
    half = np.interp(s, road.stations, road.widths) / 2
    line: Array = road.line(s, side * (half + gap_m)) - (0, 0, drop_m)
    return line


def pave_asphalt(site: Site, road: Road, s: Array, colours: Array) -> None:
    half = np.interp(s, road.stations, road.widths) / 2
    params = np.stack([np.column_stack([side * half, s, half - 0.25]) for side in (1, -1)], axis=1)
    asphalt = strip((road.line(s, -half), road.line(s, half)), colours, params)
    site.pave(asphalt.smoothed(), Surface.ASPHALT)


def band(inner: Array, outer: Array, side: int, colours: Array, chosen: Array | None = None) -> Mesh:
    """Upward faces between two lines, with one colour or (pieces, 1, 4), for the chosen pieces."""
    corners = grid_quads(np.stack((outer, inner)[::side], axis=1))
    chosen = np.ones(len(corners), bool) if chosen is None else chosen
    return Mesh.quads(corners[chosen], np.broadcast_to(colours, (len(corners), 1, 4))[chosen])


def land_tones(site: Site, points: Array) -> Array:
    """The land's colour for each piece of a line: (pieces, 1, 4)."""
    middles = (points[1:] + points[:-1]) / 2
    rows, columns, weights = site.terrain.corners(middles[:, 0], middles[:, 1])
    return marked((site.land_colours[rows, columns] * weights[..., None]).sum(axis=0))[:, None]


def add_bank(site: Site, top: Array, foot: Array, side: int, aloft: Array) -> None:
    """From a line down into the land: grass, or rock if steep. Where `aloft`, it is a bridge's side."""
    foot = foot.copy()
    foot[:, 2] = np.minimum(site.terrain.height(foot[:, 0], foot[:, 1]), foot[:, 2]) - 0.4
    foot[aloft] = top[aloft] - (0, 0, _DECK_M)
    fall = top[:, 2] - foot[:, 2]
    steep = smoothstep(0.9, 1.5, fall / (np.hypot(*(top - foot)[:, :2].T) + 0.5))
    tones = land_tones(site, foot)
    tones += (marked(palette.ROCK) - tones) * ((steep[1:] + steep[:-1]) / 2)[:, None, None]
    built = aloft[1:] | aloft[:-1]
    tall = np.maximum(fall[1:], fall[:-1]) > 1.5  # it would be missed from afar
    for layer, chosen in (("verges", ~tall), ("paving", tall)):
        site.pave(band(top, foot, side, tones, chosen & ~built), Surface.GRASS, layer)
    site.add(_ALOFT, band(top, foot, side, marked(palette.CONCRETE), built))


def add_bridges(site: Site, layout: Layout, gap_m: float) -> None:
    """Each deck's underside, `gap_m` wider than the road on both sides, and an abutment at each end."""
    road = layout.road
    for first, last in runs(layout.bridged):
        s = road.stations[first : last + 1]
        sides = [edge(road, s, side, gap_m, DROP_M + _DECK_M) for side in (1, -1)]
        site.add("solids", strip(sides, dimmed(palette.CONCRETE, 0.8)).with_params((0, 0.25, 0)))
        for station in (s[0], s[-1]):
            x, y, z = road.to_world(station)
            height = z - site.height(x, y) + 5.0
            size, centre = (1.6, road.width(station) + 2 * gap_m + 0.3, height), (x, y, z - 0.5 - height / 2)
            site.add(_ALOFT, box(size, marked(palette.CONCRETE)).at(*centre, road.heading(station)))
            site.block(centre, size, road.heading(station))


def add_wall(site: Site, face: Array, side: int, colours: Colour, height_m: float = 1.0) -> None:
    """A solid wall whose foot runs along a line, on the left (1) or right (-1) of the road."""
    along = np.gradient(face[:, :2], axis=0)
    outward = np.column_stack([-along[:, 1], along[:, 0], np.zeros(len(face))])
    outward *= side * _WALL_M / np.maximum(np.hypot(*along.T), 1e-9)[:, None]
    low, high = np.array([0, 0, -0.9]), np.array([0, 0, height_m])
    rings = np.stack([face + low, face + high, face + outward + high, face + outward + low][::-side], axis=1)
    tones = np.broadcast_to(rgba(colours), (len(face) - 1, 1, 4)).repeat(3, axis=0)
    mesh = Mesh.quads(grid_quads(rings), tones)
    ends = loft([rings[0, :2], rings[0, :1:-1]], palette.CONCRETE) + loft(
        [rings[-1, :2], rings[-1, :1:-1]], palette.CONCRETE
    )
    mesh += ends
    x, y, z = mesh.positions.mean(axis=1).T
    aloft = z - site.terrain.height(x, y) > 2.5
    site.add("solids", mesh.only(~aloft).with_params((0, 0.25, 0)))
    site.add(_ALOFT, mesh.painted(marked(mesh.vertices["colour"])).only(aloft))
    middle = (face + outward / 2).tolist()
    for a, b in pairwise(middle):
        centre = ((a[0] + b[0]) / 2, (a[1] + b[1]) / 2, (a[2] + b[2]) / 2 + 0.4)
        size = (math.dist(a, b) + 0.1, _WALL_M, 1.8 + abs(a[2] - b[2]))
        site.block(centre, size, math.atan2(b[1] - a[1], b[0] - a[0]))
