"""A computer driver that races: it follows the racing line, overtakes, and keeps clear of other cars."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from random import Random

import numpy as np

from anywheel_protocol.drive_spec import Strength
from anywheel_renderer.drive.actor import Actor
from anywheel_renderer.drive.controllers import Controller
from anywheel_renderer.drive.racing.following import aiming_s, pedals_for, planned_mps, steer_to
from anywheel_renderer.drive.racing.overtaking import Neighbour, find_way
from anywheel_renderer.drive.racing.racing_line import SIDES
from anywheel_renderer.drive.racing.tracking import TRACK_HZ, TRACK_STEPS, Progress
from anywheel_renderer.physics.controls import PARKED, Controls


@dataclass(frozen=True)
class Skill:
    grip: float
    """The share of the tyres' grip that it uses."""
    throttle: float
    top_mps: float
    nerve_s: tuple[float, float]
    """It falters once a car has been on its tail for a time between these."""


SKILLS: dict[Strength, Skill] = {
    "easy": Skill(0.48, 0.55, 23.0, (4.0, 14.0)),
    "medium": Skill(0.66, 0.75, 34.0, (6.0, 18.0)),
    "hard": Skill(0.84, 1.0, 60.0, (8.0, 22.0)),
}

_FORM, _FORM_PERIOD_S = 0.05, (25.0, 50.0)  # its speed sags by up to this share, and recovers
_CHASE_M = 50.0  # with no car this near ahead it is in front, and any this near behind is on its tail
_TAIL_M, _PACK_PRESSURE = 22.0, 0.4  # in the pack a car must be nearer, and unnerves it more slowly
_COASTING_M, _COASTING = (8.0, 25.0), (0.02, 0.1)  # in front, it slows by these shares as it pulls away
_FALTER_S, _FADE_S, _FALTER = 5.0, 2.0, 0.25
_PASSED_RATE = 0.25  # in front, it recovers this much more slowly while a car is coming by
_SWERVE_MPS = 3.0  # across the course, at speed
_OFF_LINE_M = 2.0  # this far from the line, it goes no faster than it could along that edge
_WIDE_SHARE = 0.12  # of its speed, given up for each metre by which it runs wide
_TAKE_OFF_S, _FLIGHT_S = 1.0, 0.6


class Rival(Controller):
    automatic = True

    def __init__(
        self,
        progress: Progress,
        strength: Strength,
        random: Random,
        neighbours: Callable[[Progress], Sequence[Neighbour]],
    ) -> None:
        self.progress, self._skill, self._random, self._neighbours = (
            progress,
            SKILLS[strength],
            random,
            neighbours,
        )
        car = progress.actor.profile.car
        self._speeds = {side: progress.line.speeds(car, self._skill.grip, side) for side in SIDES}
        self._period_s, self._phase = random.uniform(*_FORM_PERIOD_S), random.uniform(0.0, math.tau)
        self._nerve_s, self._falters_s = random.uniform(*self._skill.nerve_s), 0.0
        self.effort = 1.0
        """The share of its speed that it uses."""

    def take_over(self, actor: Actor) -> None:
        self._controls, self._aim_m = PARKED, self.progress.offset_m

    def controls(self, actor: Actor) -> Controls:
        if actor.drive.steps % TRACK_STEPS == 0:
            self._controls = self._decide(actor)
        return self._controls

    def _decide(self, actor: Actor) -> Controls:
        progress, neighbours = self.progress, self._neighbours(self.progress)
        form = self._form(neighbours)
        free_mps = min(planned_mps(progress, self._speeds["line"]), self._skill.top_mps)
        way = find_way(progress, neighbours, self.effort * form * free_mps)
        self._move_aim(way.offset_m)
        wanted_mps = min(self.effort * form * self._off_line_mps(free_mps), way.most_mps)
        throttle, brake = pedals_for(actor.speed_mps, wanted_mps)
        return Controls(steer_to(progress, self._aim_m), min(throttle, self._skill.throttle * form**3), brake)

    def _form(self, neighbours: Sequence[Neighbour]) -> float:
        """The share of its best speed that it manages just now. It varies, so that places change."""
        in_front = not any(0.0 < it.ahead_m < _CHASE_M for it in neighbours)
        clear_m = min((-it.ahead_m for it in neighbours if it.ahead_m < 0.0 < it.speed_mps), default=math.inf)
        is_being_passed = in_front and clear_m < _TAIL_M and 0.0 < self._falters_s < _FALTER_S - _FADE_S
        self._falters_s -= (_PASSED_RATE if is_being_passed else 1.0) / TRACK_HZ
        is_chased = self.progress.speed_mps > 5.0 and clear_m < (_CHASE_M if in_front else _TAIL_M)
        if is_chased and self._falters_s < 0.0:
            self._nerve_s -= (1.0 if in_front else _PACK_PRESSURE) / TRACK_HZ
        if self._nerve_s < 0.0:
            self._nerve_s, self._falters_s = self._random.uniform(*self._skill.nerve_s), _FALTER_S
        time_s = self.progress.actor.drive.time_s
        form = 1.0 - _FORM * (1 + math.sin(self._phase + math.tau * time_s / self._period_s)) / 2
        if in_front and clear_m < math.inf:
            form -= float(np.interp(clear_m, _COASTING_M, _COASTING))
        return form - _FALTER * min(max(self._falters_s, 0.0), (_FALTER_S - self._falters_s) / _FADE_S, 1.0)

    def _move_aim(self, wanted_m: float) -> None:
        """It leaves the line and returns to it gently, and takes a jump straight."""
        progress, line, s = self.progress, self.progress.line, aiming_s(self.progress)
        speed_mps, ahead_m = max(progress.speed_mps, 0.0), progress.course.road.ahead
        lips_m = (ahead_m(progress.s, lip) for lip in progress.course.jumps)
        if not any(-_FLIGHT_S * speed_mps < it < _TAKE_OFF_S * speed_mps for it in lips_m):
            sweep_m = abs(line.offset(s) - line.offset(s - speed_mps / TRACK_HZ))
            most_m = max(_SWERVE_MPS * min(0.2 + speed_mps / 15.0, 1.0) / TRACK_HZ, sweep_m)
            self._aim_m += min(max(wanted_m - self._aim_m, -most_m), most_m)
        right_m, left_m = line.bounds(s)
        self._aim_m = min(max(self._aim_m, right_m), left_m)

    def _off_line_mps(self, on_line_mps: float) -> float:
        progress, line = self.progress, self.progress.line
        here_m, soon_m = (
            progress.offset_m - line.offset(progress.s),
            self._aim_m - line.offset(aiming_s(progress)),
        )
        astray_m = max(here_m, soon_m, key=abs)
        edge_mps = planned_mps(progress, self._speeds["left" if astray_m > 0 else "right"])
        share = min(max(abs(astray_m) - 0.5, 0.0) / _OFF_LINE_M, 1.0)
        right_m, left_m = line.bounds(progress.s)
        wide_m = min(max(progress.offset_m - left_m, right_m - progress.offset_m, 0.0), 3.0)
        return (on_line_mps + share * min(edge_mps - on_line_mps, 0.0)) * (1.0 - _WIDE_SHARE * wide_m)
