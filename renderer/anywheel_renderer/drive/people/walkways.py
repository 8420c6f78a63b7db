"""The footpaths and crossings as one graph of short steps. Points are east + i north."""

from collections import defaultdict
from itertools import pairwise

import numpy as np

from anywheel_renderer.geometry.arrays import Array
from anywheel_renderer.world.network.road_network import RoadNetwork
from anywheel_renderer.world.paving.design import GUTTER_M, KERB_M

CHOICES = 6
"""How many columns `following` has. It is shared evenly among one, two or three ways on."""
_KEEP_SIDE_M, _ZEBRA_SIDE_M = 0.15, 1.15  # the furthest that anyone walks from the middle
_BEHIND_KERB_M = 0.75
_LINK_M, _ISLAND_M = 4.0, 7.0  # from the end of a crossing to a footpath, or else to the next crossing
_POST_CLEAR_M = 0.6
_LARGEST_ISLAND = 75  # in points of its footpath


class Walkways:
    """Each step is an edge with a direction. Edge `e ^ 1` is the way back along edge `e`."""

    def __init__(self, network: RoadNetwork, posts: Array) -> None:
        """`posts` are as in `Obstacles`."""
        numbers: dict[tuple[float, float, float], int] = {}
        paths = [[numbers.setdefault(point, len(numbers)) for point in path] for path in network.footpaths]
        spots = np.array(list(numbers)).reshape(-1, 3)
        kerbs, road_z = _kerbs(network)
        self.middles: Array = kerbs.mean(axis=1)
        self.halves: Array = (kerbs[:, 1] - kerbs[:, 0]) / 2
        """For each of the network's crossings: its middle, and the way from there to one of its ends."""
        points = np.concatenate([_clear_of_posts(spots[:, 0] + 1j * spots[:, 1], posts), kerbs.ravel()])
        heights = np.concatenate([spots[:, 2], road_z.repeat(2) + KERB_M])
        over_roads = _crossing_links(points, heights, len(spots))
        reached = {node for link in over_roads for node in link}
        # Nobody walks round and round an island that no crossing leads to, such as a roundabout's.
        paths = [
            it for it in paths if it[0] != it[-1] or len(it) > _LARGEST_ISLAND or reached.intersection(it)
        ]
        links = [pair for path in paths for pair in pairwise(path) if pair[0] != pair[1]]
        self.on_footpaths = 2 * len(links)
        """The edges up to this one are those of the footpaths."""
        links += over_roads

        starts = np.array(links, int).reshape(-1)
        ends = starts[np.arange(len(starts)) ^ 1]
        self.start: Array = points[starts]
        self.end: Array = points[ends]
        self.z: Array = (heights[starts] + heights[ends]) / 2
        owner = (np.stack([starts, ends]) - len(spots)) // 2
        self.crossing: Array = np.where((owner[0] == owner[1]) & (owner[0] >= 0), owner[0], -1)
        """The one that an edge leads over, or -1."""
        self.z[self.crossing >= 0] -= KERB_M
        self.on_road: Array = (self.crossing >= 0) | (heights[starts] == 0) | (heights[ends] == 0)
        """Over a crossing, or over a driveway, where a town's footpaths come down to the ground."""
        self.side: Array = _right_of(self.end - self.start) * _KEEP_SIDE_M
        """From the end of an edge to where someone aims who keeps furthest to the side."""
        to_kerb = np.flatnonzero(owner[1] >= 0)
        far_end = (ends[to_kerb] - len(spots)) % 2 == 1
        onward = np.where(far_end == (self.crossing[to_kerb] >= 0), 1, -1)
        self.side[to_kerb] = _right_of(self.halves[owner[1, to_kerb]] * onward) * _ZEBRA_SIDE_M
        self.following = _following(starts, ends)
        """For each edge, a row of those that may come next."""


def _right_of(steps: Array) -> Array:
    right: Array = -1j * steps / np.maximum(np.abs(steps), 1e-9)
    return right


def _kerbs(network: RoadNetwork) -> tuple[Array, Array]:
    """Where people wait at the two ends of each crossing, and the height of the road between."""
    ends, heights = [], []
    for crossing in network.crossings:
        road = network.roads[crossing.road]
        out_m = road.width(crossing.s_m) / 2 + GUTTER_M + _BEHIND_KERB_M
        ends += [complex(*road.to_world(crossing.s_m, side * out_m)[:2]) for side in (-1, 1)]
        heights.append(road.to_world(crossing.s_m)[2])
    return np.array(ends, complex).reshape(-1, 2), np.array(heights)


def _clear_of_posts(points: Array, posts: Array) -> Array:
    """Those that are near a trunk or a lamp are moved away from it."""
    order = np.argsort(points.real, kind="stable")
    reach_m, feet = posts[:, 3] + _POST_CLEAR_M, posts[:, 0] + 1j * posts[:, 1]
    first, last = np.searchsorted(points.real[order], [feet.real - reach_m, feet.real + reach_m])
    post = np.repeat(np.arange(len(posts)), last - first)
    point = order[np.arange(len(post)) + (last - np.cumsum(last - first))[post]]
    away = points[point] - feet[post]
    near = np.abs(away) < reach_m[post]
    points[point[near]] = (feet[post] + 1j * _right_of(away) * reach_m[post])[near]
    return points


def _crossing_links(points: Array, heights: Array, first: int) -> list[tuple[int, int]]:
    """The crossings that lead somewhere at both ends, with the steps to them. `first` is their first node."""
    leads_to: dict[int, int] = {}
    for kerb in range(first, len(points)) if first else ():
        across = points[first + ((kerb - first) ^ 1)]
        near = np.flatnonzero(np.abs(points.real - points[kerb].real) < _ISLAND_M)
        gaps = np.abs(points[near] - points[kerb])
        fits = (gaps < np.where(near < first, _LINK_M, _ISLAND_M)) & (near != kerb)
        fits &= np.abs(heights[near] - heights[kerb]) < 1.0
        fits &= gaps < np.abs(points[near] - across)
        fits &= (near < first) | (np.abs(points[near] - across) > abs(points[kerb] - across))
        if fits.any():
            leads_to[kerb] = int(near[fits][(gaps + _ISLAND_M * (near >= first))[fits].argmin()])
    usable = [kerb for kerb in range(first, len(points), 2) if kerb in leads_to and kerb + 1 in leads_to]
    ends = {*usable, *(kerb + 1 for kerb in usable)}
    steps = {(min(a, b), max(a, b)) for a, b in leads_to.items() if a in ends and (b < first or b in ends)}
    return [*((kerb, kerb + 1) for kerb in usable), *sorted(steps)]


def _following(starts: Array, ends: Array) -> Array:
    """Nobody turns back, except at a dead end."""
    leaving: dict[int, list[int]] = defaultdict(list)
    for edge, node in enumerate(starts.tolist()):
        leaving[node].append(edge)
    rows = [
        (([other for other in leaving[node] if other != edge ^ 1] or [edge ^ 1]) * CHOICES)[:CHOICES]
        for edge, node in enumerate(ends.tolist())
    ]
    return np.array(rows, int).reshape(-1, CHOICES)
