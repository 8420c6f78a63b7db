"""Actors that come and go, with either body and any controller, live and in a replay."""

import csv
import math
from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest
from msgspec import structs

from anywheel import Autopilot, Controls, Drive, Pose, Script
from anywheel_renderer.physics.kinematic import ACCELERATION_MPS2, BRAKING_MPS2
from anywheel_renderer.physics.simulation import Simulation
from anywheel_renderer.physics.spec import load_car
from anywheel_renderer.scenes.drive.actor_log import ActorFile
from anywheel_renderer.scenes.drive.recording.header import stored_spec
from anywheel_renderer.scenes.replay import section
from anywheel_renderer.scenes.replay.playback import Playback
from anywheel_renderer.scenes.replay.tape import Tape
from anywheel_renderer.world.obstacles import Obstacles
from tests.rigs.proving import Plain
from tests.rigs.recorded_drive import RecordedDrive, edited_copy

BEFORE_THE_CONES = Pose(-78.0, -62.0, 0.0, 0.0)


def holding(**controls):
    return Script(lambda _: Controls(**controls))


def ahead(drive, metres):
    route = drive.world.route
    return route.pose(drive.world.station_of(None) + metres)


def test_more_than_four_cars_each_with_its_own_file_have_full_physics(proving_ground):
    drive = Drive(proving_ground)
    for number, car in enumerate(["hatch", "sport"] * 3, 1):
        drive.add(holding(throttle=1), ahead(drive, 15 * number), car=car)
    _, *others = drive.step(seconds=1).cars
    alone = {
        car: Drive(proving_ground, car).step(throttle=1, seconds=1).cars[0] for car in ("hatch", "sport")
    }
    assert [car.profile.id for car in others] == [1, 2, 3, 4, 5, 6]
    assert alone["sport"].speed_mps > alone["hatch"].speed_mps + 0.3
    for car in others:
        assert car.speed_mps == pytest.approx(alone[car.profile.car.name.lower()].speed_mps, abs=0.05)


@pytest.mark.parametrize("kinematic", [False, True])
def test_only_a_car_with_full_physics_is_solid(proving_ground, kinematic):
    drive = Drive(proving_ground)
    drive.add(holding(live=False), ahead(drive, 10), car="hatch", kinematic=kinematic)
    assert [car.motion.collisions > 0 for car in drive.step(throttle=1, seconds=2.5).cars] == [
        not kinematic
    ] * 2


def test_coming_and_going_disturbs_neither_a_car_nor_the_cones_in_flight(proving_ground):
    def through_the_cones(visited):
        drive = Drive(proving_ground)
        drive.seated[0].place(BEFORE_THE_CONES, 15.0)
        while not drive.step(throttle=1, seconds=0.05).cones_hit:
            pass
        visitor = visited and drive.add(holding(), ahead(drive, 50))
        drive.step(throttle=1, seconds=0.2)
        if visitor:
            drive.remove(visitor)
        return drive.step(throttle=1, seconds=0.1)

    calm, visited = through_the_cones(False), through_the_cones(True)
    assert visited.cars[0].motion.position == pytest.approx(calm.cars[0].motion.position, abs=1e-6)
    assert np.abs(visited.cones - calm.cones)[:, :3].max() < 0.1 and visited.cones_hit == calm.cones_hit


def test_an_id_is_never_used_again_and_a_seats_car_stays(proving_ground):
    drive = Drive(proving_ground)
    drive.remove(first := drive.add(holding(), ahead(drive, 20), kinematic=True))
    assert (first.id, drive.add(holding(), ahead(drive, 20), kinematic=True).id) == (1, 2)
    with pytest.raises(ValueError, match="car1 is no longer"):
        first.place(ahead(drive, 0))
    with pytest.raises(ValueError, match="stays"):
        drive.remove(drive.seated[0])


@pytest.mark.parametrize(
    ("wrong", "cure"), [({"colour": "red"}, "#2f7de1"), ({"speed_mps": math.nan}, "numbers")]
)
def test_an_actor_that_could_not_be_drawn_or_recorded_is_refused(proving_ground, wrong, cure):
    drive = Drive(proving_ground)
    with pytest.raises(ValueError, match=cure):
        drive.add(holding(), ahead(drive, 20), **wrong)
    assert len(drive.step().cars) == 1


def test_a_script_can_ask_what_is_near_and_stop_for_it(proving_ground):
    drive = Drive(proving_ground)
    far, close = (drive.add(holding(), ahead(drive, metres), kinematic=True) for metres in (45, 30))
    (driver,) = drive.seated
    assert (driver.near(20), driver.near(50), close.near(20)) == ([], [close, far], [far])
    driver.hand_to(Script(lambda me: Controls(live=False) if me.near(20) else Controls(throttle=0.5)))
    me, _, parked = drive.step(seconds=7).cars
    assert abs(me.speed_mps) < 0.1 and 5 < math.hypot(me.x_m - parked.x_m, me.y_m - parked.y_m) < 20


def test_the_autopilot_keeps_a_kinematic_car_in_its_lane(proving_ground):
    drive = Drive(proving_ground)
    drive.add(Autopilot(), ahead(drive, 350), 20.0, kinematic=True)
    cars = [drive.step(seconds=0.5).cars[1] for _ in range(24)]
    assert abs(math.remainder(cars[-1].yaw_deg - cars[0].yaw_deg, 360)) > 45
    assert max(abs(car.lane_offset_m) for car in cars) < 0.5 and cars[-1].motion.distance_m > 150


