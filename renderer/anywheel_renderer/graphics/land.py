"""The terrain as a quadtree of tiles: each level has the same number of facets over twice the distance."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from anywheel_renderer.geometry.arrays import Array, unit
from anywheel_renderer.geometry.mesh import VERTEX
from anywheel_renderer.graphics.chunks import Chunks
from anywheel_renderer.graphics.gpu import Gpu
from anywheel_renderer.world.terrain import Terrain

_TILE = 16  # cells along a tile's side
_SIDE = _TILE + 1


def _tile_indices() -> tuple[Array, Array]:
    """A tile's triangles, and the grid points round its border.

    The grid is stored twice, so that both triangles of a cell end on a vertex of their own, which
    gives them their flat colour. After it comes a skirt that hides the cracks between levels.
    """
    grid = np.arange(_SIDE * _SIDE).reshape(_SIDE, _SIDE)
    sw, se, ne, nw = grid[:-1, :-1], grid[:-1, 1:], grid[1:, 1:], grid[1:, :-1]
    facets = np.stack([se, ne, sw, ne, nw, sw + grid.size], axis=-1)
    border = np.concatenate([grid[0, :-1], grid[:-1, -1], grid[-1, :0:-1], grid[:0:-1, 0]])
    hem = 2 * grid.size + np.arange(len(border))
    skirt = np.stack([hem, np.roll(hem, -1), border, np.roll(hem, -1), np.roll(border, -1), border], axis=-1)
    return np.concatenate([facets.ravel(), skirt.ravel()]), border


def _tiles(terrain: Terrain, colours: Array, border: Array) -> Array:
    """The vertices of every tile of one level: (tiles, vertices)."""
    z = np.pad(terrain.heights, (0, 1), mode="edge")
    sw, se, ne, nw = z[:-1, :-1], z[:-1, 1:], z[1:, 1:], z[1:, :-1]
    tones = np.pad(colours.astype("f4"), ((0, 1), (0, 1), (0, 0)), mode="edge")
    diagonal = tones[:-1, :-1] + tones[1:, 1:]
    random = np.random.default_rng(1)
    halves = []
    for east, north, third in ((se - sw, ne - se, tones[:-1, 1:]), (ne - nw, nw - sw, tones[1:, :-1])):
        grid = np.zeros(sw.shape, VERTEX)
        grid["position"] = np.stack([*terrain.grid(), sw], axis=-1)
        grid["normal"] = unit(np.stack([-east, -north, np.full_like(sw, terrain.cell_m)], axis=-1))
        grid["colour"][..., :3] = np.minimum(
            (diagonal + third) / 3 * random.uniform(0.98, 1.02, (*sw.shape, 1)), 255
        )
        windows = sliding_window_view(grid.view("V40"), (_SIDE, _SIDE))[::_TILE, ::_TILE]
        halves.append(windows.reshape(-1, _SIDE * _SIDE))
    tiles: Array = np.concatenate([*halves, halves[0][:, border]], axis=1).view(VERTEX)
    tiles["position"][:, -len(border) :, 2] -= 1.5 * terrain.cell_m
    return tiles


class Land:
    def __init__(self, gpu: Gpu, levels: list[Terrain], colours: Array) -> None:
        """`levels` go from fine to coarse. `colours` has one for each vertex of the finest."""
        indices, border = _tile_indices()
        parts = [_tiles(level, colours[:: 2**i, :: 2**i], border) for i, level in enumerate(levels)]
        vertices = np.concatenate([part.view("V40") for part in parts]).view(VERTEX)
        count, each = vertices.shape
        array = gpu.mesh_array(
            gpu.program("land"),
            gpu.context.buffer(vertices.tobytes()),
            indices=gpu.context.buffer((indices + each * np.arange(count)[:, None]).astype("u4").tobytes()),
        )
        by_axis = np.ascontiguousarray(vertices["position"][:, : _SIDE * _SIDE].transpose(0, 2, 1))
        low, high = by_axis.min(axis=2), by_axis.max(axis=2)
        firsts = np.arange(count) * len(indices)
        self.chunks = Chunks(
            array, firsts, np.full(count, len(indices)), (low + high) / 2, (high - low) / 2 + 2
        )
        self._across = [level.cells // _TILE for level in levels]

    def choose(self, point: Array, reach: float, far_m: float) -> Array:
        """The tiles that cover the land once, each split while `point` is within its size times `reach`."""
        distances = self.chunks.distances(point)
        split = distances < self.chunks.halves[:, 0] * reach * 0.55
        chosen = np.zeros(len(distances), bool)
        end = len(distances)
        offered = np.ones((self._across[-1],) * 2, bool)
        for across in reversed(self._across):
            level = slice(end - across * across, end)
            finer = offered & split[level].reshape(across, across) & (level.start > 0)
            chosen[level] = (offered & ~finer).ravel()
            offered, end = finer.repeat(2, axis=0).repeat(2, axis=1), level.start
        return np.flatnonzero(chosen & (distances < far_m))
