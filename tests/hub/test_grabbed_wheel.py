"""Hands on the wheel in VR. Angles are in degrees, clockwise from 12 o'clock."""

import math
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from anywheel_protocol import HandPose, Sample
from tests.rigs.bench import Bench
from tests.rigs.processes import wait_for_seat


def hand(angle, grip=1.0, radius=0.18, z=0.0, tracked=True, **fields):
    turn = math.radians(angle)
    position = (radius * math.sin(turn), radius * math.cos(turn), z)
    return HandPose(position, tracked=tracked, grip=grip, **fields)


class Cabin(Bench):
    seq = 0

    def hands(self, left=None, right=None, **fields):
        """Sends one sample, and returns the wheel's angle."""
        self.seq += 1
        self.board.forward(Sample("xr", "x", self.seq, left=left, right=right, **fields), self.now_ns)
        return self.seat().raw.get("wheel_deg")

    def sweep(self, start, end):
        """Moves the left hand round the rim."""
        return [self.hands(hand(start + (end - start) * step / 30)) for step in range(31)][-1]


@pytest.fixture
def cabin():
    return Cabin()


def test_both_grips_closing_in_one_sample_turn_the_wheel_once(cabin):
    cabin.hands(hand(-90), hand(90))
    cabin.hands(hand(-45), hand(135))
    assert cabin.seat().raw == {"wheel_deg": approx(45), "hands": ["left", "right"], "at_stop": False}
    assert cabin.seat().steer == approx(40 / 355)


def test_crossing_six_o_clock_and_handing_over_does_not_jump(cabin):
    assert cabin.sweep(150, 210) == approx(60)
    assert cabin.hands(hand(210), hand(20)) == approx(60)
    assert cabin.hands(hand(210, grip=0), hand(20)) == approx(60)
    assert cabin.hands(hand(0, grip=0), hand(30)) == approx(70)


def test_one_hand_letting_go_as_the_other_grabs_does_not_jump(cabin):
    cabin.sweep(-90, -40)
    assert cabin.hands(hand(-10, grip=0), hand(120)) == approx(50)
    assert cabin.seat().raw["hands"] == ["right"]


@pytest.mark.parametrize("way", [1, -1])
def test_travel_past_the_stop_is_forgotten(cabin, way):
    assert cabin.sweep(0, 450 * way) == 360 * way
    assert (cabin.seat().steer, cabin.seat().raw["at_stop"]) == (way, True)
    assert cabin.sweep(450 * way, 390 * way) == approx(300 * way)
    assert not cabin.seat().raw["at_stop"]


def test_two_hands_give_the_mean_of_their_movements(cabin):
    cabin.hands(hand(-90), hand(90))
    assert cabin.hands(hand(-50), hand(90)) == approx(20)


@pytest.mark.parametrize(
    "miss",
    [{"grip": 0.01}, {"grip": 0.59}, {"radius": 0.31}, {"radius": 0.05}, {"z": 0.13}, {"tracked": False}],
)
def test_a_weak_distant_or_unseen_grip_does_not_grab(cabin, miss):
    cabin.hands(hand(0, **miss))
    assert cabin.hands(hand(40, **miss)) == 0
    assert cabin.seat().raw["hands"] == []


def test_a_hold_survives_a_slack_grip_and_leaving_the_rim(cabin):
    cabin.hands(hand(0, grip=0.6))
    assert cabin.hands(hand(30, grip=0.41, radius=0.4)) == approx(30)
    cabin.hands(hand(30, grip=0.4))
    assert cabin.seat().raw["hands"] == []


@pytest.mark.parametrize("steps", [1, 2, 7, 100])
def test_a_hand_through_the_centre_leaves_the_wheel_put(cabin, steps):
    cabin.sweep(0, 30)
    for step in range(1, steps + 1):
        assert cabin.hands(hand(30, radius=0.18 - 0.36 * step / steps)) == approx(30)
    assert cabin.hands(hand(220)) == approx(40)


def test_an_untracked_hand_keeps_its_hold_and_pedal_and_leaves_the_wheel_put(cabin):
    cabin.sweep(0, 30)
    cabin.run(1, lambda: cabin.hands(hand(99, tracked=False, trigger=0.5)))
    assert (cabin.seat().raw["hands"], cabin.seat().brake) == (["left"], 0.5)
    assert cabin.hands(hand(120)) == approx(30)
    assert cabin.hands(hand(130)) == approx(40)


def test_the_other_hand_steers_in_full_while_one_is_untracked(cabin):
    cabin.hands(hand(-90), hand(90))
    assert cabin.hands(hand(-90, tracked=False), hand(120)) == approx(30)


def test_hands_still_in_the_cabin_hold_the_wheel_however_the_wrists_turn(cabin):
    cabin.sweep(0, 30)
    cabin.run(2, lambda: cabin.hands(hand(30, orientation=(0.1, 0.7, 0.1, 0.7))))
    assert cabin.seat().raw["wheel_deg"] == approx(30)


@pytest.mark.parametrize("rate_hz", [3, 25, 150])
def test_let_go_the_wheel_centres_in_a_second_at_any_rate(cabin, rate_hz):
    cabin.sweep(0, 400)
    for angle in (270, 180, 90, 0):
        assert cabin.board.is_moving(cabin.now_ns) == (angle < 270)
        cabin.run(0.25, lambda: cabin.hands(hand(0, grip=0)), step_s=1 / rate_hz)
        assert cabin.seat().raw["wheel_deg"] == approx(angle)
        assert cabin.seat().steer == approx(max(0, angle - 5) / 355)


