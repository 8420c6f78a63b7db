"""Meshes that follow a road or lie level: strips between two lines, rectangles and patches of paint."""

import numpy as np

from anywheel_renderer.geometry.arrays import Array, unit
from anywheel_renderer.geometry.mesh import Colour, Mesh, rgba
from anywheel_renderer.geometry.shapes import grid_quads
from anywheel_renderer.world.paving.paint import marked
from anywheel_renderer.world.road import Road
from anywheel_renderer.world.site import Site

DROP_M = 0.04
"""How far what lies beside an open road's asphalt is below it."""
_LONGEST_PIECE_M = 16.0


def stations(road: Road, start: float, end: float) -> Array:
    """Where to cut a stretch into flat pieces: often in bends and over crests, seldom on straights."""
    s = np.linspace(start, end, int(end - start) + 2)
    along = unit(road.line(s + 1.0) - road.line(s - 1.0))
    change = np.diff(along, axis=0)
    cost = np.hypot(change[:, 0], change[:, 1]) / np.radians(3.5) + np.abs(change[:, 2]) / np.radians(0.5)
    total = np.concatenate([[0], np.cumsum(np.maximum(cost, np.diff(s) / _LONGEST_PIECE_M))])
    return np.interp(np.linspace(0, total[-1], int(total[-1]) + 2), total, s)


def edge(road: Road, s: Array, side: int, gap_m: Array | float = 0.0, drop_m: float = DROP_M) -> Array:
    """A line beyond the left (1) or right (-1) edge."""
    half = np.interp(s, road.stations, road.widths) / 2
    line: Array = road.line(s, side * (half + gap_m)) - (0, 0, drop_m)
    return line


def strip(
    inner: Array,
    outer: Array,
    side: int,
    colour: Colour,
    chosen: Array | slice = slice(None),
    params: Array | None = None,
) -> Mesh:
    """Upward faces for the chosen pieces, from an (n, 3) line to one on its left (1) or right (-1).

    Give one colour, or one for each piece or corner. `params` is (n, 2, 3), the left line's first.
    """
    corners = grid_quads(np.stack((outer, inner)[::side], axis=1))
    colours = np.broadcast_to(rgba(colour), (len(corners), 4, 4))
    values = (0, 0, 0) if params is None else grid_quads(params)[chosen]
    return Mesh.quads(corners[chosen], colours[chosen], values)


def area(
    low: tuple[float, float], high: tuple[float, float], z: float, colour: Array, tile_m: float = 40
) -> Mesh:
    """A level rectangle, in tiles small enough to cull. Its markings are laid out from the origin."""
    x, y = np.meshgrid(
        *(np.linspace(a, b, int((b - a) / tile_m) + 2) for a, b in zip(low, high, strict=True))
    )
    corners = grid_quads(np.stack([x, y, np.full_like(x, z)], axis=-1))
    return Mesh.quads(corners, colour, corners * (1, 1, 0))


def paint_patch(
    site: Site, road: Road, along: tuple[float, float], across: tuple[float, float], colour: str
) -> None:
    """On a level road, between two stations and two offsets."""
    right, left = (road.line(np.array(along), offset) for offset in across)
    site.add("verges", strip(right, left, 1, marked(colour)).moved(0, 0, 0.012))
