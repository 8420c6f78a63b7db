"""The terrain as a quadtree of tiles: each level has the same number of facets over twice the distance."""

from itertools import accumulate

import numpy as np

from anywheel_renderer.geometry.arrays import Array
from anywheel_renderer.graphics.chunks import Part
from anywheel_renderer.graphics.gpu import Gpu
from anywheel_renderer.graphics.land_tiles import EVEN, PATCHES, PAVED_OVER, Tiles
from anywheel_renderer.graphics.near_shade import NearShade
from anywheel_renderer.graphics.outlook import Outlook
from anywheel_renderer.world.terrain import Terrain
from anywheel_renderer.world.world import LAYERS

FURTHER = 3.0
"""Where the view is cut short, the land is drawn this many times as far as the rest."""
_SPLIT = 0.55  # a tile gives way to four within this share of its half side
_SHADE_FAR_M = 780.0  # where land.glsl has faded the baked shade out, at the lowest quality


class Land:
    """Software GL pays for hidden pixels too, so skirts are few and short, and no land is under a city."""

    def __init__(self, gpu: Gpu, levels: list[Terrain], tiles: Tiles, short_cuts: set[str]) -> None:
        """`short_cuts` are the switches for cheaper shade that may be used: EVEN and NEAR."""
        self._across, self._neighbours = tiles.across, tiles.neighbours
        self._indices, self._each, self._kinds = tiles.indices, tiles.vertices.shape[1], tiles.kinds
        self._tiles, self._pieces = tiles.boxes, tiles.piece_boxes
        self._half_m, self._lowest_z = levels[0].half_m, min(float(it.heights.min()) for it in levels)
        buffer = gpu.context.buffer(tiles.vertices.view(np.uint8).data)
        near, even = (gpu.program("land", *short_cuts & {switch}) for switch in ("NEAR", "EVEN"))
        self.parts: list[Part] = [(program, buffer) for program in (near, even, gpu.program("land"))]

    def listed(
        self, outlook: Outlook, reach: float, far_m: float, near: NearShade | None
    ) -> tuple[Array, list[int]]:
        """The indices and bounds of what may be seen, for `Selection.calls`."""
        metres = outlook.distances(self._tiles)
        chosen = self._cover(metres < self._tiles.halves[0] * reach * _SPLIT)
        (tiles,) = (chosen & (metres < far_m)).nonzero()
        tiles = tiles[metres[tiles].argsort()]
        wanted = np.ones((len(tiles), PATCHES + 4), bool)
        wanted[:, PATCHES:] = ~chosen[self._neighbours[tiles]]
        row, piece = wanted.nonzero()
        boxes = self._pieces.only(tiles[row] * (PATCHES + 4) + piece)
        seen = outlook.among(boxes)
        tile, piece = tiles[row[seen]], piece[seen]

        # Land stands in for paving that is too far away to be drawn.
        centres, halves = self._tiles.only(tile)
        furthest_m = np.linalg.norm(np.abs(centres - outlook.camera.position[:, None]) + halves, axis=0)
        unpaved = furthest_m[:, None] >= min(LAYERS["paving"].far_m * reach, far_m / FURTHER)
        kinds, faded = self._kinds[tile, piece], metres[tile, None] > _SHADE_FAR_M
        shown = (kinds != PAVED_OVER) | unpaved
        by_facet = (kinds == EVEN) | faded
        triangles = (self._indices[piece] + (tile.astype("i4") * self._each)[:, None, None]).view("V12")
        is_near = near.covers(boxes)[seen, None] & ~by_facet if near else np.zeros_like(by_facet)
        lists = [
            triangles.compress((shown & it).ravel()) for it in (is_near, by_facet, ~(is_near | by_facet))
        ]
        return np.concatenate(lists).view("i4"), [0, *accumulate(3 * len(it) for it in lists)]

    def _cover(self, split: Array) -> Array:
        """Which tiles cover the land once, if some would give way to finer ones."""
        chosen = np.zeros(len(split), bool)
        end = len(split)
        offered = np.ones((self._across[-1],) * 2, bool)
        for across in reversed(self._across):
            level = slice(end - across * across, end)
            finer = offered & split[level].reshape(across, across) & (level.start > 0)
            chosen[level] = (offered & ~finer).ravel()
            offered, end = finer.repeat(2, axis=0).repeat(2, axis=1), level.start
        return chosen

    def levels_m(self, reach: float) -> list[float]:
        """The least distance at which each level but the finest is drawn."""
        return [self._half_m / across * reach * _SPLIT for across in self._across[1:]]

    def horizon_dip(self, point: Array, far_m: float, slack_m: float) -> float:
        """The sine of an angle below which an eye within `slack_m` of a point sees no sky."""
        x, y, z = point.tolist()
        edge_m = min(self._half_m - max(abs(x), abs(y)), far_m) - slack_m
        height_m = z + slack_m - self._lowest_z
        return float(height_m / edge_m) if 0 < height_m < edge_m else 1.0