def test_a_returning_wheel_is_caught_where_it_is(cabin):
    cabin.sweep(0, 180)
    cabin.run(0.25, lambda: cabin.hands(hand(0, grip=0)))
    cabin.run(1, lambda: cabin.hands(hand(0)))
    assert cabin.seat().raw["wheel_deg"] == approx(90)


def test_the_dead_zone_hides_from_steering_but_not_from_the_drawn_wheel(cabin):
    assert cabin.sweep(0, 4) == approx(4)
    assert cabin.seat().steer == 0


@pytest.mark.parametrize(
    ("left", "right_trigger", "pedals"),
    [
        ({"stick": (0, 1)}, 0, (1, 0)),
        ({"stick": (0, -0.5)}, 0, (0, 0.5)),
        ({"trigger": 1}, 0.5, (0.5, 1)),
        ({"trigger": 0.03, "stick": (0.05, -0.06)}, 0.04, (0, 0)),
    ],
)
def test_triggers_and_the_left_stick_are_pedals(cabin, left, right_trigger, pedals):
    cabin.hands(HandPose(**left), HandPose(trigger=right_trigger, stick=(0, 1)))
    assert (cabin.seat().throttle, cabin.seat().brake) == pedals


def test_lost_focus_is_neutral_at_once_even_with_ramps():
    cabin = Cabin(xr={"steer_ramp_per_s": 1, "pedal_release_per_s": 1})
    cabin.sweep(0, 200)
    cabin.run(1, lambda: cabin.hands(hand(200, stick=(0, 1)), held=["handbrake"]))
    assert cabin.seat().held == ("handbrake", "right", "up")
    assert cabin.hands() == 0
    seat = cabin.seat()
    assert (seat.steer, seat.throttle, seat.held, seat.raw["hands"]) == (0, 0, (), [])


def test_silence_centres_the_wheel(cabin):
    cabin.sweep(0, 90)
    cabin.run(0.4)
    assert (cabin.seat().status, cabin.seat().steer) == ("lost", 0)
    assert cabin.hands(hand(120)) == 0


def test_a_grab_takes_the_seat_from_an_idle_keyboard_and_open_hands_do_not(cabin):
    cabin.keys()
    cabin.hands(hand(0, grip=0, trigger=0.02))
    assert cabin.seat().kind == "keyboard"
    cabin.hands(hand(0))
    assert cabin.seat().kind == "xr"


def test_the_rules_can_be_changed_or_switched_off():
    cabin = Cabin(xr={"full_lock_deg": 90, "dead_zone_deg": 0, "return_deg_per_s": 0, "reach_m": 0})
    cabin.hands(hand(0, radius=0.6))
    cabin.hands(hand(45, radius=0.6))
    cabin.run(1, lambda: cabin.hands(hand(45, grip=0)))
    assert cabin.seat().steer == approx(0.5)


def test_the_sample_gives_the_size_of_the_rim(cabin):
    cabin.hands(hand(0), hand(90, radius=0.4), rim_m=0.4)
    assert cabin.seat().raw["hands"] == ["right"]


moves = st.tuples(st.floats(-100, 100), st.sampled_from([0, 0.5, 1, 1]), st.floats(0, 0.35), st.booleans())


@given(st.lists(st.tuples(moves, moves), min_size=10, max_size=60))
def test_a_held_wheel_never_moves_further_than_the_hands(steps):
    cabin, angles = Cabin(), [-90, 90]
    cabin.hands(hand(-90), hand(90))
    for step in steps:
        cabin.run(0.011)
        before = cabin.seat().raw["wheel_deg"]
        angles = [angle + move[0] for angle, move in zip(angles, step, strict=True)]
        poses = [hand(at, g, r, tracked=seen) for at, (_, g, r, seen) in zip(angles, step, strict=True)]
        turned = cabin.hands(*poses) - before
        holding = cabin.seat().raw["hands"]
        swept = [0, *(move[0] for side, move in zip(("left", "right"), step, strict=True) if side in holding)]
        assert min(swept) - 1e-6 <= turned <= max(swept) + 1e-6


wild = st.sampled_from([0.0, 0.18, 1.0, 5e-324, 1e-160, -1e200, sys.float_info.max, -sys.float_info.max])
wild_hands = st.builds(
    HandPose,
    st.tuples(wild, wild, wild),
    tracked=st.just(True),
    grip=wild,
    trigger=wild,
    stick=st.tuples(wild, wild),
)


@given(st.lists(st.tuples(wild_hands, wild_hands, wild), max_size=8))
def test_huge_and_tiny_numbers_keep_the_controls_in_range(samples):
    cabin = Cabin()
    cabin.hands(hand(-90), hand(90))
    for left, right, rim_m in samples:
        assert abs(cabin.hands(left, right, rim_m=rim_m)) <= 360
        seat = cabin.seat()
        assert abs(seat.steer) <= 1 and 0 <= seat.throttle <= 1 and 0 <= seat.brake <= 1


def test_hands_steer_through_a_real_hub(client):
    client.command("set_shaping", 10, kind="xr", lost_after_s=10)
    client.send(Sample("xr", "x1", 1, rim_m=0.18, left=hand(-90), right=hand(90)))
    wait_for_seat(client, sample_seq=1)
    client.send(Sample("xr", "x1", 2, rim_m=0.18, left=hand(0), right=hand(180, trigger=1.0)))
    seat = wait_for_seat(client, kind="xr", sample_seq=2)
    assert (seat.steer, seat.throttle) == (approx(85 / 355), 1)
    assert seat.raw == {"wheel_deg": approx(90), "hands": ["left", "right"], "at_stop": False}
    client.send(Sample("xr", "x1", 3, left=hand(0, grip=0.0)))
    assert wait_for_seat(client, raw={"wheel_deg": 0, "hands": [], "at_stop": False}).steer == 0
