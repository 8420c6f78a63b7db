"""A simulated driver, for trying a study out. It is no model of a person."""

import math
import random
from collections import deque

from anywheel_protocol import Sample, UserError
from anywheel_renderer.drive.modes.task import Task
from anywheel_renderer.drive.tasks.cruise import Cruise
from anywheel_renderer.drive.tasks.settings import Flaws
from anywheel_renderer.drive.tasks.steering import wheel_angle
from anywheel_renderer.shell.link import Link
from anywheel_renderer.shell.loop_hook import LoopHook

_ID = "simulated"
_NOISE_S = 0.5
_NOTICING_S = 0.25  # before its delay; a report takes a much quicker answer to a signal for a guess
_ASTRAY_M = 12.0
_LAPSE_S = 10.0  # for each unit of noise: the scale of what it adds to a response to the second task
_ECHO_S, _RETRY_S, _RETRIES = 0.002, 0.2, 75


class ScriptedDriver:
    """It follows the course's good line, and stops at red signals."""

    def __init__(self, task: Task, flaws: Flaws) -> None:
        self._drive, self._task, self._flaws = task.drive, task, flaws
        self._chance, self._cruise = random.Random(flaws.seed), Cruise()
        self._decided: deque[tuple[float, float, float]] = deque([(-math.inf, 0.0, 0.0)])
        self._time_s = self._tremor = self._red_s = 0.0
        self._lapses = random.Random(f"responses {flaws.seed}")
        self._responses_s: list[float] = []
        self._was_lit = False

    @property
    def lost(self) -> bool:
        task = self._task
        astray_m = abs(task.offset_m - task.course.lane(task.now.s_m)[0])
        return task.phase == "running" and (task.driver.needs_reset or astray_m > _ASTRAY_M)

    def responses(self) -> int:
        """How often it has answered the second task so far. Ask on every frame."""
        lit, time_s, flaws = self._task.task_state.stimulus, self._drive.time_s, self._flaws
        if lit and not self._was_lit:
            lapse_s = abs(self._lapses.gauss(0, _LAPSE_S * flaws.noise))
            self._responses_s.append(time_s + _NOTICING_S + flaws.delay_s + lapse_s)
        self._was_lit = lit
        return sum(due_s <= time_s + 1e-9 for due_s in self._responses_s)

    @property
    def clock_ns(self) -> int:
        return round(self._drive.time_s * 1e9)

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

    def _wheel_angle(self) -> float:
        task = self._task
        return wheel_angle(task.course, task.course.good_line, task.driver.body, task.now.s_m, task.offset_m)


class ScriptedSource(LoopHook):
    """Sends a scripted driver's samples through the hub."""

    def __init__(self, driver: ScriptedDriver, *, in_step: bool) -> None:
        """`in_step` waits for each sample to come back, for a run that does not follow the clock."""
        self._driver, self._in_step = driver, in_step
        self._seq = self._resets = 0

    def send(self, link: Link) -> None:
        x, y = self._driver.stick()
        if x and (dead_zone := link.hub_info.get("shaping", {}).get("script", {}).get("dead_zone")):
            x = math.copysign(dead_zone + abs(x) * (1 - dead_zone), x)  # as anyone learns to steer past it
        self._resets += self._driver.lost
        presses = {"reset": self._resets, "action": self._driver.responses()}
        clock_ns = self._driver.clock_ns if self._in_step else None
        for _ in range(_RETRIES):
            self._seq += 1
            link.client.send(Sample("script", _ID, self._seq, x=x, y=y, presses=presses, clock_ns=clock_ns))
            if link.client.wait_for(_ID, self._seq, _RETRY_S if self._in_step else _ECHO_S):
                return
            if not self._in_step:
                return
        raise UserError(
            f"The simulated driver has no seat at the hub at {link.client.address}. "
            "See that the hub is running, and that no other device holds the first seat."
        )
