"""A scenario's file and the study round it agree on the weather, the hazards and the speed."""

import pytest
from msgspec.structs import replace

from anywheel_protocol import UserError
from anywheel_renderer.drive.scenarios.course import ScenarioCourse, ScenarioPresentation
from anywheel_renderer.drive.scenarios.rehearsal import rehearse
from anywheel_renderer.drive.state import TaskState
from anywheel_renderer.world.weather import Weather
from tests.rigs import opendrive
from tests.rigs.openscenario import at, by_entity, event, lane_position, scenario, speed, start, tag
from tests.rigs.scenarios import spec_of, write

TWO_EVENTS = event(speed(12), at(1), "sets off") + event(speed(0), at(2), "stops")


@pytest.fixture
def xosc(tmp_path):
    def spec(text, **options):
        road = opendrive.road(opendrive.geometry(length=300, start=5e5 + 54e5j))
        (tmp_path / "roads.xodr").write_text(opendrive.document(road))
        (tmp_path / "mine.xosc").write_text(text)
        return spec_of(tmp_path / "mine.xosc", **options)

    return spec


def test_a_conditions_fog_overrules_the_clear_air_that_a_file_begins_with(xosc):
    fog = tag("GlobalAction/EnvironmentAction/Environment/Weather/Fog", visualRange=100_000)
    spec = xosc(scenario(stop=at(1)).replace("<Actions>", f"<Actions>{fog}"))
    found = rehearse(replace(spec, weather="fog"), quiet=True)
    assert found.run.weather.visibility_m == Weather.named("day", "fog").visibility_m
    assert found.facts()["changes"] == []


def test_a_rehearsal_tells_what_a_file_changes_of_the_light_and_weather(tmp_path):
    path = write(tmp_path, 'time = "night"\nweather = "fog"\nend = { trigger = "time", at_s = 1 }')
    assert rehearse(spec_of(path), quiet=True).facts()["changes"] == ["time", "visibility_m", "weather"]
    found = rehearse(replace(spec_of(path), time="dusk"), quiet=True)
    assert (found.run.weather.darkness, found.facts()["changes"]) == (0.5, ["visibility_m", "weather"])


def test_hazards_that_cut_each_other_short_are_warned_of_and_can_be_chosen(xosc):
    text = scenario(TWO_EVENTS, stop=at(3))
    (warning,) = rehearse(xosc(text), quiet=True).warnings()
    assert "stops began 1.0 s after sets_off" in warning
    facts = rehearse(xosc(text, hazards="sets off"), quiet=True).facts()
    assert [it["hazard"] for it in facts["events"]] == [True, False]
    assert (facts["warnings"], facts["task_options"]["hazards"]) == ([], "sets off")
    with pytest.raises(UserError, match=r"names stop, .*: sets off, stops"):
        rehearse(xosc(text, hazards="sets off,stop"), quiet=True)


def test_a_participant_at_rest_is_asked_for_the_speed_that_the_file_would_give_them(xosc):
    far = by_entity(tag("TraveledDistanceCondition", value=25))
    text = scenario(event(speed(15), at(0)), actor="Ego", ego=start(lane_position(50), 0), stop=far)
    found = rehearse(xosc(text), quiet=True)
    assert (found.run.wanted_mps, found.run.time_s) == pytest.approx((15, 5), abs=0.05)


def test_an_actor_on_the_participant_and_a_hazard_that_cannot_be_timed_are_warned_of(tmp_path):
    text = """
        actors = { van = { kind = "van", at_m = 2 }, beside = { at_m = 0, lane = 2 } }
        [[events]]
        name = "late"
        when = { trigger = "ttc", actor = "van", below_s = 3 }
        hazard = "van"
        measured_s = 1
        do = { action = "sound" , sound = "beep" }
    """
    first, second = rehearse(spec_of(write(tmp_path, text)), quiet=True).warnings()
    assert "at once: van." in first
    assert "not timed to the participant: late." in second
    with pytest.raises(UserError, match="Did you mean ttc"):
        rehearse(spec_of(write(tmp_path, text.replace("ttc", "time to collision"))), quiet=True)


def test_an_openscenario_file_is_refused_in_another_world(xosc):
    with pytest.raises(UserError, match="line 3: every position"):
        rehearse(replace(xosc(scenario()), world="motorway"), quiet=True)


def test_the_participant_is_told_neither_the_files_name_nor_to_drive_at_no_speed(xosc):
    run = rehearse(spec := xosc(scenario(stop=at(1)), Speed=0), quiet=True).run
    card = ScenarioPresentation(ScenarioCourse(run), spec).display(TaskState(), 0, None).card
    assert card.title == "Driving"
    assert "km/h" not in str(card)
