"""A town's lanes, junctions and rules, and the routes over them."""

import math
from itertools import combinations, pairwise

import numpy as np
import osmium
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from anywheel_protocol import UserError
from anywheel_renderer.world.maps.town.osm import rule_tags
from anywheel_renderer.world.maps.town.planning import plan_network
from anywheel_renderer.world.maps.town.reading import read_town
from anywheel_renderer.world.network.joining import joining_route
from tests.rigs.osm import OsmMap

ARMS = {"south": (0, -150), "east": (150, 0), "north": (0, 150), "west": (-150, 0)}


@pytest.fixture
def plan(tmp_path):
    def planned(town, **options):
        job = town.job(tmp_path, **options)
        return plan_network(job, read_town(job))

    return planned


def crossroads(**tags_by_arm):
    """Four ways that are drawn towards the middle, numbered 1 to 4 from the south, anticlockwise."""
    town = OsmMap()
    for name, (x, y) in ARMS.items():
        town.road((x, y), (x / 15, y / 15), (0, 0), name=name, **tags_by_arm.get(name, {}))
    return town


def turns(network):
    """The first junction's connections, by the names of their roads."""
    found = {}
    for way in network.junctions[0].connections:
        names = tuple(network.roads[network.lanes[lane].road].name for lane in (way.source, way.target))
        found.setdefault(names, []).append(way)
    return found


def waits_for(network, own, other):
    (first,), (second,) = turns(network)[own], turns(network)[other]
    return network.junctions[0].connections.index(second) in first.yields_to


@pytest.mark.parametrize("left_hand", [False, True])
def test_lanes_lie_on_their_side_with_their_neighbours_and_limit(plan, left_hand):
    town = OsmMap()
    town.road((-200, 0), (200, 0), lanes=3, lanes__forward=2, width=10.5, maxspeed=60)
    network, _ = plan(town, left_hand=left_hand)
    side = 1 if left_hand else -1
    assert [(lane.number, lane.forward) for lane in network.lanes] == [
        (2 * side, True),
        (side, True),
        (-side, False),
    ]
    assert [network.lane_pose(i, 200).y for i in range(3)] == pytest.approx(
        [3.5 * side, 0, -3.5 * side], abs=0.02
    )
    neighbours = [(lane.left, lane.right)[::side] for lane in network.lanes]
    assert neighbours == [(None, 1), (0, None), (None, None)]
    assert network.roads[0].limits_kmh(np.array(200.0)) == 60


def test_a_crossroads_connects_every_arm_to_every_other_with_unbroken_lines(plan):
    network, _ = plan(crossroads())
    kinds = {names[1]: ways[0].turn for names, ways in turns(network).items() if names[0] == "south"}
    assert kinds == {"east": "right", "north": "straight", "west": "left", "south": "back"}
    assert len(turns(network)) == 16
    for way in network.connections:
        source, target, line = (
            network.lanes[way.source],
            network.lanes[way.target],
            network.connection_line(way),
        )
        assert way.target in source.successors
        assert line.points[0] == pytest.approx(network.lane_line(way.source, np.array([source.end_m]))[0])
        assert line.points[-1] == pytest.approx(network.lane_line(way.target, np.array([target.start_m]))[0])
        assert not way.has_room or np.abs(line.curvatures()).max() < 1 / 4


def test_turns_leave_from_their_own_side_or_as_the_arrows_say(plan):
    def lanes_used(**tags):
        network, _ = plan(crossroads(south={"lanes": 3, "oneway": "yes", **tags}))
        found = turns(network)
        return [
            [network.lanes[way.source].number for way in found["south", to]]
            for to in ("west", "north", "east")
        ]

    assert lanes_used() == [[-1], [-3, -2, -1], [-3]]
    assert lanes_used(turn__lanes="left|left;through|right") == [[-2, -1], [-2], [-3]]


@pytest.mark.parametrize("left_hand", [False, True])
def test_among_equals_a_car_waits_for_its_kerb_side_and_for_oncoming_traffic(plan, left_hand):
    network, _ = plan(crossroads(), left_hand=left_hand)
    near, far = ("west", "east") if left_hand else ("east", "west")
    assert waits_for(network, ("south", "north"), (near, far))
    assert not waits_for(network, ("south", "north"), (far, near))
    assert waits_for(network, ("south", far), ("north", "south"))
    assert not waits_for(network, ("south", "north"), ("north", "south"))
    assert not waits_for(network, ("south", near), (near, far))


def test_a_minor_road_gives_way_unless_a_sign_says_otherwise(plan):
    town = crossroads(south={"highway": "primary"}, north={"highway": "primary"})
    assert waits_for(plan(town)[0], ("east", "west"), ("south", "north"))
    town.node((0, -10), highway="stop")
    network, _ = plan(town)
    assert waits_for(network, ("south", "north"), ("east", "west"))
    (sign,) = network.signals
    assert (sign.kind, sign.forward, sign.junction, round(sign.s_m)) == ("stop", True, 0, 140)


def test_a_roundabout_goes_before_the_main_road_that_enters_it(plan):
    town = OsmMap()
    ring = [(20 * math.cos(k * math.pi / 4), 20 * math.sin(k * math.pi / 4)) for k in range(8)]
    town.area(*ring, highway="residential", junction="roundabout", name="ring")
    town.road(ring[0], (150, 0), highway="primary", name="main")
    assert waits_for(plan(town)[0], ("main", "ring"), ("ring", "ring"))


