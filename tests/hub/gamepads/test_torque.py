"""The shaping of the tyres' torque, and the test of its direction, on a clock that the test turns."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from anywheel_hub.gamepads.direction_test import DirectionTest
from anywheel_hub.settings import GamepadShaping
from anywheel_hub.shaping.torque import WheelTorque
from tests.rigs import free_wheel
from tests.rigs.free_wheel import let_go, swing_deg

MS = 1_000_000
USUAL = GamepadShaping()


def held(torque, asked, from_ms, to_ms, shaping=USUAL, every_ms=10):
    return [torque.step(asked, 20, 0, shaping, ms * MS) for ms in range(from_ms, to_ms + 1, every_ms)]


def test_it_ramps_in_over_a_second_and_again_after_a_stop_or_a_gap():
    torque = WheelTorque()
    assert held(torque, 1, 0, 1500)[::50] == approx([0, 0.25, 0.5, 0.5])
    assert held(torque, 1, 1800, 2800)[::50] == approx([0, 0.25, 0.5])
    torque.stop()
    assert held(torque, 1, 2810, 3810)[::50] == approx([0, 0.25, 0.5])


@pytest.mark.parametrize("every_ms", [2, 10, 30])
def test_a_jump_is_smoothed_by_the_clock_and_not_by_the_step(every_ms):
    torque, shaping = WheelTorque(), GamepadShaping(torque_smoothing_s=0.03)
    held(torque, 0, 0, 1000)
    assert held(torque, -1, 1000, 1030, shaping, every_ms)[-1] == approx(-0.5 * 0.632, abs=0.001)


@pytest.mark.parametrize(
    ("gain", "asked", "given_"), [(1, 0.4, 0.2), (2, 0.4, 0.4), (2, -0.9, -0.5), (0, 1, 0)]
)
def test_the_gain_scales_it_up_to_the_cap(gain, asked, given_):
    assert held(WheelTorque(), asked, 0, 1000, GamepadShaping(torque_gain=gain))[-1] == approx(given_)


numbers = st.floats(allow_nan=False, allow_infinity=False)


@settings(max_examples=50, derandomize=True, deadline=None)
@given(
    st.lists(st.tuples(numbers, numbers, st.floats(-1440, 1440), st.integers(0, 240 * MS)), max_size=30),
    st.builds(
        GamepadShaping,
        centring=st.floats(0, 1),
        torque_gain=st.floats(0, 2),
        torque_damping=st.floats(0, 2),
        torque_smoothing_s=st.floats(0, 0.1),
    ),
)
def test_nothing_passes_the_cap_or_the_ramp(steps, shaping):
    torque, now_ns = WheelTorque(), 0
    for asked, speed_mps, wheel_deg, later_ns in steps:
        now_ns += later_ns
        most = shaping.centring * min(now_ns / 1e9, 1)
        assert abs(torque.step(asked, speed_mps, wheel_deg, shaping, now_ns)) <= most


def test_a_wheel_that_is_let_go_settles_but_only_with_the_damping():
    angles = let_go(free_wheel.BELT, 130, 30, seconds=3)
    assert swing_deg(angles) < 1 and abs(angles[-1]) < 3
    assert swing_deg(let_go(free_wheel.BELT, 130, 30, seconds=3, torque_damping=0)) > 90


@pytest.mark.long
@pytest.mark.parametrize("wheel", ["GEARED", "BELT", "DIRECT", "STRONG_DIRECT"])
def test_every_class_of_wheel_settles_at_any_speed_and_frame_rate(wheel):
    for kmh in (30, 80, 130, 180):
        for fps in (30, 60):
            assert swing_deg(let_go(getattr(free_wheel, wheel), kmh, fps, seconds=4)) < 1, (kmh, fps)


@pytest.mark.parametrize(("centring", "most"), [(0, 0.1), (0.15, 0.15), (1, 0.25)])
def test_the_direction_test_is_weak_and_short(centring, most):
    test = DirectionTest("wheel", 10, GamepadShaping(centring=centring, torque_gain=2), 0)
    pushes = [test.step(11, ms * MS).torque for ms in (0, 400, 800, 990, 1000)]
    assert pushes == [0, approx(most / 2), most, most, None] and test.outcome == "still"


@pytest.mark.parametrize(("wheel_deg", "outcome"), [(15, "correct"), (5, "reversed"), (None, "still")])
def test_the_direction_test_ends_once_the_wheel_moves(wheel_deg, outcome):
    test = DirectionTest("wheel", 10, USUAL, 0)
    assert not test.step(wheel_deg, 300 * MS) and test.outcome == outcome
