"""Heats, with scripted visitors, the hub's logic and the real drive. `checks.heats` is the long version."""

import math

import pytest

from anywheel_renderer.drive.modes.heats import GONE_S, SWITCH_S
from tests.rigs.crowd import Day, Visitor, faults_of


@pytest.fixture(scope="module")
def ring(tmp_path_factory):
    """A lap of about twelve seconds."""
    path = tmp_path_factory.mktemp("ring") / "ring.csv"
    turns = [step * math.tau / 48 for step in range(48)]
    rows = [f"{28 * math.cos(turn):.2f},{28 * math.sin(turn):.2f},6,6" for turn in turns]
    path.write_text("\n".join(["x_m,y_m,w_tr_right_m,w_tr_left_m", *rows]))
    return str(path)


def racing(day, seconds=0.0):
    return lambda: (race := day.display.race) and race.phase == "racing" and race.time_s > seconds


def test_a_small_crowd_gets_through_heats_and_a_final_with_no_host(ring):
    visitors = [
        Visitor("Prompt"),
        Visitor("Gone", leaves="in the queue", answers_s=60),
        Visitor("Clumsy", clumsy=True),
        Visitor("Asleep", sleeps=True, answers_s=4),
        Visitor("Late", arrives_s=20),
    ]
    day = Day(visitors, world=ring, seats=2, rivals=0)
    day.run_until(day.final_is_over, 240)
    assert faults_of(day) == []
    assert [heat.names for heat in day.heats[:2]] == [["Prompt", "Clumsy"], ["Asleep", "Late"]]
    assert day.heats[2].final


def test_the_course_is_known_before_the_first_heat_as_the_gates_and_a_replays_map_need(ring):
    day = Day([Visitor("Ana")], world=ring, seats=1, rivals=0)
    first = day.display.course
    day.run_until(racing(day), 30)
    assert first is not None and first == day.display.course


def test_a_heat_outlasts_a_restart_of_the_hub_and_a_removed_name_leaves_the_screen(ring):
    day = Day([visitor := Visitor("Rude", again=False)], world=ring, seats=1, rivals=0)
    day.run_until(racing(day, 1), 30)
    day.restart()
    day.command("hide_name", player=day.command("info").result["sources"][0]["player"])
    day.run_until(lambda: visitor.results, 60)
    (result,), (standing,) = visitor.results.values(), day.display.race.standings
    assert (result.seconds, result.place, result.rank) == (standing.seconds, 1, 1)
    assert (standing.entrant.name, day.board.results.ranking[0].marks) == ("Panda", ("beginner",))


def test_a_simulator_that_dies_in_a_heat_costs_nobody_their_race(ring):
    day = Day([Visitor("First"), Visitor("Second")], world=ring, seats=1, rivals=0)
    day.run_until(racing(day), 30)
    day.kill_simulator()
    day.run_until(lambda: False, day.time_s + 8)
    day.start_simulator()
    day.run_until(racing(day), 60)
    assert [heat.names for heat in day.heats] == [["First"], ["First"]]


def test_a_phone_that_dies_in_the_race_holds_nothing_up_and_is_first_when_it_is_back(ring):
    visitors = [Visitor("Unlucky"), Visitor("Next", arrives_s=1), Visitor("Last", arrives_s=2)]
    day = Day(visitors, world=ring, seats=1, rivals=0)
    day.run_until(racing(day), 30)
    visitors[0].gone = True
    day.run_until(lambda: day.display.race.phase == "podium", day.time_s + GONE_S + 1)
    assert day.display.race.phase == "podium"
    visitors[0].gone = False
    day.run_until(lambda: False, day.time_s + 1)
    assert (day.queue(), day.board.results.today) == (["Unlucky", "Next", "Last"], ())


def test_a_microbit_joins_with_a_button_and_switches_its_level_by_holding_the_brake(ring):
    day = Day([], world=ring, seats=1, rivals=0)

    def hold(line, seconds):
        until_s = day.time_s + seconds
        day.run_until(lambda: day.serial(line) is None, until_s)

    hold(b"0,0\n", 0.5)
    hold(b"0,-1\n", SWITCH_S / 2)
    hold(b"0,0\n", 0.5)
    assert day.display.heat.beginners == (True,)
    hold(b"0,-1\n", SWITCH_S + 0.5)
    hold(b"0,0\n", 3)
    (standing,) = day.display.race.standings
    assert (standing.entrant.kind, standing.entrant.beginner) == ("microbit", False)


@pytest.mark.long
def test_no_rival_can_win_a_final(ring):
    day = Day([visitor := Visitor("Alone", again=False)], world=ring, seats=2, rivals=1, strength="hard")
    day.run_until(lambda: day.seat().called, 5)
    day.command("result", source="phone:1", contest=day.board.results.contest, seconds=30)
    assert day.command("final", wanted=True).ok
    day.run_until(lambda: visitor.results, 60)
    (result,) = visitor.results.values()
    assert (result.place, result.of, result.champion) == (1, 1, True)
