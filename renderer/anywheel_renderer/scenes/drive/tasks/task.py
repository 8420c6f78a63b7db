"""One go at a task: instructions, countdown, the drive and its end.

It advances on nothing but the car and the controls of each step, so a replay of the controls replays it too.
"""

from dataclasses import replace
from typing import Literal

from anywheel_protocol import SeatState
from anywheel_renderer.physics.constants import STEP_HZ
from anywheel_renderer.physics.controls import Controls
from anywheel_renderer.physics.pedals import PRESSED
from anywheel_renderer.physics.simulation import Simulation
from anywheel_renderer.scenes.drive.driver import PARKED, Driver
from anywheel_renderer.scenes.drive.tasks.course import Course, Moment
from anywheel_renderer.scenes.drive.tasks.cruise import Cruise

Phase = Literal["instructions", "countdown", "running", "ended"]

ROW_HZ = 60
_ROW_STEPS = STEP_HZ // ROW_HZ
_HOLD_S, _COUNTDOWN_S, _END_S, _NOTICE_S = 1.0, 3.0, 2.5, 4.0
_HELD_THROTTLE = 0.3
_STANDSTILL_MPS = 0.4
_PULLING_UP = 0.4


class Task:
    def __init__(
        self, name: str, course: Course, caption: str, simulation: Simulation, driver: Driver
    ) -> None:
        self.name, self.course, self.caption = name, course, caption
        self._simulation, self._driver = simulation, driver
        self.phase: Phase = "instructions"
        self.now = Moment(0.0, 0.0, 0.0, False)
        self.offset_m = course.lane(0.0)[0]
        self.rows = 0
        """Goes up 60 times a second while it runs."""
        self.events: list[str] = []
        """Of the newest row."""
        self.timed_out = False
        self.hold_share = 0.0
        """How much of the time that starts the task the throttle has been held for."""
        self._cruise = Cruise()
        self._station = course.start_m
        self.phase_step = self._released_step = self._refused_until_step = 0
        self._ready = False
        self._counts = self._count()

    @property
    def _phase_s(self) -> float:
        return (self._simulation.steps - self.phase_step) / STEP_HZ

    @property
    def countdown_s(self) -> float:
        return _COUNTDOWN_S - self._phase_s

    @property
    def over(self) -> bool:
        return self.phase == "ended" and self._phase_s >= _END_S

    @property
    def refusing(self) -> bool:
        return self._simulation.steps < self._refused_until_step

    def refuse_restart(self) -> None:
        self._refused_until_step = self._simulation.steps + round(_NOTICE_S * STEP_HZ)

    def admit(self, seat: SeatState, controls: Controls) -> Controls:
        """Parks the car until the driver is ready. The first live controls then start the countdown."""
        if self.phase == "instructions":
            if seat.throttle < _HELD_THROTTLE:
                self._released_step = self._simulation.steps
            self.hold_share = (self._simulation.steps - self._released_step) / STEP_HZ / _HOLD_S
            self._ready |= self.hold_share >= 1 or bool(seat.presses.get("action"))
            if not self._ready:
                return PARKED
        return controls

    def govern(self, asked: Controls) -> Controls:
        """What reaches the car of what the driver asks. Call it once before each step."""
        if self.phase == "instructions" and asked.live:
            self._enter("countdown")
        if self.phase in ("instructions", "countdown") or not asked.live:
            return PARKED
        speed_mps, course = self._driver.car.chassis.velocity[0], self.course
        if self.phase == "ended":
            asked = Controls(asked.steer, brake=_PULLING_UP)
        elif course.settings.hold_speed:
            if asked.brake > PRESSED or asked.handbrake or course.coasting:
                asked = replace(asked, throttle=0.0)
            else:
                pedals = self._cruise.pedals(speed_mps, course.wanted_mps(self.now.s_m), 1 / STEP_HZ)
                asked = Controls(asked.steer, *pedals)
        if speed_mps < _STANDSTILL_MPS and asked.brake > PRESSED:
            return Controls(asked.steer)  # the car holds itself; the brake would put it in reverse
        return asked

    def advance(self) -> None:
        """Call it after each step."""
        if self.phase == "countdown" and self.countdown_s <= 0:
            self._enter("running")
            self._counts = self._count()
        if self.phase == "running" and (self._simulation.steps - self.phase_step) % _ROW_STEPS == 0:
            self._take_row()

    def _enter(self, phase: Phase) -> None:
        self.phase, self.phase_step = phase, self._simulation.steps

    def _count(self) -> dict[str, int]:
        driver = self._driver
        return {
            "cone": self._simulation.cones_hit,
            "collision": driver.car.impacts.count,
            "reset": driver.placements,
        }

    def _take_row(self) -> None:
        course, road, state = self.course, self.course.road, self._driver.car.state()
        station, self.offset_m = road.from_world(*state.position[:2], self._station)
        s_m, self._station = self.now.s_m + road.ahead(self._station, station), station
        self.now = Moment(self.rows / ROW_HZ, s_m, state.speed_mps, self._driver.controls.brake > PRESSED)
        before, self._counts = self._counts, self._count()
        self.events = [] if self.rows else ["start"]
        self.events += [event for event, count in self._counts.items() if count > before[event]]
        self.events += course.advance(self.now)
        self.rows += 1
        done = course.progress(self.now) >= 1
        if done or self.now.time_s >= course.time_limit_s:
            self.timed_out = not done
            self.events += ["end"] if done else ["timeout", "end"]
            self._enter("ended")
