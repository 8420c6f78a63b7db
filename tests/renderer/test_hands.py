"""The driver's gloves, checked in the frame of the unturned wheel."""

import math

import numpy as np
import pytest

from anywheel_protocol import HandPose
from anywheel_renderer.geometry.transforms import IDENTITY, rotation, translation
from anywheel_renderer.scenes.drive.car import RIM_M
from anywheel_renderer.scenes.drive.glove import gloves
from anywheel_renderer.scenes.drive.hands import Hands
from tests.renderer import test_car_model
from tests.renderer.test_car_model import GREEN, SPORT, WIDTH, corners, from_seat, parked

studio = test_car_model.studio
BOTH = ["left", "right"]


@pytest.fixture
def hands(studio):
    return Hands(studio.stage.gpu)


def clock(angle_deg, radius_m=RIM_M, z=0.0):
    return (radius_m * math.sin(math.radians(angle_deg)), radius_m * math.cos(math.radians(angle_deg)), z)


def gripping(angle_deg):
    return HandPose(clock(angle_deg, 0.24, 0.05), tracked=True, grip=1.0)


def test_a_hand_that_is_neither_tracked_nor_holding_is_not_drawn(hands):
    assert hands.items(IDENTITY, {"left": HandPose(grip=1.0)}, [], 0) == []


def test_a_free_hand_follows_its_pose(hands):
    pose = HandPose((0.1, 0.2, 0.3), (math.sin(0.4), 0, 0, math.cos(0.4)), tracked=True)
    frame = translation(5, 6, 7) @ rotation("z", 1)
    (item,) = hands.items(frame, {"right": pose}, [], 90)
    assert item.to_world == pytest.approx(frame @ translation(0.1, 0.2, 0.3) @ rotation("x", 0.8))


@pytest.mark.parametrize(("hand", "back"), [("left", -1), ("right", 1)])
def test_the_fingers_curl_toward_the_palm_as_the_grip_closes(hands, hand, back):
    poses = [{hand: HandPose(tracked=True, grip=grip)} for grip in (-1, 0.6, 2)]
    opened, half, shut = (corners(hands.items(IDENTITY, pose, [], 0)[0]) for pose in poses)
    assert opened[:, 1].min() < half[:, 1].min() < shut[:, 1].min()
    assert (back * shut[:, 0]).min() < -0.03 < (back * opened[:, 0]).min()


@pytest.mark.parametrize("hand", BOTH)
@pytest.mark.parametrize("angle_deg", [0, 90, 180, -90, 40])
def test_a_holding_hand_wraps_the_rim_at_its_angle(hands, hand, angle_deg):
    (item,) = hands.items(IDENTITY, {hand: gripping(angle_deg)}, [hand], 25)
    assert item.to_world[:3, 3] == pytest.approx(clock(angle_deg))
    assert np.linalg.det(item.to_world) == pytest.approx(1)
    x, y, z = corners(item).T
    around_tube = np.hypot(x, y) - RIM_M + 1j * z
    assert np.abs(around_tube).min() > 0.008
    touching = np.angle(around_tube[np.abs(around_tube) < 0.03])
    assert np.histogram(touching, 6, (-math.pi, math.pi))[0].all()
    assert z.max() > 0.08  # the cuff is on the driver's side


@pytest.mark.parametrize("lost", [{"left": HandPose()}, {}, {"left": HandPose((0, -0.01, 0), tracked=True)}])
def test_a_holding_hand_with_no_angle_stays_with_the_wheel(hands, lost):
    hands.items(IDENTITY, {"left": gripping(-60)}, ["left"], 20)
    (item,) = hands.items(IDENTITY, lost, ["left"], 70)
    assert item.to_world[:3, 3] == pytest.approx(clock(-10))


@pytest.mark.parametrize("fine", [False, True])
def test_the_glove_faces_outward_and_keeps_to_its_budget(fine):
    for mesh in gloves([0, 0.5, 1], fine):
        a, b, c = mesh.positions.transpose(1, 0, 2)
        faces = np.cross(b - a, c - a)
        assert ((faces * mesh.normals.sum(axis=1)).sum(axis=1) > 0).mean() > 0.99
        assert 0.0002 < (faces * a).sum() / 6 < 0.0008  # its volume, in cubic metres
        assert len(mesh) <= (2000 if fine else 600)


def test_the_driver_sees_a_glove_on_each_side_of_the_wheel(studio, hands):
    car = studio.sport
    camera, cockpit = from_seat(car, pitch_deg=-30), car.inside(IDENTITY, parked(SPORT), GREEN, 0)
    items = hands.items(car.wheel_frame, {"left": gripping(-90), "right": gripping(90)}, BOTH, 0)
    changed = (studio.picture(camera, cockpit + items) != studio.picture(camera, cockpit)).any(axis=2)
    assert len(items) == 2
    assert changed[:, : WIDTH // 2].sum() > 2000
    assert changed[:, WIDTH // 2 :].sum() == pytest.approx(changed[:, : WIDTH // 2].sum(), rel=0.05)
    assert not changed[:, WIDTH // 2 - 50 : WIDTH // 2 + 50].any()
