"""A ball among walls: slopes, edges and corners."""

import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from anywheel_renderer.scenes.ball.boards import HALF_SIZE_M, MAZE, OPEN
from anywheel_renderer.scenes.ball.rolling import CLEARANCE_M, REBOUND, Ball, distance_to, roll

FLAT = (0.0, 0.0)
ROLL, BOUNCE = REBOUND["roll"], REBOUND["bounce"]
ROOM_X, ROOM_Y = (half - CLEARANCE_M for half in HALF_SIZE_M)

angles = st.floats(-math.pi, math.pi)
speeds = st.floats(0.2, 20)
slopes = st.tuples(st.floats(-0.7, 0.7), st.floats(-0.7, 0.7))
rebounds = st.sampled_from([ROLL, BOUNCE])


def turned(x, y, angle):
    return x * math.cos(angle) - y * math.sin(angle), x * math.sin(angle) + y * math.cos(angle)


@given(slopes)
def test_it_gains_speed_at_two_thirds_of_a_sliding_bodys_rate(tilt):
    ball = Ball(0, 0)
    for _ in range(120):
        roll(ball, tilt, [], ROLL, 1 / 120)
    assert (ball.vx, ball.vy) == pytest.approx([2 / 3 * 9.81 * g for g in tilt])


@pytest.mark.parametrize(("mode", "comes_back"), [("roll", 0), ("bounce", 2 / 3)])
@given(angle=angles, across=speeds, along=st.floats(-5, 5))
def test_an_edge_changes_only_the_speed_across_it(mode, comes_back, angle, across, along):
    wall = (turned(1 + CLEARANCE_M, -99, angle), turned(1 + CLEARANCE_M, 99, angle))
    ball, seconds = Ball(0, 0, *turned(across, along, angle)), 2 / across
    roll(ball, FLAT, [wall], REBOUND[mode], seconds)
    assert turned(ball.vx, ball.vy, -angle) == pytest.approx((-comes_back * across, along), abs=1e-9)
    assert turned(ball.x, ball.y, -angle) == pytest.approx((1 - comes_back, along * seconds), abs=1e-9)


@given(speeds, speeds, st.sampled_from([-1, 1]), st.sampled_from([-1, 1]), rebounds)
def test_a_ball_aimed_into_a_corner_meets_both_edges_at_once(vx, vy, right, up, rebound):
    vx, vy, corner = vx * right, vy * up, (ROOM_X * right, ROOM_Y * up)
    ball = Ball(corner[0] - vx * 0.01, corner[1] - vy * 0.01, vx, vy)
    roll(ball, FLAT, OPEN.walls, rebound, 0.02)
    assert (ball.vx, ball.vy) == pytest.approx((-rebound * vx, -rebound * vy), abs=1e-9)
    assert (ball.x, ball.y) == pytest.approx((corner[0] + ball.vx * 0.01, corner[1] + ball.vy * 0.01))


@given(st.floats(-1.3, 1.3), speeds)
def test_the_end_of_a_wall_reflects_about_the_point_of_contact(angle, speed):
    ball = Ball(-1, CLEARANCE_M * math.sin(angle), speed, 0)
    roll(ball, FLAT, [((0, 0), (1, 0))], BOUNCE, 1 / speed)
    across, along = turned(speed, 0, angle)
    assert turned(ball.vx, ball.vy, angle) == pytest.approx((-2 / 3 * across, along), abs=1e-9)


def between_two_edges(speed, room):
    """The place and speed after a second, worked out along one axis alone."""
    place, seconds = 0.0, 1.0
    while (to_edge_s := (math.copysign(room, speed) - place) / speed) < seconds:
        place, speed, seconds = math.copysign(room, speed), -2 / 3 * speed, seconds - to_edge_s
    return place + speed * seconds, speed


@given(st.floats(8, 300), st.floats(8, 300))
def test_one_step_can_cross_the_board_many_times(vx, vy):
    ball = Ball(0, 0, vx, vy)
    assert len(roll(ball, FLAT, OPEN.walls, BOUNCE, 1.0).path) >= 6
    assert (ball.x, ball.vx) == pytest.approx(between_two_edges(vx, ROOM_X), abs=1e-6)
    assert (ball.y, ball.vy) == pytest.approx(between_two_edges(vy, ROOM_Y), abs=1e-6)


@given(st.sampled_from(MAZE.route), angles, st.floats(0, 200), slopes, rebounds)
def test_no_speed_takes_it_into_a_wall_of_the_maze(start, angle, speed, tilt, rebound):
    ball = Ball(*start, *turned(speed, 0, angle))
    for _ in range(30):
        path = roll(ball, tilt, MAZE.walls, rebound, 1 / 30).path
        assert min(distance_to(place, wall) for place in path for wall in MAZE.walls) > CLEARANCE_M - 1e-7
    assert abs(ball.x) < HALF_SIZE_M[0] and abs(ball.y) < HALF_SIZE_M[1]


@given(st.sampled_from(MAZE.route), angles, speeds, rebounds)
def test_walls_never_add_speed(start, angle, speed, rebound):
    ball = Ball(*start, *turned(speed, 0, angle))
    roll(ball, FLAT, MAZE.walls, rebound, 0.5)
    assert ball.speed_mps <= speed + 1e-9


@pytest.mark.parametrize("rebound", [ROLL, BOUNCE])
def test_it_comes_to_rest_in_the_lowest_corner(rebound):
    ball = Ball(0, 0)
    for _ in range(8 * 240):
        roll(ball, (0.6, -0.7), OPEN.walls, rebound, 1 / 240)
    assert (ball.x, ball.y, ball.speed_mps) == pytest.approx((ROOM_X, -ROOM_Y, 0), abs=1e-6)
