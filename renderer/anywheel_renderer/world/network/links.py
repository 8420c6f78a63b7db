"""Lanes in a row, taken as one line. Points are east + i north."""

from collections.abc import Sequence

import numpy as np

from anywheel_renderer.geometry.arrays import Array
from anywheel_renderer.world.network.arms import SIGHT_M
from anywheel_renderer.world.network.road_network import RoadNetwork


class Link:
    def __init__(self, network: RoadNetwork, lanes: Sequence[int]) -> None:
        self.lanes = lanes
        self.roads = [network.lanes[lane].road for lane in lanes]
        parts = []
        for lane, index in zip(lanes, self.roads, strict=True):
            road = network.roads[index]
            rows = np.empty((len(road.points), 6))
            rows[:, :3], rows[:, 3], rows[:, 4] = road.points, road.widths, road.lanes
            rows[:, 5] = road.limits_kmh(road.stations)
            parts.append(rows if network.lanes[lane].forward else rows[::-1])
        rows = np.vstack(parts)
        self.rank = max(network.roads[index].rank for index in self.roads)
        self.line: Array = rows[:, 0] + 1j * rows[:, 1]
        """The roads' centre lines."""
        self.facts: Array = rows[:, 2:]
        """At each point: the height, the road's width, its number of lanes and its limit in km/h."""
        self.stations: Array = np.concatenate([[0.0], np.cumsum(np.abs(np.diff(self.line)))])
        self.length_m = float(self.stations[-1])
        first, last = self.at(np.array([SIGHT_M, self.length_m - SIGHT_M]))
        self.entry = complex(np.exp(1j * np.angle(first - self.line[0])))
        self.exit = complex(np.exp(1j * np.angle(self.line[-1] - last)))

    def at(self, s: Array) -> Array:
        points: Array = np.interp(s, self.stations, self.line)
        return points

    def is_level(self, s: float, reach_m: float) -> bool:
        return not np.interp([s - reach_m, s, s + reach_m], self.stations, self.facts[:, 0]).any()
