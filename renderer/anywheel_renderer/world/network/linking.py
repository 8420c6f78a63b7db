"""Makes a network of roads: lays out their lanes, and connects the lanes at each junction."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from anywheel_renderer.world.network.arms import Arm, set_back
from anywheel_renderer.world.network.parts import (
    Connection,
    Crossing,
    Junction,
    Lane,
    Signal,
    Turn,
    TurningCircle,
    TurnRestriction,
)
from anywheel_renderer.world.network.priority import attach_signals, set_priority
from anywheel_renderer.world.network.road_network import RoadNetwork
from anywheel_renderer.world.road import Road

Arrows = Mapping[tuple[int, bool], Sequence[set[Turn]]]
"""By road and direction, the turns that are painted in each lane, from left to right."""

_STRAIGHT_RAD = math.radians(45)
_LEAST_LANE_SHARE = 0.1  # of a short road between two junctions


def link_roads(
    roads: list[Road],
    crossings: Sequence[Crossing] = (),
    signals: Sequence[Signal] = (),
    restrictions: Sequence[TurnRestriction] = (),
    arrows: Arrows | None = None,
    *,
    contraflow: bool = False,
) -> RoadNetwork:
    """Roads meet where they share a node. With `contraflow`, one-way roads also get a lane back."""
    lanes: list[Lane] = []
    for i, road in enumerate(roads):
        lanes += lay_lanes(i, road, True, road.lanes_forward, len(lanes))
        lanes += lay_lanes(i, road, False, road.lanes_back or int(contraflow), len(lanes))
    network = RoadNetwork(roads, lanes, [], list(crossings), list(signals), list(restrictions))
    arms: dict[int, list[Arm]] = defaultdict(list)
    for i, road in enumerate(roads):
        for at_end, node in enumerate(road.nodes):
            arms[node].append(Arm(network, i, bool(at_end)))
    _end_lanes_at_junctions(network, list(arms.values()))
    rules: dict[tuple[int, int], list[TurnRestriction]] = defaultdict(list)
    for rule in restrictions:
        if len(rule.roads) == 2:
            rules[rule.node, rule.roads[0]].append(rule)
    for node, meeting in sorted(arms.items(), key=lambda each: len(each[1]) < 3):  # true junctions first
        junction = Junction(node, meeting[0].centre, [arm.road for arm in meeting])
        network.junctions.append(junction)
        for arm in filter(lambda arm: arm.incoming, meeting):
            exits = _allowed([other for other in meeting if other.outgoing], rules.get((node, arm.road), []))
            painted = (arrows or {}).get((arm.road, arm.at_end), ())
            junction.connections += _connect(arm, exits, painted, len(meeting))
        for connection in junction.connections:
            lanes[connection.source].successors.append(connection.target)
    signed = attach_signals(network)
    for junction in network.junctions:
        set_priority(network, junction, arms[junction.node], signed)
    return network


def add_turning_circle(network: RoadNetwork, source: int, target: int, circle: TurningCircle) -> None:
    """From a lane that ends to one that begins beside it."""
    junction = network.junction_ahead(source)
    assert junction
    into, out = network.lanes[source], network.lanes[target]
    junction.connections = [Connection(source, target, "back", math.pi, circle=circle)]
    for lane in network.lanes_of(into.road, into.forward):
        network.lanes[lane].successors = [target] if lane == source else []
    into.end_m = _moved(into.end_m, into.start_m, circle.lead_in_m)
    out.start_m = _moved(out.start_m, out.end_m, circle.lead_in_m)


def _moved(s: float, towards: float, metres: float) -> float:
    return s + math.copysign(min(metres, (1 - _LEAST_LANE_SHARE) * abs(towards - s)), towards - s)


def lay_lanes(index: int, road: Road, forward: bool, count: int, first: int) -> Iterator[Lane]:
    """One direction's lanes, from the kerb inwards. `first` is the index that the first will have."""
    side = 1 if forward == road.left_hand else -1
    start_m, end_m = (0.0, road.length) if forward else (road.length, 0.0)
    for k in range(count):
        outer, inner = first + k - 1 if k else None, first + k + 1 if k + 1 < count else None
        left, right = (outer, inner) if road.left_hand else (inner, outer)
        across = side * (0.5 - (k + 0.5) / road.lanes)
        successors = [first + k] if road.closed else []
        yield Lane(index, side * (count - k), forward, start_m, end_m, across, first, left, right, successors)


