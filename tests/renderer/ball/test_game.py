"""The labyrinth's rules, played from a seat."""

import math
from itertools import pairwise

import pytest

from anywheel_protocol import Reading, SeatState
from anywheel_renderer.best_laps import BestLaps
from anywheel_renderer.scenes.ball.boards import MAZE, OPEN
from anywheel_renderer.scenes.ball.game import DROP_S, RESULT_S, STEP_HZ, Labyrinth, Phase
from anywheel_renderer.scenes.ball.rolling import BALL_RADIUS_M, CLEARANCE_M, REBOUND, Ball, distance_to
from anywheel_renderer.scenes.ball.tilt import FULL_AXIS_G
from anywheel_renderer.shell.pacing import Pacer


@pytest.fixture
def new_game(tmp_path):
    def make(board=MAZE, mode="roll"):
        return Labyrinth(board, mode, {each: BestLaps(tmp_path / f"{each}.json", "maze") for each in REBOUND})

    return make


def hold(game, seconds, frame_hz=60, **controls):
    seat = SeatState(**{"status": "live", "source": "one", **controls})
    pacer = Pacer(STEP_HZ, seconds)
    while not pacer.finished:
        game.receive(Reading(connected=True, seats=[seat]), {})
        seat.presses = {}
        for _ in pacer.due(1 / frame_hz):
            game.step()


def tap(game, button, **controls):
    hold(game, 1 / 60, presses={button: 1}, **controls)


def throw(game, at, speed_mps=1.0):
    """Sends the ball down the screen at a place, from just above it."""
    game.ball, game.phase = Ball(at[0], at[1] + 0.07, 0.0, -speed_mps), Phase.ROLLING
    hold(game, 0.05)


def finish(game, after_s):
    hold(game, after_s, steer=-1.0)
    throw(game, game.board.goal)


def test_the_starting_pose_is_level(new_game):
    game = new_game(OPEN)
    hold(game, 1, tilt=(0.4, -0.5))
    assert game.ball.speed_mps == 0
    hold(game, 1, tilt=(0.5, -0.7))
    assert game.level.tilt == pytest.approx((0.1, -0.2), abs=1e-4)
    assert game.ball.x > 0 > game.ball.y


@pytest.mark.parametrize("change", [{"presses": {"action": 1}}, {"source": "two"}])
def test_action_or_a_new_device_takes_a_new_level(new_game, change):
    game = new_game(OPEN)
    hold(game, 0.5, tilt=(0.0, 0.0))
    hold(game, 0.5, tilt=(0.3, 0.3))
    hold(game, 1, tilt=(0.3, 0.3), **change)
    assert game.level.tilt == pytest.approx((0, 0), abs=1e-4)


def test_a_device_without_tilt_uses_its_axes(new_game):
    game = new_game(OPEN)
    hold(game, 1, steer=0.5, brake=1.0)
    assert game.level.tilt == pytest.approx((FULL_AXIS_G / 2, -FULL_AXIS_G), abs=1e-4)


def test_a_lost_device_leaves_the_board_level(new_game):
    game = new_game(OPEN)
    hold(game, 0.5, tilt=(0.4, 0.0))
    hold(game, 0.5, tilt=(0.7, 0.0))
    hold(game, 1, status="lost")
    assert game.level.tilt == pytest.approx((0, 0), abs=1e-4)


def test_the_acceleration_follows_the_smoothed_tilt(new_game):
    game = new_game(OPEN)
    hold(game, 0.05, steer=1.0)
    before_mps = game.ball.vx
    game.step()
    assert 0.3 < game.level.tilt[0] / FULL_AXIS_G < 0.7
    assert (game.ball.vx - before_mps) * STEP_HZ == pytest.approx(2 / 3 * 9.81 * game.level.tilt[0])


@pytest.mark.parametrize("mode", REBOUND)
def test_a_run_is_the_same_at_any_frame_rate(new_game, mode):
    ends = set()
    for frame_hz in (7, 30, 144, 1000):
        game = new_game(OPEN, mode)
        hold(game, 2, frame_hz, steer=0.6, throttle=0.8)
        hold(game, 1, frame_hz, steer=-1.0)
        ends.add(tuple(game.telemetry()))
    assert len(ends) == 1 and game.ball.speed_mps > 1


def test_the_mode_button_switches_between_roll_and_bounce(new_game):
    game = new_game()
    tap(game, "mode")
    assert game.mode == "bounce"
    tap(game, "mode")
    assert game.mode == "roll"


def test_the_clock_waits_for_a_real_tilt(new_game):
    game = new_game()
    hold(game, 1, steer=0.1)
    assert (game.timer_s, game.ball.speed_mps) == (0, 0)
    hold(game, 1, steer=1.0)
    assert game.timer_s == pytest.approx(1, abs=0.03)


@pytest.mark.parametrize("speed_mps", [1, 60])
def test_a_hole_sends_the_ball_to_the_last_checkpoint_and_the_clock_runs_on(new_game, speed_mps):
    game = new_game()
    throw(game, MAZE.checkpoints[2])
    throw(game, MAZE.holes[0], speed_mps)
    assert (game.phase, game.falls) == (Phase.FALLING, 1)
    hold(game, DROP_S + 0.1)
    assert (game.ball.x, game.ball.y) == MAZE.checkpoints[2]
    assert game.timer_s == pytest.approx(DROP_S + 0.2)


def test_reset_keeps_the_run_and_restart_ends_it(new_game):
    game = new_game()
    throw(game, MAZE.checkpoints[1])
    tap(game, "reset")
    assert (game.ball.x, game.ball.y) == MAZE.checkpoints[1] and game.timer_s > 0
    game.restart()
    assert (game.ball.x, game.ball.y) == MAZE.checkpoints[0] and game.timer_s == 0


def test_the_goal_stops_the_clock_and_the_next_run_begins_by_itself(new_game):
    game = new_game()
    finish(game, 1)
    hold(game, RESULT_S - 1)
    assert game.phase is Phase.FINISHED and game.timer_s == pytest.approx(1, abs=0.05)
    hold(game, 1.1)
    assert (game.phase, game.timer_s, game.finishes) == (Phase.WAITING, 0, 1)


def test_the_best_time_is_kept_for_the_next_game(new_game):
    records = []
    for seconds in (2, 1, 3):
        finish(game := new_game(), seconds)
        records.append(game.is_record)
    assert records == [True, True, False] and new_game().best_s == pytest.approx(1, abs=0.05)


def test_only_a_run_that_always_bounced_counts_for_bounce(new_game):
    game = new_game()
    hold(game, 0.5, steer=-1.0)
    tap(game, "mode")
    finish(game, 0.5)
    assert new_game(mode="bounce").best_s is None
    finish(new_game(mode="bounce"), 0.5)
    assert new_game(mode="bounce").best_s == pytest.approx(0.5, abs=0.05)


def test_the_painted_line_is_clear_of_walls_and_holes():
    for leg in pairwise(MAZE.route):
        assert min(distance_to(hole, leg) for hole in MAZE.holes) > BALL_RADIUS_M
        (ax, ay), (bx, by) = leg
        count = round(math.dist(*leg) / 0.05)
        places = [(ax + (bx - ax) * i / count, ay + (by - ay) * i / count) for i in range(count + 1)]
        assert min(distance_to(place, wall) for place in places for wall in MAZE.walls) > CLEARANCE_M
