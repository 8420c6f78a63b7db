import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

from anywheel_phone.tilt import Tilt

AT_30 = (30 - 1.5) / (40 - 1.5)


def reading(quarter_turns, clockwise_deg, back_deg=0.0):
    """What Android reports, worked out from the pose. The world has x right, y up and z toward the person."""
    pose = Rotation.from_euler("zx", [90 * quarter_turns - clockwise_deg, -back_deg], degrees=True)
    return tuple(pose.inv().apply([0.0, 9.81, 0.0]))


def hold(tilt, value, quarter_turns=1, start_s=10.0, rate=60):
    for frame in range(rate):
        tilt.read(value, quarter_turns, start_s + frame / rate)
    return tilt


def test_the_reference_matches_androids_axes():
    # Turned a quarter anticlockwise, the device's right edge, its x axis, points at the sky.
    assert reading(1, 0) == pytest.approx((9.81, 0, 0), abs=1e-9)
    assert reading(0, 0, back_deg=90) == pytest.approx((0, 0, 9.81), abs=1e-9)


@pytest.mark.parametrize("quarter_turns", range(4))
def test_thirty_degrees_clockwise_is_the_same_right_steer_in_each_rotation(quarter_turns):
    tilt = hold(Tilt(), reading(quarter_turns, 30), quarter_turns)
    assert (tilt.steer, tilt.in_g[0]) == pytest.approx((AT_30, 0.5))
    assert 0.4 < hold(Tilt(), reading(quarter_turns, 30, back_deg=45), quarter_turns).steer < AT_30


@pytest.mark.parametrize("quarter_turns", range(4))
def test_flat_on_a_table_is_straight_ahead_despite_noise(quarter_turns):
    tilt = Tilt()
    for frame, (x, y, z) in enumerate(np.random.default_rng(1).normal(0, 0.05, (200, 3))):
        tilt.read((x, y, 9.81 + z), quarter_turns, frame / 60)
        assert tilt.steer == 0


def test_holding_it_level_moves_straight_ahead():
    tilt = Tilt()
    assert not tilt.set_level()
    assert hold(tilt, reading(1, 10)).set_level()
    assert (tilt.steer, tilt.in_g) == (0, (0, 0))
    assert hold(tilt, reading(1, -20), start_s=11).steer == pytest.approx(-AT_30)
    assert hold(tilt, reading(1, 10, back_deg=30), start_s=12).in_g[1] == pytest.approx(0.5, abs=0.02)


@pytest.mark.parametrize("useless", [None, (math.nan, 0, 9.8), (0, math.inf, 0), (0, 0, 0)])
def test_a_useless_reading_is_dropped_and_a_second_of_them_centres(useless):
    tilt = hold(Tilt(), reading(1, 30))
    tilt.read(useless, 1, 11.0)
    assert tilt.steer == pytest.approx(AT_30)
    assert (hold(tilt, useless, start_s=11).steer, tilt.in_g) == (0, None)


@given(st.lists(st.tuples(*[st.floats() | st.floats(-10, 10)] * 3)), st.integers(0, 3))
def test_no_reading_gives_a_wild_value(readings, quarter_turns):
    tilt = Tilt()
    for frame, value in enumerate(readings):
        tilt.read(value, quarter_turns, frame // 2 / 60)
    assert all(-1 <= each <= 1 for each in (tilt.steer, *(tilt.in_g or ())))
