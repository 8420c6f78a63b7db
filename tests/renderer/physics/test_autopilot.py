"""The autopilot, and a child with a micro:bit, on a twisty and hilly road."""

import math

import numpy as np
import pytest

from anywheel_renderer.physics.autopilot import Autopilot
from anywheel_renderer.physics.car_files import shipped_cars
from anywheel_renderer.physics.state import CarState
from anywheel_renderer.world.network.route import Route
from anywheel_renderer.world.obstacles import Obstacles
from anywheel_renderer.world.road import Pose
from tests.rigs.child_driver import ChildDriver
from tests.rigs.proving import drive, paved, start, twisty_road

ROAD = twisty_road()
GROUND = paved(ROAD)
STRAIGHT = Route(np.array([[0.0, 0, 0], [200.0, 0, 0]]), 7.5)


def lap(driver: type[Autopilot | ChildDriver], car: str) -> list[CarState]:
    simulation = start(car, ground=GROUND, pose=ROAD.pose(0))
    states = drive(
        simulation, 200, driver(ROAD, simulation.cars[0]).controls, lambda s: s.distance_m > ROAD.length
    )
    assert math.dist(states[-1].position, states[0].position) < 25
    assert states[-1].distance_m > ROAD.length
    assert states[-1].collisions == 0
    assert not any(state.off_road for state in states)
    return states


def lane_error_m(road: Route, state: CarState) -> float:
    s, offset = road.from_world(*state.position[:2])
    return abs(offset - road.lane_offset(s))


@pytest.mark.parametrize("car", shipped_cars())
def test_the_autopilot_laps_in_its_lane_without_a_skid(car: str) -> None:
    states = lap(Autopilot, car)
    assert max(lane_error_m(ROAD, state) for state in states[::10]) < 0.7
    assert 80 < max(state.speed_mps for state in states) * 3.6 < 112
    assert max(wheel.skid for state in states for wheel in state.wheels) < 0.1


def test_a_child_with_a_microbit_laps_without_leaving_the_road() -> None:
    assert max(state.speed_mps for state in lap(ChildDriver, "sport")) * 3.6 < 80


@pytest.mark.parametrize(("offset_m", "turn"), [(-15, 0.0), (8, 1.5), (-1.9, math.pi)])
def test_the_autopilot_finds_its_way_back_to_the_lane(offset_m: float, turn: float) -> None:
    simulation = start(ground=GROUND, pose=ROAD.pose(900))
    pilot = Autopilot(ROAD, simulation.cars[0])
    simulation.place(0, Pose(*ROAD.to_world(30, offset_m), ROAD.heading(30) + turn))
    pilot.relocate()
    state = drive(simulation, 12, pilot.controls)[-1]
    assert lane_error_m(ROAD, state) < 0.6
    assert 40 < ROAD.from_world(*state.position[:2])[0] < 300


def test_the_autopilot_backs_away_from_a_wall() -> None:
    wall = Obstacles(boxes=np.array([[20, -6, 1, 40, 0.2, 1, 0]]))
    simulation = start(obstacles=wall, pose=Pose(10, -3.4, 0, -math.pi / 2))
    state = drive(simulation, 14, Autopilot(STRAIGHT, simulation.cars[0]).controls)[-1]
    assert state.position[0] > 40
    assert lane_error_m(STRAIGHT, state) < 0.5


def test_the_autopilot_stops_at_the_end_of_an_open_road() -> None:
    simulation = start(pose=STRAIGHT.pose(0))
    state = drive(simulation, 22, Autopilot(STRAIGHT, simulation.cars[0]).controls)[-1]
    assert 190 < state.position[0] < 198
    assert abs(state.speed_mps) < 0.01
