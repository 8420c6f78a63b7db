"""The city's ground: streets, junctions, crossings, and the kerbed blocks between them."""

import math
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from anywheel_renderer.geometry.arrays import Array
from anywheel_renderer.geometry.mesh import Mesh
from anywheel_renderer.geometry.shapes import fan, grid_quads, loft
from anywheel_renderer.world import palette
from anywheel_renderer.world.ground import Surface
from anywheel_renderer.world.paving import Marking, area, marked, paint, strip
from anywheel_renderer.world.road import Road
from anywheel_renderer.world.site import Site
from anywheel_renderer.world.valley import plan

KERB_M = 0.12
PAVEMENT_M = 4.6
_HALF_M = plan.STREET_M / 2
_CORNER_M = 7.0
_JUNCTION_M = _HALF_M + _CORNER_M
_CROSSING_M = 3.0


@dataclass(frozen=True)
class Block:
    """To the face of its kerb."""

    west: float
    south: float
    east: float
    north: float
    faces: float | None = None
    """For a block on the outskirts, the direction of its only street."""
    rounded: tuple[bool, ...] = (True, True, True, True)
    """Anticlockwise from the north-east corner."""

    def outline(self, inset_m: float, z: float) -> Array:
        points = []
        corners = (
            (self.east, self.north),
            (self.west, self.north),
            (self.west, self.south),
            (self.east, self.south),
        )
        for quarter, ((x, y), rounded) in enumerate(zip(corners, self.rounded, strict=True)):
            radius = max(_CORNER_M * rounded - inset_m, 0.0)
            inward = (quarter + 2.5) * math.pi / 2
            step = (inset_m + radius) * math.sqrt(2)
            centre = (x + step * math.cos(inward), y + step * math.sin(inward))
            for angle in np.linspace(quarter, quarter + 1, 5) * math.pi / 2:
                points.append((centre[0] + radius * math.cos(angle), centre[1] + radius * math.sin(angle), z))
        return np.round([*points, points[0]], 6)


def lay(site: Site) -> list[Block]:
    xs, ys = plan.AVENUES_X, plan.STREETS_Y
    lines = [[(x, y) for x in xs] for y in ys] + [[(x, y) for y in ys] for x in xs]
    for junctions in lines:
        for start, end in pairwise(junctions):
            _street(site, _straight(start, end), both_ends=True)
    for x, edge, y in (
        (xs[0], plan.CITY_LOW[0], plan.WEST_GATE_Y),
        (xs[-1], plan.CITY_HIGH[0], plan.EAST_GATE_Y),
    ):
        _street(site, _straight((x, y), (edge, y)), both_ends=False)
    for x in xs:
        for y in ys:
            low, high = (x - _JUNCTION_M, y - _JUNCTION_M), (x + _JUNCTION_M, y + _JUNCTION_M)
            site.pave(area(low, high, 0.0, marked(palette.ASPHALT)), Surface.ASPHALT)
    blocks = _blocks()
    for block in blocks:
        _pavement(site, block)
    return blocks


def _straight(start: tuple[float, float], end: tuple[float, float]) -> Road:
    return Road(np.array([(*start, 0.0), (*end, 0.0)]), plan.STREET_M)


def _street(site: Site, road: Road, *, both_ends: bool) -> None:
    """From one junction's centre to the next, or to the edge of the city."""
    pieces = [(_JUNCTION_M, Marking.ZEBRA), (_JUNCTION_M + _CROSSING_M, Marking.NONE), (16.5, Marking.DASHED)]
    if both_ends:
        pieces += [
            (road.length - 16.5, Marking.NONE),
            (road.length - _JUNCTION_M - _CROSSING_M, Marking.ZEBRA),
        ]
    pieces.append((road.length - _JUNCTION_M * both_ends, Marking.NONE))
    for (start, marking), (end, _) in pairwise(pieces):
        s = np.array([start, end])
        params = np.array([[(side * _HALF_M, along - start, 0) for side in (1, -1)] for along in s])
        edges = (road.line(s, -_HALF_M), road.line(s, _HALF_M))
        site.pave(strip(edges, marked(palette.ASPHALT, marking), params), Surface.ASPHALT)
    paint(site, road, (16.1, 16.5), (0.0, _HALF_M - 0.2), palette.WHITE)
    if both_ends:
        paint(site, road, (road.length - 16.5, road.length - 16.1), (0.2 - _HALF_M, 0.0), palette.WHITE)


def _blocks() -> list[Block]:
    xs, ys, half = plan.AVENUES_X, plan.STREETS_Y, _HALF_M
    (west, south), (east, north) = plan.CITY_LOW, plan.CITY_HIGH
    square = (False,) * 4
    return [
        *(
            Block(x0 + half, y0 + half, x1 - half, y1 - half)
            for x0, x1 in pairwise(xs)
            for y0, y1 in pairwise(ys)
        ),
        Block(west, south, east, ys[0] - half, math.pi / 2, square),
        Block(west, ys[-1] + half, east, north, -math.pi / 2, square),
        Block(west, ys[0] - half, xs[0] - half, plan.WEST_GATE_Y - half, 0.0, (True, False, False, False)),
        Block(west, plan.WEST_GATE_Y + half, xs[0] - half, ys[-1] + half, 0.0, (False, False, False, True)),
        Block(
            xs[-1] + half, ys[0] - half, east, plan.EAST_GATE_Y - half, math.pi, (False, True, False, False)
        ),
        Block(
            xs[-1] + half, plan.EAST_GATE_Y + half, east, ys[-1] + half, math.pi, (False, False, True, False)
        ),
    ]


def _pavement(site: Site, block: Block) -> None:
    """A kerb, a ring of slabs, and a lawn inside it."""
    face, back, lawn = (block.outline(inset, KERB_M) for inset in (0.0, 0.3, PAVEMENT_M))
    kerb = loft([block.outline(0.0, -0.5), face, back], marked(palette.KERB), closed=False)
    site.pave(kerb, Surface.PAVEMENT, "verges")
    corners = grid_quads(np.stack([back, lawn]))
    slabs = Mesh.quads(corners, marked(palette.PAVEMENT, Marking.SLABS), corners * (1, 1, 0))
    site.pave(slabs, Surface.PAVEMENT)
    grass = fan(lawn[:-1], marked(palette.PASTURE))
    site.pave(grass.only(grass.normals[:, 0, 2] > 0.5), Surface.GRASS)
