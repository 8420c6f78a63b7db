"""Obstacle avoidance between cones, modelled on ISO 3888-2."""

from dataclasses import dataclass
from itertools import accumulate, pairwise

import numpy as np

from anywheel_renderer.drive.state import TaskState
from anywheel_renderer.drive.tasks.course import Course, eased
from anywheel_renderer.drive.tasks.settings import ObstacleSettings
from anywheel_renderer.geometry.arrays import Vec3
from anywheel_renderer.world.obstacles import CONE_HALF_BASE_M
from anywheel_renderer.world.road import Road

STRIP_M = 14.0
_SECTIONS_M = (12.0, 13.5, 11.0, 12.5, 12.0)
_SIDESTEP_M = 1.0  # from the first gate's left side to the second's right
_RUN_UP_M, _RUN_EVERY_M, _RUN_OUT_M = 90.0, 160.0, 15.0
_AXIS_M = -1.9  # the first gate's offset, which puts the whole in the middle of the strip
_OPEN_LANE_M = 3.6
_CONES_A_SIDE = 5


@dataclass(frozen=True, slots=True)
class Gate:
    """From the middle of the first gate's entry, left positive."""

    begin_m: float
    end_m: float
    right_m: float
    left_m: float

    @property
    def middle_m(self) -> float:
        return (self.right_m + self.left_m) / 2


def gates(car_width_m: float) -> tuple[Gate, Gate, Gate]:
    ends = list(accumulate(_SECTIONS_M))
    half = (1.1 * car_width_m + 0.25) / 2
    return (
        Gate(0.0, ends[0], -half, half),
        Gate(ends[1], ends[2], half + _SIDESTEP_M, half + _SIDESTEP_M + car_width_m + 1),
        Gate(ends[3], ends[4], -half, -half + max(3.0, 1.3 * car_width_m + 0.25)),
    )


class Obstacle(Course):
    def __init__(self, settings: ObstacleSettings, road: Road, start_m: float, car_width_m: float) -> None:
        super().__init__(settings, road, start_m)
        self.gates = gates(car_width_m)
        self.entries_m = [_RUN_UP_M + _RUN_EVERY_M * run for run in range(settings.runs)]
        self.length_m = self.entries_m[-1] + self.gates[-1].end_m + _RUN_OUT_M

    def _into_run_m(self, s_m: float) -> float:
        """Negative before the first run only."""
        return s_m - max((entry for entry in self.entries_m if entry <= s_m), default=_RUN_UP_M)

    def cones(self) -> list[Vec3]:
        """A gate's width is the clear space between the cones' bases."""
        return [
            self.to_world(entry + along, _AXIS_M + offset)
            for entry in self.entries_m
            for gate in self.gates
            for along in np.linspace(gate.begin_m, gate.end_m, _CONES_A_SIDE).tolist()
            for offset in (gate.right_m - CONE_HALF_BASE_M, gate.left_m + CONE_HALF_BASE_M)
        ]

    def lane(self, s_m: float) -> tuple[float, float]:
        """In a gate it is the gate, and between two it spans both."""
        along = self._into_run_m(s_m)
        near = [gate for gate in self.gates if gate.begin_m <= along <= gate.end_m]
        near += [g for a, b in pairwise(self.gates) if a.end_m < along < b.begin_m for g in (a, b)]
        if not near:
            return _AXIS_M, _OPEN_LANE_M
        right, left = min(gate.right_m for gate in near), max(gate.left_m for gate in near)
        return _AXIS_M + (right + left) / 2, left - right

    def good_line(self, s_m: float) -> float:
        along, (first, second, third) = self._into_run_m(s_m), self.gates
        out = second.middle_m * eased((along - first.end_m + 1.5) / 18)
        back = (third.middle_m - second.middle_m) * eased((along - second.end_m + 2.5) / 18)
        return _AXIS_M + out + back - third.middle_m * eased((along - third.end_m - 3) / 25)

    def tally(self, now: TaskState) -> str:
        done = sum(now.s_m > entry + self.gates[-1].end_m for entry in self.entries_m)
        return f"{done} / {len(self.entries_m)}"
