"""The short courses can be lapped by anyone, and left by no one."""

import json
import math
from dataclasses import replace
from importlib import import_module

import numpy as np
import pytest

from anywheel_protocol.drive_spec import DriveSpec
from anywheel_renderer.drive.drive import Drive
from anywheel_renderer.drive.lap_boards import board_for
from anywheel_renderer.physics.constants import STEP_HZ
from anywheel_renderer.physics.controls import Controls
from anywheel_renderer.physics.spec import load_car
from anywheel_renderer.world.catalogue import CIRCUITS, load_world
from anywheel_renderer.world.circuits.track import WALL_M
from anywheel_renderer.world.ground import Surface
from anywheel_renderer.world.road import Pose
from tests.rigs.cameras import in_a_box


@pytest.fixture(scope="module", params=CIRCUITS)
def circuit(request):
    return load_world(request.param)


def jumps(world):
    return import_module(f"anywheel_renderer.world.circuits.{world.name}").LAYOUT.jumps


def launch(world, s, speed_mps, seconds, *, offset=0.0, turn_deg=0.0, car="sport", throttle=0.3):
    """The states of a car that nobody steers, 20 to a second."""
    drive, route = Drive(world, car), world.route
    pose = Pose(*route.to_world(s, offset), route.heading(s))
    drive.simulation.place(0, replace(pose, yaw=pose.yaw + math.radians(turn_deg)), speed_mps)
    states = []
    for step in range(round(seconds * STEP_HZ)):
        drive.simulation.step([Controls(throttle=throttle)])
        if step % (STEP_HZ // 20) == 0:
            states.append(drive.seated[0].body.state())
    return states


def test_the_route_knows_the_banked_surface_from_wall_to_wall(circuit):
    route = circuit.route
    s = np.arange(0, route.length, 3.7)
    s = s[np.abs(s[:, None] - jumps(circuit)).min(axis=1) > 9]
    for offset in (-WALL_M + 0.1, -4.0, 0.0, 5.5, WALL_M - 0.1):
        points = route.line(s, offset)
        under = np.array([circuit.ground.under(x, y, z + 1) for x, y, z in points.tolist()])
        assert (under[:, 4] <= Surface.PAVEMENT).all()
        assert np.abs(under[:, 0] - points[:, 2]).max() < 0.03
        assert np.allclose([route.to_world(it, offset) for it in s.tolist()], points)
        assert not any(in_a_box(circuit.obstacles.boxes, point) for point in np.add(points, (0, 0, 0.5)))
        for level in circuit.levels:
            assert (points[:, 2] > level.height(points[:, 0], points[:, 1])).all()
    bends = np.interp(s, route.stations, route.curvatures())
    lean = (route.line(s, -1.0) - route.line(s, 0.0))[:, 2] * np.sign(bends)
    assert lean[np.abs(bends) > 1 / 70].min() > 0.02
    assert lean.max() > 0.1


def test_the_grid_is_straight_and_level(circuit):
    corners = np.vstack([circuit.route.line(np.arange(-50.0, 10.0), side) for side in (-5.0, 5.0)])
    assert np.ptp(corners[:, 2]) < 0.1
    assert np.ptp(corners[:, 1]) == pytest.approx(10, abs=0.05)


@pytest.mark.parametrize(("car", "speed_mps"), [("hatch", 18), ("sport", 33)])
def test_a_car_flies_from_each_ramp_and_lands_on_its_wheels(circuit, car, speed_mps):
    for lip_m in jumps(circuit):
        states = launch(circuit, lip_m - 14, speed_mps, 2.0, car=car, offset=2.0)
        flying = [not any(wheel.load_n for wheel in state.wheels) for state in states]
        assert 0.3 < sum(flying) / 20 < 1.4
        last = states[-1]
        assert all(wheel.load_n for wheel in last.wheels)
        assert last.speed_mps > 0.85 * speed_mps
        assert abs(math.remainder(last.yaw - states[0].yaw, math.tau)) < 0.1


def test_no_jump_clears_a_barrier(circuit):
    for side in (-1, 1):
        states = launch(circuit, jumps(circuit)[0] - 12, 45, 2.0, offset=side * -2.0, turn_deg=side * 22)
        assert max(state.position[2] - state.wheels[0].contact[2] for state in states) > 1.0
        assert max(abs(circuit.route.from_world(*state.position[:2])[1]) for state in states) < WALL_M


def test_a_car_that_glances_off_a_barrier_slides_along_it(circuit):
    last = launch(circuit, 20, 22, 2.0, turn_deg=20)[-1]
    assert last.collisions >= 1
    assert last.speed_mps > 13
    assert math.cos(last.yaw - circuit.route.heading(60)) > 0.97


def test_a_car_that_leans_on_the_wall_of_a_banked_bend_stays_upright_and_loses_speed(circuit):
    route = circuit.route
    bend_m = route.stations[np.argmax(np.abs(route.curvatures()) > 1 / 100)]
    states = launch(circuit, bend_m - 10, 42, 3.5, throttle=1.0)
    assert max(abs(state.roll) for state in states) < 0.6
    assert 10 < min(state.speed_mps for state in states) < 27


def test_a_circuit_and_a_users_map_of_the_same_name_keep_their_laps_apart(tmp_path, monkeypatch):
    monkeypatch.setenv("ANYWHEEL_CONFIG_DIR", str(tmp_path))
    (tmp_path / "sprint.csv").write_text("0,0\n")
    ours, theirs = (
        board_for(DriveSpec(world), "sprint", load_car("sport"))
        for world in ("sprint", str(tmp_path / "sprint.csv"))
    )
    theirs.add("Fox", 90.0)
    ours.add("Otter", 45.0)
    courses = json.loads((tmp_path / "best-laps.json").read_text())["courses"]
    assert [lap["name"] for lap in courses[f"sprint/1/{load_car('sport').name}"]] == ["Fox"]
    assert [lap.name for lap in ours.laps] == ["Otter"]
