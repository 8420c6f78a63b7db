"""Walls, rails, posts, cones, other cars and the ground."""

import math

import numpy as np
import pytest

from anywheel_renderer.physics.car_files import shipped_cars
from anywheel_renderer.physics.controls import Controls
from anywheel_renderer.physics.simulation import STEP_HZ, Simulation
from anywheel_renderer.physics.spec import load_car
from anywheel_renderer.world.ground import Contact, Ground
from anywheel_renderer.world.obstacles import Obstacles
from anywheel_renderer.world.road import Pose
from anywheel_renderer.world.terrain import Terrain
from tests.rigs.proving import Plain, drift_deg, drive, start

WALL = [30.0, 0.0, 1.5, 0.15, 200.0, 1.5, 0.0]
RAIL = [30.0, 0.0, 0.55, 0.05, 200.0, 0.2, 0.0]


def boxes(*rows: list[float]) -> Obstacles:
    return Obstacles(boxes=np.array(rows))


class Ledge(Plain):
    """Level, but `height_m` higher to the west of x = 0 and north of y = `edge_y`."""

    def __init__(self, height_m: float, edge_y: float = -math.inf) -> None:
        super().__init__()
        self._height, self._edge_y = height_m, edge_y

    def under(self, x: float, y: float, z: float) -> Contact:
        return (self._height if x < 0 and y > self._edge_y else 0.0), 0.0, 0.0, 1.0, 0


@pytest.mark.parametrize("car", shipped_cars())
@pytest.mark.parametrize("barrier", [WALL, RAIL], ids=["wall", "rail"])
@pytest.mark.parametrize("yaw_deg", [0, 25, 60])
def test_a_barrier_stops_a_car_at_250(car: str, barrier: list[float], yaw_deg: float) -> None:
    simulation = start(car, 250, obstacles=boxes(barrier), pose=Pose(0, 0, 0, math.radians(yaw_deg)))
    states = drive(simulation, 2, Controls(throttle=1))
    assert max(state.position[0] for state in states) < 29.5
    assert states[-1].collisions >= 1


def test_one_crash_is_one_collision_with_its_change_of_speed() -> None:
    states = drive(start("sport", 72, obstacles=boxes(WALL)), 3, Controls())
    before = [state for state in states if not state.collisions][-1]
    assert states[-1].collisions == 1
    assert states[-1].impact == pytest.approx(before.speed_mps, rel=0.2)


def test_a_post_among_thousands_is_solid() -> None:
    x, y = np.random.default_rng(1).uniform((-500, 3), (500, 500), (15_000, 2)).T
    forest = np.column_stack([[*x, 200], [*y, 0.1], np.tile([0, 0.1, 5], (len(x) + 1, 1))])
    states = drive(start("sport", 200, obstacles=Obstacles(posts=forest)), 4.2, Controls())
    assert 197 < max(state.position[0] for state in states) < 199.5


@pytest.mark.parametrize("radius_m", [1e5, 150])
def test_a_car_slides_along_a_chain_of_rails(radius_m: float) -> None:
    turns = np.arange(-3, 60) * 4 / radius_m
    rails = boxes(
        *([radius_m * math.sin(t), radius_m * (1 - math.cos(t)) - 2, 0.4, 2.02, 0.1, 0.4, t] for t in turns)
    )
    simulation = start("sport", 120, obstacles=rails, pose=Pose(0, 0, 0, math.radians(-8)))
    states = drive(simulation, 3, Controls(steer=0.15, throttle=0.3))
    assert states[-1].collisions >= 1
    assert np.diff([state.speed_mps for state in states]).min() > -2
    assert max(map(drift_deg, states)) < 15
    assert 20 < states[-1].speed_mps < 120 / 3.6


def test_a_car_pushing_a_wall_is_offered_a_reset_until_it_gets_away() -> None:
    simulation = start(obstacles=boxes(WALL), pose=Pose(27.5, 0, 0, 0))
    assert not drive(simulation, 2, Controls(throttle=1))[-1].needs_reset
    assert drive(simulation, 2, Controls(throttle=1))[-1].needs_reset
    assert drive(simulation, 1, Controls())[-1].needs_reset
    assert not drive(simulation, 2, Controls(brake=1))[-1].needs_reset


