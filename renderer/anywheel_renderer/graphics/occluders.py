"""What in a world is solid from the ground up, and so hides whatever is behind it and lower."""

import numpy as np

from anywheel_renderer.geometry.arrays import Array
from anywheel_renderer.geometry.mesh import Mesh
from anywheel_renderer.world.site import points_on
from anywheel_renderer.world.terrain import Terrain
from anywheel_renderer.world.world import World

_GAP_M = 0.3  # under a wall, which still counts as standing on the ground
_SMALLEST_M = 3.0  # of a wall's length and height
_CUTTING_CELL_M = 16.0


class Occluders:
    def __init__(self, world: World) -> None:
        self._terrain = world.levels[0]
        self._floors = _floors(world.levels)
        ends, bottoms, tops = _walls(world.layers["facades"])
        # A town's ground is paving at a height of 0, over a terrain that lies below its tunnels.
        ground = np.maximum(self._terrain.height(ends.real, ends.imag), 0.0).min(axis=0)
        large = (np.abs(ends[1] - ends[0]) > _SMALLEST_M) & (tops - ground > _SMALLEST_M)
        kept = large & (bottoms < ground + _GAP_M) & ~_over_cuttings(ends, world)
        self.wall_ends: Array = ends[:, kept].astype("c8")
        """(2, walls), as x + iy. From outside, the first is the left one."""
        self.wall_tops: Array = tops[kept]

    def floor(self, spots: Array, levels: Array) -> Array:
        """What the land stays above within half a cell of each x + iy, at up to these levels."""
        terrain = self._terrain
        corner = (terrain.half_m + terrain.cell_m * 1.5) * (1 + 1j)
        places, side = (spots + corner) * (1 / terrain.cell_m), terrain.cells + 3
        rows, columns = (axis.clip(0, side - 1).astype(int) for axis in (places.imag, places.real))
        heights: Array = self._floors.take((levels * side + rows) * side + columns)
        return heights


def _floors(levels: list[Terrain]) -> Array:
    """For each level and vertex, the lowest that it or a finer level gets in the four cells round it."""
    side = levels[0].cells + 1
    floors = np.full((len(levels), side + 2, side + 2), -1e4, "f4")  # a rim of no land
    lowest = levels[0].heights.astype("f4")
    for number, level in enumerate(levels):
        heights = level.heights.astype("f4")
        for _ in range(number):
            heights = _doubled(heights)
        np.minimum(lowest, heights, out=lowest)
        rows = np.minimum(np.minimum(lowest[:-2], lowest[1:-1]), lowest[2:])
        floors[number, 2:-2, 2:-2] = np.minimum(np.minimum(rows[:, :-2], rows[:, 1:-1]), rows[:, 2:])
    return floors


def _doubled(heights: Array) -> Array:
    """The same surface with cells half as wide."""
    finer = np.empty((2 * len(heights) - 1,) * 2, heights.dtype)
    finer[::2, ::2] = heights
    finer[::2, 1::2] = (heights[:, :-1] + heights[:, 1:]) / 2
    finer[1::2, ::2] = (heights[:-1] + heights[1:]) / 2
    finer[1::2, 1::2] = (heights[:-1, :-1] + heights[1:, 1:]) / 2
    return finer


def _walls(facades: Mesh) -> tuple[Array, Array, Array]:
    """Their ends, bottoms and tops. Storeys that stand on each other make one wall."""
    x, y, z = facades.positions.T
    is_lower_half = (z[0] == z[1]) & (x[1] == x[2]) & (y[1] == y[2]) & (z[2] > z[1])
    ends, (bottoms, _, tops) = (x[:2] + 1j * y[:2])[:, is_lower_half], z[:, is_lower_half]
    order = np.lexsort((bottoms, ends[1], ends[0]))
    ends, bottoms, tops = ends[:, order], bottoms[order], tops[order]
    is_foot = np.ones(len(order), bool)
    is_foot[1:] = (ends[:, 1:] != ends[:, :-1]).any(axis=0) | (bottoms[1:] > tops[:-1] + 0.01)
    return ends[:, is_foot], bottoms[is_foot], tops[np.roll(is_foot, -1)]


def _over_cuttings(ends: Array, world: World) -> Array:
    """Which walls may have a tunnel or a ramp under them."""
    paving = world.layers["paving"].positions
    half_m, cells = world.side_m / 2, int(world.side_m / _CUTTING_CELL_M) + 1

    def cell(metres: Array) -> Array:
        numbers: Array = np.clip((metres + half_m) / _CUTTING_CELL_M, 0, cells - 1).astype(int)
        return numbers

    x, y, _ = points_on(paving[(paving[..., 2] < -_GAP_M).any(axis=1)]).T
    sunken = np.zeros((cells + 1, cells + 1), int)
    sunken[cell(y) + 1, cell(x) + 1] = 1
    sums = sunken.cumsum(axis=0).cumsum(axis=1)
    (left, right), (bottom, top) = (
        (cell(axis.min(axis=0) - 2), cell(axis.max(axis=0) + 2) + 1) for axis in (ends.real, ends.imag)
    )
    over: Array = sums[top, right] - sums[top, left] > sums[bottom, right] - sums[bottom, left]
    return over
