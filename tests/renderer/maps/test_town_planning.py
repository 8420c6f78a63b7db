"""From a map's ways to streets with heights, and the tour of them."""

import math
from types import SimpleNamespace

import numpy as np
import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st

from anywheel_protocol import UserError
from anywheel_renderer.world.maps.town.planning import plan_network
from anywheel_renderer.world.maps.town.reading import read_town
from anywheel_renderer.world.maps.town.tour import START_M
from anywheel_renderer.world.maps.town.town_map import LEVEL_M
from tests.rigs.osm import OsmMap, square


def planned_town(job):
    network, tour = plan_network(job, read_town(job))
    return SimpleNamespace(roads=network.roads, turning_circles=network.turning_circles, tour=tour)


@pytest.fixture
def plan(tmp_path):
    def planned(town, **options):
        job = town.job(tmp_path, **options)
        network = planned_town(job)
        return network, [note.phrase for note in job.notes if note.phrase.startswith("streets.")]

    return planned


def named(network, name):
    return [road for road in network.roads if road.name == name]


def height(network, name, x, y):
    road = min(named(network, name), key=lambda road: abs(road.from_world(x, y)[1]))
    return road.to_world(road.from_world(x, y)[0])[2]


def grades(road):
    return np.diff(road.points[:, 2]) / np.diff(road.stations)


def steepest(network):
    return max(np.abs(grades(road)).max() for road in network.roads)


def tightest_m(road):
    return 1 / np.abs(road.curvatures()).max()


def crossing(reach_m=200, **tags):
    """High Street runs east, and Low Street north, with no node where they cross."""
    town = OsmMap()
    town.road((0, -200), (0, 200), name="Low")
    town.road((-reach_m, 0), (-15, 0), name="High")
    town.road((-15, 0), (15, 0), name="High", **tags)
    town.road((15, 0), (reach_m, 0), name="High")
    return town


def grid(blocks=3, side_m=120, **tags):
    town = OsmMap()
    marks = [side_m * (i - blocks / 2) for i in range(blocks + 1)]
    for at in marks:
        town.road(*[(x, at) for x in marks], **tags)
        town.road(*[(at, y) for y in marks], **tags)
    return town


def test_ways_are_split_where_they_share_a_node_and_end_on_one_point(plan):
    town = OsmMap()
    town.road((-100, 0), (0, 0), (100, 30), name="High Street", maxspeed=40)
    town.road((0, 0), (0, 100), name="Mill Lane", oneway="yes")
    network, _ = plan(town, left_hand=True)
    (west, east), (lane,) = named(network, "High Street"), named(network, "Mill Lane")
    assert west.points[-1].tolist() == east.points[0].tolist() == lane.points[0].tolist()
    assert (west.lanes, west.one_way, west.left_hand, west.limits[0][1]) == (2, False, True, 40)
    assert lane.one_way


def test_corners_are_rounded_and_straights_have_few_points(plan):
    town = OsmMap()
    town.road(*[(x, 0) for x in range(-200, 1, 10)], (0, 200))
    (road,) = plan(town)[0].roads
    assert tightest_m(road) > 4
    assert len(road.points) < 18


def test_a_roundabout_mapped_as_an_octagon_is_round(plan):
    town = OsmMap()
    ring = [(20 * math.cos(k * math.pi / 4), 20 * math.sin(k * math.pi / 4)) for k in range(8)]
    town.area(*ring, highway="primary", junction="roundabout", name="Circus")
    town.road(ring[0], (150, 0))
    for road in named(plan(town)[0], "Circus"):
        assert np.hypot(*road.line(np.arange(road.length))[:, :2].T) == pytest.approx(20, abs=0.15)


@pytest.mark.parametrize(("tags", "z"), [({"bridge": "yes"}, LEVEL_M), ({"tunnel": "yes"}, -LEVEL_M)])
def test_a_short_bridge_or_tunnel_spreads_gentle_ramps_into_its_street(plan, tags, z):
    network, notes = plan(crossing(**tags))
    assert height(network, "High", 0, 0) == pytest.approx(z)
    assert height(network, "High", 120, 0) == 0
    assert not named(network, "Low")[0].points[:, 2].any()
    assert steepest(network) < 0.1
    assert max(np.abs(np.diff(grades(road))).max(initial=0) for road in named(network, "High")) < 0.05
    assert notes == []


def test_a_bridge_over_no_street_stays_on_the_ground(plan):
    town = OsmMap()
    town.road((-200, 0), (-30, 0))
    town.road((-30, 0), (30, 0), bridge="yes", layer=1)
    town.road((30, 0), (200, 0))
    assert steepest(plan(town)[0]) == 0


def test_a_long_tunnel_is_under_the_ground_though_nothing_crosses_it(plan):
    town = OsmMap()
    town.road((-300, 0), (-100, 0))
    town.road((-100, 0), (100, 0), tunnel="yes", name="Tunnel")
    town.road((100, 0), (300, 0))
    assert named(plan(town)[0], "Tunnel")[0].points[:, 2].max() < -5


def test_a_junction_on_a_ramp_is_level(plan):
    town = crossing(bridge="yes")
    town.road((15, 0), (25, 0), (40, -150), name="Side")
    network, _ = plan(town)
    heights = [height(network, "High", x, 0) for x in (12, 15, 18)] + [height(network, "Side", 19, 0)]
    assert heights == pytest.approx([heights[0]] * 4, abs=0.01)
    assert heights[0] > 4


