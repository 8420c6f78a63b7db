"""The cameras stay out of things, the shared one keeps its cars in view, and panes share the screen."""

import math
from itertools import combinations

import numpy as np
import pytest

from anywheel_protocol.drive_spec import MAX_SEATS, DriveSpec
from anywheel_renderer.drive.drive import Drive
from anywheel_renderer.geometry.transforms import pose_matrix
from anywheel_renderer.scenes.drive.clearance import vehicle_boxes
from anywheel_renderer.scenes.drive.pane import split
from anywheel_renderer.world.catalogue import load_world
from tests.rigs.cameras import car_at, chase, in_a_box, in_a_tree, in_view, pack_frames, under_a_roof


@pytest.mark.parametrize("kind", ["pine", "spruce", "oak", "birch"])
def test_the_chase_camera_slides_round_a_tree_that_the_car_has_brushed(valley, kind):
    would_enter = 0
    for x, y, *_ in valley.plants[kind][np.argsort(valley.plants[kind][:, 7])[:5]]:
        path = [(x + along, y + 1.3) for along in np.arange(-2, 12, 0.3)]
        poses = [car_at(*spot, valley.ground.under(*spot, 1e4)[0], 0.0) for spot in path]
        would_enter += sum(in_a_tree(valley, (pose @ (-5.9, 0, 2.4, 1))[:3]) for pose in poses)
        eyes = chase(valley, poses)
        assert not any(in_a_tree(valley, eye) for eye in eyes)
        assert max(math.dist(eye, pose[:3, 3]) for eye, pose in zip(eyes, poses, strict=True)) < 15
    assert would_enter or kind == "birch"  # whose crown begins above the camera


@pytest.mark.parametrize(
    "other",
    [(-7.9, 0, 1.5, 5.25, 1.2, 1.5, 0), (-6, 0, 1.1, 2.6, 1.0, 1.1, 1.5), (-6, 0, 2.4, 2.2, 0.9, 0.7, 0)],
    ids=["a bus behind", "a van across", "a car in the air"],
)
def test_the_chase_camera_stays_out_of_another_vehicle(proving_ground, other):
    start = proving_ground.start_at(None)
    boxes = np.add([other], (start.x, start.y, start.z, 0, 0, 0, 0))
    poses = [car_at(start.x, start.y, start.z, 0.0)] * 20
    grown = np.add(boxes, (0, 0, 0, 0.3, 0.3, 0.3, 0))
    assert in_a_box(grown, chase(proving_ground, poses)[-1])
    assert not any(in_a_box(grown, eye) for eye in chase(proving_ground, poses, boxes))


def test_a_car_close_behind_does_not_move_the_chase_camera(proving_ground):
    drive = Drive(proving_ground, mode="free-drive", seats=2)
    first = drive.seated[0]
    drive.seated[1].place(proving_ground.start_at(None, 4.8))
    state = drive.step(seconds=0.05)
    poses = [pose_matrix(state.cars[0].motion.position, state.cars[0].motion.orientation)] * 3
    assert first.near(5.5)
    assert np.allclose(chase(proving_ground, poses, vehicle_boxes(state)), chase(proving_ground, poses))


@pytest.mark.parametrize(
    ("name", "place", "metres"),
    [("glacier", "start", 330), ("canyon", "halfway", 250), ("valley", "city", 300)],
)
def test_the_shared_camera_sees_the_whole_pack_from_the_open_air(name, place, metres):
    world = load_world(name)
    frames = list(pack_frames(world, world.places[place], metres))
    assert all(in_view(camera, cars).all() for camera, cars in frames)
    eyes = np.array([camera.position for camera, _ in frames])
    assert not any(under_a_roof(world, eye) or in_a_tree(world, eye) for eye in eyes[::4])
    assert np.median(np.linalg.norm(np.diff(eyes, 2, axis=0), axis=1)) < 0.1  # it does not tremble
    assert np.median([math.dist(camera.position, cars[-1]) for camera, cars in frames]) < 45


def test_the_shared_camera_fits_the_pack_into_an_upright_window(proving_ground):
    assert all(in_view(*frame).all() for frame in pack_frames(proving_ground, 200, 100, aspect=0.6))


@pytest.mark.parametrize(
    ("options", "shared"),
    [
        ({"seats": 4}, False),
        ({"seats": 5}, True),
        ({"seats": 8, "shared_camera": False}, False),
        ({"seats": 8, "camera": "vr"}, False),
        ({"seats": 2, "shared_camera": True}, True),
    ],
)
def test_the_camera_is_shared_beyond_four_seats_unless_the_host_chooses(options, shared):
    assert DriveSpec.of(**options).shares_camera is shared


@pytest.mark.parametrize("count", range(1, MAX_SEATS + 1))
def test_panes_are_alike_and_fill_the_screen_without_overlapping(count):
    cells = split((1921, 1080), count)
    assert count <= len(cells) <= count + 2
    assert len({cell[2:] for cell in cells}) == 1
    assert sum(wide * tall for _, _, wide, tall in cells) > 0.98 * 1921 * 1080
    assert all(0 <= x <= 1921 - wide and 0 <= y <= 1080 - tall for x, y, wide, tall in cells)
    assert all(abs(a[0] - b[0]) > a[2] or abs(a[1] - b[1]) > a[3] for a, b in combinations(cells, 2))
    assert all(min(cell) >= 0 and min(cell[2:]) > 0 for cell in split((1, 1), count))
