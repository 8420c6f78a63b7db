"""The robot moves as its motors push it, and each sensor senses only its own things."""

import math
from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from anywheel_protocol import Reading, SeatState
from anywheel_renderer.scenes.rover import arena
from anywheel_renderer.scenes.rover.bodies import (
    PUCK_RADIUS_M,
    ROBOT_RADIUS_M,
    STEP_HZ,
    TOP_SPEED_MPS,
    Disc,
    Robot,
    advance,
)
from anywheel_renderer.scenes.rover.game import Rover, mix
from anywheel_renderer.scenes.rover.laps import CHECKPOINTS, Laps
from anywheel_renderer.scenes.rover.sensors import FLOOR_SENSORS, sense

EAST, SOUTH = arena.HALF_WIDTH_M - ROBOT_RADIUS_M, ROBOT_RADIUS_M - arena.HALF_DEPTH_M
TOUCHING_M = ROBOT_RADIUS_M + PUCK_RADIUS_M


def run(robot, seconds, pucks=()):
    for _ in range(round(seconds * STEP_HZ)):
        advance(robot, pucks)
    return robot


def halves(robot, pucks=()):
    senses = sense(robot, pucks)
    return senses.bumper_left, senses.bumper_right


def test_damping_sets_the_top_speed_and_stops_the_robot():
    robot = run(Robot(*arena.START, motors=(1, 1)), 0.125)
    assert robot.speed_mps == pytest.approx(TOP_SPEED_MPS * (1 - 1 / math.e), rel=0.02)
    assert run(robot, 1).speed_mps == pytest.approx(TOP_SPEED_MPS, rel=0.001)
    robot.motors = (0, 0)
    assert abs(run(robot, 1).speed_mps) < 0.001


def test_opposite_motors_spin_it_on_the_spot_and_one_alone_swings_it_round():
    spinning = run(Robot(*arena.START, motors=(-1, 1)), 1)
    assert spinning.yaw > 5 and (spinning.x, spinning.y) == pytest.approx(arena.START)
    swinging = run(Robot(*arena.START, motors=(1, 0)), 0.4)
    assert swinging.yaw < -0.5 and swinging.x > arena.START[0] and swinging.y < arena.START[1]


