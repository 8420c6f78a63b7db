"""Shapes the terrain to carry roads."""

import numpy as np

from anywheel_renderer.geometry.arrays import Array, smoothstep
from anywheel_renderer.world.terrain import Terrain

BED_M = 0.22
"""How far the land lies below paving."""


def nearness(terrain: Terrain, points: Array, reach_m: float) -> tuple[Array, Array]:
    """Each vertex's distance from the nearest of (n, 3) points, and a blend of the near ones' heights."""
    x, y = terrain.grid()
    squared = np.full(x.shape, reach_m**2, float)
    weights, sums = np.full(x.shape, 1e-30), np.zeros(x.shape)
    span = int(reach_m / terrain.cell_m) + 1
    for px, py, pz in points.tolist():
        column, row = (round((value + terrain.half_m) / terrain.cell_m) for value in (px, py))
        near = np.s_[max(row - span, 0) : row + span + 1, max(column - span, 0) : column + span + 1]
        gap = (x[near] - px) ** 2 + (y[near] - py) ** 2
        np.minimum(squared[near], gap, out=squared[near])
        weight = np.maximum(1 - gap / reach_m**2, 0) / (gap + 16.0) ** 3
        weights[near] += weight
        sums[near] += weight * pz
    return np.sqrt(squared), sums / weights


def grade(terrain: Terrain, points: Array, flat_m: float, blend_m: float) -> Array:
    """Cut and fill so that the land is level with a line of points within `flat_m` of it.

    Returns each vertex's distance from the line, up to `flat_m + blend_m`.
    """
    distance, height = nearness(terrain, points, flat_m + blend_m)
    # A bank may fall away sooner than a cutting may rise, because the verge bridges what is missing.
    beyond = distance + 3.5 * (terrain.heights < height - 1.0)
    share = 1 - smoothstep(flat_m, flat_m + blend_m, beyond)
    terrain.heights += (height - BED_M - terrain.heights) * share
    return distance


def keep_below(terrain: Terrain, points: Array, margin_m: float) -> None:
    """Lower every triangle that comes within a margin of one of (n, 3) points of paving."""
    rows, columns, _ = terrain.corners(points[:, 0], points[:, 1])
    for share in (0.4, 0.4, 0.6, 1.0):  # in small steps first, which spares the vertices that were right
        excess = terrain.height(points[:, 0], points[:, 1]) - (points[:, 2] - margin_m)
        over = excess > 0
        drop = np.zeros_like(terrain.heights)
        np.maximum.at(drop, (rows[:, over], columns[:, over]), excess[over] * share)
        terrain.heights -= drop


def coarser_levels(terrain: Terrain, paved: Array, count: int) -> list[Terrain]:
    """The terrain and ever coarser copies of it, none of which covers the paving."""
    levels = [terrain]
    for level in range(1, count):
        coarse = Terrain(terrain.cell_m * 2**level, terrain.heights[:: 2**level, :: 2**level].copy())
        keep_below(coarse, paved, BED_M * 2**level)
        levels.append(coarse)
    return levels
