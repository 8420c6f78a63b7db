"""Turns roads and flat areas into the triangles that are drawn and driven on."""

from collections.abc import Sequence
from enum import IntEnum

import numpy as np

from anywheel_renderer.geometry.arrays import Array, unit
from anywheel_renderer.geometry.mesh import Colour, Mesh, rgba
from anywheel_renderer.geometry.shapes import grid_quads
from anywheel_renderer.world import palette
from anywheel_renderer.world.ground import Surface
from anywheel_renderer.world.road import Road
from anywheel_renderer.world.site import Site

SHOULDER_M = 1.1
_VERGE_M = 4.5
_EDGE_LINE_INSET_M = 0.25
_LONGEST_PIECE_M = 16.0


class Marking(IntEnum):
    """What the paving shader paints, as the alpha of a colour."""

    NONE = 0
    DASHED = 1
    SOLID = 2
    ZEBRA = 3
    SLABS = 4
    GIVE_WAY = 5


class Lighting(IntEnum):
    """Added to a marking. The baked shade is a picture from above, and is wrong off the ground."""

    BAKED = 0
    SKY = 64
    LAMPS = 128


def lane_marking(left: int, right: int, middle: int = 0) -> int:
    """For this many lanes on each side of a centre line. With none on the left, the road is one-way.

    A middle lane lies left of that line. It gets a second solid line where both sides have as many lanes.
    """
    if middle and left == right:
        return 8 + 8 * min(left, 6) + 7
    return 8 + 8 * min(left + middle, 6) + min(right, 6)


def marked(colour: Colour, marking: Marking = Marking.NONE) -> Array:
    painted = rgba(colour)
    painted[..., 3] = marking
    return painted


def stations(road: Road, start: float, end: float) -> Array:
    """Where to cut a stretch into flat pieces: often in bends and over crests, seldom on straights."""
    s = np.linspace(start, end, int(end - start) + 2)
    along = unit(road.line(s + 1.0) - road.line(s - 1.0))
    change = np.diff(along, axis=0)
    cost = np.hypot(change[:, 0], change[:, 1]) / np.radians(3.5) + np.abs(change[:, 2]) / np.radians(0.5)
    total = np.concatenate([[0], np.cumsum(np.maximum(cost, np.diff(s) / _LONGEST_PIECE_M))])
    return np.interp(np.linspace(0, total[-1], int(total[-1]) + 2), total, s)


def strip(edges: Sequence[Array], colour: Colour, params: Array | None = None) -> Mesh:
    """Upward faces between a right and a left (n, 3) line. `params` is (n, 2, 3), the left first."""
    corners = grid_quads(np.stack(edges[::-1], axis=1))
    return Mesh.quads(corners, colour, (0, 0, 0) if params is None else grid_quads(params))


def pave_road(site: Site, road: Road, start: float, end: float) -> None:
    """Asphalt with markings and gravel shoulders. The centre line is solid in tight bends."""
    s = stations(road, start, end)
    half = np.interp(s % road.length, road.stations, road.widths) / 2
    params = np.stack(
        [np.column_stack([side * half, s, half - _EDGE_LINE_INSET_M]) for side in (1, -1)], axis=1
    )
    bend = np.interp((s[:-1] + s[1:]) / 2 % road.length, road.stations, np.abs(road.curvatures()))
    colours = np.where(
        (bend > 1 / 70)[:, None, None],
        marked(palette.ASPHALT, Marking.SOLID),
        marked(palette.ASPHALT, Marking.DASHED),
    )
    site.pave(strip((road.line(s, -half), road.line(s, half)), colours, params).smoothed(), Surface.ASPHALT)
    for side in (-1, 1):
        edges = road.line(s, side * half), road.line(s, side * (half + SHOULDER_M)) - (0, 0, 0.04)
        site.pave(strip(edges[::side], marked(palette.GRAVEL)).smoothed(), Surface.GRAVEL, "verges")


def add_verges(site: Site, road: Road, start: float, end: float) -> None:
    """Grass banks from the shoulders down into the land. Call it once the land has its shape and colour."""
    s = stations(road, start, end)
    half = np.interp(s % road.length, road.stations, road.widths) / 2 + SHOULDER_M
    for side in (-1, 1):
        top, foot = road.line(s, side * half) - (0, 0, 0.04), road.line(s, side * (half + _VERGE_M))
        foot[:, 2] = np.minimum(site.terrain.height(foot[:, 0], foot[:, 1]), foot[:, 2]) - 0.3
        rows, columns, weights = site.terrain.corners(foot[:, 0], foot[:, 1])
        tones = marked((site.land_colours[rows, columns] * weights[..., None]).sum(axis=0))
        bank = strip((top, foot)[::side], grid_quads(np.stack([tones, tones], axis=1)))
        site.pave(bank, Surface.GRASS, "verges")


def area(
    low: tuple[float, float], high: tuple[float, float], z: float, colour: Array, tile_m: float = 40
) -> Mesh:
    """A level rectangle, in tiles small enough to cull. Its markings are laid out from the origin."""
    x, y = np.meshgrid(
        *(np.linspace(a, b, int((b - a) / tile_m) + 2) for a, b in zip(low, high, strict=True))
    )
    corners = grid_quads(np.stack([x, y, np.full_like(x, z)], axis=-1))
    return Mesh.quads(corners, colour, corners * (1, 1, 0))


def paint(
    site: Site, road: Road, along: tuple[float, float], across: tuple[float, float], colour: str
) -> None:
    """A patch of paint on a level road, between two stations and two offsets."""
    s = np.array(along)
    patch = strip([road.line(s, offset) for offset in across], marked(colour))
    site.add("verges", patch.moved(0, 0, 0.012))
