"""OpenSCENARIO files run as their references and the standard say, or are refused by name."""

import contextlib
import csv
import math
import re
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from anywheel_protocol import UserError
from anywheel_protocol.drive_spec import OWN_COURSE, DriveSpec
from anywheel_renderer.drive.scenarios.run import Run
from anywheel_renderer.drive.scenarios.xosc.expressions import evaluate
from anywheel_renderer.drive.scenarios.xosc.reader import read
from anywheel_renderer.world.road import Road
from tests.rigs import opendrive
from tests.rigs.openscenario import (
    at,
    by_entity,
    by_value,
    event,
    lane_position,
    private,
    scenario,
    speed,
    start,
    tag,
)

ASAM = Path(__file__).parents[4] / "shared/data/asam"
SHARED = ("alks_cut-in", "alks_decelerate", "cut-in", "cut-in_simple", "pedestrian", "slow-lead-vehicle")
WORLD = SimpleNamespace(station_of=lambda _: 0.0, route=Road([[0, 0, 0], [9, 0, 0]], 3.0))
LANES = opendrive.section(*map(opendrive.lane, (1, -1, -2)))
TARGET = tag("TimeToCollisionConditionTarget/EntityRef", entityRef="Other")
NO_EVENT = {"storyboardElementType": "event", "storyboardElementRef": "x", "state": "endTransition"}
STRAIGHT = opendrive.document(opendrive.road(opendrive.geometry(length=600), LANES))


def begin(path, scripted=True, **options):
    spec = DriveSpec(OWN_COURSE, task_options=options, scripted_ego=scripted)
    return Run(read(path, spec), WORLD, car_m=None if scripted else (4.4, 1.9, 1.2))


def until(run, seconds):
    while run.time_s < seconds - 1e-6 and not run.over:
        run.step()
    return run


@pytest.fixture
def play(tmp_path):
    def play(text, seconds, roads=STRAIGHT, **how):
        (tmp_path / "roads.xodr").write_text(roads)
        (tmp_path / "mine.xosc").write_text(text)
        return until(begin(tmp_path / "mine.xosc", **how), seconds)

    return play


@pytest.mark.parametrize("name", SHARED)
def test_every_actor_stays_within_half_a_metre_of_its_reference(name):
    if not ASAM.exists():
        pytest.skip("../shared/data/asam is absent")
    run = begin(ASAM / f"xosc/{name}.xosc")
    with (ASAM / f"expected/{name}.actors.csv").open() as file:
        for row in csv.DictReader(file):
            actor = until(run, float(row["time_s"])).actors[row["name"]]
            assert abs(actor.centre - complex(float(row["x_m"]), float(row["y_m"]))) < 0.5, row
    assert until(run, float(row["time_s"]) + 0.25).over


@pytest.mark.parametrize(
    ("position", "spot", "yaw_deg"),
    [
        ('<LanePosition roadId="1" laneId="1" s="80" offset="0.5"/>', 80 + 2.25j, 180),
        ('<RoadPosition roadId="1" s="80" t="-4"/>', 80 - 4j, 0),
        ('<WorldPosition x="80" y="-30" h="1.5708"/>', 80 - 30j, 90),
        ('<RelativeWorldPosition entityRef="Ego" dx="5" dy="-2"/>', 55 - 3.75j, 0),
        ('<RelativeRoadPosition entityRef="Ego" ds="-20" dt="-3"/>', 30 - 4.75j, 0),
        ('<RelativeLanePosition entityRef="Ego" dLane="1" ds="40"/>', 90 + 1.75j, 180),
        ('<RelativeLanePosition entityRef="Ego" dLane="-1" dsLane="40" offset="1"/>', 90 - 4.25j, 0),
    ],
)
def test_each_kind_of_position(play, position, spot, yaw_deg):
    other = play(scenario(other=start(position, 0)), 0).actors["Other"]
    assert other.at == pytest.approx(spot, abs=0.01)
    assert math.cos(other.yaw - math.radians(yaw_deg)) == pytest.approx(1)


@pytest.mark.parametrize(("arm", "end"), [("arm1", 1.75 + 40j), ("arm2", -40 + 1.75j), ("arm3", -1.75 - 40j)])
def test_a_route_leads_through_a_junction(play, arm, end):
    first, last = lane_position(70, road="arm0"), lane_position(60, 1, arm)
    points = "".join(
        f'<Waypoint routeStrategy="shortest"><Position>{it}</Position></Waypoint>' for it in (first, last)
    )
    route = private(
        f"<RoutingAction><AssignRouteAction><Route>{points}</Route></AssignRouteAction></RoutingAction>"
    )
    reached = by_entity(
        f'<ReachPositionCondition tolerance="0.2"><Position>{last}</Position></ReachPositionCondition>'
    )
    run = play(
        scenario(ego=start(first, 10) + route, other=start(last, 0), stop=reached), 20, opendrive.crossroads()
    )
    assert run.over and run.participant.at == pytest.approx(end, abs=0.3)


