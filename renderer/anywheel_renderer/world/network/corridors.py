"""The roads from one true junction to the next, which a map often cuts into several."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate

from anywheel_renderer.world.network.road_network import RoadNetwork

Leg = tuple[int, bool]
"""A road, and whether it is taken the way that its stations grow."""


class Corridor:
    """Places on it are metres from its start. Its traffic goes `onward`, towards its end, or back."""

    def __init__(self, network: RoadNetwork, legs: Sequence[Leg]) -> None:
        self._network, self.legs = network, legs
        roads = [network.roads[road] for road, _ in legs]
        *self._starts_m, self.length_m = accumulate((road.length for road in roads), initial=0.0)
        self._index = {road: i for i, (road, _) in enumerate(legs)}
        ends = (roads[0].nodes, not legs[0][1]), (roads[-1].nodes, legs[-1][1])
        self.nodes = tuple(nodes[end] for nodes, end in ends if nodes)
        """At its start and its end. A ring has none."""

    def place(self, road: int, s_m: float) -> float:
        i = self._index[road]
        return self._starts_m[i] + (s_m if self.legs[i][1] else self._network.roads[road].length - s_m)

    def is_onward(self, road: int, forward: bool) -> bool:
        return self.legs[self._index[road]][1] == forward

    def last_leg(self, onward: bool) -> Leg:
        """On which the traffic of one direction reaches the far end."""
        road, forward = self.legs[-1 if onward else 0]
        return road, forward == onward

    def waiting_place(self, place_m: float, onward: bool) -> tuple[Leg, float] | None:
        """The leg and station nearest to a place that lie in a lane of that direction, if it has any."""
        i = max(bisect_right(self._starts_m, place_m) - 1, 0)
        road, forward = self.legs[i]
        leg, passed_m = (road, forward == onward), place_m - self._starts_m[i]
        if not (lanes := self._network.lanes_of(*leg)):
            return None
        lane = self._network.lanes[lanes[0]]
        low, high = sorted((lane.start_m, lane.end_m))
        return leg, min(max(passed_m if forward else self._network.roads[road].length - passed_m, low), high)


def find_corridors(network: RoadNetwork) -> list[Corridor]:
    """For each road, the corridor that it is a part of."""
    found: dict[int, Corridor] = {}
    for road in range(len(network.roads)):
        if road not in found:
            first, forward = _follow(network, (road, False))[-1]
            corridor = Corridor(network, _follow(network, (first, not forward)))
            found |= {index: corridor for index, _ in corridor.legs}
    return [found[road] for road in range(len(network.roads))]


def _follow(network: RoadNetwork, leg: Leg) -> list[Leg]:
    """On through each node at which just two roads meet."""
    legs = [leg]
    while nodes := network.roads[legs[-1][0]].nodes:
        road, forward = legs[-1]
        meeting = network.junction_at[nodes[forward]].roads
        following = meeting[0] if meeting[0] != road else meeting[-1]
        if len(meeting) != 2 or following in (road, leg[0]):
            break
        legs.append((following, network.roads[following].nodes[0] == nodes[forward]))
    return legs
