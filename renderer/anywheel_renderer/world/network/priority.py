"""Who goes first at a junction. Where there are lights, this holds among the streams that have green."""

import math
from collections.abc import Sequence
from itertools import combinations

from anywheel_renderer.world.network.arms import Arm
from anywheel_renderer.world.network.parts import Connection, Junction
from anywheel_renderer.world.network.road_network import RoadNetwork

GUARD_M = 30.0
"""A signal belongs to a junction that is no further ahead than this."""
ONCOMING_RAD = math.radians(45)
_MOST_ARMS = 16  # no real junction has more, and the work grows with the fourth power of the count


def attach_signals(network: RoadNetwork) -> set[tuple[int, int]]:
    """Give each signal its junction. Returns the nodes and roads at which a sign says to give way."""
    numbers = {junction.node: i for i, junction in enumerate(network.junctions)}
    signed = set()
    for signal in network.signals:
        lane, road = network.lanes_of(signal.road, signal.forward)[0], network.roads[signal.road]
        gap_m = road.length - signal.s_m if signal.forward else signal.s_m
        while gap_m <= GUARD_M and (junction := network.junction_ahead(lane)):
            if len(junction.roads) > 2:
                signal.junction = numbers[junction.node]
                junction.has_lights |= signal.kind == "lights"
                if signal.kind != "lights":
                    signed.add((junction.node, network.lanes[lane].road))
                break
            if len(junction.roads) < 2 or not network.lanes[lane].successors:
                break
            lane = network.lanes[lane].successors[0]
            gap_m += network.roads[network.lanes[lane].road].length
    return signed


def set_priority(
    network: RoadNetwork, junction: Junction, arms: Sequence[Arm], signed: set[tuple[int, int]]
) -> None:
    """Of two connections that cross or join, exactly one yields to the other."""
    if len(arms) > _MOST_ARMS:
        return
    arm_of = {lane: arm for arm in arms for lane in (*arm.incoming, *arm.outgoing)}
    # Two connections cross if their ends alternate round the edge of the junction.
    edge = sorted(
        arm_of, key=lambda i: (arm_of[i].heading, network.lanes[i].number * (-1 if arm_of[i].at_end else 1))
    )
    place = {lane: k for k, lane in enumerate(edge)}

    def standing(connection: Connection) -> tuple[bool, bool, bool, int]:
        index = arm_of[connection.source].road
        road = network.roads[index]
        return connection.turn != "back", (junction.node, index) not in signed, road.roundabout, -road.rank

    for (i, a), (j, b) in combinations(enumerate(junction.connections), 2):
        low, high = sorted((place[a.source], place[a.target]))
        crosses = (low < place[b.source] < high) != (low < place[b.target] < high)
        if a.source != b.source and (crosses or a.target == b.target):
            first, second = standing(a), standing(b)
            if first < second or (first == second and _yields(a, b, arm_of[a.source], arm_of[b.source])):
                a.yields_to.append(j)
            else:
                b.yields_to.append(i)


def _yields(own: Connection, other: Connection, own_arm: Arm, other_arm: Arm) -> bool:
    """Between equals: a turn across oncoming traffic waits, and so does a car with one on its kerb side."""
    side = -1 if own_arm.left_hand else 1
    if own_arm is other_arm:
        return own.source < other.source  # the outer lane is the one that ends
    bearing = own_arm.turn_to(other_arm)
    return side * own.angle > side * other.angle if abs(bearing) < ONCOMING_RAD else side * bearing < 0