@pytest.mark.parametrize(
    ("condition", "seconds"),
    [
        # Ego does 20 m/s from s = 50, and Other 10 m/s from s = 150. Both are 5 m long.
        ('<TimeHeadwayCondition entityRef="Other" value="2" freespace="true" rule="lessThan"/>', 5.5),
        (tag("RelativeDistanceCondition", entityRef="Other", value=30, rule="lessThan"), 7),
        (tag("DistanceCondition", tag("Position", lane_position(120)), value=10, rule="lessThan"), 3),
        (tag("TimeToCollisionCondition", TARGET, value=3, freespace=1, alongRoute=1, rule="lessThan"), 6.5),
        ('<CollisionCondition><EntityRef entityRef="Other"/></CollisionCondition>', 9.5),
        ('<TraveledDistanceCondition value="45"/>', 2.25),
        ('<SpeedCondition value="1" rule="lessThan"/>', 27.5),
        ('<StandStillCondition duration="1"/>', 28.5),
        ('<EndOfRoadCondition duration="2"/>', 29.5),
    ],
    ids=lambda it: str(it)[1:14],
)
def test_each_condition_is_met_when_arithmetic_says(play, condition, seconds):
    assert play(scenario(stop=by_entity(condition)), 40).time_s == pytest.approx(seconds, abs=0.03)


@pytest.mark.parametrize(
    "limits", ["", '<DynamicConstraints maxAcceleration="3" maxDeceleration="6" maxSpeed="40"/>']
)
def test_an_actor_keeps_its_distance(play, limits):
    how = {"entityRef": "Ego", "timeGap": 1.5, "freespace": "true", "continuous": "true"}
    keep = private(tag("LongitudinalAction/LongitudinalDistanceAction", limits, **how))
    run = play(scenario(event(keep)), 20)
    gap = run.gap_to(run.actors["Other"])
    assert (gap.metres, gap.other_mps) == pytest.approx((30, 20), abs=0.2)


@pytest.mark.parametrize(
    ("final", "last_mps"), [("", 20), ('<FinalSpeed><AbsoluteSpeed value="12"/></FinalSpeed>', 12)]
)
def test_a_synchronised_actor_arrives_with_its_master(play, final, last_mps):
    goals = f"<TargetPositionMaster>{lane_position(250)}</TargetPositionMaster>"
    goals += f"<TargetPosition>{lane_position(300)}</TargetPosition>{final}"
    run = play(
        scenario(event(private(f'<SynchronizeAction masterEntityRef="Ego">{goals}</SynchronizeAction>'))), 10
    )
    assert (run.actors["Other"].at.real, run.actors["Other"].speed_mps) == pytest.approx(
        (300, last_mps), abs=0.2
    )


def test_a_timed_trajectory_is_kept_to_and_the_actor_then_drives_on(play):
    vertices = "".join(
        f'<Vertex time="{time}"><Position><WorldPosition x="{x}" y="{y}"/></Position></Vertex>'
        for time, x, y in ((0, 160, -1.75), (2, 200, -5.25), (4, 210, -5.25))
    )
    timing = '<TimeReference><Timing domainAbsoluteRelative="relative" scale="1" offset="0"/></TimeReference>'
    follow = f"<Trajectory><Shape><Polyline>{vertices}</Polyline></Shape></Trajectory>{timing}"
    follow = private(
        f"<RoutingAction><FollowTrajectoryAction>{follow}</FollowTrajectoryAction></RoutingAction>"
    )
    run = play(scenario(event(follow, at(1))), 2)
    assert run.actors["Other"].at == pytest.approx(180 - 3.5j, abs=0.2)
    assert until(run, 7).actors["Other"].at == pytest.approx(220 - 5.25j, abs=0.2)


def test_a_lane_offset_keeps_to_its_acceleration(play):
    how = '<LaneOffsetActionDynamics maxLateralAcc="1.5" dynamicsShape="cubic"/>'
    how += '<LaneOffsetTarget><AbsoluteTargetLaneOffset value="1"/></LaneOffsetTarget>'
    run = play(
        scenario(
            event(private(f"<LateralAction><LaneOffsetAction>{how}</LaneOffsetAction></LateralAction>"))
        ),
        1,
    )
    assert run.actors["Other"].at.imag == pytest.approx(
        -1.25, abs=0.02
    )  # halfway through sqrt(6 / 1.5) seconds


