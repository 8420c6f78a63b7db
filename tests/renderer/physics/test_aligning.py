"""What the tyres do to the steering wheel. A positive torque turns it right."""

import msgspec
import pytest

from anywheel_renderer.physics.car_files import shipped_cars
from anywheel_renderer.physics.constants import STEP_HZ
from anywheel_renderer.physics.controls import Controls
from anywheel_renderer.physics.spec import load_car
from anywheel_renderer.world.ground import Surface
from anywheel_renderer.world.road import Pose
from tests.rigs.proving import NO_ASSISTS, SAMPLE_HZ, Plain, drift_deg, drive, start

each_side = pytest.mark.parametrize("side", [1, -1], ids=["right", "left"])


def feel(simulation, seconds, controls):
    """The torque and the car's state at each frame."""
    return [
        (simulation.cars[0].steering_torque(), state)
        for _ in range(round(seconds * SAMPLE_HZ))
        for state in drive(simulation, 1 / SAMPLE_HZ, controls)
    ]


def wind_on(car="sport", **more):
    """Turns ever further right, far past the front's grip. Returns the pull back, and the grip in m/s²."""
    simulation = start(car, 72, assists=NO_ASSISTS, **more)
    frames = feel(simulation, 6, lambda: Controls(simulation.time_s / 15, 0.2))
    return [-torque for torque, _ in frames], [-state.yaw_rate * state.speed_mps for _, state in frames]


@each_side
def test_the_wheel_pulls_back_toward_straight_ahead_and_harder_at_speed(side):
    slow, fast = (
        feel(start(kmh=kmh, assists=NO_ASSISTS), 1, Controls(0.04 * side))[-1][0] for kmh in (30, 80)
    )
    assert 0.05 < -side * slow < -side * fast / 2 < 0.5


def test_a_car_that_runs_straight_does_not_pull():
    assert max(abs(torque) for torque, _ in feel(start(kmh=100), 1, Controls(throttle=1))) < 0.001


@pytest.mark.parametrize("car", shipped_cars())
def test_the_torque_peaks_before_the_grip_and_the_wheel_then_goes_light(car):
    pull, grip = wind_on(car)
    peak = pull.index(max(pull))
    assert peak < grip.index(max(grip)) and 0.6 < grip[peak] / max(grip) < 0.9
    assert 0.7 < pull[peak] < 1
    assert pull[-1] < 0.65 * pull[peak] and grip[-1] > 0.9 * max(grip)


def test_grass_is_lighter_and_more_caster_goes_less_light():
    car = load_car("sport")
    raked = msgspec.structs.replace(car, steering=msgspec.structs.replace(car.steering, caster_deg=9))
    usual, grass, more = wind_on()[0], wind_on(ground=Plain(Surface.GRASS))[0], wind_on(raked)[0]
    assert max(grass) < 0.75 * max(usual)
    assert more[-1] / max(more) > usual[-1] / max(usual) + 0.15


def test_there_is_none_in_the_air():
    class Cliff(Plain):
        def under(self, x, y, z):
            return -20.0 * (x > 10), 0.0, 0.0, 1.0, int(Surface.ASPHALT)

    frames = feel(start(kmh=72, ground=Cliff()), 0.8, Controls(0.3))
    assert frames[20][0] < -0.2
    assert [wheel.load_n for wheel in frames[-1][1].wheels[:2]] == [0, 0] and frames[-1][0] == 0


def test_a_kerb_snatches_the_wheel_toward_it_for_long_enough_for_a_slow_screen():
    simulation = start(kmh=40, ground=Plain(kerb_y=1.5), pose=Pose(0, 0, 0, 0.15))
    torques = [torque for torque, _ in feel(simulation, 1.2, Controls())]
    assert abs(torques[10]) < 0.001 and abs(torques[-1]) < 0.02
    assert sum(torque < -0.3 for torque in torques) >= SAMPLE_HZ / 15


@each_side
def test_a_sliding_tail_turns_the_wheel_into_the_slide(side):
    simulation = start(kmh=60, assists=NO_ASSISTS)
    drive(simulation, 0.6, Controls(0.15 * side, handbrake=True))
    torque, state = feel(simulation, 0.3, Controls())[-1]
    assert drift_deg(state) > 15 and state.wheels[0].steer == 0
    assert side * torque < -0.25


def test_a_car_at_rest_is_calm_whatever_the_wheel_does():
    simulation = start(ground=Plain(slope_deg=10), pose=Pose(0, 0, 0, 1.0))
    frames = feel(simulation, 2, lambda: Controls(1 if simulation.steps // STEP_HZ else -1, handbrake=True))
    assert {torque for torque, _ in frames} == {0}


@each_side
def test_in_reverse_the_wheel_centres_gently(side):
    frames = feel(start(kmh=-20), 1.5, Controls(0.7 * side, brake=0.3))[15:]
    assert all(state.speed_mps < -3 and 0.02 < -side * torque < 0.2 for torque, state in frames)


def test_reading_it_does_not_change_the_drive():
    felt, plain = (start(kmh=60, ground=Plain(kerb_y=3)) for _ in range(2))
    assert [state for _, state in feel(felt, 2, Controls(-0.6, 1))] == drive(plain, 2, Controls(-0.6, 1))
