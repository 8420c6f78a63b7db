"""OpenDRIVE files become networks in their own coordinates, and worlds that can be driven."""

import contextlib
import csv
import io
import math
import re
from pathlib import Path

import numpy as np
import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st

from anywheel_protocol import UserError
from anywheel_renderer.drive.drive import Drive
from anywheel_renderer.drive.telemetry import telemetry_row
from anywheel_renderer.drive.worlds import summary
from anywheel_renderer.plans.lane_table import lane_table
from anywheel_renderer.world.maps.opendrive.build import plan
from anywheel_renderer.world.maps.opendrive.reading import parse_opendrive, read_opendrive
from anywheel_renderer.world.maps.opendrive.tour import plan_tour
from tests.rigs.opendrive import crossroads, document, flyover, geometry, lane, road, section

ASAM = Path(__file__).parents[4] / "shared/data/asam"
SHARED = ["curves_elevation", "e6mini", "fabriksgatan", "fabriksgatan_traffic_lights"]
SHARED += ["straight_500m", "straight_500m_signs", "two_plus_one"]


def network_of(text):
    return plan(parse_opendrive([text.encode()]))[0]


def table_of(network):
    lanes = {}
    for row in csv.DictReader(io.StringIO(lane_table(network).decode())):
        figures = [float(row[key]) for key in ("s_m", "x_m", "y_m", "z_m")]
        lanes.setdefault((row["road"], int(row["lane"])), []).append(figures)
    return {key: np.array(rows) for key, rows in lanes.items()}


def point_at(rows, s):
    return [np.interp(s, rows[:, 0], axis) for axis in rows.T[1:]]


def signal(code, s=85, more=""):
    return f'<signals><signal s="{s}" t="-5" type="{code}" orientation="+" {more}/></signals>'


@pytest.mark.parametrize("name", SHARED)
def test_the_lane_table_is_within_2_cm_of_the_reference_points(name):
    if not ASAM.exists():
        pytest.skip("../shared/data/asam is absent")
    network = plan(read_opendrive(ASAM / f"xodr/{name}.xodr"))[0]
    lanes = table_of(network)
    with (ASAM / f"expected/{name}.lanes.csv").open() as file:
        for row in csv.DictReader(file):
            found = point_at(lanes[row["road"], int(row["lane"])], float(row["s_m"]))
            assert math.dist(found, [float(row[key]) for key in ("x_m", "y_m", "z_m")]) < 0.02, row
    assert all(part.successors for part in network.lanes)
    assert plan_tour(network).closed


@pytest.mark.parametrize(
    ("shape", "length", "end"),
    [
        ('<arc curvature="0.02"/>', 25 * math.pi, (50, 50)),
        # Fresnel's integrals at 1 are 0.779893 and 0.438259.
        (f'<spiral curvStart="0" curvEnd="{math.pi / 100}"/>', 100, (77.9893, 43.8259)),
        # The parabola v = u²/100 is 57.3897 long as far as u = 50.
        ('<poly3 a="0" b="0" c="0.01" d="0"/>', 57.3897, (50, 25)),
        ('<paramPoly3 bU="50" cV="25" pRange="normalized"/>', 57.3897, (50, 25)),
        ('<paramPoly3 bU="0.871237" cV="0.00759055" pRange="arcLength"/>', 57.3897, (50, 25)),
    ],
)
def test_each_geometry_ends_where_its_formula_says(shape, length, end):
    file = parse_opendrive([document(road(geometry(shape, length))).encode()])
    assert file.roads["1"].reference[-1, 1:3] == pytest.approx(end, abs=0.002)


def test_widths_lie_in_the_banked_plane_unless_a_lane_is_level():
    level = lane(2).replace("<lane ", '<lane level="true" ')
    bordered = '<lane id="-1" type="driving"><border sOffset="0" a="-4"/></lane>'
    banking = f'<lateralProfile><superelevation s="0" a="{math.pi / 6}"/></lateralProfile>'
    lanes = table_of(network_of(document(road(lanes=section(level, lane(1), bordered), more=banking))))
    cos = math.sqrt(3) / 2
    assert point_at(lanes["1", -1], 50) == pytest.approx([50, -2 * cos, -1], abs=0.002)
    assert point_at(lanes["1", 2], 50) == pytest.approx([50, 3.5 * cos + 1.75, 1.75], abs=0.002)


@pytest.mark.parametrize(("rule", "side"), [("RHT", -1), ("LHT", 1)])
def test_traffic_keeps_to_the_side_that_the_file_names(rule, side):
    network = network_of(crossroads(rule=rule))
    eastbound = network.lane_at((-50, 0, 0), 0.0)
    assert network.lane_pose(eastbound.lane, eastbound.s_m).y == pytest.approx(1.75 * side)
    assert sorted(way.turn for way in network.junctions[0].connections) == sorted(
        ["left", "right", "straight"] * 4
    )


def test_signals_signs_crossings_and_priorities_are_kept():
    arms = (
        signal("1000001", more='dynamic="yes"'),
        signal("206"),
        signal("1000002"),
        signal("R2-1", 10, 'value="25"'),
    )
    network = network_of(crossroads(on_arm=arms, rules='<priority high="from1to3" low="from0to2"/>'))
    assert [(it.kind, it.road, it.junction) for it in network.signals] == [("lights", 0, 0), ("stop", 1, 0)]
    assert [(it.road, round(it.s_m)) for it in network.crossings] == [(2, 85)]
    assert network.roads[3].limits_kmh(np.array([5, 50])) == pytest.approx([90, 40.2], abs=0.1)
    assert sorted({round(abs(path[0][1]), 2) for path in network.footpaths}) == [5, 100]
    ways = network.junctions[0].connections
    number = {way.survey.road: i for i, way in enumerate(ways)}
    assert number["from1to3"] in ways[number["from0to2"]].yields_to
    assert number["from1to3"] not in ways[number["from2to0"]].yields_to


