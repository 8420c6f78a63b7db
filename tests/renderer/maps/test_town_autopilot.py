"""The autopilot on a town's tour."""

import cmath

import numpy as np

from anywheel_renderer.physics.autopilot import Autopilot
from anywheel_renderer.physics.simulation import STEP_HZ, Simulation
from anywheel_renderer.physics.spec import load_car
from anywheel_renderer.world.ground import Ground
from anywheel_renderer.world.maps.town.planning import plan_network
from anywheel_renderer.world.maps.town.reading import read_town
from anywheel_renderer.world.obstacles import Obstacles
from anywheel_renderer.world.terrain import Terrain
from tests.rigs.osm import OsmMap

NOSE_AND_REAR_WHEELS = (2.2 + 0.93j, 2.2 - 0.93j, -1.3 + 0.93j, -1.3 - 0.93j)


def test_it_turns_round_at_a_dead_end_with_the_whole_car_on_the_paved_path(tmp_path):
    town = OsmMap()
    town.road((-100, 0), (100, 0))
    job = town.job(tmp_path)
    _, tour = plan_network(job, read_town(job))
    s = tour.from_world(70, -2)[0]
    asphalt = np.array([[[-500, -500, 0], [500, -500, 0], [0, 500, 0]]])
    ground = Ground(Terrain(500.0, np.full((3, 3), -1.0)), asphalt)
    simulation = Simulation(ground, Obstacles(), [(load_car("sport"), tour.pose(s))])
    car = simulation.cars[0]
    autopilot, widest_m = Autopilot(tour, car), 0.0
    for _ in range(160):
        for _ in range(STEP_HZ // 10):
            simulation.step([autopilot.controls()])
        state = car.state()
        s, _ = tour.from_world(*state.position[:2], s)
        for corner in NOSE_AND_REAR_WHEELS:
            at = complex(*state.position[:2]) + corner * cmath.exp(1j * state.yaw)
            widest_m = max(widest_m, abs(tour.from_world(at.real, at.imag, s)[1]))
    assert np.cos(state.yaw) < -0.99
    assert widest_m < 1.55