def _end_lanes_at_junctions(network: RoadNetwork, junctions: list[list[Arm]]) -> None:
    setbacks = {(arm.road, arm.at_end): set_back(arm, meeting) for meeting in junctions for arm in meeting}
    for lane in network.lanes:
        road = network.roads[lane.road]
        if road.nodes:
            first, last = setbacks[lane.road, False], setbacks[lane.road, True]
            scale = min((1 - _LEAST_LANE_SHARE) * road.length / (first + last), 1.0)
            ends = first * scale, road.length - last * scale
            lane.start_m, lane.end_m = ends if lane.forward else ends[::-1]


def _allowed(exits: list[Arm], rules: list[TurnRestriction]) -> list[Arm]:
    only = {rule.roads[1] for rule in rules if rule.only}
    banned = {rule.roads[1] for rule in rules if not rule.only}
    return [arm for arm in exits if arm.road not in banned and (not only or arm.road in only)]


def _connect(
    arm: Arm, exits: list[Arm], painted: Sequence[set[Turn]], arm_count: int
) -> Iterator[Connection]:
    """Every exit is reached from some lane, and each of its lanes too."""
    onward = [other for other in exits if other is not arm]
    straightest = min(onward, key=lambda other: abs(arm.turn_to(other)), default=None)
    turns: dict[Arm, Turn] = {}
    for other in onward:
        angle = arm.turn_to(other)
        runs_on = other is straightest and (abs(angle) < _STRAIGHT_RAD or arm_count == 2)
        beside_straight = straightest and other is not straightest and abs(angle) < _STRAIGHT_RAD
        angle -= arm.turn_to(straightest) if straightest and beside_straight else 0.0
        turns[other] = "straight" if runs_on else "left" if angle > 0 else "right"
    for other, turn in turns.items():
        sources, targets = _lanes_for(arm, other, turns, painted), other.outgoing
        for source, target in _paired(sources, targets):
            yield Connection(source, target, turn, arm.turn_to(other))
    if arm in exits and arm_count != 2:
        yield Connection(arm.incoming[-1], arm.outgoing[-1], "back", -math.pi if arm.left_hand else math.pi)


def _lanes_for(arm: Arm, to: Arm, turns: Mapping[Arm, Turn], painted: Sequence[set[Turn]]) -> list[int]:
    """The lanes from which a turn is made: as painted, or else from the turn's own side of the road."""
    lanes, turn = arm.incoming, turns[to]
    if len(turns) == 1 or len(lanes) == 1:
        return lanes
    if len(painted) == len(lanes):
        arrows = painted if arm.left_hand else painted[::-1]
        if chosen := [lane for lane, shown in zip(lanes, arrows, strict=True) if turn in shown]:
            return chosen
    if turn == "straight":
        return lanes
    ahead = sum(len(other.outgoing) for other, kind in turns.items() if kind == "straight")
    count = max(min(len(lanes) - ahead if ahead else (len(lanes) + 1) // 2, len(to.outgoing)), 1)
    return lanes[:count] if (turn == "left") == arm.left_hand else lanes[-count:]


def _paired(sources: list[int], targets: list[int]) -> list[tuple[int, int]]:
    """Side by side, without crossing. Lanes begin on the inside of a road, and end at its kerb."""
    spare = max(len(sources) - len(targets), 0)
    return [
        (sources[min(k, len(sources) - 1)], targets[max(k - spare, 0)])
        for k in range(max(len(sources), len(targets)))
    ]
