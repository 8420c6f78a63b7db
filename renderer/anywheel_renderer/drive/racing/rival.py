"""A computer driver that races: it follows the racing line, overtakes, and keeps clear of other cars."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from random import Random
from typing import NamedTuple

from anywheel_protocol.drive_spec import Strength
from anywheel_renderer.drive.actor import Actor
from anywheel_renderer.drive.controllers import Controller
from anywheel_renderer.drive.racing.following import aiming_s, pedals_for, planned_mps, steer_to
from anywheel_renderer.drive.racing.tracking import TRACK_HZ, TRACK_STEPS, Progress
from anywheel_renderer.physics.controls import PARKED, Controls


@dataclass(frozen=True)
class Skill:
    grip: float
    """The share of the tyres' grip that it uses."""
    throttle: float
    top_mps: float


SKILLS: dict[Strength, Skill] = {
    "easy": Skill(0.48, 0.55, 23.0),
    "medium": Skill(0.66, 0.7, 34.0),
    "hard": Skill(0.86, 0.9, 60.0),
}

_FORM, _FORM_PERIOD_S = 0.07, (25.0, 50.0)  # its speed sags by up to this share, and recovers
_CHASE_M, _CHASE_GAIN = 50.0, 0.06  # with a car this near ahead it tries harder, by this share
_BESIDE_M = 0.85  # left between the sides of two cars
_NOSE_M, _HEADWAY_S = 1.2, 0.12  # left to the car in front
_BRAKING_MPS2 = 5.0
_PULL_OUT_S = 2.0
_SWERVE_MPS = 3.5
_OFF_LINE_M = 2.5  # this far from the line, it goes no faster than it could along the edge
_CREEP_MPS = 2.5


class Neighbour(NamedTuple):
    """Another vehicle on the course."""

    s: float
    offset_m: float
    speed_mps: float
    """Along the course."""
    length_m: float
    width_m: float


class Rival(Controller):
    automatic = True

    def __init__(
        self,
        progress: Progress,
        strength: Strength,
        random: Random,
        neighbours: Callable[[Actor], Iterable[Neighbour]],
    ) -> None:
        self.progress, self._skill, self._neighbours = progress, SKILLS[strength], neighbours
        car, line = progress.actor.profile.car, progress.line
        self._on_line = line.speeds(car, self._skill.grip)
        self._off_line = line.speeds(car, self._skill.grip, off_line=True)
        self._period_s, self._phase = random.uniform(*_FORM_PERIOD_S), random.uniform(0.0, math.tau)
        self.effort = 1.0
        """The share of its speed that it uses."""

    def take_over(self, actor: Actor) -> None:
        self._controls = PARKED
        self._aim_m: float | None = None

    def controls(self, actor: Actor) -> Controls:
        if actor.drive.steps % TRACK_STEPS == 0:
            self._controls = self._decide(actor)
        return self._controls

    def _decide(self, actor: Actor) -> Controls:
        progress, line, skill = self.progress, self.progress.line, self._skill
        ahead_m = progress.course.road.ahead
        others = sorted((ahead_m(progress.s, it.s), it) for it in self._neighbours(actor))
        chasing = any(0.0 < gap_m < _CHASE_M for gap_m, _ in others)
        sag = _FORM * (1 + math.sin(self._phase + math.tau * actor.drive.time_s / self._period_s)) / 2
        form = self.effort * (1.0 - sag + _CHASE_GAIN * (chasing - 1))

        free_mps = form * min(planned_mps(progress, self._on_line), skill.top_mps)
        aim_m, room_mps = self._find_way(others, free_mps)
        astray_m = max(
            abs(aim_m - line.offset(aiming_s(progress))), abs(progress.offset_m - line.offset(progress.s))
        )
        share = min(max(astray_m - 0.5, 0.0) / _OFF_LINE_M, 1.0)
        wanted_mps = free_mps + share * min(planned_mps(progress, self._off_line) - free_mps, 0.0)
        throttle, brake = pedals_for(actor.speed_mps, min(wanted_mps, room_mps))
        return Controls(
            steer_to(progress, aim_m), min(throttle, skill.throttle * (form + 0.1) ** 2, 1.0), brake
        )

    def _find_way(self, others: list[tuple[float, Neighbour]], free_mps: float) -> tuple[float, float]:
        """The offset to steer for, and the speed that leaves room to whatever is in the way."""
        progress, body = self.progress, self.progress.actor.profile.car.body
        here_m, speed_mps, s = progress.offset_m, max(progress.speed_mps, 0.0), aiming_s(progress)
        right_m, left_m = edges = progress.line.bounds(s)
        room_mps = math.inf
        for along_m, other in others:
            apart_m = (body.width_m + other.width_m) / 2 + _BESIDE_M
            gap_m = abs(along_m) - (body.length_m + other.length_m) / 2
            closing_mps = speed_mps - other.speed_mps
            beside = gap_m < 0.5 + (0.0 if along_m > 0 else max(-0.4 * closing_mps, 0.0))
            if along_m < 0 and (not beside or abs(other.offset_m - here_m) < apart_m / 2):
                continue
            catching = free_mps > other.speed_mps + 0.5 and (
                gap_m < 5.0 + 0.2 * speed_mps + _PULL_OUT_S * max(closing_mps, 0.0)
            )
            passing = False
            if beside or catching:
                on_left, on_right = other.offset_m + apart_m, other.offset_m - apart_m
                leaning_m = here_m - other.offset_m
                if not beside and abs(leaning_m) < apart_m / 2:
                    leaning_m += (on_left <= left_m) * apart_m - (on_right >= right_m) * apart_m
                if leaning_m > 0 and (beside or on_left <= left_m):
                    right_m, passing = max(right_m, on_left), on_left <= left_m
                elif leaning_m <= 0 and (beside or on_right >= right_m):
                    left_m, passing = min(left_m, on_right), on_right >= right_m
            in_path = abs(other.offset_m - here_m) < apart_m - _BESIDE_M / 2
            if along_m > 0 and (in_path or (beside and not passing)):
                spare_m = gap_m - _NOSE_M - _HEADWAY_S * speed_mps
                theirs = max(other.speed_mps, 0.0)
                safe_mps = math.sqrt(max(theirs**2 + 2 * _BRAKING_MPS2 * spare_m, 0.0))
                room_mps = min(room_mps, max(safe_mps, _CREEP_MPS * (passing and gap_m > _NOSE_M)))
        wanted_m = (
            min(max(progress.line.offset(s), right_m), left_m) if right_m < left_m else (right_m + left_m) / 2
        )
        return self._ease(min(max(wanted_m, edges[0]), edges[1]), s), room_mps

    def _ease(self, wanted_m: float, s: float) -> float:
        """It leaves the line and returns to it gently, and so keeps its grip for the bend."""
        line_m, most_m = self.progress.line.offset(s), _SWERVE_MPS / TRACK_HZ
        if self._aim_m is None:
            self._aim_m = self.progress.offset_m
        low, high = self.progress.line.bounds(s)
        drift_m = abs(line_m - self.progress.line.offset(s - self.progress.speed_mps / TRACK_HZ))
        most_m = most_m * min(0.1 + self.progress.speed_mps / 15.0, 1.0) + drift_m
        self._aim_m += min(max(wanted_m - self._aim_m, -most_m), most_m)
        return min(max(self._aim_m, low), high)
