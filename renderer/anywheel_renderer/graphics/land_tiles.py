"""Cuts the terrain into a quadtree of tiles. It touches no GL, so a thread can do it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from anywheel_renderer.geometry.arrays import Array
from anywheel_renderer.geometry.mesh import VERTEX
from anywheel_renderer.graphics.even_shade import EvenShade
from anywheel_renderer.graphics.outlook import Boxes
from anywheel_renderer.world.terrain import Terrain
from anywheel_renderer.world.world import Rectangle

_TILE = 16  # cells along a tile's side
_SIDE = _TILE + 1
_PATCH = 4  # cells along the side of a patch, which is culled by itself
PATCHES = (_TILE // _PATCH) ** 2
EVEN, UNEVEN, PAVED_OVER = range(3)
_HEM_CELLS = 0.03  # how far a skirt hangs below the deepest crack


class Tiles(NamedTuple):
    """Those of every level, from fine to coarse. A tile's pieces are its patches and its four skirts."""

    across: list[int]
    """How many lie along a side of each level."""
    vertices: Array
    """(tiles, vertices)."""
    indices: Array
    """(pieces, triangles, 3), the same for every tile."""
    kinds: Array
    """(tiles, pieces, triangles): `EVEN` or `UNEVEN` in its shade, or `PAVED_OVER`."""
    boxes: Boxes
    piece_boxes: Boxes
    neighbours: Array