def test_lines_exert_no_force_and_never_press_the_bumper():
    crossing = Robot(-0.2, -1.0, yaw=math.pi / 2, motors=(1, 1))
    clear = Robot(-0.2, -0.6, yaw=math.pi / 2, motors=(1, 1))
    seen = set()
    for _ in range(STEP_HZ // 2):
        advance(crossing, ())
        advance(clear, ())
        assert crossing.speed_mps == pytest.approx(clear.speed_mps)
        assert not sense(crossing, ()).bumper
        seen.add(sense(crossing, ()).floor)
    assert seen == {(False,) * 4, (True,) * 4}


@pytest.mark.parametrize("number", range(4))
def test_floor_sensors_count_from_the_left(number):
    robot = Robot(0, arena.START[1] - FLOOR_SENSORS[number][1])
    assert sense(robot, ()).floor == tuple(i == number for i in range(4))


def test_floor_sensors_ignore_walls_and_pucks():
    robot = Robot(EAST, SOUTH)
    senses = sense(robot, [Disc(*robot.to_arena(*place)) for place in FLOOR_SENSORS])
    assert senses.bumper and not any(senses.floor)


@pytest.mark.parametrize(
    ("yaw_deg", "expected"),
    [
        (0, (True, True)),
        (45, (False, True)),
        (-45, (True, False)),
        (90, (False, False)),
        (180, (False, False)),
    ],
)
def test_only_the_front_feels_a_wall(yaw_deg, expected):
    assert halves(Robot(EAST, 0, yaw=math.radians(yaw_deg))) == expected


def test_a_block_stops_the_robot_and_backing_off_releases_the_bumper():
    block = arena.BLOCKS[1]
    robot = run(Robot(0.4, block.y, motors=(1, 1)), 1.5)
    assert robot.x == pytest.approx(block.x - block.half_x - ROBOT_RADIUS_M) and sense(robot, ()).bumper
    robot.motors = (-1, -1)
    assert not sense(run(robot, 0.1), ()).bumper


def test_a_corner_holds_both_halves_without_flicker():
    robot = run(Robot(EAST - 0.1, SOUTH + 0.1, yaw=-math.pi / 4, motors=(1, 1)), 1)
    assert {halves(run(robot, 1 / STEP_HZ)) for _ in range(100)} == {(True, True)}


def test_one_contact_ending_leaves_the_others():
    robot = Robot(*arena.START)
    left, further_left, right = (
        Disc(*robot.to_arena(TOUCHING_M * math.cos(a), TOUCHING_M * math.sin(a))) for a in (0.35, 1.15, -0.7)
    )
    assert halves(robot, [left, further_left, right]) == (True, True)
    assert halves(robot, [left, further_left]) == halves(robot, [further_left]) == (True, False)
    assert sense(robot, [left, further_left, right]).floor == (False, True, True, False)


def test_a_row_of_pucks_is_pushed_to_the_wall_with_the_bumper_held():
    robot, pucks = Robot(0.5, -0.85, motors=(1, 1)), [Disc(0.5 + TOUCHING_M, -0.85), Disc(0.9, -0.85)]
    assert all(sense(run(robot, 1 / STEP_HZ, pucks), pucks).bumper for _ in range(3 * STEP_HZ))
    assert robot.x == pytest.approx(EAST - 4 * PUCK_RADIUS_M, abs=0.002)


@settings(max_examples=15)
@given(
    st.floats(0, math.tau), st.lists(st.tuples(st.floats(0.3, 1), st.floats(0.3, 1)), min_size=4, max_size=4)
)
def test_nothing_ever_passes_into_anything(yaw, powers):
    robot, pucks = Robot(-0.2, -0.42, yaw=yaw), [Disc(*home) for home in arena.PUCKS]
    for robot.motors in powers:
        run(robot, 1, pucks)
        for a, b in combinations([robot, *pucks], 2):
            assert a.gap(b.x, b.y)[0] > b.radius_m - 0.002
        for disc in (robot, *pucks):
            assert all(
                box.gap(disc.x, disc.y)[0] > disc.radius_m - 0.002 for box in arena.WALLS + arena.BLOCKS
            )


def laps_along(path):
    laps, before = Laps(), arena.START
    for point in path:
        laps.follow(before, point, 0.1)
        before = point
    return laps


def test_only_a_whole_lap_the_right_way_counts():
    lap = arena.TRACK[1:-1]  # to the first point past the line
    assert laps_along(lap * 2).count == 2
    assert laps_along(lap).best_s == pytest.approx(len(lap) / 10)
    assert laps_along(lap[::-1] * 2).count == 0
    assert laps_along([point for point in lap if point[1] < 0.3] * 2).count == 0
    assert laps_along([(-0.4, -0.85), (-0.2, -0.85)] * 30).count == 0


def test_every_checkpoint_is_a_clear_place_on_the_line():
    rover = Rover()
    for rover.laps.passed in range(len(CHECKPOINTS)):
        rover.recover()
        rover.step()
        assert any(rover.senses.floor) and abs(rover.robot.speed_mps) < 1e-9


def test_a_person_sets_the_motors_only_while_live():
    assert mix(SeatState(status="live", throttle=1)) == (1, 1)
    assert mix(SeatState(status="live", brake=1)) == (-1, -1)
    assert mix(SeatState(status="live", steer=1, throttle=1)) == pytest.approx((1, 0.3))
    assert mix(SeatState(status="live", throttle=1, held=["handbrake"])) == (0, 0)
    assert mix(SeatState(status="lost", throttle=1)) == (0, 0)


@pytest.mark.parametrize(("button", "checkpoint"), [("reset", 3), ("action", 3), ("mode", 0)])
def test_buttons_return_to_the_line_or_the_start(button, checkpoint):
    rover = Rover()
    rover.laps.passed, rover.robot.y = 3, 0.0
    rover.receive(Reading(seats=[SeatState(status="live", presses={button: 1})]), {})
    assert rover.poses()[0] == CHECKPOINTS[checkpoint]
