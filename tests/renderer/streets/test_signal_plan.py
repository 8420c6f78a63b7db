"""Traffic lights: which stand where, and what they show together."""

import math
from functools import cache
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest
import shapely

from anywheel_renderer.world.maps.job import Job
from anywheel_renderer.world.maps.town.planning import plan_network
from anywheel_renderer.world.maps.town.reading import read_town
from anywheel_renderer.world.network.signal_plan import AMBER_S, CROSSING_MPS, Aspect, SignalPlan
from tests.rigs.osm import OsmMap

MAPS = Path(__file__).parents[4] / "shared/data/maps"
TOWNS = ("nuremberg.osm", "leeds.osm.gz", "monaco.osm.gz", "helsinki.osm.pbf")
STEP_S = 0.25
TIMES_S = np.arange(0, 200, STEP_S)


def network_of(job):
    return plan_network(job, read_town(job))[0]


@cache
def town(name):
    if not MAPS.is_dir():
        pytest.skip("needs the public maps in ../shared/data/maps")
    return network_of(Job(MAPS / name, left_hand=name.startswith("leeds")))


@pytest.fixture(params=["valley", *TOWNS])
def network(request):
    return request.getfixturevalue("valley").network if request.param == "valley" else town(request.param)


def shown(plan, part):
    """A row for each light, and a column for each time."""
    return np.array([getattr(plan.at(time_s), part) for time_s in TIMES_S]).T


def paths_from(network, line, nodes):
    """The shape of every way from a stop line to the far side of some junctions, whatever yields to what."""
    lanes, shapes = list(network.lanes_of(line.road, line.forward)), []
    for lane in lanes:
        part, junction = network.lanes[lane], network.junction_ahead(lane)
        start_m = line.s_m if (part.road, part.forward) == (line.road, line.forward) else part.start_m
        shapes.append(network.lane_line(lane, np.linspace(start_m, part.end_m, 9)))
        if junction.node in nodes or len(junction.roads) == 2:
            for way in junction.connections:
                if way.source == lane and way.has_room:
                    shapes.append(network.connection_line(way).points)
                    target = network.lanes[way.target]
                    near = min(
                        np.hypot(*np.subtract(network.junction_at[node].centre, end)[:2])
                        for node in nodes
                        for end in [network.junction_ahead(way.target).centre]
                    )
                    onward = junction.node not in nodes or near == 0
                    if onward and way.target not in lanes and abs(target.end_m - target.start_m) < 36:
                        lanes.append(way.target)
    return shapely.multilinestrings([shapely.linestrings(shape[:, :2]) for shape in shapes])


def zebra(network, index):
    road, s = network.roads[network.crossings[index].road], network.crossings[index].s_m
    return shapely.linestrings([road.to_world(s, side * road.width(s) / 2)[:2] for side in (-1, 1)])


def far_round_a_ring(network, found, *entries):
    """Such ways in only join the ring, which goes first."""
    junctions = [network.junction_at[found.entries[i].connections[0][0]] for i in entries]
    ring = any(
        network.roads[road].roundabout for node in found.nodes for road in network.junction_at[node].roads
    )
    return ring and math.dist(*(junction.centre for junction in junctions)) >= 36


def gap_s(first, second):
    """The shortest time from a moment at which one is true to a later one at which the other is."""
    later = TIMES_S[second][None] - TIMES_S[first][:, None]
    return later[later >= 0].min()


def test_streams_that_cross_never_go_together(network):
    plan = SignalPlan(network)
    going, walking = shown(plan, "lines") != Aspect.RED, shown(plan, "crossings") == Aspect.GREEN
    rivals = 0
    for found in filter(lambda found: found.nodes, plan.installations):
        lines = [plan.lines.index(entry.line) for entry in found.entries]
        paths = {i: paths_from(network, plan.lines[i], found.nodes) for i in lines}
        for i, j in combinations(lines, 2):
            if paths[i].intersects(paths[j]) and not far_round_a_ring(
                network, found, i - lines[0], j - lines[0]
            ):
                rivals += 1
                assert min(gap_s(going[i], going[j]), gap_s(going[j], going[i])) >= 1.5, (found.nodes, i, j)
        for crossing in found.crossings:
            across = zebra(network, crossing)
            for i in (i for i in lines if paths[i].intersects(across)):
                assert gap_s(going[i], walking[crossing]) >= 1.5
                assert gap_s(walking[crossing], going[i]) >= across.length / CROSSING_MPS
    assert rivals


