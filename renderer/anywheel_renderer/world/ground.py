"""What a tyre stands on: the terrain, and the very triangles of paving that are drawn over it."""

import math
from enum import IntEnum
from typing import Final

import numpy as np
from mypy_extensions import mypyc_attr

from anywheel_renderer.geometry.arrays import Array, unit
from anywheel_renderer.world.terrain import Terrain


class Surface(IntEnum):
    ASPHALT = 0
    PAVEMENT = 1
    GRAVEL = 2
    GRASS = 3


Contact = tuple[float, float, float, float, int]
"""Height in metres, the unit normal's x, y and z, and a `Surface` value."""

_CELL_M: Final = 4.0
_BLOCK: Final = 8  # cells along the side of a block, which is indexed when a tyre first enters it
_KEPT_BLOCKS: Final = 256
_SEAM: Final = 1e-6  # neighbours overlap by this share, so that rounding opens no gap between triangles
_GRASS: Final = int(Surface.GRASS)

_Facet = tuple[float, float, float, float, float, float, float, float, float, float, float, float, int]


@mypyc_attr(allow_interpreted_subclasses=True)
class Ground:
    """Answers in plain floats, because the physics asks 1,440 times a second for each car."""

    def __init__(self, terrain: Terrain, paving: Array | None = None, surfaces: Array | None = None) -> None:
        """`paving` is (n, 3, 3) triangles wound anticlockwise from above; `surfaces` has a value for each."""
        self.terrain = terrain
        self.paving = np.zeros((0, 3, 3)) if paving is None else np.asarray(paving, dtype=float)
        self.surfaces = np.zeros(len(self.paving), np.uint8) if surfaces is None else surfaces
        self._heights: list[list[float]] = terrain.heights.tolist()
        self._half, self._step, self._last = terrain.half_m, terrain.cell_m, terrain.cells - 1e-9
        self._low = np.floor(self.paving[:, :, :2].min(axis=1) / _CELL_M).astype(int)
        self._high = np.floor(self.paving[:, :, :2].max(axis=1) / _CELL_M).astype(int)
        self._cells: dict[tuple[int, int], list[_Facet]] = {}

    def under(self, x: float, y: float, z: float) -> Contact:
        """The highest surface at (x, y) that is no higher than z, or the terrain if there is none.

        Pass a wheel's centre as z: a bridge overhead is then ignored, and so is the hill over a tunnel.
        """
        u, v = (x + self._half) / self._step, (y + self._half) / self._step
        last = self._last
        inside_x, inside_y = 0.0 <= u <= last, 0.0 <= v <= last
        if not inside_x:
            u = 0.0 if u < 0.0 else last
        if not inside_y:
            v = 0.0 if v < 0.0 else last
        column, row = int(u), int(v)
        u -= column
        v -= row
        south, north = self._heights[row], self._heights[row + 1]
        corner = south[column]
        if u >= v:
            rise_x, rise_y = south[column + 1] - corner, north[column + 1] - south[column + 1]
        else:
            rise_x, rise_y = north[column + 1] - north[column], north[column] - corner
        land = corner + rise_x * u + rise_y * v

        key = (int(x // _CELL_M), int(y // _CELL_M))
        facets = self._cells.get(key)
        if facets is None:
            facets = self._index_block(key)
        best = land if land <= z else -math.inf
        found = None
        for x0, y0, z0, ax, ay, bx, by, rise_a, rise_b, nx, ny, nz, surface in facets:
            dx, dy = x - x0, y - y0
            a = ax * dx + ay * dy
            if a >= -_SEAM:
                b = bx * dx + by * dy
                if b >= -_SEAM and a + b <= 1.0 + _SEAM:
                    height = z0 + a * rise_a + b * rise_b
                    if best <= height <= z:
                        best = height
                        found = (height, nx, ny, nz, surface)
        if found is not None:
            return found
        nx = -rise_x / self._step if inside_x else 0.0
        ny = -rise_y / self._step if inside_y else 0.0
        nz = 1.0 / math.sqrt(nx * nx + ny * ny + 1.0)
        return land, nx * nz, ny * nz, nz, _GRASS

    def over(self, x: float, y: float, z: float) -> float:
        """The height of the lowest paving above a point, such as a bridge. Under the sky it is infinite."""
        lowest = math.inf
        while z < (height := self.under(x, y, lowest - 0.01)[0]) < lowest - 0.005:
            lowest = height
        return lowest if lowest > self.under(x, y, -math.inf)[0] else math.inf

    def _index_block(self, key: tuple[int, int]) -> list[_Facet]:
        if len(self._cells) > _KEPT_BLOCKS * _BLOCK * _BLOCK:
            self._cells.clear()
        first = np.array(key) // _BLOCK * _BLOCK
        last = first + _BLOCK - 1
        for i in range(first[0], last[0] + 1):
            for j in range(first[1], last[1] + 1):
                self._cells[i, j] = []
        near = np.flatnonzero(((self._high >= first) & (self._low <= last)).all(axis=1))
        origin = self.paving[near, 0]
        a, b = self.paving[near, 1] - origin, self.paving[near, 2] - origin
        normal = np.cross(a, b)
        upward = normal[:, 2] > 1e-9
        near, origin, a, b, normal = near[upward], origin[upward], a[upward], b[upward], normal[upward]
        inverse = np.column_stack([b[:, 1], -b[:, 0], -a[:, 1], a[:, 0]]) / normal[:, 2:]
        rows = np.column_stack([origin, inverse, a[:, 2], b[:, 2], unit(normal)]).tolist()
        spans = np.hstack([np.maximum(self._low[near], first), np.minimum(self._high[near], last)]).tolist()
        for row, surface, (i0, j0, i1, j1) in zip(rows, self.surfaces[near].tolist(), spans, strict=True):
            facet: _Facet = (*row, surface)
            for i in range(i0, i1 + 1):
                for j in range(j0, j1 + 1):
                    self._cells[i, j].append(facet)
        return self._cells[key]