def kinematic(speed_mps, yaw=0.0, ground=None):
    simulation = Simulation(ground or Plain(), Obstacles(), [])
    car = simulation.add(load_car("hatch"), Pose(0.0, 0.0, 0.0, yaw), speed_mps, kinematic=True)

    def hold(seconds, **controls):
        for _ in range(round(seconds * 360)):
            simulation.step([Controls(**controls)])
        return car.state()

    return car, hold


def test_a_kinematic_car_speeds_up_coasts_and_stops_without_reversing():
    _, hold = kinematic(0.0)
    assert hold(2, throttle=1).speed_mps == pytest.approx(2 * ACCELERATION_MPS2) == hold(1).speed_mps
    stopped = hold(3, brake=1)
    assert (stopped.speed_mps, stopped.position[0]) == pytest.approx((0, 6 + 6 + 18 / BRAKING_MPS2), abs=0.03)


def test_a_kinematic_cars_rear_axle_follows_the_circle_of_its_steering():
    car, hold = kinematic(5.0)
    state, half_m = hold(2, steer=car.steer_for(0.2)), car.spec.wheelbase_m / 2
    radius_m, (x, y, _) = car.spec.wheelbase_m / math.tan(0.2), state.position
    rear = x - half_m * math.cos(state.yaw), y - half_m * math.sin(state.yaw)
    assert (math.dist(rear, (-half_m, radius_m)), state.yaw) == pytest.approx(
        (radius_m, 10 / radius_m), abs=0.01
    )


@pytest.mark.parametrize("yaw", [0.0, 0.7, -2.0])
def test_a_kinematic_car_has_all_its_wheels_on_a_slope(yaw):
    ground = Plain(slope_deg=12)
    for wheel in kinematic(8.0, yaw, ground)[1](1).wheels:
        assert wheel.contact[2] == pytest.approx(ground.under(*wheel.contact)[0], abs=0.002)


def test_the_log_has_the_centre_of_each_footprint_and_keeps_names_as_text(proving_ground, tmp_path):
    drive = Drive(proving_ground)
    drive.add(holding(), Pose(3.0, 4.0, 0.0, math.pi / 2), 10.0, car="hatch", kinematic=True, name='=1,"a"')
    with closing(ActorFile(tmp_path / "actors.csv")) as file:
        file.write(drive.step(seconds=0.1))
    seat, other = csv.DictReader((tmp_path / "actors.csv").read_text().splitlines())
    assert (seat["name"], other.pop("name"), other.pop("kind")) == ("seat0", '\'=1,"a"', "car")
    body = load_car("hatch").body
    assert [*map(float, other.values())] == pytest.approx([0.1, 3, 5, 90, 10, body.length_m, body.width_m])


@pytest.fixture(scope="module")
def busy(tmp_path_factory):
    """A recording in which actors come, crash, are moved and go, and the live state after each 1/60 s."""
    folder, states = tmp_path_factory.mktemp("busy"), []
    (van := folder / "van.toml").write_text('version = 1\nname = "Van"\n[body]\nmass_kg = 1400\n')
    with closing(RecordedDrive(folder / "busy.awr")) as live:
        drive = live.drive

        def run(frames):
            for _ in range(frames):
                live.hold(1 / 60, {"throttle": 1.0})
                states.append(drive.state())

        run(4)
        rammer = drive.add(holding(throttle=1), ahead(drive, -8), 15.0, car=van)
        cheap = drive.add(Autopilot(), ahead(drive, 30), 10.0, kinematic=True, name="Lead")
        drive.remove(drive.add(holding(), ahead(drive, 60)))
        run(40)
        drive.remove(rammer)
        cheap.place(ahead(drive, 70), 5.0)
        run(31)
    van.unlink()
    assert states[-1].cars[0].motion.collisions == 1
    return folder / "busy.awr", states


def played(path):
    tape = Tape(path)
    return tape, Playback(tape, Drive.from_spec(stored_spec(tape.header)))


def test_a_replay_yields_the_states_that_the_drive_did(busy):
    (path, states), playback = busy, played(busy[0])[1]
    for live in states:
        while playback.rerun.steps < live.step:
            playback.rerun.step()
        replayed = playback.state_at(live.step)
        assert [(it.profile, it.motion, it.controls, it.placements) for it in replayed.cars] == [
            (it.profile, it.motion, it.controls, it.placements) for it in live.cars
        ]
        assert replayed == live or live.step % 18
    assert playback.rerun.disagreement is None and not Tape(path).cut


def test_a_seek_finds_who_was_there(busy, monkeypatch):
    monkeypatch.setattr(section, "CHECKPOINTS", 3)
    monkeypatch.setattr("anywheel_renderer.scenes.replay.tape._SECTIONS_AT_START", 1)

    def without_wheels(state):
        return [replace(car, motion=structs.replace(car.motion, wheels=())) for car in state.cars]

    playback = played(busy[0])[1]
    for live in reversed(busy[1][2::3]):
        assert without_wheels(playback.state_at(live.step)) == without_wheels(live)


def test_a_recorded_arrival_with_an_impossible_car_ends_the_replay_there(busy, tmp_path):
    def records(listed):
        move = next(move for record in listed if record[0] == "steps" for move in record[2])
        move[5]["car"]["body"]["centre_height_m"] = 1.5

    tape, _ = played(edited_copy(busy[0], tmp_path / "a.awr", records=records))
    assert (tape.cut, tape.steps) == (True, 18)
