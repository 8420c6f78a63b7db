"""The ways cut into cells of about a metre, and which cells overlap.

A cell is a slice of the strip that a vehicle sweeps. All that keeps vehicles apart follows from where
cells overlap, so it holds for any shape of junction.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from anywheel_renderer.drive.traffic.footprints import (
    HALF_LENGTH,
    HALF_WIDTH,
    Grid,
    overlap,
    overlapping_pairs,
    ranges,
)
from anywheel_renderer.drive.traffic.ways import Way, bends
from anywheel_renderer.geometry.arrays import Array
from anywheel_renderer.world.obstacles import Obstacles
from anywheel_renderer.world.vehicle_kinds import BUS, HEIGHT_M, VAN, WIDTH_M

_NEIGHBOURS = 4  # cells that follow each other within so many are one strip, and not rivals
_WEDGE_M = 0.08  # closes the gaps between cells on the outside of a bend
_KERB_M = 0.3  # a vehicle clears anything lower


@dataclass(frozen=True)
class Sweep:
    """The room that a class of vehicles needs."""

    half_width_m: float
    swing_m2: float
    """Times the curvature, this is how much further it reaches to each side in a bend."""
    fade: float
    """The share of the swing that is left a cell further from the bend."""
    height_m: float


LIGHT = Sweep(WIDTH_M[VAN] / 2 + 0.12, 2.3, 0.7, HEIGHT_M[VAN])
HEAVY = Sweep(WIDTH_M[BUS] / 2 + 0.1, 7.2, 0.82, HEIGHT_M.max())


class Relation:
    """For each cell, some others."""

    def __init__(self, a: Array, b: Array, count: int) -> None:
        self._others = b[a.argsort(kind="stable")]
        self._counts = np.bincount(a, minlength=count)
        self._firsts = self._counts.cumsum() - self._counts

    def of(self, cells: Array) -> tuple[Array, Array]:
        """Those of all these cells, end to end, and how many each has."""
        counts = self._counts[cells]
        return self._others[ranges(self._firsts[cells], counts)], counts


class Cells:
    """Each way's cells are numbered in order, and the ways follow each other."""

    def __init__(self, ways: Sequence[Way]) -> None:
        counts = np.array([len(way.points) - 1 for way in ways], int)
        self.first: Array = np.concatenate([[0], counts.cumsum()])
        """Of each way, and then the number of cells."""
        self.count = int(self.first[-1])
        self.way = np.arange(len(ways)).repeat(counts)
        nothing = np.zeros((0, 3))
        self.start = np.vstack([nothing, *(way.points[:-1] for way in ways)])
        end = np.vstack([nothing, *(way.points[1:] for way in ways)])
        x, y, _ = (end - self.start).T
        self.length_m: Array = np.maximum(np.hypot(x, y), 1e-3)
        self.bend: Array = np.abs(np.concatenate([[], *map(bends, ways)]))
        self.limit_mps = np.concatenate(
            [[], *(np.minimum(it.limits_mps[1:], it.limits_mps[:-1]) for it in ways)]
        )
        self.in_movement: Array = np.array([way.source is not None for way in ways], bool)[self.way]
        self.middles = np.column_stack([(self.start + end) / 2, np.arctan2(y, x)])
        """Rows of x, y, z and yaw."""
        self.grid = Grid(self.middles, 2.0)
        self._fork = np.array([-1 - i if it.source is None else it.source for i, it in enumerate(ways)], int)
        inner = np.flatnonzero(self.way[1:] == self.way[:-1])
        joints = [(self.first[i + 1] - 1, self.first[j]) for i, way in enumerate(ways) for j in way.exits]
        self._steps = np.vstack([np.column_stack([inner, inner + 1]), np.array(joints, int).reshape(-1, 2)]).T

    def half_widths_m(self, sweep: Sweep, used: Array) -> Array:
        """Of each cell, for vehicles that keep to the `used` ways."""
        bend = np.where(used[self.way], self.bend, 0.0)
        before, after = self._steps
        for _ in range(round(2 / (1 - sweep.fade))):
            np.maximum.at(bend, before, sweep.fade * bend[after])
            np.maximum.at(bend, after, sweep.fade * bend[before])
        return sweep.half_width_m + sweep.swing_m2 * bend

    def footprints(self, half_widths_m: Array) -> Array:
        return np.column_stack([self.middles, self.length_m / 2 + _WEDGE_M, half_widths_m])

    def overlaps(self, footprints: Array) -> tuple[Array, Array, Array]:
        """Pairs of cells that overlap and do not follow each other, and whether they fork from one lane."""
        a, b = overlapping_pairs(footprints)
        origin, reached = self._steps
        following = Relation(origin, reached, self.count)
        keys = [origin * self.count + reached]
        for _ in range(_NEIGHBOURS - 1):
            reached, counts = following.of(reached)
            origin = origin.repeat(counts)
            keys.append(origin * self.count + reached)
        strip = np.sort(np.concatenate([*keys, [self.count**2]]))
        for _ in range(2):
            key = a * self.count + b
            apart = strip[strip.searchsorted(key)] != key
            a, b = b[apart], a[apart]
        way_a, way_b = self.way[a], self.way[b]
        abreast = np.abs((a - self.first[way_a]) - (b - self.first[way_b])) <= 2 * _NEIGHBOURS
        forking = (self._fork[way_a] == self._fork[way_b]) & abreast
        forking[forking] = self._before_parting(np.minimum(a, b)[forking], np.maximum(a, b)[forking])
        return a, b, forking

    def _before_parting(self, a: Array, b: Array) -> Array:
        """Two ways that part and meet again, as on a roundabout's lanes, cross the second time."""
        ways = self.way[a] * len(self.first) + self.way[b]
        order = np.lexsort((a, ways))
        is_new = np.diff(ways[order], prepend=-1) != 0
        partings = (~is_new & (np.diff(a[order], prepend=0) > 1)).cumsum()
        together = np.empty(len(a), bool)
        together[order] = partings == np.maximum.accumulate(np.where(is_new, partings, 0))
        return together

    def under(self, boxes: Array, footprints: Array, widest_m: float) -> tuple[Array, Array]:
        """The pairs of a box and a cell that overlap. No cell reaches further than `widest_m`."""
        box, cell = self.grid.pairs(boxes, np.hypot(boxes[:, HALF_LENGTH], boxes[:, HALF_WIDTH]) + widest_m)
        meet = overlap(boxes[box], footprints[cell])
        return box[meet], cell[meet]

    def obstructed(self, obstacles: Obstacles, half_widths_m: Array, height_m: float) -> Array:
        """The cells in which a wall or a post stands."""
        x, y, foot, radius, height = obstacles.posts.T
        posts = np.column_stack([x, y, foot + height / 2, 0.8 * radius, 0.8 * radius, height / 2, 0 * x])
        solids = np.vstack([obstacles.boxes, posts])
        reach_m = np.hypot(solids[:, 3], solids[:, 4]) + math.hypot(half_widths_m.max(initial=0), 1.0)
        solid, cell = self.grid.pairs(solids, reach_m)
        above_m, half_height_m = solids[solid, 2] - self.middles[cell, 2], solids[solid, 5]
        level = (above_m + half_height_m > _KERB_M) & (above_m - half_height_m < height_m)
        solid, cell = solid[level], cell[level]
        boxes = solids[:, [0, 1, 2, 6, 3, 4]][solid]
        boxes[:, 2] = self.middles[cell, 2]
        found: Array = cell[overlap(boxes, self.footprints(half_widths_m)[cell])]
        return found
