"""The rules of the labyrinth: the clock, the holes, the checkpoints and the best time."""

import math
from collections.abc import Mapping, Sequence
from enum import IntEnum
from typing import Any

from anywheel_protocol import Feedback, Reading, SeatState, Vehicle
from anywheel_renderer.best_laps import BestLaps
from anywheel_renderer.scenes.ball.boards import Board
from anywheel_renderer.scenes.ball.rolling import BALL_RADIUS_M, REBOUND, Ball, Movement, Point, roll
from anywheel_renderer.scenes.ball.tilt import BoardTilt

STEP_HZ = 240
DROP_S = 0.8
RESULT_S = 5.0
"""The next run then begins by itself, since a plain micro:bit program has no button to spare."""
_DIMPLE_G = 0.06  # a checkpoint holds a ball put on it against this much, so a tremor starts no clock
_CHECKPOINT_M = 0.12  # reaches the corners of its cell
_RUMBLE_FADES_S = 0.15
_HARD_KNOCK_MPS = 1.5


class Phase(IntEnum):
    WAITING = 0
    ROLLING = 1
    FALLING = 2
    FINISHED = 3


class Labyrinth:
    name = "ball"
    step_hz = STEP_HZ
    telemetry_columns: Sequence[str] = (
        *("x_m", "y_m", "vx_mps", "vy_mps", "tilt_right_g", "tilt_forward_g"),
        *("bounce", "phase", "timer_s", "checkpoint", "falls", "finishes"),
    )

    def __init__(self, board: Board, mode: str, best_times: Mapping[str, BestLaps]) -> None:
        """There is a list of best times for each mode."""
        self.board, self.mode, self._best_times = board, mode, best_times
        self.level = BoardTilt()
        self.finishes = self.levellings = self._knocks = 0
        self._knock_mps = 0.0
        self.last_s: float | None = None
        self.is_record = False
        self.hole: Point = (0.0, 0.0)
        """The one that the ball last dropped into."""
        self._seat = SeatState()
        self._rumble = 0.0
        self.phase = Phase.WAITING
        self.phase_s = 0.0
        self.restart()

    @property
    def timer_s(self) -> float:
        return self._timed_steps / STEP_HZ

    @property
    def best_s(self) -> float | None:
        laps = self._best_times[self.mode].laps
        return laps[0].seconds if laps else None

    def receive(self, reading: Reading, hub_info: Mapping[str, Any]) -> None:
        self._seat = reading.seat(0)
        presses = self._seat.presses
        if presses.get("mode", 0) % 2:
            self.switch_mode()
        if presses.get("reset"):
            self.recover()
        elif presses.get("action"):
            self.take_level()
            if self.phase is Phase.FINISHED:
                self.restart()

    def switch_mode(self) -> None:
        self.mode = "bounce" if self.mode == "roll" else "roll"

    def take_level(self) -> None:
        self.level.take_again()
        self.levellings += 1

    def use(self, board: Board) -> None:
        self.board = board
        self.restart()

    def restart(self) -> None:
        self.falls = self.checkpoint = self._timed_steps = 0
        self._only_bounced = True
        self._put_back()

    def recover(self) -> None:
        """Back to the last checkpoint on a level board, with the clock still running."""
        self.take_level()
        if self.phase is Phase.FINISHED:
            self.restart()
        else:
            self._put_back()

    def remember(self) -> None:
        self.before = (self.ball.x, self.ball.y)

    def step(self) -> None:
        self.level.follow(self._seat, 1 / STEP_HZ)
        self.phase_s += 1 / STEP_HZ
        self._rumble = max(self._rumble - 1 / STEP_HZ / _RUMBLE_FADES_S, 0.0)
        if self.phase is Phase.WAITING and math.hypot(*self.level.tilt) > self._dimple_g():
            self.phase = Phase.ROLLING
        started = self._timed_steps or self.phase is Phase.ROLLING
        if self.board.goal and started and self.phase is not Phase.FINISHED:
            self._timed_steps += 1
            self._only_bounced &= self.mode == "bounce"
        if self.phase is Phase.ROLLING:
            self._judge(roll(self.ball, self.level.tilt, self.board.walls, REBOUND[self.mode], 1 / STEP_HZ))
        elif self.phase is Phase.FALLING and self.phase_s >= DROP_S:
            self._put_back()
        elif self.phase is Phase.FINISHED and self.phase_s >= RESULT_S:
            self.restart()

    def feedback(self) -> Sequence[Feedback]:
        return [Feedback(0, self.ball.speed_mps, self._rumble)]

    def vehicles(self) -> Sequence[Vehicle]:
        ball, is_timed = self.ball, bool(self._timed_steps) and self.phase is not Phase.FINISHED
        vehicle = Vehicle(speed_mps=ball.speed_mps, x_m=ball.x, y_m=ball.y, vx_mps=ball.vx, vy_mps=ball.vy)
        vehicle.impacts, vehicle.impact_mps = self._knocks, self._knock_mps
        vehicle.last_lap_s, vehicle.best_lap_s = self.last_s, self.best_s
        if is_timed:
            vehicle.lap, vehicle.lap_time_s = self.finishes + 1, self.timer_s
        return [vehicle]

    def telemetry(self) -> Sequence[float]:
        ball = self.ball
        run = (int(self.phase), self.timer_s, self.checkpoint, self.falls, self.finishes)
        return (ball.x, ball.y, ball.vx, ball.vy, *self.level.tilt, int(self.mode == "bounce"), *run)

    def stats(self) -> dict[str, object]:
        return {
            "board": self.board.name,
            "mode": self.mode,
            "checkpoint": self.checkpoint,
            "checkpoints": len(self.board.checkpoints) - 1,
            "falls": self.falls,
            "finishes": self.finishes,
            "timer_s": self.timer_s,
            "last_s": self.last_s,
            "best_s": self.best_s,
        }

    def _dimple_g(self) -> float:
        return _DIMPLE_G if self.board.goal else 0.0

    def _put_back(self) -> None:
        self.ball = Ball(*self.board.checkpoints[self.checkpoint])
        self.phase, self.phase_s = Phase.WAITING, 0.0
        self.remember()

    def _judge(self, movement: Movement) -> None:
        if movement.knock_mps > 0.2:
            self._knocks, self._knock_mps = self._knocks + 1, movement.knock_mps
            self._rumble = max(self._rumble, min(movement.knock_mps / _HARD_KNOCK_MPS, 1.0))
        for number, checkpoint in enumerate(self.board.checkpoints):
            if number > self.checkpoint and movement.passes(checkpoint, _CHECKPOINT_M):
                self.checkpoint = number
        goal = self.board.goal
        if hole := next((hole for hole in self.board.holes if movement.passes(hole, BALL_RADIUS_M)), None):
            self.falls += 1
            self._drop(hole, Phase.FALLING)
        elif goal and movement.passes(goal, _CHECKPOINT_M):
            self._drop(goal, Phase.FINISHED)
            self._record()

    def _drop(self, hole: Point, phase: Phase) -> None:
        self.hole, self.phase, self.phase_s, self._rumble = hole, phase, 0.0, 1.0
        self.ball.vx = self.ball.vy = 0.0

    def _record(self) -> None:
        """Bouncing is harder, so a run counts for it only if it never left that mode."""
        times = self._best_times["bounce" if self._only_bounced else "roll"]
        self.finishes += 1
        self.last_s = round(self.timer_s, 3)
        self.is_record = not times.laps or self.last_s < times.laps[0].seconds
        times.add(self._seat.name, self.last_s)