def cut_tiles(
    levels: list[Terrain], colours: Array, paved_over: Sequence[Rectangle], shade: EvenShade | None
) -> Tiles:
    """`levels` go from fine to coarse. `colours` has one for each vertex of the finest."""
    indices, border = _tile_indices()
    across = [level.cells // _TILE for level in levels]
    ends = np.cumsum(np.square(across))
    vertices = np.empty((ends[-1], 2 * _SIDE * _SIDE + len(border)), VERTEX)
    for i, (level, part) in enumerate(zip(levels, np.split(vertices, ends[:-1]), strict=True)):
        _fill_tiles(part, level, colours[:: 2**i, :: 2**i], border)
        hems = part["position"][:, -len(border) :]
        hems[..., 2] -= crack_depths(hems, level.cell_m, levels) + _HEM_CELLS * level.cell_m
    kinds = np.full((len(vertices), *indices.shape[:2]), UNEVEN, "u1")
    if shade:
        kinds[np.concatenate([_evenly_shaded(level, shade) for level in levels])] = EVEN
    kinds[_paved_over(vertices, indices, paved_over)] = PAVED_OVER
    return Tiles(
        across, vertices, indices.astype("i4"), kinds, *_boxes(vertices, border), _neighbours(across)
    )


def _tile_indices() -> tuple[Array, Array]:
    """A tile's triangles as (pieces, triangles, 3), and the grid points round its border.

    The grid is stored twice, so that both triangles of a cell end on a vertex of their own, which
    gives them their flat colour. After the patches come the skirts of the south, east, north and west
    sides, which hide the cracks between levels.
    """
    grid = np.arange(_SIDE * _SIDE).reshape(_SIDE, _SIDE)
    sw, se, ne, nw = grid[:-1, :-1], grid[:-1, 1:], grid[1:, 1:], grid[1:, :-1]
    facets = np.stack([se, ne, sw, ne, nw, sw + grid.size], axis=-1)
    border = np.concatenate([grid[0, :-1], grid[:-1, -1], grid[-1, :0:-1], grid[:0:-1, 0]])
    hem = 2 * grid.size + np.arange(len(border))
    skirt = np.stack([hem, np.roll(hem, -1), border, np.roll(hem, -1), np.roll(border, -1), border], axis=-1)
    return np.concatenate([_by_patch(facets).ravel(), skirt.ravel()]).reshape(PATCHES + 4, -1, 3), border


def _by_patch(cells: Array) -> Array:
    """From (..., rows, columns, values) for a tile's cells, to (..., patches, values)."""
    *tiles, _, _, values = cells.shape
    split = cells.reshape(*tiles, _TILE // _PATCH, _PATCH, _TILE // _PATCH, _PATCH * values)
    return split.swapaxes(-2, -3).reshape(*tiles, PATCHES, -1)


def _fill_tiles(tiles: Array, terrain: Terrain, colours: Array, border: Array) -> None:
    """Writes the vertices of every tile of one level into `tiles`, which is (tiles, vertices)."""
    z = np.pad(terrain.heights, (0, 1), mode="edge")
    sw, se, ne, nw = z[:-1, :-1], z[:-1, 1:], z[1:, 1:], z[1:, :-1]
    tones = np.pad(colours, ((0, 1), (0, 1), (0, 0)), mode="edge").astype("f4")
    diagonal = tones[:-1, :-1] + tones[1:, 1:]
    random = np.random.default_rng(1)
    grid = np.zeros(sw.shape, VERTEX)
    for axis, values in enumerate((*terrain.grid(), sw)):
        grid["position"][..., axis] = values
    windows = sliding_window_view(grid.view("V40"), (_SIDE, _SIDE))[::_TILE, ::_TILE]
    first, second, skirts = np.split(tiles.view("V40"), [_SIDE * _SIDE, 2 * _SIDE * _SIDE], axis=1)
    for half, east, north, third in (
        (first, se - sw, ne - se, tones[:-1, 1:]),
        (second, ne - nw, nw - sw, tones[1:, :-1]),
    ):
        length = np.sqrt(east * east + north * north + terrain.cell_m**2)
        noise = random.uniform(0.98, 1.02, sw.shape)
        for axis, part in enumerate((-east, -north, terrain.cell_m)):
            grid["normal"][..., axis] = part / length
            grid["colour"][..., axis] = np.minimum((diagonal[..., axis] + third[..., axis]) / 3 * noise, 255)
        half.reshape(windows.shape)[:] = windows  # splitting axes never copies
    skirts[:] = first[:, border]


def crack_depths(borders: Array, cell_m: float, levels: list[Terrain]) -> Array:
    """How far any level lies below each point of some tiles' borders, or below the edges that meet there."""
    steps = round(cell_m / levels[0].cell_m)
    shares = np.arange(steps + 1)[:, None, None, None] / steps
    x, y, z = np.moveaxis(borders + shares * (np.roll(borders, -1, axis=1) - borders), -1, 0)
    onward = (z - np.min([level.height(x, y) for level in levels], axis=0)).max(axis=0)
    depths: Array = np.maximum(onward, np.roll(onward, 1, axis=1))
    return depths


def _paved_over(vertices: Array, indices: Array, rectangles: Sequence[Rectangle]) -> Array:
    """(tiles, pieces, triangles): which lie wholly under paving."""
    covered = np.zeros((len(vertices), *indices.shape[:2]), bool)
    x, y = vertices["position"][..., 0], vertices["position"][..., 1]
    for west, south, east, north in rectangles:
        under = (x > west) & (x < east) & (y > south) & (y < north)
        touched = under.any(axis=1)
        covered[touched] |= under[touched][:, indices].all(axis=-1)
    return covered


def _evenly_shaded(level: Terrain, shade: EvenShade) -> Array:
    """(tiles, pieces, triangles): which have one shade. A skirt is too thin to show more."""
    lines = np.linspace(-level.half_m, level.half_m, level.cells + 1)
    cells = shade.over(lines[:-1], lines[:-1, None], lines[1:], lines[1:, None])
    by_tile = sliding_window_view(cells, (_TILE, _TILE))[::_TILE, ::_TILE].reshape(-1, _TILE, _TILE, 1)
    return np.pad(_by_patch(by_tile).repeat(2, axis=2), ((0, 0), (0, 4), (0, 0)), constant_values=True)


def _boxes(vertices: Array, border: Array) -> tuple[Boxes, Boxes]:
    """Round each tile, and round each of its pieces."""
    points = vertices["position"].transpose(1, 0, 2)  # so that each `reduce` works on all the tiles at once
    grid, hems = points[: _SIDE * _SIDE].reshape(_SIDE, _SIDE, -1, 3), points[-len(border) :]
    starts, corners = range(0, _TILE, _PATCH), []
    for extreme in (np.minimum, np.maximum):
        rows = [extreme.reduce(grid[start : start + _PATCH + 1]) for start in starts]
        patches = [extreme.reduce(row[start : start + _PATCH + 1]) for row in rows for start in starts]
        edge = extreme(points[border], hems)
        sides = extreme.reduce(extreme(edge, np.roll(edge, -1, axis=0)).reshape(4, _TILE, -1, 3), axis=1)
        corners.append(np.stack([*patches, *sides], axis=1))
    low, high = corners
    tiles = Boxes.between(low[:, :PATCHES].min(axis=1) - 2, high[:, :PATCHES].max(axis=1) + 2)
    return tiles, Boxes.between(low.reshape(-1, 3), high.reshape(-1, 3))


def _neighbours(across: Sequence[int]) -> Array:
    """(tiles, 4): the next tile of the same level on each side. At the land's edge it is the tile itself."""
    found, first = [], 0
    for count in across:
        grid = np.pad(first + np.arange(count * count).reshape(count, count), 1, "edge")
        found.append(
            np.dstack([grid[:-2, 1:-1], grid[1:-1, 2:], grid[2:, 1:-1], grid[1:-1, :-2]]).reshape(-1, 4)
        )
        first += count * count
    return np.concatenate(found)
