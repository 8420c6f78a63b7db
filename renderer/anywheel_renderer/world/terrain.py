"""The land: a square grid of heights."""

from dataclasses import dataclass

import numpy as np

from anywheel_renderer.geometry.arrays import Array


@dataclass
class Terrain:
    """Heights in metres, `heights[row, column]` with rows going north. The grid is centred on the origin.

    Each cell is two triangles, split from its south-west to its north-east corner. Beyond the grid
    the heights of its border go on for ever.
    """

    cell_m: float
    heights: Array

    @classmethod
    def flat(cls, size_m: float = 2048.0, cell_m: float = 16.0) -> "Terrain":
        side = round(size_m / cell_m) + 1
        return cls(cell_m, np.zeros((side, side)))

    @property
    def cells(self) -> int:
        return len(self.heights) - 1

    @property
    def half_m(self) -> float:
        return self.cells * self.cell_m / 2

    def grid(self) -> tuple[Array, Array]:
        """The x and y of every vertex."""
        axis = np.linspace(-self.half_m, self.half_m, self.cells + 1)
        x, y = np.meshgrid(axis, axis)
        return x, y

    def _cell(self, x: Array, y: Array) -> tuple[Array, Array, Array, Array]:
        """The row and column of the cell under each point, and how far east and north in it the point is."""
        u = np.clip((x + self.half_m) / self.cell_m, 0, self.cells - 1e-9)
        v = np.clip((y + self.half_m) / self.cell_m, 0, self.cells - 1e-9)
        column, row = u.astype(int), v.astype(int)
        return row, column, u - column, v - row

    def corners(self, x: Array, y: Array) -> tuple[Array, Array, Array]:
        """Rows, columns and weights, each of shape (3, ...), of the triangle under each point."""
        row, column, u, v = self._cell(x, y)
        east = u >= v
        rows = np.stack([row, row + ~east, row + 1])
        columns = np.stack([column, column + east, column + 1])
        return rows, columns, np.stack([1 - np.maximum(u, v), np.abs(u - v), np.minimum(u, v)])

    def height(self, x: Array, y: Array) -> Array:
        row, column, u, v = self._cell(x, y)
        z, side = self.heights.ravel(), self.cells + 1
        first = row * side + column
        heights: Array = z[first] * (1 - np.maximum(u, v)) + z[first + np.where(u >= v, 1, side)] * np.abs(
            u - v
        )
        heights += z[first + side + 1] * np.minimum(u, v)
        return heights
