"""The shipped worlds are sound, and can be driven."""

import math
from itertools import pairwise

import numpy as np
import pytest

from anywheel_protocol import Reading, SeatState
from anywheel_renderer.drive.drive import Drive
from anywheel_renderer.geometry.transforms import pose_matrix
from anywheel_renderer.scenes.drive.chase import ChaseCamera
from anywheel_renderer.world import proving_ground as proving_ground_builder
from anywheel_renderer.world.cache import cached
from anywheel_renderer.world.catalogue import load_world
from anywheel_renderer.world.ground import Surface
from anywheel_renderer.world.road import Pose
from tests.rigs.cameras import in_a_box
from tests.rigs.child_driver import ChildDriver


def new_drive(world, pose=None, car="sport", **options):
    drive = Drive(world, car, **options)
    if pose:
        drive.simulation.place(0, pose)
    return drive


def hold(drive, seconds, **seat):
    drive.receive(Reading(True, seats=[SeatState(status="live", **seat)]), {})
    for _ in range(round(seconds * 360)):
        drive.tick()
    return drive.state().cars[0].motion


@pytest.mark.parametrize(("name", "seed"), [("proving-ground", 1), ("valley", 1), ("valley", 2)])
def test_the_loop_is_clear_asphalt_above_the_land_at_every_level_of_detail(name, seed):
    world = load_world(name, seed)
    loop = world.route
    s = np.arange(0, loop.length, 2.3)
    for offset in (-3.3, 0.0, 3.3):
        points = loop.line(s, offset)
        under = np.array([world.ground.under(x, y, z + 0.5) for x, y, z in points.tolist()])
        assert (under[:, 4] == Surface.ASPHALT).all()
        assert np.abs(under[:, 0] - points[:, 2]).max() < 0.05
        for level in world.levels:
            assert (points[:, 2] - level.height(points[:, 0], points[:, 1])).min() > 0.05
        assert not any(in_a_box(world.obstacles.boxes, point) for point in np.add(points[::3], (0, 0, 0.5)))
    assert min(abs(loop.from_world(x, y)[1]) for x, y in world.obstacles.posts[:, :2].tolist()) > 5
    assert np.abs(np.diff(loop.points[:, 2]) / np.diff(loop.stations)).max() < 0.13


def test_the_valley_has_its_three_places(valley):
    assert list(valley.places) == ["city", "forest", "mountain"]
    assert sum(len(valley.plants[kind]) for kind in ("pine", "spruce", "oak", "birch", "maple")) > 3000
    assert valley.start_at("Mountain").z > 60
    assert np.ptp(valley.route.points[:, 0]) > 1700


def test_the_autopilot_keeps_to_the_citys_limit(valley):
    drive = new_drive(valley, autopilot=True)
    assert 45 < max(hold(drive, 0.5).speed_mps for _ in range(20)) * 3.6 < 52


def test_the_valley_has_no_edge_to_fall_off(valley):
    x, y = valley.side_m / 2 - 25, -300.0
    drive = new_drive(valley)
    drive.simulation.place(0, Pose(x, y, valley.ground.under(x, y, 1e4)[0], 0.0), 50.0)
    assert hold(drive, 4, throttle=1.0).position[0] < valley.side_m / 2


def test_buildings_are_solid_and_the_camera_stays_out_of_them(valley):
    start = valley.start_at(None)
    drive = new_drive(valley, Pose(start.x - 3, start.y, start.z, math.pi / 2))
    camera = ChaseCamera(valley, drive.car.body.length_m)
    for _ in range(300):
        state = hold(drive, 1 / 60, brake=1.0)
        eye = camera.follow(pose_matrix(state.position, state.orientation), state, 1 / 60, 16 / 9).position
        assert not in_a_box(valley.obstacles.boxes, eye)
    assert state.collisions >= 1
    assert 3 < start.y - state.position[1] < 6


def test_a_stuck_car_is_offered_a_reset_which_action_accepts(proving_ground):
    drive = new_drive(proving_ground, Pose(24.0, -70.0, 0.0, 0.0))
    hold(drive, 0.1, presses={"action": 1})
    assert drive.seated[0].placements == 0
    hold(drive, 7, throttle=0.5)
    assert drive.seated[0].needs_reset
    state = hold(drive, 0.1, presses={"action": 1})
    assert abs(proving_ground.route.from_world(*state.position[:2])[1]) < 3
    assert not drive.seated[0].needs_reset


def test_a_car_in_the_lake_is_put_back_on_the_road(valley):
    drive = new_drive(valley, Pose(420.0, -330.0, -8.0, 0.0))
    assert not hold(drive, 1).off_road
    assert drive.seated[0].placements == 1


@pytest.mark.parametrize("name", ["proving-ground", "valley"])
def test_the_car_starts_with_200_m_of_clear_straight_road(name):
    drive = new_drive(load_world(name))
    while (state := hold(drive, 0.05, throttle=1.0)).distance_m < 200:
        assert not state.off_road
    assert (state.collisions, drive.simulation.cones_hit) == (0, 0)


def test_the_proving_ground_has_cones_a_slope_and_a_hill(proving_ground):
    drive = new_drive(proving_ground, Pose(-95.0, -62.0, 0.0, 0.0))
    hold(drive, 4, throttle=1.0)
    assert drive.simulation.cones_hit >= 5
    assert math.degrees(math.acos(proving_ground.ground.under(-120, -20, 9)[3])) == pytest.approx(10)
    assert np.ptp(proving_ground.route.points[:, 2]) > 8


@pytest.mark.long
def test_the_autopilot_and_more_slowly_a_child_with_a_microbit_lap_the_valley(valley):
    times = []
    for child in (False, True):
        drive = new_drive(valley, autopilot=not child)
        driver = ChildDriver(valley.route, drive.seated[0].body)
        while not drive.seated[0].laps.times and drive.simulation.time_s < 900:
            if child:
                drive.seat_controls[0] = driver.controls()
            drive.tick()
        stats = drive.stats()
        print(stats)
        assert (stats["collisions"], stats["resets"]) == (0, 0)
        assert stats["off_road_fraction"] < 0.01
        times += stats["lap_times_s"]
    assert times[0] < times[1]


def test_a_cached_world_is_the_one_that_was_built_and_a_damaged_cache_is_rebuilt(tmp_path, monkeypatch):
    monkeypatch.setenv("ANYWHEEL_CACHE_DIR", str(tmp_path))
    builds = []

    def load():
        return cached("test", lambda: builds.append(1) or proving_ground_builder.build(1))

    worlds = [load(), load()]
    assert len(builds) == 1
    (file,) = tmp_path.glob("worlds/*")
    file.write_bytes(file.read_bytes()[:100_000])
    worlds.append(load())
    assert len(builds) == 2
    for a, b in pairwise(worlds):
        assert np.array_equal(a.ground.paving, b.ground.paving)
        assert np.array_equal(a.obstacles.posts, b.obstacles.posts)
        assert np.array_equal(a.route.points, b.route.points)
        assert (a.captions, a.places) == (b.captions, b.places)
