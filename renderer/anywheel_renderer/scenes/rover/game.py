"""The rules of the rover: a person or a program sets the motors, and the robot moves and feels."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

from anywheel_protocol import Feedback, Reading, SeatState, Vehicle
from anywheel_renderer.drive.reporting.rolling import rolling
from anywheel_renderer.scenes.rover.arena import PUCKS
from anywheel_renderer.scenes.rover.bodies import STEP_HZ, Disc, Robot, advance
from anywheel_renderer.scenes.rover.laps import CHECKPOINTS, Laps
from anywheel_renderer.scenes.rover.program import Program
from anywheel_renderer.scenes.rover.sensors import SensorReadings, sense

_TURN = 0.35  # of a motor's power at full steer: about a turn on the spot in 2.5 s
_RUMBLE = 0.6


def mix(seat: SeatState) -> tuple[float, float]:
    """The two motors for a person's controls. Turning comes first, so it still works at full speed."""
    if seat.status != "live" or "handbrake" in seat.held:
        return 0.0, 0.0
    turn = seat.steer * _TURN
    ahead = (seat.throttle - seat.brake) * (1 - abs(turn))
    return ahead + turn, ahead - turn


class Rover:
    name = "rover"
    step_hz = STEP_HZ
    telemetry_columns: Sequence[str] = (
        *("x_m", "y_m", "yaw_deg", "speed_mps", "motor_left", "motor_right"),
        *("bumper", "bumper_left", "bumper_right", "floor_1", "floor_2", "floor_3", "floor_4"),
        *("laps", "lap_progress", "program_running"),
    )
    senses: SensorReadings

    def __init__(self, program: Program | None = None) -> None:
        self.program = program
        self._asked = (0.0, 0.0)
        self._begin()

    def _begin(self) -> None:
        self.laps = Laps()
        self.bumps = 0
        self._bump_mps = 0.0
        self.distance_m = 0.0
        self.recover()

    def receive(self, reading: Reading, hub_info: Mapping[str, Any]) -> None:
        seat = reading.seat(0)
        self._asked = mix(seat)
        if seat.presses.get("mode"):
            self.restart()
        elif seat.presses.get("reset") or seat.presses.get("action"):
            self.recover()

    def remember(self) -> None:
        self.before = self.poses()

    def poses(self) -> list[tuple[float, float, float]]:
        """The x, y and heading of the robot, then of each puck."""
        return [(self.robot.x, self.robot.y, self.robot.yaw), *((puck.x, puck.y, 0.0) for puck in self.pucks)]

    def step(self) -> None:
        robot, felt = self.robot, self.senses
        robot.motors = self.program.step(felt) if self.program else self._asked
        before, speed_mps = (robot.x, robot.y), robot.speed_mps
        advance(robot, self.pucks)
        self.senses = sense(robot, self.pucks)
        if self.senses.bumper and not felt.bumper:
            self.bumps, self._bump_mps = self.bumps + 1, abs(speed_mps)
        self.distance_m += math.dist(before, (robot.x, robot.y))
        self.laps.follow(before, (robot.x, robot.y), 1 / STEP_HZ)

    def restart(self) -> None:
        self._begin()
        if self.program:
            self.program.reload()

    def recover(self) -> None:
        """Back to the last checkpoint. The pucks go home, so that none is in the way."""
        x, y, yaw = CHECKPOINTS[self.laps.passed]
        self.robot = Robot(x, y, yaw=yaw)
        self.pucks = [Disc(*home) for home in PUCKS]
        self.senses = sense(self.robot, self.pucks)
        self.remember()

    def feedback(self) -> Sequence[Feedback]:
        felt = self.senses.bumper and not self.program and any(self.robot.motors)
        return [Feedback(speed_mps=self.robot.speed_mps, rumble=_RUMBLE if felt else 0.0)]

    def vehicles(self) -> Sequence[Vehicle]:
        robot, laps = self.robot, self.laps
        vehicle = rolling(robot.x, robot.y, robot.yaw, robot.speed_mps)
        vehicle.autopilot, vehicle.distance_m = bool(self.program), self.distance_m
        vehicle.impacts, vehicle.impact_mps = self.bumps, self._bump_mps
        vehicle.last_lap_s, vehicle.best_lap_s = laps.last_s, laps.best_s
        if laps.running_s:
            vehicle.lap, vehicle.lap_time_s = laps.count + 1, laps.running_s
        return [vehicle]

    def telemetry(self) -> Sequence[float]:
        robot, senses = self.robot, self.senses
        return [
            *(robot.x, robot.y, math.degrees(math.remainder(robot.yaw, math.tau)), robot.speed_mps),
            *robot.motors,
            *map(int, (senses.bumper, senses.bumper_left, senses.bumper_right, *senses.floor)),
            *(self.laps.count, self.laps.progress, int(bool(self.program and not self.program.ending))),
        ]

    def stats(self) -> dict[str, object]:
        program = None
        if self.program:
            ending = self.program.ending
            program = {
                "file": self.program.path.name,
                "state": ending.reason if ending else "running",
                "line": self.program.line or None,
                "message": ending.message if ending else None,
            }
        return {
            "laps": self.laps.count,
            "lap_progress": round(self.laps.progress, 3),
            "best_lap_s": self.laps.best_s and round(self.laps.best_s, 3),
            "bumps": self.bumps,
            "distance_m": round(self.distance_m, 3),
            "program": program,
        }
