"""Going, stopping, reversing, turning and parking."""

import math

import msgspec
import numpy as np
import pytest

from anywheel_renderer.physics.car_files import shipped_cars
from anywheel_renderer.physics.constants import AIR_KG_M3, GRAVITY_MPS2, RPM_PER_RAD_S
from anywheel_renderer.physics.controls import Controls
from anywheel_renderer.physics.differential import DifferentialSpec
from anywheel_renderer.physics.spec import CarSpec, load_car
from anywheel_renderer.world.ground import Surface
from anywheel_renderer.world.road import Pose
from tests.rigs.proving import NO_ASSISTS, SAMPLE_HZ, Plain, drive, start
from tests.rigs.reference_car import commonroad_step_steer, our_step_steer

each_car = pytest.mark.parametrize("car", shipped_cars())
HUNDRED_MPS = 100 / 3.6


def peak_power_w(spec: CarSpec) -> float:
    return max(rpm * torque for rpm, torque in spec.engine.torque_curve) / RPM_PER_RAD_S


@pytest.mark.parametrize("angle_deg", [1, 2, 3])
def test_a_step_steer_matches_commonroad(angle_deg: float) -> None:
    ours, theirs = our_step_steer(angle_deg), commonroad_step_steer(angle_deg)
    assert ours.yaw_rate_deg_s == pytest.approx(theirs.yaw_rate_deg_s, rel=0.05)
    assert ours.roll_deg == pytest.approx(theirs.roll_deg, rel=0.15)
    assert ours.rise_s == pytest.approx(theirs.rise_s, rel=0.20)


@each_car
def test_a_car_stands_with_its_origin_on_the_ground_and_its_weight_on_its_wheels(car: str) -> None:
    spec = load_car(car)
    state = drive(start(car, pose=Pose(5, 7, 0, 1.0)), 1, Controls())[-1]
    assert state.position == pytest.approx((5, 7, 0), abs=1e-6)
    assert state.yaw == pytest.approx(1.0)
    assert sum(wheel.load_n for wheel in state.wheels) == pytest.approx(spec.body.mass_kg * GRAVITY_MPS2)
    front_left = (spec.wheelbase_m / 2, spec.front.track_m / 2, spec.front.radius_m)
    assert state.wheels[0].centre == pytest.approx(front_left)


@each_car
def test_0_to_100_suits_the_power_mass_and_grip(car: str) -> None:
    spec = load_car(car)
    states = drive(start(car), 20, Controls(throttle=1), until=lambda s: s.speed_mps >= HUNDRED_MPS)
    by_power = spec.body.mass_kg * HUNDRED_MPS**2 / 2 / peak_power_w(spec)
    by_grip = HUNDRED_MPS / (spec.rear.forward_grip * GRAVITY_MPS2)
    assert max(by_power, by_grip) < len(states) / SAMPLE_HZ < 1.4 * (by_power + by_grip)
    assert states[-1].gear > 1
    assert all(spec.engine.idle_rpm <= state.rpm <= spec.engine.redline_rpm for state in states)


@each_car
def test_100_to_0_suits_the_grip(car: str) -> None:
    states = drive(start(car, 100), 6, Controls(brake=1), until=lambda s: s.speed_mps < 0.05)
    ideal_m = HUNDRED_MPS**2 / (2 * load_car(car).front.forward_grip * GRAVITY_MPS2)
    assert 0.97 * ideal_m < states[-1].position[0] < 1.15 * ideal_m
    assert states[10].braking
    assert states[30].pitch > 0.005


def test_the_sport_car_passes_250_and_drag_sets_its_top_speed() -> None:
    spec = load_car("sport")
    top_mps = drive(start("sport", 220), 20, Controls(throttle=1))[-1].speed_mps
    assert 250 / 3.6 < top_mps < (2 * peak_power_w(spec) / (AIR_KG_M3 * spec.body.drag_area_m2)) ** (1 / 3)


@each_car
def test_with_no_pedal_it_slows_gently_to_a_stop(car: str) -> None:
    speeds = [s.speed_mps for s in drive(start(car, 60), 3, Controls())]
    assert 0.3 < (speeds[0] - speeds[-1]) / 3 < 1.5
    assert abs(drive(start(car, 5), 10, Controls())[-1].speed_mps) < 0.001


@each_car
def test_the_brake_stops_pauses_and_reverses_and_the_throttle_brings_it_back(car: str) -> None:
    simulation = start(car, 30)
    states = drive(simulation, 5, Controls(brake=1))
    assert 0.2 < sum(abs(s.speed_mps) < 0.2 for s in states) / SAMPLE_HZ < 1.0
    assert (states[-1].gear, states[-1].braking) == (-1, False)
    assert -9 < states[-1].speed_mps < -4
    states = drive(simulation, 3, Controls(throttle=1))
    assert states[5].braking
    assert states[-1].speed_mps > 3


