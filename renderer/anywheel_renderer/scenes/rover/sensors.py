"""The robot's sensors. They are read afresh each step, so the end of one contact cannot hide another."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from anywheel_renderer.scenes.rover.arena import on_line
from anywheel_renderer.scenes.rover.bodies import Disc, Robot, within

FLOOR_SENSORS = ((0.075, 0.045), (0.075, 0.015), (0.075, -0.015), (0.075, -0.045))
"""Metres ahead of the axle and to the left, from the leftmost sensor to the rightmost."""
BUMPER_DEG = 70.0
"""How far the bumper wraps round each side."""

_BOTH_HALVES_DEG = 15.0
_TRAVEL_M = 0.002


@dataclass(frozen=True, slots=True)
class SensorReadings:
    floor: tuple[bool, ...]
    bumper_left: bool
    bumper_right: bool

    @property
    def bumper(self) -> bool:
        return self.bumper_left or self.bumper_right


def sense(robot: Robot, pucks: Sequence[Disc]) -> SensorReadings:
    bearings = []
    for thing in within(robot, pucks, _TRAVEL_M):
        _, away_x, away_y = thing.gap(robot.x, robot.y)
        bearings.append(math.degrees(math.remainder(math.atan2(-away_y, -away_x) - robot.yaw, math.tau)))
    return SensorReadings(
        tuple(on_line(*robot.to_arena(*place)) for place in FLOOR_SENSORS),
        any(-_BOTH_HALVES_DEG <= bearing <= BUMPER_DEG for bearing in bearings),
        any(-BUMPER_DEG <= bearing <= _BOTH_HALVES_DEG for bearing in bearings),
    )
