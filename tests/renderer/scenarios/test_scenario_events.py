"""Each trigger and action, with no physics."""

import math
from pathlib import Path

import pytest
from pytest import approx

from anywheel_renderer.drive.scenarios.places import lane_of
from tests.rigs.scenarios import Scripted, write

STEP_S = 1.01 / 120
CARS = """
participant = { kmh = 90 }
actors.lead = { gap_m = 100, kmh = 54 }
"""


@pytest.fixture
def scripted(tmp_path):
    def start(*events, head=CARS, **options):
        text = head + "".join(f"\n[[events]]\n{event}" for event in events)
        return Scripted(write(tmp_path, text), **options)

    return start


def marker(when, name="it"):
    return f'name = "{name}"\n{when}\ndo = {{ action = "marker", name = "{name}" }}'


@pytest.mark.parametrize(
    ("trigger", "time_s"),
    [
        ('trigger = "time", at_s = 1.5', 1.5),
        ('trigger = "time", at_s = 1.5, delay_s = 2', 3.5),
        ('trigger = "place", at_m = 50', 2.0),
        ('trigger = "place", actor = "lead", at_m = 134.4', 2.0),
        ('trigger = "gap", actor = "lead", below_m = 70', 3.0),
        ('trigger = "gap", actor = "participant", ahead_of = "lead", above_m = -70', 3.0),
        ('trigger = "headway", actor = "lead", below_s = 2', 5.0),
        ('trigger = "ttc", actor = "lead", below_s = 3', 7.0),  # 30 m, at 25 against 15 m/s
        ('trigger = "speed", above_kmh = 89, below_kmh = 90', 0.0),
        ('trigger = "lane", lane = 1', 0.0),
        ('trigger = "manual"', 0.0),
    ],
)
def test_a_trigger_holds_at_its_moment(scripted, trigger, time_s):
    times_s = scripted(marker(f"when = {{ {trigger} }}")).until(8).times_s
    assert times_s["marker:it"] == approx(time_s, abs=STEP_S)


@pytest.mark.parametrize(
    "trigger",
    [
        'trigger = "ttc", actor = "participant", ahead_of = "lead", below_s = 100',
        'trigger = "speed", actor = "lead", above_kmh = 54',
        'trigger = "lane", lane = 2',
        'trigger = "brake"',
        'trigger = "collision"',
    ],
)
def test_a_trigger_that_is_false_starts_nothing(scripted, trigger):
    assert scripted(marker(f"when = {{ {trigger} }}")).until(2).times_s == {}


def test_when_needs_all_and_when_any_needs_one(scripted):
    both = '[{ trigger = "time", at_s = 1 }, { trigger = "time", at_s = 2 }]'
    times_s = scripted(marker(f"when = {both}", "all"), marker(f"when_any = {both}", "any")).until(3).times_s
    assert (times_s["marker:all"], times_s["marker:any"]) == (2, 1)


def test_events_follow_each_other_and_the_run_ends_after_the_last(scripted):
    brake = 'name = "stop"\ndo = { action = "speed", actor = "lead", kmh = 0, rate_mps2 = 5 }'
    began = marker('when = { trigger = "event", event = "stop", state = "began", delay_s = 1 }', "began")
    done = scripted(brake, began, marker('when = { trigger = "event", event = "stop" }', "ended")).until(60)
    assert (done.times_s["marker:began"], done.times_s["marker:ended"]) == approx((1, 3), abs=STEP_S)
    assert done["lead"].travelled_m == approx(15**2 / 2 / 5, abs=0.1)
    assert done.run.over
    assert done.run.time_s == approx(6, abs=0.03)


def test_the_run_outlasts_the_measuring_of_a_hazard(scripted):
    done = scripted('name = "a"\nhazard = "lead"\nmeasured_s = 4\ndo = []').until(60)
    assert (done.times_s["hazard:a"], done.times_s["hazard_end"], done.run.time_s) == approx(
        (0, 4, 7), abs=0.03
    )


def test_an_event_repeats_with_waits_that_the_seed_draws(scripted):
    event = 'name = "beep"\nrepeat = 3\ndo = [{ action = "sound" }, { action = "wait", seconds = [1, 2] }]'
    first, again, other = (scripted(event, seed=seed).until(20) for seed in (1, 1, 2))
    assert first.run.sounds == ["beep"] * 3
    assert 1 <= first.times_s["event:beep#3"] - first.times_s["event:beep#2"] <= 2.02
    assert first.times_s == again.times_s != other.times_s


def test_until_stops_an_event_and_end_stops_the_run(scripted):
    slow = 'until = { trigger = "time", at_s = 2 }\ndo = { action = "speed", actor = "lead", kmh = 0 }'
    done = scripted(slow, 'when = { trigger = "time", at_s = 4 }\ndo = { action = "end" }').until(60)
    assert (done["lead"].speed_mps, done.run.time_s) == approx((15 - 2 * 2, 4), abs=0.02)


