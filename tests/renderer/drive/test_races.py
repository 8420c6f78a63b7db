"""A race from its lobby to its podium, its rivals, and its recording."""

import math
from contextlib import closing

import pytest

from anywheel_protocol import Reading
from anywheel_renderer.drive.drive import Drive
from anywheel_renderer.drive.modes.race import GONE_S, LOBBY_S, PODIUM_S
from anywheel_renderer.drive.racing.race import Rules
from anywheel_renderer.drive.racing.state import Entrant
from anywheel_renderer.scenes.drive.recording.header import stored_cars, stored_spec
from anywheel_renderer.scenes.replay.playback import Playback
from anywheel_renderer.scenes.replay.tape import Tape
from tests.rigs.racers import charge_of, good_driver, holding, play, seat_state, started, write_town
from tests.rigs.recorded_drive import RecordedDrive

IDLE, GO = holding(), holding(throttle=1.0)


@pytest.fixture(scope="module")
def block(tmp_path_factory):
    """A town whose only circuit is 320 m long."""
    return write_town(tmp_path_factory.mktemp("block"), blocks=1, block_m=80)


def shown(drive):
    return drive.state().display.race


def test_the_lights_wait_for_every_player_and_hold_the_cars(proving_ground):
    drive = Drive(proving_ground, race=1, seats=2, rivals=0)
    grid = [car.pose for car in drive.seated]
    play(drive, 1.5, GO, IDLE)
    race = shown(drive)
    assert [(it.entrant.name, it.entrant.kind, it.ready) for it in race.standings] == [
        ("P0", "phone", True),
        ("P1", "phone", False),
    ]
    assert (race.phase, race.left_s) == ("lobby", pytest.approx(LOBBY_S - 1.5, abs=0.05))

    lights = []
    while shown(drive).phase != "racing":
        play(drive, 0.1, GO, GO)
        lights.append(shown(drive).lights)
    assert [n for i, n in enumerate(lights) if n != lights[i - 1]] == [1, 2, 3, 0]
    assert all(
        math.dist((it.x, it.y), car.body.position()[:2]) < 0.1
        for it, car in zip(grid, drive.seated, strict=True)
    )


def test_a_rival_takes_the_seat_that_is_still_empty_when_the_lobby_closes(proving_ground):
    drive = Drive(proving_ground, race=1, seats=2, rivals=0)
    assert play(drive, 30, GO, until=lambda: drive.mode.race.phase == "lights") == pytest.approx(
        LOBBY_S, abs=0.1
    )
    assert [it.entrant.is_rival for it in shown(drive).standings] == [False, True]


def test_the_brake_switches_a_players_level_and_a_newcomer_starts_afresh(proving_ground):
    drive = Drive(proving_ground, race=1, seats=2, rivals=0)
    for controls in ({}, {"brake": 1.0}, {"throttle": 1.0}, {"brake": 1.0}):
        play(drive, 0.1, holding(**controls))
    own = shown(drive).of_seat(0)
    assert own.entrant.beginner and own.ready
    drive.receive(Reading(True, seats=[seat_state(0, "Other", "gamepad", raw={"wheel_deg": 0.0})]), {})
    own = shown(drive).of_seat(0)
    assert (own.entrant.kind, own.entrant.beginner, own.ready, shown(drive).left_s) == (
        "wheel",
        False,
        False,
        None,
    )


@pytest.mark.parametrize("seats", [1, 8])
def test_the_fullest_grid_has_room_and_a_name_and_a_colour_for_each(block, seats):
    drive = Drive(block, race=1, seats=seats, rivals=11, autopilot=True)
    entrants = [it.entrant for it in shown(drive).standings]
    assert len({it.name for it in entrants}) == len({it.colour for it in entrants}) == seats + 11
    play(drive, 0.1)
    assert [car.motion.collisions for car in drive.state().cars] == [0] * (seats + 11)
    assert all(it.along_m < 0 for it in shown(drive).standings)


def test_a_race_is_timed_and_ranked_replays_exactly_and_ends_in_a_new_lobby(block, tmp_path):
    path = tmp_path / "race.awr"
    with closing(RecordedDrive(path, world=block, race=1, rivals=2, strength="hard", beginner=True)) as live:
        drive, seen = live.drive, {}
        while drive.mode.race.phase != "podium":
            live.hold(1.0, {"throttle": 1.0, "presses": {"reset": int(drive.steps == 8 * 360)}})
            seen[drive.steps] = drive.state().display
    results = shown(drive).standings
    assert [(it.place, it.entrant.is_rival) for it in results] == [(1, True), (2, True), (3, False)]
    assert 15 < results[0].seconds < results[1].seconds < results[2].seconds
    assert all(it.lap_times_s == (it.seconds,) for it in results)
    assert results[2].gap_s == pytest.approx(results[2].seconds - results[0].seconds)

    tape = Tape(path)
    playback = Playback(tape, Drive.from_spec(stored_spec(tape.header), *stored_cars(tape.header, path)))
    while playback.rerun.steps < drive.steps:
        playback.rerun.step()
    assert playback.rerun.disagreement is None
    assert {step: playback.state_at(step).display for step in seen} == seen

    stats = drive.stats()["race"]
    assert [it["put_backs"] for it in stats["results"]] == [0, 0, 1]
    play(drive, PODIUM_S, IDLE)
    assert (shown(drive).phase, shown(drive).number, drive.stats()["race"]) == ("lobby", 2, stats)