def test_a_brake_that_rests_just_above_zero_does_nothing() -> None:
    assert drive(start(), 1, Controls(throttle=1, brake=0.003)) == drive(start(), 1, Controls(throttle=1))


@pytest.mark.parametrize("kmh", [100, -25])
def test_without_a_driver_it_brakes_firmly_and_stays(kmh: float) -> None:
    simulation = start("sport", kmh, ground=Plain(slope_deg=-10))
    states = drive(simulation, 7, Controls(steer=1, throttle=1, live=False))
    assert math.dist(states[-SAMPLE_HZ].position, states[-1].position) < 0.001
    assert abs(states[-1].position[1]) < 0.01


@pytest.mark.parametrize(
    ("slope_deg", "yaw", "controls"),
    [(0, 0, Controls()), (10, 0, Controls(handbrake=True)), (10, math.pi / 2, Controls(live=False))],
)
def test_a_parked_car_stays_put_for_a_minute(slope_deg: float, yaw: float, controls: Controls) -> None:
    simulation = start(ground=Plain(slope_deg=slope_deg), pose=Pose(0, 0, 0, yaw))
    parked = simulation.cars[0].state().position
    states = drive(simulation, 60, controls)
    assert max(math.dist(parked, state.position) for state in states) < 0.01
    assert math.hypot(*states[-1].velocity) < 0.001


@each_car
def test_it_pulls_away_up_a_steep_hill_without_rolling_back(car: str) -> None:
    states = drive(start(car, ground=Plain(slope_deg=12)), 3, Controls(throttle=1))
    assert min(state.position[0] for state in states) > -0.01
    assert states[-1].speed_mps > 3


@each_car
def test_steering_right_turns_right_round_the_ackermann_centre(car: str) -> None:
    spec = load_car(car)
    state = drive(start(car, 8), 1.5, Controls(steer=1, throttle=0.03))[-1]
    left, right = (math.tan(-wheel.steer) for wheel in state.wheels[:2])
    assert 1 / left - 1 / right == pytest.approx(spec.front.track_m / spec.wheelbase_m)
    assert -state.speed_mps / state.yaw_rate == pytest.approx(
        spec.wheelbase_m / math.tan(math.radians(36)), rel=0.05
    )
    assert state.steering_wheel_deg == 360


def test_loose_ground_grips_less_and_drags_more() -> None:
    stops, coasts = [], []
    for surface in (Surface.ASPHALT, Surface.GRAVEL, Surface.GRASS):
        stopped = drive(
            start("sport", 60, ground=Plain(surface)), 5, Controls(brake=1), lambda s: s.speed_mps < 0.1
        )
        stops.append(stopped[-1].distance_m)
        coasts.append(drive(start("sport", 60, ground=Plain(surface)), 1, Controls())[-1].speed_mps)
        assert stopped[-1].off_road == (surface != Surface.ASPHALT)
    assert np.diff(stops).min() > 0.5
    assert np.diff(coasts).max() < -0.2


@each_car
@pytest.mark.parametrize(("kmh", "angle_deg"), [(0, 90), (50, 10), (50, 90), (130, 30)])
def test_a_kerb_is_mounted_without_a_launch(car: str, kmh: float, angle_deg: float) -> None:
    simulation = start(car, kmh, ground=Plain(kerb_y=1.6), pose=Pose(0, 0, 0, math.radians(angle_deg)))
    states = drive(simulation, 3.5, Controls(throttle=0.4))
    assert states[-1].position[2] == pytest.approx(0.12, abs=0.01)
    assert max(state.position[2] for state in states) < 0.18
    assert states[-1].collisions == 0


def test_an_anti_roll_bar_flattens_the_car() -> None:
    spec = load_car("sport")
    without = msgspec.structs.replace(spec, front=msgspec.structs.replace(spec.front, anti_roll_n_m_rad=0.0))
    flat, leaning = (drive(start(car, 70), 2, Controls(steer=-0.4))[-1].roll for car in (spec, without))
    assert 0 < flat < 0.85 * leaning


def test_a_locking_differential_tames_the_inside_wheel() -> None:
    def inside_gain(locking: float) -> float:
        spec = msgspec.structs.replace(
            load_car("hatch"), differential=DifferentialSpec(drive="front", locking=locking)
        )
        wheels = drive(start(spec, 20, assists=NO_ASSISTS), 1.5, Controls(steer=-0.4, throttle=1))[-1].wheels
        return wheels[0].spin - wheels[1].spin

    assert inside_gain(0.8) < inside_gain(0.0) - 3