def test_a_later_speed_takes_over_from_a_varying_one(scripted):
    vary = 'do = { action = "vary_speed", actor = "lead", kmh = 54, by_kmh = 9, period_s = 8 }'
    match = 'do = { action = "speed", actor = "lead", kmh = -18, relative_to = "participant", seconds = 1 }'
    running = scripted(vary, f'when = {{ trigger = "time", at_s = 6 }}\n{match}')
    assert [running.until(time_s)["lead"].speed_mps for time_s in (2, 6, 9)] == approx(
        [17.5, 12.5, 20], abs=0.03
    )


@pytest.mark.parametrize(("gap", "gap_m"), [("gap_s = 2", 50), ("gap_m = -10", -10)])
def test_an_actor_keeps_a_gap(scripted, gap, gap_m):
    run = scripted(f'do = {{ action = "keep_gap", actor = "lead", {gap} }}').until(25).run
    found = run.gap_to(run.actor("lead"))
    assert (found.metres if found.ahead else -found.metres) == approx(gap_m, abs=0.2)


def test_a_lane_change_is_indicated_and_ends_in_the_lane(scripted):
    running = scripted('do = { action = "lane_change", actor = "lead", lane = 2, seconds = 2 }')
    lead = running.until(1)["lead"]
    assert (lead.offset_m, lead.signal) == (approx(-3.75 / 2), "left")
    assert math.sin(lead.yaw) * 15 == approx(3.75 / 2 * math.pi / 2, abs=0.01)
    running.until(2.1)
    assert (lead.offset_m, lead.yaw, lead.signal) == (approx(0), approx(0), "off")


def test_an_actor_follows_a_path_and_stops(scripted):
    path = "points = [{ at_m = 30, lane = 1 }, { at_m = 30, lane = 3 }], kmh = 36"
    head = 'actors.dog = { kind = "person", at_m = 20 }'
    running = scripted(f'name = "run"\ndo = {{ action = "path", actor = "dog", {path} }}', head=head)
    start = running["dog"].at
    assert running.until(1.5)["dog"].at - start == approx(10 + 5j, abs=0.01)
    assert running.until(3)["dog"].at - start == approx(10 + 7.5j, abs=0.01)
    assert (running["dog"].speed_mps, lane_of(running.run, running["dog"])) == (0, 3)


@pytest.mark.parametrize("kmh", [30, 70])
def test_someone_who_crosses_meets_the_car_at_any_speed(scripted, kmh):
    head = 'actors.child = { kind = "person", gap_s = 3, lane = 0, heading_deg = 90 }'
    head += f"\nparticipant.kmh = {kmh}"
    running = scripted('do = { action = "cross", actor = "child", meet = true }', head=head).until(3)
    assert running.run.gap_to(running["child"]).metres == approx(0, abs=0.05)
    assert running["child"].offset_m == approx(running["participant"].offset_m, abs=0.02)
    assert running.until(30)["child"].offset_m == approx(7.5, abs=0.02)


def test_an_actor_appears_at_a_time_ahead_even_in_a_bend(scripted):
    head = 'participant = { kmh = 130, at_m = 3000 }\nactors.van = { kind = "van", hidden = true }'
    appear = '{ action = "appear", actor = "van", place = { gap_s = 10 } }, { action = "wait", seconds = 1 }'
    running = scripted(f'do = [{appear}, {{ action = "disappear", actor = "van" }}]', head=head)
    assert running.run.lead() is None
    assert running.until(0.5).run.lead()[1].ttc_s == approx(9.5, abs=0.005)
    assert running.until(1.1).run.lead() is None


def test_an_oncoming_car_closes_at_both_speeds(scripted):
    head = "participant.kmh = 36\nactors.other = { gap_m = 90, lane = 2, heading_deg = 180, kmh = 72 }"
    run = scripted(marker(""), head=head).until(1).run
    assert run.gap_to(run.actor("other")).ttc_s == approx(2)
    assert run.lead() is None


def test_fog_comes_in_gradually(scripted):
    fog = 'do = { action = "weather", visibility_m = 50, seconds = 2 }'
    running = scripted(fog, head=f'time = "dusk"\n{CARS}')
    assert running.run.weather.changeable
    assert running.until(1.01).run.weather.visibility_m == approx(100)
    assert (running.until(2.1).run.weather.visibility_m, running.run.weather.darkness) == (50, 0.5)


def test_a_python_file_adds_a_trigger_and_an_action(tmp_path):
    lab = Path(__file__).parents[3] / "examples/scenarios/lab.py"
    text = f"""extensions = ['{lab}']
    participant = {{ kmh = 50, start_kmh = 90 }}
    actors.lead = {{ gap_m = 100, kmh = 54 }}
    [[events]]
    when = {{ trigger = "speeding", by_kmh = 30 }}
    do = {{ action = "weave", actor = "lead", metres = 1 }}
    """
    assert Scripted(write(tmp_path, text)).until(1)["lead"].offset_m == approx(-3.75 + 1, abs=0.01)
