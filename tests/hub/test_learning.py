"""Learning a mapping from devices as makers build them."""

import math
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from anywheel_hub.mapping.controls import Mapping, Travel
from anywheel_hub.mapping.learning import Learning
from anywheel_hub.mapping.mapper import Mapper


class Maker:
    """A device that sends 50 times a second, and a host who follows the steps."""

    def __init__(self, rest, *, noise=None, sensors=None, seed=0, earlier=None):
        self.rest, self.noise, self.sensors = rest, noise or {}, sensors or {}
        self.dice, self.now_ns = random.Random(seed), 0
        self.learning = Learning(earlier or Mapping())
        self.do()

    def sample(self, **pose):
        values = self.rest | pose | {name: read(self.now_ns / 1e9) for name, read in self.sensors.items()}
        return values | {name: values[name] + self.dice.uniform(-by, by) for name, by in self.noise.items()}

    def hold(self, seconds=0.7, **pose):
        for _ in range(round(seconds * 50)):
            self.now_ns += 20_000_000
            self.learning.observe(self.sample(**pose), self.now_ns)

    def do(self, **pose):
        """Returns the problem's key, if there is one."""
        self.hold(0.3, **pose)
        self.learning.confirm(self.now_ns)
        while self.learning.is_measuring:
            self.hold(0.02, **pose)
        return self.learning.problem and self.learning.problem.key

    def axes(self, **pose):
        return Mapper(self.learning.mapping).axes(self.sample(**pose), 0.0, 0.0, 0.0)

    def channels(self):
        return {control: each.channel for control, each in self.learning.mapping.travels().items()}


def random_walk(seed):
    dice, place = random.Random(seed), [37.0]

    def read(_):
        place[0] = max(2.0, min(400.0, place[0] + dice.gauss(0, 3)))
        return round(place[0])

    return read


@pytest.mark.parametrize(
    ("left", "centre", "right"),
    [(0, 512, 1023), (1023, 300, 0), (0.1, 0.5, 0.9), (-180, 12, 180), (4095, 3000, 2500)],
)
@pytest.mark.parametrize("seed", range(4))
def test_any_range_and_direction_steers_despite_noise_and_wandering_sensors(left, centre, right, seed):
    sensors = {"dist": random_walk(seed), "sway": lambda s: 90 + 80 * math.sin(s + seed), "clock": float}
    noise = {"wheel": abs(right - left) / 100, "gas": 8}
    maker = Maker({"wheel": centre, "gas": 800, "b1": 1}, noise=noise, sensors=sensors, seed=seed)
    assert [maker.do(wheel=left), maker.do(wheel=right), maker.do(wheel=right, gas=200)] == [None] * 3
    assert maker.channels() == {"left": "wheel", "right": "wheel", "throttle": "gas"}
    assert {maker.axes() for _ in range(100)} == {(0, 0, 0)}
    assert {maker.axes(wheel=left, gas=200) for _ in range(100)} == {(-1, 1, 0)}
    assert maker.axes(wheel=(centre + right) / 2, gas=500) == approx((0.5, 0.5, 0), abs=0.06)


@pytest.mark.parametrize("seed", range(10))
def test_neither_a_wandering_sensor_nor_a_clock_is_a_wheel_however_long_the_host_takes(seed):
    maker = Maker({"wheel": 512}, sensors={"dist": random_walk(seed), "millis": lambda s: s * 1000})
    maker.hold(40)
    assert maker.do() == "still"


def test_a_last_digit_that_changes_is_no_pedal_unless_it_is_chosen():
    maker = Maker({"pressure": 101325})
    assert maker.do(pressure=101900) == "still"
    maker.learning.choose("pressure")
    assert (maker.do(), maker.do(pressure=101900)) == ("chosen_still", None)


def test_one_axis_gives_both_pedals():
    maker = Maker({"y": 0.5})
    maker.learning.skip()
    assert [maker.do(y=1.0), maker.do(y=0.9), maker.do(y=0.0)] == [None, "taken", None]
    assert [maker.axes(y=y) for y in (0.75, 0.5, 0.25)] == [
        approx((0, 0.5, 0)),
        (0, 0, 0),
        approx((0, 0, 0.5)),
    ]