def test_variables_weather_and_entities_change(play):
    weather = '<TimeOfDay dateTime="2020-03-21T23:00:00"/><Weather><Fog visualRange="80"/></Weather>'
    changes = (
        tag("ParameterAction", tag("ModifyAction/Rule/AddValue", value=5), parameterRef="Speed"),
        f"<EnvironmentAction><Environment>{weather}</Environment></EnvironmentAction>",
        '<EntityAction entityRef="Other"><DeleteEntityAction/></EntityAction>',
    )
    events = "".join(
        event(f"<GlobalAction>{it}</GlobalAction>", at(1), name=str(k)) for k, it in enumerate(changes)
    )
    run = play(
        scenario(
            events, stop=by_value('<ParameterCondition parameterRef="Speed" value="25" rule="equalTo"/>')
        ),
        9,
    )
    assert run.time_s == pytest.approx(1, abs=0.03)
    assert (run.weather.darkness, run.weather.visibility_m, run.actors["Other"].visible) == (1, 80, False)


def test_an_option_replaces_a_parameter_and_the_participant_is_not_scripted(play):
    text = scenario(event(speed(0)), actor="Ego")
    assert play(text, 1).participant.speed_mps == 0
    assert play(text, 1, scripted=False, speed="12.5").participant.speed_mps == 12.5


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (
            scenario(event(private(tag("LateralAction/LateralDistanceAction")))),
            "line 1\\d: .*<LateralDistanceAction>",
        ),
        (scenario(event("<GlobalAction><TrafficAction/></GlobalAction>")), "<TrafficAction>"),
        (scenario(event("<UserDefinedAction/>")), "<UserDefinedAction>"),
        (scenario(stop=by_entity('<OffroadCondition duration="1"/>')), "<OffroadCondition>"),
        (scenario(other=start("<GeoPosition/>", 0)), "<GeoPosition>"),
        (scenario().replace('"car"', '"tram"'), 'vehicleCategory="tram"'),
        (
            scenario(event(private("<ControllerAction><AssignControllerAction/></ControllerAction>"))),
            "Other is handed",
        ),
        (scenario(other=start(lane_position(5, -7), 0)), r"no lane -7.*\[-2, -1, 1\]"),
        (scenario(other=start(lane_position(700), 0)), "600.0 m long"),
        (scenario(other=start(lane_position(5), "$Sped")), "no parameter or variable is called Sped"),
        (scenario(other=start(lane_position(5), "${1 / 0}")), "cannot be worked out"),
        (scenario(actor="Nobody"), "no entity is called Nobody"),
        (scenario().replace("Ego", "Host"), "must be called Ego"),
        (scenario().replace("roads.xodr", "..\\lost.xodr"), "lost.xodr is not there"),
        (
            scenario(other='<CatalogReference catalogName="A" entryName="B"/>'),
            "no catalogue A has an entry B",
        ),
        (
            scenario(stop=by_value(tag("StoryboardElementStateCondition", **NO_EVENT))),
            "0 elements of the type event",
        ),
        ("<OpenSCENARIO><Catalog/></OpenSCENARIO>", "not a scenario"),
    ],
    ids=lambda it: it[-24:],
)
def test_what_cannot_be_run_is_refused_by_name(play, text, words):
    with pytest.raises(UserError, match=words):
        play(text, 0)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("-$a * (2 + 1) % 4", "-2"),
        ("round(2.5) + pow($a, 3)", "11"),
        ("not $on or false", "false"),
        ("7 / $a", "3.5"),
    ],
)
def test_expressions(text, value):
    assert evaluate(text, {"a": "2", "on": "true"}) == value


@given(st.text("$a()+-*/%.,e019 _pownt[]'", max_size=24))
def test_any_expression_gives_a_value_or_a_known_fault(text):
    with contextlib.suppress(KeyError, ValueError):
        assert isinstance(evaluate(text, {"a": "2"}), str)


@settings(max_examples=60)
@given(st.data())
def test_a_file_with_any_values_runs_or_gives_a_message(tmp_path_factory, data):
    folder = tmp_path_factory.mktemp("xosc")
    text = scenario(event(speed(3, "linear", 2), by_entity('<SpeedCondition value="1" rule="greaterThan"/>')))
    for _ in range(data.draw(st.integers(1, 3))):
        found = data.draw(st.sampled_from(list(re.finditer(r'="([^"]*)"', text))))
        value = data.draw(st.sampled_from(["", "0", "-1", "0,5", "1e7", "nan", "$", "${", "Other"]))
        text = text[: found.start(1)] + value + text[found.end(1) :]
    (folder / "roads.xodr").write_text(STRAIGHT)
    (folder / "mine.xosc").write_text(text)
    with contextlib.suppress(UserError):
        assert all(
            math.isfinite(abs(it.centre)) for it in until(begin(folder / "mine.xosc"), 0.2).actors.values()
        )
