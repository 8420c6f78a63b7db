"""A simulated driver, for trying a study out. It is no model of a person."""

import math
import random
from collections import deque

from anywheel_protocol import Sample, UserError
from anywheel_renderer.drive.modes.task import Task
from anywheel_renderer.drive.tasks.cruise import Cruise
from anywheel_renderer.drive.tasks.settings import Flaws
from anywheel_renderer.physics.constants import GRAVITY_MPS2
from anywheel_renderer.shell.link import Link
from anywheel_renderer.shell.loop_hook import LoopHook

_ID = "simulated"
_OFFSET_GAIN, _DRIFT_GAIN = 0.9, 1.6  # m/s² for each metre, and each m/s: gentle enough to bear a delay
_MOST_CORRECTION_MPS2 = 4.0
_PREVIEW_S = 0.09  # about how long a car takes to answer its steering
_SLOW_MPS = 5.0
_NOISE_S = 0.5
_NOTICING_S = 0.25  # before its delay; a report takes a much quicker answer to a signal for a guess
_ASTRAY_M = 12.0
_ECHO_S, _RETRY_S, _RETRIES = 0.002, 0.2, 75


class ScriptedDriver:
    """Steers for the bend of the course's good line, and corrects its offset and its drift from that line."""

    def __init__(self, task: Task, flaws: Flaws) -> None:
        self._drive, self._task, self._flaws = task.drive, task, flaws
        self._chance, self._cruise = random.Random(flaws.seed), Cruise()
        self._decided: deque[tuple[float, float, float]] = deque([(-math.inf, 0.0, 0.0)])
        self._time_s = self._tremor = self._red_s = 0.0

    @property
    def lost(self) -> bool:
        task = self._task
        astray_m = abs(task.offset_m - task.course.lane(task.now.s_m)[0])
        return task.phase == "running" and (task.driver.needs_reset or astray_m > _ASTRAY_M)

    def stick(self) -> tuple[float, float]:
        """Steering, and the pedals as one axis."""
        task, flaws, time_s = self._task, self._flaws, self._drive.time_s
        elapsed_s, self._time_s = time_s - self._time_s, time_s
        if task.phase != "running":
            return 0.0, float(task.phase == "instructions")
        self._decided.append((time_s, self._wheel_angle(), self._pedal(elapsed_s)))
        while len(self._decided) > 1 and self._decided[1][0] <= time_s - flaws.delay_s + 1e-9:
            self._decided.popleft()
        _, angle, pedal = self._decided[0]
        kept = math.exp(-elapsed_s / _NOISE_S)  # Ornstein and Uhlenbeck's noise, alike at any frame rate
        self._tremor = kept * self._tremor + math.sqrt(1 - kept**2) * self._chance.gauss(0, flaws.noise)
        angle += self._tremor * math.radians(self._drive.car.steering.lock_deg)
        return self._task.driver.body.steer_for(angle), pedal

    def _pedal(self, elapsed_s: float) -> float:
        course, now = self._task.course, self._task.now
        self._red_s = self._red_s + elapsed_s if course.stop_wanted else 0.0
        if self._red_s > _NOTICING_S - 1e-9:
            return -1.0
        if course.settings.hold_speed:
            return 0.0
        throttle, brake = self._cruise.pedals(now.speed_mps, course.wanted_mps(now.s_m), elapsed_s)
        return throttle - brake

    def _direction(self, s_m: float) -> float:
        course = self._task.course
        a, b = (course.good_line(s_m + step) for step in (-0.5, 0.5))
        return course.road.heading(course.start_m + s_m) + math.atan(b - a)

    def _wheel_angle(self) -> float:
        task, spec, state = self._task, self._drive.car, self._task.driver.body.state()
        s_m, speed = task.now.s_m, max(state.speed_mps, _SLOW_MPS)
        ahead_m = s_m + _PREVIEW_S * speed - spec.wheelbase_m / 4
        bend = math.remainder(self._direction(ahead_m + 1) - self._direction(ahead_m - 1), math.tau) / 2
        going = math.atan2(state.velocity[1], state.velocity[0]) if state.speed_mps > 1 else state.yaw
        drift_mps = speed * math.remainder(going - self._direction(s_m), math.tau)
        pull = -_OFFSET_GAIN * (task.offset_m - task.course.good_line(s_m)) - _DRIFT_GAIN * drift_mps
        curvature = bend + min(max(pull, -_MOST_CORRECTION_MPS2), _MOST_CORRECTION_MPS2) / speed**2
        understeer = (1 / spec.front.sideways_stiffness - 1 / spec.rear.sideways_stiffness) / GRAVITY_MPS2
        return math.atan(spec.wheelbase_m * curvature) + understeer * speed**2 * curvature


class ScriptedSource(LoopHook):
    """Sends a scripted driver's samples through the hub."""

    def __init__(self, driver: ScriptedDriver, *, in_step: bool) -> None:
        """`in_step` waits for each sample to come back, for a run that does not follow the clock."""
        self._driver, self._in_step = driver, in_step
        self._seq = self._resets = 0

    def send(self, link: Link) -> None:
        x, y = self._driver.stick()
        self._resets += self._driver.lost
        for _ in range(_RETRIES):
            self._seq += 1
            link.client.send(Sample("script", _ID, self._seq, x=x, y=y, presses={"reset": self._resets}))
            if link.client.wait_for(_ID, self._seq, _RETRY_S if self._in_step else _ECHO_S):
                return
            if not self._in_step:
                return
        raise UserError(
            f"The simulated driver has no seat at the hub at {link.client.address}. "
            "See that the hub is running, and that no other device holds the first seat."
        )
