"""Skid marks, checked on what reaches the GPU and on real pixels."""

import numpy as np
import pytest
from msgspec.structs import replace

from anywheel_renderer.geometry.camera import Camera
from anywheel_renderer.geometry.mesh import VERTEX
from anywheel_renderer.geometry.transforms import looking
from anywheel_renderer.graphics.stage import Stage
from anywheel_renderer.graphics.target import Target
from anywheel_renderer.physics.controls import Controls
from anywheel_renderer.physics.spec import load_car
from anywheel_renderer.scenes.drive.skids import SkidMarks
from anywheel_renderer.world.ground import Surface
from anywheel_renderer.world.road import Pose
from tests.rigs.proving import NO_ASSISTS, ORIGIN, Plain, drive, start

SPORT = load_car("sport")
FLAT = Plain()


def locked_stop(ground=FLAT, pose=ORIGIN):
    return drive(start(kmh=70, ground=ground, assists=NO_ASSISTS, pose=pose), 1.5, Controls(brake=1.0))


def marked(gpu, states, ground=FLAT, **options):
    marks = SkidMarks(gpu, ground, **options)
    for state in states:
        marks.follow({0: (SPORT, state)})
    return marks


def triangles(marks):
    (item,) = marks.items()
    return np.frombuffer(item.model.buffer.read(), VERTEX).reshape(-1, 3)[: item.model.triangles]


def longest_side_m(marks):
    corners = triangles(marks)["position"]
    return np.linalg.norm(corners - np.roll(corners, 1, axis=1), axis=2).max()


def test_gripping_tyres_leave_nothing_to_draw(gpu):
    assert marked(gpu, drive(start(kmh=70), 1, Controls(throttle=0.2))).items() == []


@pytest.mark.parametrize("yaw", [0.0, 1.0, 3.0])
def test_marks_lie_face_up_on_a_slope(gpu, yaw):
    hill = Plain(slope_deg=12)
    corners = triangles(marked(gpu, locked_stop(hill, Pose(0, 0, 0, yaw)), hill))["position"]
    assert corners[..., 2] - corners[..., 0] * np.tan(np.radians(12)) == pytest.approx(0.015, abs=0.002)
    assert (np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])[:, 2] > 0).all()


def test_opacity_follows_the_skid(gpu):
    def darkest(skid):
        states = [replace(s, wheels=tuple(replace(w, skid=skid) for w in s.wheels)) for s in locked_stop()]
        return triangles(marked(gpu, states))["colour"][..., 3].max()

    assert darkest(0.25) == pytest.approx(darkest(1.0) / 4, abs=1)


def test_no_mark_bridges_a_jump(gpu):
    states = locked_stop()
    states[30:45] = [
        replace(s, wheels=tuple(replace(w, load_n=0.0) for w in s.wheels)) for s in states[30:45]
    ]
    assert longest_side_m(marked(gpu, states)) < 0.8


def test_no_mark_bridges_a_reset(gpu):
    states = locked_stop()
    marks = marked(gpu, states[:30])
    marks.cut(0)
    for state in states[45:]:
        marks.follow({0: (SPORT, state)})
    assert longest_side_m(marks) < 0.8


def test_the_oldest_marks_fade_and_make_room(gpu):
    states = locked_stop()
    every, kept = triangles(marked(gpu, states)), triangles(marked(gpu, states, quads=64))
    assert len(every) > len(kept) == 128
    kept = np.roll(kept, -len(every), axis=0)
    assert (kept["position"] == every["position"][-128:]).all()
    left = kept["colour"][:, 0, 3] / every["colour"][-128:, 0, 3]
    assert left[:18:2] == pytest.approx(np.linspace(0, 1, 9), abs=0.03)
    assert (left[16:] == 1).all()


def test_each_car_has_its_own_ribbons(gpu):
    marks = SkidMarks(gpu, FLAT)
    for states in zip(locked_stop(), locked_stop(pose=Pose(0, 4, 0, 0)), strict=True):
        marks.follow({car: (SPORT, state) for car, state in enumerate(states)})
    y = triangles(marks)["position"][..., 1]
    assert (y > 2).sum() == pytest.approx((y < 2).sum(), rel=0.05)
    assert longest_side_m(marks) < 0.8


@pytest.mark.parametrize("surface", [Surface.ASPHALT, Surface.GRAVEL, Surface.GRASS])
def test_a_stop_shows_as_two_stripes_in_one_draw_call(gpu, surface):
    ground, stage, target = Plain(surface), Stage(gpu), Target(gpu, (200, 200))
    camera = Camera.centred(looking((9, 0, 4), (10, 0, 0)), 45, 1)

    def picture(items):
        gpu.draw_calls = 0
        target.begin()
        stage.draw(camera, items)
        return np.frombuffer(target.resolved.read(), np.uint8).reshape(200, 200, 3) / 255, gpu.draw_calls

    clean, calls = picture([])
    stained, more_calls = picture(marked(gpu, locked_stop(ground), ground).items())
    assert more_calls == calls + 1
    dark = (clean - stained).mean(axis=2) > 0.1
    assert (np.diff(dark, axis=1).sum(axis=1) == 4).all()
    red, _, blue = (stained[dark] / clean[dark]).mean(axis=0)
    assert (red > 1.3 * blue) == (surface != Surface.ASPHALT)
