"""Nobody is stuck, in a race or on an open day, and nobody gains by being helped."""

import math
from dataclasses import replace

import mujoco
import pytest

from anywheel_renderer.best_laps import BestLaps
from anywheel_renderer.drive.drive import Drive
from anywheel_renderer.drive.racing.beginner import STREET_MPS, TOP_MPS
from anywheel_renderer.drive.racing.marshal import PACK_M, UNTOUCHABLE_S
from anywheel_renderer.world.catalogue import CIRCUITS
from anywheel_renderer.world.road import Pose
from tests.rigs.racers import (
    MicrobitDriver,
    charge_of,
    good_driver,
    heading_for,
    holding,
    marshal_of,
    play,
    started,
    write_town,
)

IDLE, GO = holding(), holding(throttle=1.0)


@pytest.fixture(autouse=True)
def own_boards(tmp_path, monkeypatch):
    monkeypatch.setenv("ANYWHEEL_CONFIG_DIR", str(tmp_path))


@pytest.fixture(params=["race", "open day"])
def under_way(request, proving_ground):
    """Makes a drive whose players may set off."""

    def make(seats=1, **options):
        if request.param == "race":
            return started(proving_ground, seats=seats, rivals=0, **options)
        drive = Drive(proving_ground, seats=seats, **options)
        play(drive, 0.05, *[GO] * seats)
        return drive

    return make


def guide_of(drive, seat=0):
    return next(it for it in drive.state().display.guides if it.actor == drive.seated[seat].id)


def shift(drive, seat=0, speed_mps=0.0, **changes):
    """As a crash would have left the car."""
    drive.move(drive.seated[seat], replace(drive.seated[seat].pose, **changes), speed_mps)


def jump_to(drive, along_m, speed_mps):
    """As if it had driven there."""
    car, race = drive.seated[0], drive.mode.race
    drive.move(car, race.course.pose(along_m, race.line.offset(along_m)), speed_mps)
    race.marshal.charges[car].tracker.__init__(car, race.line, along_m)


def overturn(drive):
    shift(drive)
    (pose,) = drive.simulation._bodies.poses
    pose[2] += 1.0
    mujoco.mju_axisAngle2Quat(pose[3:], [1, 0, 0], math.pi)


TROUBLES = {
    "stuck": (lambda drive: None, holding(throttle=1.0, held=["handbrake"], brake=1.0)),
    "lost": (lambda drive: shift(drive, y=-130.0), GO),
    "wrong way": (lambda drive: shift(drive, yaw=math.pi), GO),
    "overturned": (overturn, IDLE),
}


@pytest.mark.parametrize("trouble", TROUBLES)
def test_a_car_in_trouble_is_back_within_3_s_untouchable_and_not_accused(under_way, trouble):
    drive, (cause, driver) = under_way(), TROUBLES[trouble]
    charge = charge_of(drive)
    reached_m = charge.tracker.along_m
    cause(drive)
    assert play(drive, 5, driver, until=lambda: charge.put_backs) <= 3.0
    car, guide = drive.state().seated[0], guide_of(drive)
    assert (guide.trouble, guide.untouchable, charge.actor.body.touchable) == (trouble, True, False)
    assert abs(car.y_m + 100) < 3 and abs(car.yaw_deg) < 1 and abs(car.motion.roll) < 0.1
    assert charge.tracker.along_m < reached_m + 0.5 and guide.arrow[0] > car.x_m + 10

    play(drive, UNTOUCHABLE_S + 0.2, GO)
    laps, guide = drive.state().seated[0].laps, guide_of(drive)
    assert (guide.trouble, guide.untouchable, charge.actor.body.touchable) == (None, False, True)
    assert (laps.cut, laps.wrong_way, charge.put_backs) == (False, False, 1)


def test_a_car_that_waits_on_the_road_is_left_alone(under_way):
    drive = under_way()
    play(drive, 4, IDLE)
    assert charge_of(drive).put_backs == 0


def test_in_a_town_a_car_is_put_back_on_its_street_and_may_drive_either_way(tmp_path):
    drive = Drive(write_town(tmp_path, blocks=1, block_m=160), seats=1, beginner=True)
    play(drive, 0.05, GO)
    start, charge = drive.seated[0].pose, charge_of(drive)
    shift(drive, yaw=start.yaw + math.pi, speed_mps=STREET_MPS)
    play(drive, 2.5, GO)
    assert (charge.put_backs, guide_of(drive).arrow) == (0, None)
    assert drive.seated[0].speed_mps == pytest.approx(STREET_MPS, abs=0.5)
    shift(drive, x=0.0, y=0.0)
    play(drive, 0.1, IDLE)
    assert guide_of(drive).arrow
    assert play(drive, 5, IDLE, until=lambda: charge.put_backs) <= 3.0
    assert abs(drive.state().seated[0].lane_offset_m) < 0.1


