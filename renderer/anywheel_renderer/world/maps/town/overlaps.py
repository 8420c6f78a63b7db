"""Where one street's paving lies over another's, and which of the two is on top."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import permutations

import numpy as np
import shapely

from anywheel_renderer.geometry.arrays import Array
from anywheel_renderer.world.maps.town.street_graph import Segment, chains, components, legs_from

SPACING_M = 3.0
TOUCHING_M = 0.5
_MARGIN_M = 2.0  # streets that touch have not parted until there is this much room for their walls
_CORNER_M = 3.0  # a junction is level this far beyond the edge of its widest street
_EASE_M = 8.0  # and a ramp takes this long to reach its grade


class Samples:
    """Points every few metres along all segments, one segment after another. Each has its own two ends."""

    def __init__(self, segments: Sequence[Segment]) -> None:
        legs = legs_from(segments)
        level_m = {
            node: max(segments[i].way.width_m for i, _ in leaving) / 2 + _CORNER_M
            if len(leaving) > 2
            else -_EASE_M
            for node, leaving in legs.items()
        }
        self.stations: list[Array] = []
        points, along, room = [], [], []
        for segment in segments:
            line = segment.points @ (1, 1j)
            corners = np.concatenate([[0.0], np.cumsum(np.abs(np.diff(line)))])
            steps = int(corners[-1] / SPACING_M) + 1
            s = np.arange(steps + 1) * (corners[-1] / steps)
            self.stations.append(s)
            points.append(np.interp(s, corners, line))
            along.append(np.interp(s + 0.5, corners, line) - np.interp(s - 0.5, corners, line))
            room.append(np.minimum(s - level_m[segment.start], s[::-1] - level_m[segment.end]))
        counts = np.array([len(s) for s in self.stations])
        self.last: Array = np.cumsum(counts) - 1
        self.first: Array = self.last - counts + 1
        self.segment: Array = np.repeat(np.arange(len(segments)), counts)
        self.point: Array = np.concatenate(points)
        self.along: Array = np.exp(1j * np.angle(np.concatenate(along)))
        self.ease: Array = np.clip(np.concatenate(room) / _EASE_M, 0.0, 1.0)
        """The share of the full grade that a street may have here: 0 in a junction."""
        self.half_m: Array = np.repeat([segment.way.width_m / 2 for segment in segments], counts)
        self.level: Array = np.repeat([segment.level for segment in segments], counts)
        ends = [
            [(self.first if ahead else self.last)[i] for i, ahead in leaving] for leaving in legs.values()
        ]
        self.dead_ends: Array = np.array([at[0] for at in ends if len(at) == 1], dtype=int)
        inner = np.flatnonzero(np.diff(self.segment) == 0)
        joints = np.array([pair for at in ends for pair in permutations(at, 2)], dtype=int).reshape(-1, 2)
        self.links: Array = np.hstack([[inner, inner + 1], [inner + 1, inner], joints.T])
        """(2, n): neighbours along a segment or across a node, both ways round."""
        strands = np.zeros(len(segments), dtype=int)
        for k, chain in enumerate(chains(len(segments), (two for two in legs.values() if len(two) == 2))):
            strands[[i for i, _ in chain]] = k
        self.strand: Array = strands[self.segment]
        """The same from one junction to the next."""


@dataclass
class Overlaps:
    """Pairs of samples, both ways round. A patch is an unbroken run of them.

    Streets cannot part in height while they overlap, so a whole patch is either level or apart.
    """

    a: Array
    b: Array
    gap_m: Array
    """Between the two streets' edges, and less than 0 where they overlap."""
    patch: Array
    joined: Array
    """Whether the patch reaches a point that the streets share."""
    above: Array
    """1 where the patch has a over b, -1 where under, and 0 where they are level."""


def find_overlaps(samples: Samples) -> Overlaps:
    points = shapely.points(samples.point.real, samples.point.imag)
    a, b = shapely.STRtree(points).query(_squares(samples.point, 2 * samples.half_m + _MARGIN_M))
    count = len(points)
    near = np.abs(samples.point[a] - samples.point[b]) < samples.half_m[a] + samples.half_m[b] + _MARGIN_M
    keys = np.sort(np.concatenate([a[near] * count + b[near], b[near] * count + a[near]]))
    keys = keys[np.diff(keys, prepend=-1) > 0]  # `unique` would hash them, which is slower
    a, b = np.divmod(keys, count)
    gap_m = np.abs(samples.point[a] - samples.point[b]) - samples.half_m[a] - samples.half_m[b]

    # Two pairs are neighbours when one sample stays and the other moves along a link.
    here, there = samples.links[:, samples.links[0] < samples.links[1]]
    starts = np.searchsorted(a, np.arange(count + 1))
    sizes = np.diff(starts)[here]
    pair = np.repeat(starts[here] - np.cumsum(sizes) + sizes, sizes) + np.arange(sizes.sum())
    wanted = np.repeat(there, sizes) * count + b[pair]
    moved = np.minimum(np.searchsorted(keys, wanted), len(keys) - 1)
    pair, moved = pair[keys[moved] == wanted], moved[keys[moved] == wanted]
    mirror = np.searchsorted(keys, b * count + a)
    patch = components(len(keys), np.append(pair, mirror[pair]), np.append(moved, mirror[moved]))

    joined = np.bincount(patch, a == b)[patch] > 0
    real = np.bincount(patch, gap_m < TOUCHING_M)[patch] > 0
    above = np.sign(np.bincount(patch, np.sign(samples.level[a] - samples.level[b])))[patch] * ~joined
    return Overlaps(a[real], b[real], gap_m[real], patch[real], joined[real], above[real])


def _squares(centres: Array, reach_m: Array) -> Array:
    x, y = centres.real, centres.imag
    squares: Array = shapely.box(x - reach_m, y - reach_m, x + reach_m, y + reach_m)
    return squares
