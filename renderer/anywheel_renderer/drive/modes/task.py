"""Task: instructions, a countdown, one drive along a course, and its end."""

from collections.abc import Mapping
from typing import Any

from msgspec.structs import asdict, replace

from anywheel_protocol import Reading
from anywheel_renderer.drive.actor import Actor
from anywheel_renderer.drive.display import Display
from anywheel_renderer.drive.mode import Mode
from anywheel_renderer.drive.state import Phase, TaskState
from anywheel_renderer.drive.tasks.course import Moment
from anywheel_renderer.drive.tasks.cruise import Cruise
from anywheel_renderer.drive.tasks.detection import Detection, response_buttons
from anywheel_renderer.drive.tasks.layout import lay_out
from anywheel_renderer.drive.tasks.presentation import COUNTDOWN_S, Presentation
from anywheel_renderer.drive.tasks.settings import task_name
from anywheel_renderer.phrases import say
from anywheel_renderer.physics.constants import STEP_HZ
from anywheel_renderer.physics.controls import PARKED, Controls
from anywheel_renderer.physics.pedals import PRESSED
from anywheel_renderer.world.world import World

ROW_HZ = 60
_ROW_STEPS = STEP_HZ // ROW_HZ
_HOLD_S, _END_S, _NOTICE_S = 1.0, 2.5, 4.0
_HELD_THROTTLE = 0.3
_STANDSTILL_MPS = 0.4
_PULLING_UP = 0.4


class Task(Mode):
    task_state: TaskState = TaskState()

    def load_world(self, *, quiet: bool) -> World:
        world, self.course = lay_out(self.drive.spec, self.drive.car.body.width_m, quiet=quiet)
        return world

    def set_up(self) -> None:
        course = self.course
        self.presentation = self._present()
        self.driver = self._add_driver()
        self.driver.keeps_to_route = True
        self.now = Moment(0.0, 0.0, 0.0, False)
        self.offset_m = course.lane(0.0)[0]
        self.rows = 0
        """Goes up 60 times a second while it runs."""
        self.events: list[str] = []
        """Of the newest row."""
        spec = self.drive.spec
        self.detection = Detection(spec.task_options.get("seed", 1)) if spec.secondary else None
        self._cruise = Cruise()
        self._station = course.start_m
        self._released_step = self._refused_until_step = 0
        self._ready = False
        self._device: str | None = None
        self._counts = self._count()

    @property
    def name(self) -> str:
        return task_name(self.drive.spec.task or "")

    @property
    def options(self) -> Mapping[str, object]:
        return asdict(self.course.settings)

    @property
    def response_buttons(self) -> tuple[str, ...]:
        """Those that answer the second task."""
        return response_buttons(self._device, self.course.settings.hold_speed) if self.detection else ()

    def more_columns(self) -> dict[str, object]:
        """What this kind of task adds to the newest row of the trial's log."""
        return {}

    @property
    def phase(self) -> Phase:
        return self.task_state.phase

    @property
    def _phase_s(self) -> float:
        return (self.drive.steps - self.task_state.phase_step) / STEP_HZ

    @property
    def over(self) -> bool:
        return self.phase == "ended" and self._phase_s >= _END_S

    def display(self) -> Display:
        notice = say("task.no_restart") if self.drive.steps < self._refused_until_step else ""
        return self.presentation.display(self.task_state, self.drive.steps, self._device, notice)

    def restart(self) -> None:
        self._refused_until_step = self.drive.steps + round(_NOTICE_S * STEP_HZ)

    def recover(self) -> None:
        if self.phase == "running":
            super().recover()

    def receive(self, reading: Reading, hub_info: Mapping[str, Any]) -> None:
        """Parks the car until the driver is ready. The first live controls then start the countdown."""
        seat, steps = reading.seat(0), self.drive.steps
        self._device = seat.kind
        if self.phase == "instructions":
            if seat.throttle < _HELD_THROTTLE:
                self._released_step = steps
            held = (steps - self._released_step) / STEP_HZ / _HOLD_S
            self.task_state = self.task_state._replace(hold_share=min(held, 1.0))
            self._ready |= held >= 1 or bool(seat.presses.get("action"))
            if not self._ready:
                self.drive.seat_controls[0] = PARKED
        elif self.phase == "running":
            super().receive(reading, hub_info)
            if self.detection and any(map(seat.presses.get, self.response_buttons)):
                self.detection.lit = False

    def govern(self, actor: Actor, asked: Controls) -> Controls:
        if actor is not self.driver:
            return asked
        if self.phase == "instructions" and asked.live:
            self._enter("countdown")
        if self.phase in ("instructions", "countdown") or not asked.live:
            return PARKED
        speed_mps, course = actor.speed_mps, self.course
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

    def stepped(self) -> None:
        if self.phase == "countdown" and self._phase_s >= COUNTDOWN_S:
            self._enter("running")
            self._counts = self._count()
        if self.phase == "running" and (self.drive.steps - self.task_state.phase_step) % _ROW_STEPS == 0:
            self._take_row()

    def _present(self) -> Presentation:
        return Presentation(self.name, self.course, self.drive.spec)

    def _add_driver(self) -> Actor:
        return self.drive.add_seat(self.course.start_pose())

    def _enter(self, phase: Phase) -> None:
        self.task_state = self.task_state._replace(phase=phase, phase_step=self.drive.steps)

    def _count(self) -> dict[str, int]:
        return {
            "cone": self.drive.simulation.cones_hit,
            "collision": self.driver.body.impacts.count,
            "reset": self.driver.placements,
        }

    def _take_row(self) -> None:
        course, road, driver = self.course, self.course.road, self.driver
        station, self.offset_m = road.from_world(*driver.body.position()[:2], self._station)
        s_m, self._station = self.now.s_m + road.ahead(self._station, station), station
        self.now = Moment(self.rows / ROW_HZ, s_m, driver.speed_mps, driver.asked.brake > PRESSED)
        before, self._counts = self._counts, self._count()
        self.events = [] if self.rows else ["start"]
        self.events += [event for event, count in self._counts.items() if count > before[event]]
        self.events += course.advance(self.now)
        self.rows += 1
        self.task_state = self.task_state._replace(
            time_s=self.now.time_s, s_m=s_m, stop_wanted=course.stop_wanted, passed=course.passed
        )
        if self.detection:
            self.events += self.detection.advance(self.now.time_s)
            self.task_state = self.task_state._replace(stimulus=self.detection.lit)
        done = course.progress(self.task_state) >= 1
        if done or self.now.time_s >= course.time_limit_s:
            self.task_state = self.task_state._replace(timed_out=not done, stimulus=False)
            self.events += ["end"] if done else ["timeout", "end"]
            self._enter("ended")