def test_a_lane_that_ends_merges_smoothly_and_gives_way():
    closing = lane(-1, width='a="3.5" c="-0.0042" d="0.000056"')
    shift = '<laneOffset s="0" a="0"/><laneOffset s="100" c="-0.0042" d="0.000056"/>'
    shift += '<laneOffset s="150" a="-3.5"/>'
    lanes = shift + section(lane(-1), lane(-2)) + section(closing, lane(-2), s=100) + section(lane(-1), s=150)
    network = network_of(document(road(lanes=lanes)))
    keeping, merging = network.junction_ahead(network.lanes_of(1, True)[0]).connections
    assert (keeping.yields_to, merging.yields_to) == ([], [0])
    line = network.connection_line(merging)
    assert line.points[[0, -1], 1] == pytest.approx([-1.9, -5.25], abs=0.3)
    assert np.abs(line.curvatures()).max() < 0.03
    assert not plan_tour(network).closed


def test_a_one_way_road_may_run_against_its_reference_line():
    network = network_of(document(road(lanes=section(lane(2), lane(1)))))
    pose = network.lane_pose(0, 50)
    assert (pose.x, pose.y, math.cos(pose.yaw)) == pytest.approx((150, 5.25, -1))
    assert point_at(table_of(network)["1", 2], 50) == pytest.approx([50, 5.25, 0], abs=0.002)


def test_a_file_in_utm_is_driven_and_logged_in_its_own_coordinates(tmp_path):
    arms = signal("999"), '<objects><object type="obstacle" s="5" t="9"/></objects>', "", ""
    path = tmp_path / "Lab.XODR"
    path.write_text(crossroads(678_230 + 5_403_120j, on_arm=arms).replace("\n", "\r\n"), "utf-8-sig")
    drive = Drive(path, autopilot=True)
    assert "Skipped: signal 999 (1), object obstacle (1)" in summary(drive.world)
    assert point_at(table_of(drive.world.network)["arm0", -1], 0)[:2] == pytest.approx(
        [678_330, 5_403_121.75], abs=0.01
    )
    state = drive.step(seconds=12)
    car = state.cars[0]
    assert math.dist(telemetry_row(state)[:2], (678_230, 5_403_120)) < 100
    assert (car.motion.collisions, drive.stats()["off_road_fraction"]) == (0, 0)
    assert car.motion.distance_m > 80


def test_a_road_over_another_is_a_bridge_with_both_left_clear(tmp_path):
    (path := tmp_path / "flyover.xodr").write_text(flyover())
    world = Drive(path).world
    for i, part in enumerate(world.network.lanes):
        line = world.network.lane_line(i, np.arange(1.0, world.network.roads[part.road].length - 1, 2.0))
        heights = [world.ground.under(x, y, z + 3)[0] for x, y, z in line.tolist()]
        assert heights == pytest.approx(line[:, 2], abs=0.03)
    assert (
        shapely.distance(shapely.LineString(line[:, :2]), shapely.points(world.obstacles.posts[:, :2])).min()
        > 5
    )


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (document(), "no driving lane"),
        (document(road(lanes=section(lane(-1, "sidewalk")))), "no driving lane"),
        (
            document(road(geometry(heading="nan"))),
            "in road 1, which ends on line 6, the hdg of a <geometry> is 'nan'",
        ),
        (document(road(geometry("<wiggle/>"))), "no line, arc, spiral"),
        (document(road(), road()), "already that of another"),
        (document(road(geometry(length=9e7))), "limit of 150 km"),
        (document(road(geometry() + geometry(s=9e7))), "leave a gap"),
        (document(road(), road(geometry(start=5e4j), name="2")), "more than 20 km"),
        (document(road(lanes=section(lane(-1, width='a="3" d="1"')))), "over 200 m wide"),
        (document(road(lanes=section(*map(lane, range(1, 60))))), "more than 40 lanes"),
        (document(road())[:-40], "cut short|ends"),
    ],
    ids=lambda text: text[:20],
)
def test_a_bad_file_is_refused_with_its_cause(text, words):
    with pytest.raises(UserError, match=words):
        network_of(text)


@settings(max_examples=120)
@given(st.data())
def test_a_file_with_any_values_gives_a_sound_network_or_a_message(data):
    text = data.draw(
        st.sampled_from([flyover(), document(road(geometry('<paramPoly3 bU="50" cV="25"/>', 57)))])
    )
    values = ["", "0", "-1", "1e-9", "0,5", "7", "-300", "1e7", "inf", "x", "LHT"]
    for _ in range(data.draw(st.integers(1, 4))):
        found = data.draw(st.sampled_from(list(re.finditer(r'="([^"]*)"', text))))
        text = text[: found.start(1)] + data.draw(st.sampled_from(values)) + text[found.end(1) :]
    with contextlib.suppress(UserError):
        route = plan_tour(network_of(text))
        assert np.isfinite(route.points).all()
        assert (np.diff(route.stations) > 0).all()