def test_an_overturned_car_rests_on_the_ground_until_it_is_placed() -> None:
    simulation = start("hatch", 10, ground=Ledge(4.0, edge_y=0.0), pose=Pose(-30, 3.5, 4, -0.35))
    states = drive(simulation, 12, Controls(throttle=0.1))
    assert abs(states[-1].roll) > 1.4
    assert states[-1].needs_reset
    assert 0.5 < states[-1].position[2] < 1.6
    assert math.hypot(*states[-1].velocity) < 0.01
    simulation.place(0, Pose(50, 0, 0, 0), 10.0)
    state = drive(simulation, 0.2, Controls())[-1]
    assert not state.needs_reset
    assert abs(state.roll) < 0.001
    assert state.speed_mps == pytest.approx(10, abs=0.3)


def test_a_fast_landing_neither_bounces_high_nor_stops_the_car() -> None:
    states = drive(start("sport", 150, ground=Ledge(2.0), pose=Pose(-10, 0, 2, 0)), 3, Controls())
    landed = next(i for i, state in enumerate(states) if state.position[2] < 0.05)
    assert all(-0.35 < state.position[2] < 0.5 for state in states[landed:])
    assert states[-1].speed_mps > 30


def test_a_cliff_in_the_terrain_is_solid() -> None:
    land = Terrain.flat(256.0, 4.0)
    land.heights = np.clip((land.grid()[0] - 40) * 3, 0, 200)
    states = drive(start("sport", 200, ground=Ground(land)), 3, Controls())
    assert all(s.position[2] > land.height(*np.array(s.position[:2])) - 1.5 for s in states)
    assert states[-1].collisions >= 1


def test_cars_collide_with_each_other_and_keep_their_momentum() -> None:
    specs = [load_car("sport"), load_car("hatch")]
    simulation = Simulation(
        Plain(), Obstacles(), [(specs[0], Pose(0, 0, 0, 0)), (specs[1], Pose(6, 0, 0, 0))]
    )
    simulation.place(0, Pose(0, 0, 0, 0), 20.0)
    for _ in range(STEP_HZ // 6):
        simulation.step([Controls(), Controls()])
    states = [car.state() for car in simulation.cars]
    assert [state.collisions for state in states] == [1, 1]
    momentum = sum(spec.body.mass_kg * state.speed_mps for spec, state in zip(specs, states, strict=True))
    assert momentum == pytest.approx(specs[0].body.mass_kg * 20, rel=0.07)


def test_cones_scatter_settle_on_a_hill_and_stand_up_again() -> None:
    rise = math.tan(math.radians(6))
    spots = np.array([(x, y, x * rise) for x, y in [(10, 0.6), (14, -0.6), (18, 0), (14, 1.6), (300, 0)]])
    simulation = start("sport", 60, ground=Plain(slope_deg=6), obstacles=Obstacles(cones=spots))
    standing = simulation.cone_poses()
    drive(simulation, 1.5, Controls())
    state = drive(simulation, 8, Controls(live=False))[-1]
    poses = simulation.cone_poses()
    assert (simulation.cones_hit, state.collisions) == (3, 0)
    assert np.linalg.norm(poses[:3, :3] - spots[:3], axis=1).min() > 2
    assert poses[3:, :3] == pytest.approx(spots[3:], abs=0.005)
    assert poses[:, 2] - poses[:, 0] * rise == pytest.approx(0.13, abs=0.14)
    simulation.reset_cones()
    assert simulation.cones_hit == 0
    assert np.array_equal(simulation.cone_poses(), standing)


def test_every_cone_of_a_long_row_is_hit() -> None:
    spots = np.array([(10 + 3 * i, 0.5 * (-1) ** i, 0) for i in range(40)])
    simulation = start("sport", 70, obstacles=Obstacles(cones=spots))
    drive(simulation, 7.5, Controls(throttle=0.25))
    assert simulation.cones_hit == len(spots)


def test_the_same_controls_give_the_same_drive_however_often_it_is_looked_at() -> None:
    def run(look_every: int) -> tuple[object, bytes]:
        obstacles = Obstacles(boxes=np.array([WALL]), cones=np.array([[8.0, 0, 0], [12.0, -0.5, 0]]))
        simulation = start("sport", 60, obstacles=obstacles)
        for step in range(3 * STEP_HZ):
            simulation.step([Controls(steer=0.2 * math.sin(step / 50), throttle=1)])
            if step % look_every == 0:
                simulation.cars[0].state()
                simulation.cone_poses()
        assert simulation.cones_hit and simulation.cars[0].state().collisions
        return simulation.cars[0].state(), simulation.cone_poses().tobytes()

    assert run(1) == run(13)
