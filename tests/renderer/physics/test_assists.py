"""With the assists on the car forgives a child; with them off it does not."""

import itertools
import math

import pytest

from anywheel_renderer.physics.assists import Assists
from anywheel_renderer.physics.controls import Controls
from anywheel_renderer.world.ground import Surface
from tests.rigs.proving import NO_ASSISTS, Plain, drift_deg, drive, start


@pytest.mark.parametrize(
    ("car", "surface"), [("sport", Surface.ASPHALT), ("sport", Surface.GRASS), ("hatch", Surface.ASPHALT)]
)
@pytest.mark.parametrize("kmh", [0, 60, 130, 250])
def test_full_lock_to_and_fro_neither_spins_nor_flips(car: str, surface: Surface, kmh: float) -> None:
    for throttle, brake in ((1, 0), (0, 0), (0, 1)) if kmh else ((1, 0),):
        simulation = start(car, kmh, ground=Plain(surface))
        for steer, seconds in ((1, 1.2), (-1, 0.6), (1, 1.2)):
            states = drive(simulation, seconds, Controls(steer, throttle, brake))
            # At a crawl, full lock alone makes 20 degrees of drift.
            assert all(drift_deg(s) < (10 if s.speed_mps > 14 else 25) for s in states if s.gear > 0)
            assert max(abs(math.degrees(state.roll)) for state in states) < 6


def test_the_steering_assist_still_lets_the_car_corner_hard() -> None:
    state = drive(start("sport", 100), 2, Controls(steer=1, throttle=0.3))[-1]
    assert -state.yaw_rate * state.speed_mps > 8.5


@pytest.mark.parametrize("kmh", [50, 90])
def test_the_handbrake_gives_a_slide_that_ends_when_it_is_let_go(kmh: float) -> None:
    simulation = start("sport", kmh)
    states = drive(simulation, 1.0, Controls(steer=1, handbrake=True))
    assert states[-1].wheels[2].skid > 0.8
    states += drive(simulation, 2.0, Controls(throttle=1))
    assert 20 < max(map(drift_deg, states)) < 60
    assert drift_deg(states[-1]) < 2
    assert states[-1].speed_mps > 8


def test_power_oversteer_needs_the_assists_off() -> None:
    floored = Controls(steer=0.3, throttle=1)
    assert max(map(drift_deg, drive(start("sport", 30, assists=NO_ASSISTS), 2, floored))) > 30
    assert max(map(drift_deg, drive(start("sport", 30), 2, floored))) < 10


def test_abs_keeps_the_wheels_turning_and_the_car_steering() -> None:
    panic = Controls(steer=1, brake=1)
    helped = drive(start("sport", 100), 1.5, panic)
    locked = drive(start("sport", 100, assists=Assists(abs=False)), 1.5, panic)
    assert all(a.wheels[0].spin < b.wheels[0].spin for a, b in itertools.pairwise(helped))
    assert locked[-1].wheels[1].spin == locked[-10].wheels[1].spin
    assert helped[-1].position[1] < locked[-1].position[1] - 1


def test_traction_control_stops_wheelspin_on_grass() -> None:
    def tread_over_distance(assists: Assists) -> float:
        simulation = start(ground=Plain(Surface.GRASS), assists=assists)
        state = drive(simulation, 2, Controls(throttle=1))[-1]
        return state.wheels[2].spin * simulation.cars[0].spec.rear.radius_m / state.distance_m

    assert tread_over_distance(Assists()) < 1.2 < 2 < tread_over_distance(Assists(traction=False))


@pytest.mark.parametrize("assists", [Assists(), NO_ASSISTS])
@pytest.mark.parametrize("kmh", [0, 120])
def test_steer_for_gives_the_angle_asked(assists: Assists, kmh: float) -> None:
    simulation = start("sport", kmh, assists=assists)
    state = drive(simulation, 0.5, lambda: Controls(simulation.cars[0].steer_for(0.02)))[-1]
    assert (state.wheels[0].steer + state.wheels[1].steer) / 2 == pytest.approx(0.02, rel=0.01)