def test_a_car_stays_untouchable_for_as_long_as_it_is_inside_another(proving_ground):
    drive = Drive(proving_ground, seats=2)
    play(drive, 0.05, GO, GO)
    marshal_of(drive).put_back(drive.seated[1])
    drive.move(drive.seated[0], drive.seated[1].pose, 0.0)
    play(drive, UNTOUCHABLE_S + 1, IDLE, IDLE)
    assert not drive.seated[1].body.touchable
    play(drive, 2.5, GO, IDLE)
    assert drive.seated[1].body.touchable
    assert [car.motion.collisions for car in drive.state().cars] == [0, 0]


@pytest.mark.parametrize("contact", [True, False])
def test_cars_pass_through_each_other_with_contact_off(under_way, contact):
    drive = under_way(seats=2, contact=contact)
    ahead = drive.seated[0].pose
    drive.move(drive.seated[1], Pose(ahead.x - 8, ahead.y, ahead.z, ahead.yaw), 15.0)
    play(drive, 1, IDLE, GO)
    assert [car.motion.collisions > 0 for car in drive.state().cars] == [contact] * 2


def time_through_the_hairpin(world, mischief):
    """From 480 to 880 m, where the track turns back on itself round a meadow."""
    drive = started(world, rivals=0)
    jump_to(drive, 480.0, 30.0)
    began_s, progress = drive.time_s, charge_of(drive).tracker
    mischief(drive, progress)
    play(drive, 60, good_driver, until=lambda: progress.along_m > 880)
    return drive.time_s - began_s, charge_of(drive).put_backs


@pytest.fixture(scope="module")
def fair_s(proving_ground):
    seconds, put_backs = time_through_the_hairpin(proving_ground, lambda drive, progress: None)
    assert put_backs == 0
    return seconds


@pytest.mark.parametrize(("from_m", "to_m", "speed_mps"), [(490, 800, 35), (520, 640, 30), (540, 610, 28)])
def test_no_short_cut_gains_time(proving_ground, fair_s, from_m, to_m, speed_mps):
    def cut(drive, progress):
        play(drive, 20, good_driver, until=lambda: progress.along_m > from_m)
        goal, charge = progress.course.pose(to_m), charge_of(drive)
        across = heading_for(goal.x, goal.y, speed_mps)
        play(drive, 20, across, until=lambda: charge.put_backs or progress.s > to_m - 10)

    assert time_through_the_hairpin(proving_ground, cut)[0] > fair_s


def test_a_reset_in_the_place_of_braking_gains_no_time(proving_ground, fair_s):
    def flat_out(drive, progress):
        play(
            drive,
            20,
            lambda *at: good_driver(*at) | {"throttle": 1.0, "brake": 0.0},
            until=lambda: not progress.on_road,
        )
        play(drive, 0.01, holding(presses={"reset": 1}))

    seconds, put_backs = time_through_the_hairpin(proving_ground, flat_out)
    assert put_backs == 1 and seconds > fair_s + 1


def test_a_straggler_is_brought_into_the_shared_view_and_in_a_race_pays_for_it(under_way):
    drive = under_way(seats=2, shared_camera=True)
    play(drive, 7, good_driver, IDLE)
    leader, straggler = (charge_of(drive, seat).tracker for seat in (0, 1))
    assert straggler.behind_m(leader) > PACK_M
    play(drive, 0.1, good_driver, GO)
    assert straggler.behind_m(leader) < 30 and drive.seated[1].speed_mps > 10
    assert (guide_of(drive, 1).trouble, drive.state().seated[1].laps.cut) == ("left behind", False)
    if race := drive.state().display.race:
        assert race.of_seat(1).gap_s > 6.5


def test_the_beginners_level_limits_speed_and_is_marked_on_the_board(tmp_path):
    drive = Drive("sprint", seats=1, beginner=True)
    top_mps = 0.0
    while not drive.mode.best_laps.laps and drive.time_s < 90:
        play(drive, 0.5, GO)
        top_mps = max(top_mps, drive.seated[0].speed_mps)
    (lap,) = BestLaps(tmp_path / "best-laps.json", "circuits/sprint/1/Sport").laps
    assert lap.beginner and guide_of(drive).beginner
    assert 20 < top_mps < TOP_MPS + 1 and charge_of(drive).put_backs == 0


@pytest.mark.long
@pytest.mark.parametrize("world", CIRCUITS)
def test_two_poor_drivers_finish_on_the_beginners_level_and_the_one_who_steers_wins(world):
    drive = started(world, seats=2, rivals=0, beginner=True, contact=False)
    play(drive, 100, GO, MicrobitDriver(1), until=lambda: drive.mode.race.phase == "podium")
    first, second = drive.stats()["race"]["results"]
    assert (first["seat"], first["put_backs"], second["put_backs"]) == (1, 0, 0)
    assert first["seconds"] + 3 < second["seconds"] < 75