def test_cars_that_are_out_of_the_race_do_not_drive_through_each_other():
    drive = started("sprint", seats=4, rivals=0)
    for seat in range(4):
        drive.mode.race.retire(seat)
        play(drive, 0.5, *[GO] * 4)
    play(drive, 3.5)
    assert shown(drive).phase == "podium" and not any(car.near(2.5) for car in drive.seated)


def test_each_line_up_may_have_other_entrants_and_cars_and_that_replays(tmp_path):
    path = tmp_path / "heats.awr"
    with closing(
        RecordedDrive(path, race=1, seats=2, rivals=2, further_cars=["hatch"], autopilot=True)
    ) as live:
        race = live.drive.mode.race
        assert [car.profile.car.name for car in live.drive.seated] == ["Sport", "Hatch"]
        live.hold(0.2)
        race.rules = Rules(laps=1, rivals=1, lights_s=0.1)
        race.line_up([Entrant("Ana", "#123456", 0, "hatch", "phone")])
        race.start()
        live.hold(0.8, {"throttle": 1.0})
        state = live.drive.state()
    assert [(car.profile.car.name, car.autopilot) for car in state.seated] == [
        ("Hatch", False),
        ("Hatch", True),
    ]
    assert len(state.cars) == 3 and state.seated[0].speed_mps > 0.5
    tape = Tape(path)
    playback = Playback(tape, Drive.from_spec(stored_spec(tape.header), *stored_cars(tape.header, path)))
    while playback.rerun.steps < state.step:
        playback.rerun.step()
    assert playback.rerun.disagreement is None
    assert playback.state_at(state.step).seated == state.seated


def test_a_rival_overtakes_a_slower_car_on_its_line_without_touching_it(proving_ground):
    drive = Drive(proving_ground, race=1, seats=2, rivals=0, strength="easy")
    drive.mode.race.line_up([Entrant("Ana", "#123456", 0)])
    drive.mode.race.start()
    drive.move(drive.seated[0], drive.mode.race.course.pose(20.0, drive.mode.race.line.offset(20.0)), 0.0)

    def dawdler(drive, seat):
        return good_driver(drive, seat) | {"throttle": float(drive.seated[seat].speed_mps < 10)}

    play(drive, 18, dawdler)
    assert charge_of(drive, 1).tracker.along_m > charge_of(drive, 0).tracker.along_m + 10
    assert [car.motion.collisions for car in drive.state().cars] == [0, 0]


def test_stronger_rivals_are_quicker(proving_ground):
    reached = []
    for strength in ("easy", "medium", "hard"):
        drive = Drive(proving_ground, race=1, rivals=0, strength=strength, autopilot=True)
        play(drive, 18)
        reached.append(shown(drive).standings[0].along_m)
    assert reached[0] * 1.1 < reached[1] < reached[2] / 1.1


def test_the_gap_is_the_time_since_the_leader_was_there(proving_ground):
    drive = started(proving_ground, seats=2, rivals=0, contact=False)
    play(drive, 4, good_driver, IDLE)
    mark_m, passed_s = shown(drive).of_seat(0).along_m, drive.time_s
    play(drive, 10, good_driver, good_driver, until=lambda: charge_of(drive, 1).tracker.along_m >= mark_m)
    assert shown(drive).of_seat(1).gap_s == pytest.approx(drive.time_s - passed_s, abs=0.05)


def test_stragglers_run_out_of_time_and_are_ranked_by_distance(block):
    drive = started(block, seats=3, rivals=0, contact=False)
    race = drive.mode.race
    race.rules = Rules(laps=1, grace_s=1.0)

    def crawling(speed_mps):
        return lambda drive, seat: (
            good_driver(drive, seat) | {"throttle": 0.1 + 0.5 * (drive.seated[seat].speed_mps < speed_mps)}
        )

    play(drive, 60, crawling(3), good_driver, crawling(6), until=lambda: race.phase == "podium")
    results = shown(drive).standings
    assert [(it.entrant.seat, it.seconds is None) for it in results] == [(1, False), (2, True), (0, True)]
    assert shown(drive).time_s == pytest.approx(results[0].seconds + 1.0, abs=0.1)


def test_a_player_who_walks_away_blocks_nobody_and_does_not_hold_the_race_up(proving_ground):
    drive = started(proving_ground, rivals=0)
    play(drive, 3, IDLE)
    assert not drive.seated[0].body.touchable
    assert play(drive, 30, IDLE, until=lambda: drive.mode.race.phase == "podium") < GONE_S
    assert shown(drive).of_seat(0).seconds is None


@pytest.mark.long
def test_eight_rivals_finish_with_no_one_stuck_and_the_lead_changes():
    drive = Drive("sprint", race=1, rivals=7, autopilot=True)
    play(drive, 90, until=lambda: drive.mode.finished)
    race = drive.stats()["race"]
    assert [(it["seconds"] < 60, it["put_backs"]) for it in race["results"]] == [(True, 0)] * 8
    assert race["lead_changes"] >= 1