def test_lights_and_crossings_stand_where_the_map_has_them(plan):
    town = crossroads()
    town.node((0, 0), highway="traffic_signals")
    town.node((10, 0), highway="crossing")
    network, _ = plan(town)
    assert network.junctions[0].has_lights
    assert [(signal.kind, signal.forward, signal.junction) for signal in network.signals] == [
        ("lights", True, 0)
    ] * 4
    (crossing,) = network.crossings
    assert network.roads[crossing.road].to_world(crossing.s_m) == pytest.approx((10, 0, 0), abs=0.05)


@pytest.mark.parametrize(
    ("rule", "last", "tags", "left"),
    [
        ("no_left_turn", 4, {}, {"east", "north", "south"}),
        ("only_straight_on", 3, {}, {"north"}),
        ("no_u_turn", 1, {}, {"east", "north", "west"}),
        ("no_left_turn", 4, {"except": "bicycle;motorcar"}, set(ARMS)),
        ("only_left_turn", 99, {}, set(ARMS)),
    ],
)
def test_a_turn_restriction_takes_connections_away(plan, rule, last, tags, left):
    town = crossroads()
    town.restriction(rule, 1, (0, 0), last, **tags)
    found = turns(plan(town)[0])
    assert {to for source, to in found if source == "south"} == left
    assert len(found) == 12 + len(left)


def test_a_binary_file_gives_the_same_rules(tmp_path):
    town = crossroads()
    town.restriction("no_left_turn", 1, (0, 0), 4)
    town.node((0, -10), highway="give_way", direction="forward")
    job = town.job(tmp_path)
    from_xml = read_town(job)
    with osmium.SimpleWriter(tmp_path / "map.osm.pbf") as writer:
        for element in osmium.FileProcessor(job.path):
            writer.add(element)
    job.path = tmp_path / "map.osm.pbf"
    from_pbf = read_town(job)
    assert (from_pbf.signals, from_pbf.restrictions) == (from_xml.signals, from_xml.restrictions)
    assert len(from_xml.signals) == len(from_xml.restrictions) == 1


def test_the_tour_keeps_to_a_restriction_that_spans_several_ways(plan):
    town = OsmMap()
    first, via = town.road((-200, 0), (-30, 0), name="a"), town.road((-30, 0), (30, 0), name="b")
    last = town.road((30, 0), (200, 0), name="c")
    town.road((-30, 0), (-30, 200), name="d")
    town.road((30, 0), (30, -200), name="e")

    def toured():
        network, tour = plan(town)
        return "".join(network.roads[network.lanes[lane].road].name for lane in tour.path) * 2

    assert "cba" in toured()
    town.restriction("no_straight_on", last, [via], first)
    assert "cba" not in toured() and "cb" in toured()


def test_the_offset_from_a_lane_is_signed_and_follows_a_turn(plan):
    network, _ = plan(crossroads())
    assert network.lane_at((1.0, -80, 0), math.pi / 2).offset_m == pytest.approx(0.5, abs=0.02)
    assert network.lane_at((1.0, -80, 0), -math.pi / 2).offset_m == pytest.approx(2.5, abs=0.02)
    for (way,) in (turns(network)["south", to] for to in ("east", "north", "west")):
        line = network.connection_line(way)
        for s in np.linspace(0, line.length, 9):
            assert network.lane_at(line.to_world(s), line.heading(s)).offset_m == pytest.approx(0, abs=0.05)


@given(st.text("left|;through_rightslight ", max_size=30))
def test_any_arrows_give_each_lane_a_turn(value):
    lanes = rule_tags.arrows(value)
    assert len(lanes) == (value.count("|") + 1 if value else 0) and all(lanes)


SPOT = st.tuples(st.integers(-2, 2), st.integers(-2, 2)).map(lambda spot: (70 * spot[0], 70 * spot[1]))
TAGS = st.sampled_from(
    [{}, {"oneway": "yes"}, {"lanes": 4}, {"highway": "service"}, {"oneway": "-1", "lanes": 3}]
)
WAYS = st.lists(st.tuples(st.lists(SPOT, min_size=2, max_size=4, unique=True), TAGS), min_size=2, max_size=7)
RULE = st.sampled_from(["no_left_turn", "only_straight_on", "no_u_turn"])
WAY = st.integers(1, 7)
RULES = st.lists(st.tuples(RULE, WAY, SPOT | st.lists(WAY, max_size=2), WAY), max_size=8)


@settings(max_examples=25, deadline=None)
@given(WAYS, RULES, st.dictionaries(SPOT, st.sampled_from([*rule_tags.SIGNALS, "crossing"])), st.booleans())
def test_any_map_gives_a_consistent_network_and_lawful_routes(
    tmp_path_factory, ways, rules, marks, left_hand
):
    town = OsmMap()
    for points, tags in ways:
        town.road(*points, **tags)
    for rule in rules:
        town.restriction(*rule)
    for spot, kind in marks.items():
        town.node(spot, highway=kind)
    job = town.job(tmp_path_factory.mktemp("ways"), left_hand=left_hand)
    try:
        network, tour = plan_network(job, read_town(job))
    except UserError as error:
        assert "Export a larger area" in str(error)
        return
    for lane in network.lanes:
        first, last = (lane.start_m, lane.end_m)[:: 1 if lane.forward else -1]
        assert 0 <= first < last <= network.roads[lane.road].length
    for junction in network.junctions:
        for (i, a), (j, b) in combinations(enumerate(junction.connections), 2):
            waiting = (j in a.yields_to) + (i in b.yields_to)
            assert waiting == 1 if a.target == b.target else waiting <= 1
    joining = (joining_route(network, tour, lane.kerbside, lane.start_m) for lane in network.lanes[::3])
    for path in (tour.path * 2, *(route.path for route in joining if route)):
        assert all(following in network.exits(lane) for lane, following in pairwise(path))
        assert network.first_forbidden(path) is None