def test_no_two_connections_of_a_junction_are_green_if_one_yields_to_the_other(network):
    aspects = iter(shown(SignalPlan(network), "connections") == Aspect.GREEN)
    for junction in network.junctions:
        ways = [(way, next(aspects)) for way in junction.connections]
        for way, green in ways:
            for other, also in (ways[i] for i in way.yields_to):
                apart = network.lanes[way.source].kerbside != network.lanes[other.source].kerbside
                assert not (apart and way.has_room and other.has_room and (green & also).any())


def test_every_light_goes_through_green_amber_and_red_and_nobody_waits_long(network):
    plan = SignalPlan(network)
    for line, aspects in zip(plan.lines, shown(plan, "lines"), strict=True):
        lane = network.lanes[network.lanes_of(line.road, line.forward)[0]]
        assert min(lane.start_m, lane.end_m) <= line.s_m <= max(lane.start_m, lane.end_m)
        assert aspects.any() == (line.kind == "lights")
        changes = np.flatnonzero(np.diff(aspects)) + 1
        assert (aspects[changes] == aspects[changes - 1] % 3 + 1).all()
        for aspect, length_s in zip(aspects[changes], np.diff(changes) * STEP_S, strict=False):
            low, high = {Aspect.GREEN: (4.7, 70), Aspect.AMBER: (AMBER_S,) * 2, Aspect.RED: (1, 70)}[aspect]
            assert low <= length_s <= high
    assert all(Aspect.GREEN in aspects for aspects in shown(plan, "crossings") if aspects.any())


def test_lights_at_a_lone_crossing_stop_both_directions_for_people(tmp_path):
    street = OsmMap()
    street.road((-200, 0), (0, 0), (200, 0))
    street.node((0, 0), highway="crossing", crossing="traffic_signals")
    network = network_of(street.job(tmp_path))
    plan = SignalPlan(network)
    places = {line.forward: network.roads[line.road].to_world(line.s_m)[0] for line in plan.lines}
    assert places == pytest.approx({True: -3.3, False: 3.3}, abs=0.05)
    (walking,) = shown(plan, "crossings") == Aspect.GREEN
    assert walking.any() and (shown(plan, "lines")[:, walking] == Aspect.RED).all()


def test_the_nodes_of_a_dual_carriageway_share_their_lights(tmp_path):
    roads = OsmMap()
    roads.road((-200, -7), (0, -7), (200, -7), oneway="yes")
    roads.road((200, 7), (0, 7), (-200, 7), oneway="yes")
    roads.road((0, -200), (0, -7), (0, 7), (0, 200))
    for y in (-7, 7):
        roads.node((0, y), highway="traffic_signals")
    plan = SignalPlan(network_of(roads.job(tmp_path)))
    (found,) = plan.installations
    assert (len(found.nodes), len(plan.lines)) == (2, 4)


@pytest.mark.parametrize(
    ("main", "sign", "lines"),
    [
        ("residential", None, {}),
        ("primary", None, {"side": ("give_way", False)}),
        ("residential", (0, 10), {"side": ("stop", True)}),
    ],
)
def test_a_line_marks_the_road_that_gives_way(tmp_path, main, sign, lines):
    roads = OsmMap()
    roads.road((-150, 0), (0, 0), (150, 0), highway=main, name="main")
    roads.road((0, 150), (0, 10), (0, 0), name="side")
    if sign:
        roads.node(sign, highway="stop")
    network = network_of(roads.job(tmp_path))
    assert {network.roads[it.road].name: (it.kind, it.signed) for it in SignalPlan(network).lines} == lines
