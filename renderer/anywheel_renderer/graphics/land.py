"""The terrain as a quadtree of tiles: each level has the same number of facets over twice the distance."""

from collections.abc import Sequence

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from anywheel_renderer.geometry.arrays import Array
from anywheel_renderer.geometry.mesh import VERTEX
from anywheel_renderer.graphics.chunks import Chunks
from anywheel_renderer.graphics.even_shade import EvenShade
from anywheel_renderer.graphics.gpu import Gpu
from anywheel_renderer.world.terrain import Terrain
from anywheel_renderer.world.world import LAYERS, Rectangle

_TILE = 16  # cells along a tile's side
_SIDE = _TILE + 1
FURTHER = 3.0
"""Where the view is cut short, the land is drawn this many times as far as the rest."""
_HEM_CELLS = 0.03  # how far a skirt hangs below the deepest crack
_SHADE_FAR_M = 780.0  # where land.glsl has faded the baked shade out, at the lowest quality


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


def _uncovered(vertices: Array, indices: Array, paved_over: Sequence[Rectangle]) -> Array:
    """(tiles, triangles): which do not lie wholly under paving."""
    shown = np.ones((len(vertices), len(indices) // 3), bool)
    x, y = vertices["position"][..., 0], vertices["position"][..., 1]
    for west, south, east, north in paved_over:
        under = (x > west) & (x < east) & (y > south) & (y < north)
        touched = under.any(axis=1)
        shown[touched] &= ~under[touched][:, indices.reshape(-1, 3)].all(axis=2)
    return shown


def _evenly_shaded(level: Terrain, shade: EvenShade) -> Array:
    """(tiles, triangles): which have one shade. A skirt is too thin to show more."""
    lines = np.linspace(-level.half_m, level.half_m, level.cells + 1)
    cells = shade.over(lines[:-1], lines[:-1, None], lines[1:], lines[1:, None])
    by_tile = sliding_window_view(cells, (_TILE, _TILE))[::_TILE, ::_TILE].reshape(-1, _TILE * _TILE)
    return np.pad(by_tile.repeat(2, axis=1), ((0, 0), (0, 8 * _TILE)), constant_values=True)


class Land:
    """Software GL pays for hidden pixels too, so skirts are short, and there is no land under a city.

    A tile has three chunks: its triangles that are evenly shaded, unevenly shaded, and paved over.
    """

    def __init__(
        self,
        gpu: Gpu,
        levels: list[Terrain],
        colours: Array,
        paved_over: Sequence[Rectangle] = (),
        shade: EvenShade | None = None,
    ) -> None:
        """`levels` go from fine to coarse. `colours` has one for each vertex of the finest."""
        indices, border = _tile_indices()
        self._across = [level.cells // _TILE for level in levels]
        ends = np.cumsum(np.square(self._across))
        vertices = np.empty((ends[-1], 2 * _SIDE * _SIDE + len(border)), VERTEX)
        for i, (level, part) in enumerate(zip(levels, np.split(vertices, ends[:-1]), strict=True)):
            _fill_tiles(part, level, colours[:: 2**i, :: 2**i], border)
            hems = part["position"][:, -len(border) :]
            hems[..., 2] -= crack_depths(hems, level.cell_m, levels) + _HEM_CELLS * level.cell_m
        count, each = vertices.shape
        shown = _uncovered(vertices, indices, paved_over)
        even = np.zeros_like(shown)
        if shade:
            even = np.concatenate([_evenly_shaded(level, shade) for level in levels])
        kinds = np.stack([shown & even, shown & ~even, ~shown])
        triangles = (indices.astype("u4") + each * np.arange(count, dtype="u4")[:, None]).view("V12")
        index_buffer = gpu.context.buffer(b"".join(triangles[kind].data for kind in kinds))
        vertex_buffer = gpu.context.buffer(vertices.view(np.uint8).data)
        counts = 3 * np.count_nonzero(kinds, axis=2).ravel()
        by_axis = np.ascontiguousarray(vertices["position"][:, : _SIDE * _SIDE].transpose(0, 2, 1))
        low, high = by_axis.min(axis=2), by_axis.max(axis=2)
        self._centres, self._halves = (low + high) / 2, (high - low) / 2 + 2

        def chunks(*switches: str) -> Chunks:
            array = gpu.mesh_array(gpu.program("land", *switches), vertex_buffer, indices=index_buffer)
            boxes = np.tile(self._centres, (3, 1)), np.tile(self._halves, (3, 1))
            return Chunks(array, np.cumsum(counts) - counts, counts, *boxes)

        self._shaded_by_pixel = chunks()
        self._shaded_by_facet = chunks("EVEN") if shade else self._shaded_by_pixel
        self._half_m, self._lowest_z = levels[0].half_m, float(low[:, 2].min())

    def choose(self, point: Array, reach: float, far_m: float) -> list[tuple[Chunks, Array]]:
        """The chunks that cover the land once, each split while `point` is within its size times `reach`."""
        distances = np.linalg.norm(np.maximum(np.abs(self._centres - point) - self._halves, 0.0), axis=1)
        split = distances < self._halves[:, 0] * reach * 0.55
        chosen = np.zeros(len(distances), bool)
        end = len(distances)
        offered = np.ones((self._across[-1],) * 2, bool)
        for across in reversed(self._across):
            level = slice(end - across * across, end)
            finer = offered & split[level].reshape(across, across) & (level.start > 0)
            chosen[level] = (offered & ~finer).ravel()
            offered, end = finer.repeat(2, axis=0).repeat(2, axis=1), level.start
        tiles = np.flatnonzero(chosen & (distances < far_m))
        # Land stands in for paving that is too far away to be drawn.
        corners = np.abs(self._centres[tiles] - point) + self._halves[tiles]
        paved = np.linalg.norm(corners, axis=1) < min(LAYERS["paving"].far_m * reach, far_m / FURTHER)
        even, uneven, paved_over = (tiles + kind * len(distances) for kind in range(3))
        faded = distances[tiles] > _SHADE_FAR_M
        return [
            (chunks, wanted[chunks.counts[wanted] > 0])
            for chunks, wanted in (
                (self._shaded_by_facet, np.concatenate([even, uneven[faded]])),
                (self._shaded_by_pixel, np.concatenate([uneven[~faded], paved_over[~paved]])),
            )
        ]

    def horizon_dip(self, point: Array, far_m: float, slack_m: float) -> float:
        """The sine of an angle below which an eye within `slack_m` of a point sees no sky."""
        x, y, z = point.tolist()
        edge_m = min(self._half_m - max(abs(x), abs(y)), far_m) - slack_m
        height_m = z + slack_m - self._lowest_z
        return float(height_m / edge_m) if 0 < height_m < edge_m else 1.0