def test_a_street_that_overlaps_a_ramp_climbs_with_it(plan):
    town = crossing(bridge="yes")
    town.road((200, 4), (35, 4), (25, 40), (25, 200), name="Slip")
    network, _ = plan(town)
    assert height(network, "Slip", 50, 4) > 1
    for x in range(45, 120, 5):
        assert height(network, "Slip", x, 4) == pytest.approx(height(network, "High", x, 0), abs=0.06)


def test_a_bridge_with_no_room_for_ramps_is_dropped_and_noted(plan):
    town = OsmMap()
    town.road((0, -200), (0, -14), (0, 14), (0, 200))
    town.road((0, -14), (-18, 0))
    town.road((-18, 0), (18, 0), bridge="yes", name="Bridge")
    town.road((18, 0), (0, 14))
    network, notes = plan(town)
    assert not named(network, "Bridge")
    assert notes == ["streets.dropped"]


def test_a_tunnel_that_leads_nowhere_is_dropped(plan):
    town = grid()
    town.road((180, 180), (300, 300), tunnel="yes", name="Garage")
    network, notes = plan(town)
    assert not named(network, "Garage")
    assert notes == ["streets.dropped"]


@pytest.mark.parametrize("left_hand", [False, True])
def test_the_tour_of_one_road_keeps_to_its_side_and_turns_round_at_both_ends(plan, left_hand):
    town = OsmMap()
    town.road((-200, 0), (200, 0), highway="secondary", width=8, maxspeed=60)
    network, _ = plan(town, left_hand=left_hand)
    tour = network.tour
    middle = np.abs(tour.points[:, 0]) < 150
    eastward = np.cos(tour.headings[middle])
    assert tour.points[middle, 1] == pytest.approx(eastward * (2 if left_hand else -2), abs=0.05)
    assert tour.limits_mps(tour.stations[middle]) == pytest.approx(60 / 3.6)
    assert tour.closed
    assert len(network.turning_circles) == 2
    assert tightest_m(tour) > 5.3


def test_the_tour_covers_kilometres_and_obeys_one_way_streets(plan):
    town = grid(blocks=4)
    town.road((-120, -120), (0, 0), (120, 120), oneway="yes", highway="primary")
    tour = plan(town)[0].tour
    x, y, _ = tour.points.T
    diagonal = (np.abs(x - y) < 5) & (np.abs(x) > 30) & (np.abs(x) < 90)
    assert diagonal.any()
    assert np.cos(tour.headings[diagonal] - math.pi / 4).min() > 0.99
    assert tour.length > 4000


def test_the_tour_keeps_out_of_a_dead_end_that_has_no_room_to_turn(plan):
    town = grid()
    town.road((180, 60), (260, 60))
    for x in (205, 245):
        for y in (35, 85):
            town.area(*square(x, y, 20), building="yes")
    network, _ = plan(town)
    assert network.turning_circles == []
    assert network.tour.points[:, 0].max() < 186


def test_a_dual_carriageway_that_runs_off_the_map_is_toured_lawfully(plan):
    town = OsmMap()
    town.road((-400, -6), (400, -6), highway="trunk", oneway="yes")
    town.road((400, 6), (-400, 6), highway="trunk", oneway="yes")
    network, notes = plan(town, radius_m=300)
    middle = np.abs(network.tour.points[:, 0]) < 200
    assert (np.cos(network.tour.headings[middle]) * network.tour.points[middle, 1]).max() < -5
    assert notes == []


def test_a_lone_one_way_street_is_driven_both_ways_and_the_summary_says_so(plan):
    town = OsmMap()
    town.road((-200, 0), (200, 0), oneway="yes")
    network, notes = plan(town)
    assert network.tour.length > 700
    assert notes == ["streets.wrong_way"]


def test_cars_start_on_a_straight_among_buildings_in_the_largest_part(plan):
    town = grid()
    town.road((-20, 0), (20, 0), highway="primary")
    for x in (-30, 0, 30):
        for y in (45, 75):
            town.area(*square(x, y, 7), building="house")
    network, _ = plan(town)
    start = START_M
    x, y, _ = network.tour.to_world(start)
    assert abs(x) < 40
    assert abs(y - 60) < 3
    assert abs(math.sin(network.tour.heading(start - 30))) < 0.02


SPOT = st.tuples(st.integers(-4, 4), st.integers(-4, 4)).map(lambda spot: (45 * spot[0], 45 * spot[1]))
TAGS = st.sampled_from(
    [{}, {}, {"oneway": "yes"}, {"bridge": "yes"}, {"tunnel": "yes"}, {"highway": "primary"}]
)


@settings(max_examples=25, deadline=None)
@given(st.lists(st.tuples(st.lists(SPOT, min_size=2, max_size=4, unique=True), TAGS), min_size=1, max_size=7))
def test_any_mix_of_ways_gives_drivable_streets_and_a_tour_on_them(tmp_path_factory, ways):
    town = OsmMap()
    for points, tags in ways:
        town.road(*points, **tags)
    job = town.job(tmp_path_factory.mktemp("ways"))
    try:
        network = planned_town(job)
    except UserError as error:
        assert "Export a larger area" in str(error)
        return
    assert steepest(network) < 0.17
    assert tightest_m(network.tour) > 5
    paving = [shapely.LineString(r.points[:, :2]).buffer(r.width(0) / 2) for r in network.roads]
    paving += [shapely.Point(c.centre[:2]).buffer(c.radius_m) for c in network.turning_circles]
    assert shapely.distance(shapely.union_all(paving), shapely.points(network.tour.points[:, :2])).max() < 4