def test_two_buttons_steer():
    maker = Maker({"l": 1, "r": 1})
    assert [maker.do(l=0), maker.do(r=0)] == [None, None]
    assert [maker.axes(l=0)[0], maker.axes()[0], maker.axes(r=0)[0]] == [-1, 0, 1]


@pytest.mark.parametrize(("left", "centre", "right", "half"), [(110, 170, -130, -160), (80, 20, 320, 350)])
def test_a_heading_may_leap_by_a_whole_turn(left, centre, right, half):
    maker = Maker({"yaw": centre})
    assert [maker.do(yaw=left), maker.do(yaw=right)] == [None, None]
    assert [maker.axes(yaw=yaw)[0] for yaw in (left, centre, half, right)] == approx([-1, 0, 0.5, 1])


def test_a_pull_up_button_is_tapped_and_a_touch_pad_is_held():
    maker = Maker({"b1": 1, "touch": 70}, noise={"touch": 2})
    for _ in range(3):
        maker.learning.skip()
    maker.hold(0.1, b1=0)
    assert [maker.do(), maker.do(b1=0), maker.do(touch=12)] == [None, "taken", None]
    mapper = Mapper(maker.learning.mapping)

    def buttons(**pose):
        mapper.axes(maker.sample(**pose), 0, 0, 0)
        return mapper.buttons(0.4, 0.25)

    assert buttons() == ((), {})
    assert buttons(b1=0, touch=12) == (("action", "handbrake"), {"action": 1, "handbrake": 1})
    assert buttons(touch=41) == (("handbrake",), {})


def test_each_slip_of_the_host_is_named_and_can_be_mended():
    maker = Maker({"wheel": 512, "gas": 0, "brake": 0, "b1": 1})
    assert maker.do() == "still"
    assert maker.do(gas=900) is None  # nothing shows yet that this is no wheel
    assert maker.do(wheel=1023) == "other_channel"
    maker.learning.back()
    assert maker.do(wheel=0, b1=0) is None
    assert [maker.do(wheel=10), maker.do(wheel=1023)] == ["taken", None]
    assert [maker.do(wheel=0), maker.do(gas=900, brake=900)] == ["taken", "unclear"]
    maker.learning.choose("gas")
    assert maker.do(gas=900, brake=900) is None
    assert maker.do(clutch=5) == "late"
    assert maker.channels() == {"left": "wheel", "right": "wheel", "throttle": "gas"}


def test_learning_again_keeps_what_is_skipped_and_loses_what_is_dropped_or_replaced():
    pedals = {"throttle": Travel("gas", 0, 9), "brake": Travel("b", 0, 9), "mode": Travel("c", 0, 9)}
    earlier = Mapping(Travel("wheel", 5, 0), Travel("wheel", 5, 9), **pedals)
    maker = Maker({"wheel": 5, "gas": 0, "b": 0, "c": 0}, earlier=earlier)
    maker.do(wheel=9)
    assert maker.learning.mapping == earlier
    maker.learning.skip()
    maker.do(c=9)
    maker.learning.skip(drop=True)
    assert maker.channels() == {"left": "wheel", "right": "wheel", "throttle": "c"}


NUMBERS = st.floats(allow_nan=False, allow_infinity=False) | st.sampled_from([0, 1, 170, -130, 110])
POSES = st.dictionaries(st.sampled_from("abc"), NUMBERS)


@settings(max_examples=60, deadline=None, derandomize=True)
@given(POSES, st.lists(POSES | st.sampled_from(["skip", "back", "a"]), max_size=12), POSES)
def test_whatever_happens_the_controls_stay_in_range(rest, doings, last):
    maker = Maker({"a": 0} | rest)
    learning = maker.learning
    for doing in doings:
        if learning.step is None:
            break
        if isinstance(doing, dict):
            maker.do(**doing)
        elif doing == "a":
            learning.choose("a")
        elif learning.step != "rest":
            getattr(learning, doing)()
    steer, throttle, brake = maker.axes(**last)
    assert -1 <= steer <= 1 and 0 <= throttle <= 1 and 0 <= brake <= 1
