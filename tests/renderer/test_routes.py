"""Every world's route is a path over its network, and the autopilot finds it from anywhere."""

import math
from itertools import pairwise

import numpy as np
import pytest

from anywheel_renderer.physics.autopilot import Autopilot
from anywheel_renderer.physics.simulation import STEP_HZ, Simulation
from anywheel_renderer.physics.spec import load_car
from anywheel_renderer.world.ground import Surface
from anywheel_renderer.world.valley import plan


@pytest.fixture(params=["valley", "proving_ground"])
def world(request):
    return request.getfixturevalue(request.param)


def test_the_lap_runs_along_the_lanes_of_its_path(world):
    network, route = world.network, world.route
    for lane, following in pairwise((*route.path, route.path[0])):
        assert following in network.lanes[lane].successors
    poses = [route.pose(s) for s in np.arange(0.0, route.length, 7.0)]
    found = [network.lane_at((pose.x, pose.y, pose.z), pose.yaw) for pose in poses]
    assert tuple(dict.fromkeys(place.lane for place in found)) == route.path
    assert np.percentile([abs(place.offset_m) for place in found], 98) < 0.02


def test_every_lane_and_connection_is_on_asphalt(world):
    network = world.network
    lines = [
        network.lane_line(i, np.linspace(lane.start_m, lane.end_m, 30))
        for i, lane in enumerate(network.lanes)
    ]
    lines += [network.connection_line(way).points for way in network.connections]
    for x, y, z in np.vstack(lines).tolist():
        height, *_, surface = world.ground.under(x, y, z + 1)
        assert (surface, height) == (Surface.ASPHALT, pytest.approx(z, abs=0.06)), (x, y)


def test_a_car_on_the_lap_is_given_the_lap_whichever_way_it_faces(world):
    pose = world.start_at(None)
    for turned in (0.0, math.pi):
        assert world.route_from((pose.x, pose.y, pose.z), pose.yaw + turned) is world.route


def test_the_autopilot_follows_the_streets_from_a_far_corner_of_the_city_to_the_lap(valley):
    start = valley.nearest_lane(plan.AVENUES_X[4] + 40, plan.STREETS_Y[4], 0.0)
    route = valley.route_from((start.x, start.y, start.z), start.yaw)
    assert route.leads_to is valley.route
    simulation = Simulation(valley.ground, valley.obstacles, [(load_car("hatch"), start)])
    car = simulation.cars[0]
    autopilot = Autopilot(route, car)
    for _ in range(160):
        for _ in range(STEP_HZ // 4):
            simulation.step([autopilot.controls()])
        assert all(wheel.surface == Surface.ASPHALT for wheel in car.state().wheels)
    state = car.state()
    s, offset = valley.route.from_world(*state.position[:2])
    assert state.position[0] > plan.CITY_HIGH[0] + 100 and state.collisions == 0
    assert offset == pytest.approx(valley.route.lane_offset(s), abs=0.3)
