"""Where poles stand, and how lights and people are drawn."""

import math

import numpy as np
import pytest

from anywheel_renderer.drive.people.rows import NOBODY, PERSON
from anywheel_renderer.drive.signal_posts import signal_posts
from anywheel_renderer.geometry.camera import Camera
from anywheel_renderer.geometry.transforms import looking
from anywheel_renderer.graphics.atmosphere import Atmosphere
from anywheel_renderer.graphics.stage import Stage
from anywheel_renderer.graphics.target import Target
from anywheel_renderer.scenes.drive.street.crowd import Crowd
from anywheel_renderer.scenes.drive.street.signals import Signals
from anywheel_renderer.world.ground import Surface
from anywheel_renderer.world.network.signal_plan import Aspect, SignalPlan
from anywheel_renderer.world.weather import Weather

SIZE = (320, 200)
BESIDE = Camera.centred(looking((0, -6, 1), (0, 0, 1)), 30, 1.6)


def photographer(gpu, atmosphere=None):
    stage, target = Stage(gpu, atmosphere), Target(gpu, SIZE)

    def take(camera, items):
        gpu.draw_calls = gpu.triangles = 0
        target.begin()
        stage.draw(camera, items)
        return np.frombuffer(target.resolved.read(), np.uint8).reshape(SIZE[1], SIZE[0], 3).astype(int)

    return take


@pytest.fixture(scope="module")
def outline(gpu):
    """The pixels that some people cover, with the lowest row first."""
    photograph = photographer(gpu)
    crowd, empty = Crowd(gpu), photograph(BESIDE, [])

    def of(count=1, **columns):
        people = np.zeros(count, PERSON)
        for name, values in columns.items():
            people[name] = values
        crowd.place(people)
        return (photograph(BESIDE, crowd.items(BESIDE)[:1]) != empty).any(axis=2)

    return of


def test_every_line_and_lit_crossing_has_its_poles_on_the_pavement(valley):
    plan = SignalPlan(valley.network)
    posts = signal_posts(valley, plan)
    fitted = [(fitting.kind, fitting.index) for post in posts for fitting in post.fittings]
    assert {(line.kind, i) for i, line in enumerate(plan.lines)} <= set(fitted)
    assert {kind for kind, _ in fitted} == {"lights", "walk", "stop", "give_way"}
    assert all(fitted.count(("walk", i)) == 2 for i in np.flatnonzero(plan.at(0).crossings))
    assert {valley.ground.under(*post.foot[:2], 1.0)[4] for post in posts} == {Surface.PAVEMENT}


@pytest.mark.parametrize("weather", [("day", "clear"), ("night", "rain")])
def test_a_driver_at_the_line_sees_the_lamp_that_the_plan_lights(gpu, valley, weather):
    photograph = photographer(gpu, Atmosphere(gpu, valley, Weather.named(*weather, None)))
    network, plan, signals = valley.network, SignalPlan(valley.network), Signals(gpu, valley)
    for index, line in enumerate(plan.lines[:4]):
        at = network.lane_pose(network.lanes_of(line.road, line.forward)[0], line.s_m)
        way = np.array([math.cos(at.yaw), math.sin(at.yaw), 0])
        eye = (at.x, at.y, 1.1) - 2.8 * way
        camera = Camera.centred(looking(eye, eye + way), 15, 1.6)  # well within a windscreen
        for aspect, time_s in {plan.at(time_s).lines[index]: time_s for time_s in range(70)}.items():
            signals.show(time_s)
            poles, lamps = signals.items(camera)
            unlit, lit = photograph(camera, [poles]), photograph(camera, [poles, lamps])
            gain = (lit - unlit)[:, SIZE[0] // 2 :]
            red, green, _ = gain.reshape(-1, 3)[gain.sum(axis=2).argmax()]
            assert max(red, green) > 150
            assert aspect == (
                Aspect.GREEN if green > red else Aspect.AMBER if green > 0.7 * red else Aspect.RED
            )


def test_a_person_stands_strides_and_leaps(outline):
    standing, leaping = outline(), outline(leap=1.0)
    strides = [outline(speed_mps=1.3, walked_m=metres) for metres in np.arange(0, 0.8, 0.1)]

    def width(shape):
        return np.ptp(np.flatnonzero(shape[:60].any(axis=0)))

    assert min(map(width, strides)) < 0.7 * max(map(width, strides)) > width(standing)
    assert leaping.any(axis=1).argmax() > standing.any(axis=1).argmax() + 25


def test_people_differ_in_size_and_a_crowd_is_one_call(gpu, outline):
    heights = [outline(id=number).any(axis=1).sum() for number in range(40)]
    assert min(heights) < 0.8 * max(heights)
    assert not outline(id=NOBODY).any()
    calls, triangles = gpu.draw_calls, gpu.triangles
    outline(50, id=np.arange(50), x=np.linspace(-2, 2, 50))
    assert gpu.draw_calls == calls + 1 and gpu.triangles - triangles < 50 * 300
