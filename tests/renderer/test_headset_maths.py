"""The parts of VR that need no runtime."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from anywheel_renderer.drive.drive import Drive
from anywheel_renderer.geometry.camera import Camera, boxes_in_view
from anywheel_renderer.geometry.transforms import orientation_of, pose_matrix, rotation, translation
from anywheel_renderer.scenes.drive.comfort import Comfort
from anywheel_renderer.shell.xr.governor import STEPS, Governor
from anywheel_renderer.shell.xr.tracking import Covering, covering, to_seat

ANGLE = st.floats(-math.pi, math.pi)


@given(ANGLE, ANGLE, ANGLE)
def test_an_orientation_survives_the_trip_through_a_quaternion(a, b, c):
    turned = rotation("z", a) @ rotation("y", b) @ rotation("x", c)
    assert pose_matrix((0, 0, 0), orientation_of(turned)) == pytest.approx(turned, abs=1e-9)


@given(st.floats(1.1, 1.8), ANGLE, st.floats(-1.55, 1.0))
def test_recentring_puts_any_head_at_the_eye_point_and_keeps_the_horizon(height, yaw, pitch):
    head = translation(0.7, height, -2.0) @ rotation("y", yaw) @ rotation("x", pitch)
    assert to_seat(head) @ head == pytest.approx(rotation("x", pitch), abs=1e-9)


@pytest.mark.parametrize("cant", [0.0, 0.17])
def test_one_camera_covers_all_that_either_eye_sees(cant):
    eyes = [
        Camera(translation(-0.032, 0, 0) @ rotation("y", cant), (-1.3, 0.9, -1.2, 1.0), 0.07),
        Camera(translation(0.032, 0, 0) @ rotation("y", -cant), (-0.9, 1.3, -1.2, 1.0), 0.07),
    ]
    points = np.random.default_rng(0).normal(0, 3, (20_000, 3))
    left, right, both = (boxes_in_view(each.matrix(), points, 0 * points) for each in (*eyes, covering(eyes)))
    assert both[left | right].all()
    assert both.mean() < 0.5


def test_the_covering_camera_follows_the_head_and_the_gap_between_the_lenses():
    kept = Covering()
    for yaw, half_gap_m in ((0.0, 0.032), (0.8, 0.032), (0.8, 0.036)):
        head = translation(5, 1, yaw) @ rotation("y", yaw)
        poses = [head @ translation(side * half_gap_m, 0, 0) for side in (-1, 1)]
        eyes = [Camera(pose, (-1.3, 0.9, -1.2, 1.0), 0.07) for pose in poses]
        assert kept.of(eyes).matrix() == pytest.approx(covering(eyes).matrix(), abs=1e-9)


def test_quality_falls_while_frames_are_missed_and_returns_when_they_are_not():
    governor = Governor()

    def run(seconds, hz, reported_hz=90):
        for _ in range(seconds * hz):
            governor.frame(1 / hz, 1 / reported_hz)
        return governor.step

    assert run(5, 90) == 0
    governor.frame(3.0, 1 / 90)
    assert run(2, 90) == 0, "one hitch is forgiven"
    assert run(5, 45, reported_hz=45) == len(STEPS) - 1
    assert run(60, 90) == 0


def test_comfort_fades_in_narrows_in_turns_and_soaks_up_jolts(proving_ground):
    level = Drive(proving_ground).state().cars[0].motion
    turning = replace(level, yaw_rate=0.8)
    for wanted in (True, False):
        comfort = Comfort(vignette=wanted)
        comfort.steadied(np.eye(4), level, 1 / 90)
        assert comfort.fade == 1
        for _ in range(90):
            comfort.steadied(np.eye(4), turning, 1 / 90)
        assert comfort.fade == 0
        assert (comfort.vignette > 0.9) == wanted
    jolted = comfort.steadied(np.eye(4), replace(level, pitch=0.1), 1 / 90)
    assert 0 < -jolted[2, 0] < 0.01
