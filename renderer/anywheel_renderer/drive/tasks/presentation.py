"""What a task shows: its cards, its progress, and the signs and signals by the road."""

import math
from bisect import bisect_left, bisect_right
from functools import lru_cache

from msgspec.structs import replace

from anywheel_protocol.drive_spec import DriveSpec
from anywheel_renderer.drive.display import Card, Display, Panel, Prop
from anywheel_renderer.drive.state import TaskState
from anywheel_renderer.drive.tasks.braking import Braking
from anywheel_renderer.drive.tasks.course import Course
from anywheel_renderer.drive.tasks.detection import response_buttons
from anywheel_renderer.drive.tasks.lane_change import LaneChange
from anywheel_renderer.phrases import say
from anywheel_renderer.physics.constants import STEP_HZ

COUNTDOWN_S = 3.0
_BEHIND_SHARE = 1 / 6  # of how far ahead props are shown
_AHEAD_M = 330.0
_SIGNALS_EVERY_M = 40
_ARROW_EVERY_M, _ARROWS_AHEAD_M = 9, 70.0


class Presentation:
    """It depends on nothing but the course's layout and a `TaskState`, so a replay can show any moment."""

    def __init__(self, name: str, course: Course, spec: DriveSpec) -> None:
        self._name, self._course, self._spec = name, course, spec
        self._has_arrows = course.signposted and spec.show_arrows
        self._ahead_m = _ARROWS_AHEAD_M if course.signposted else _AHEAD_M
        self._places_m: list[float] = []
        self._props: list[Prop] = []
        self._in_sight = lru_cache(1)(self._faced)
        road, start_m = course.road, course.start_m
        if isinstance(course, LaneChange):
            self._stand(
                Prop("lane signs", (0, 0, 0), 0, road.width(start_m)), [it.s_m for it in course.signs]
            )
        elif isinstance(course, Braking):
            places = range(_SIGNALS_EVERY_M // 2, int(road.length - start_m), _SIGNALS_EVERY_M)
            self._stand(Prop("signals", (0, 0, 0), 0, road.width(start_m)), [*places])
        elif self._has_arrows:
            places = range(0, int(course.time_limit_s * course.speed_mps + _ARROWS_AHEAD_M), _ARROW_EVERY_M)
            self._stand(Prop("arrow", (0, 0, 0), 0, road.width(start_m)), [*places])

    def display(self, task: TaskState, step: int, device: str | None, notice: str = "") -> Display:
        """`device` is the kind of source in the driver's seat."""
        first = bisect_right(self._places_m, task.s_m - self._ahead_m * _BEHIND_SHARE)
        last = bisect_left(self._places_m, task.s_m + self._ahead_m)
        props = self._in_sight(first, last, task.passed, task.stop_wanted)
        return Display(self._panel(task), self._card(task, step, device), notice, props, undisturbed=True)

    def _stand(self, prop: Prop, places_m: list[float]) -> None:
        course, self._places_m = self._course, places_m
        self._props = [
            replace(prop, position=course.to_world(s_m, 0.0), yaw=course.road.heading(course.start_m + s_m))
            for s_m in places_m
        ]

    def _faced(self, first: int, last: int, passed: int, red: bool) -> tuple[Prop, ...]:
        def face(index: int) -> int | None:
            if isinstance(self._course, LaneChange):
                return self._course.signs[index].to_lane if index < passed else None
            return int(red)

        return tuple(replace(self._props[index], face=face(index)) for index in range(first, last))

    def _title(self) -> str:
        return say(f"task.{self._name}.title")

    def _instructions(self, speed: str) -> str:
        """`speed` is the sentence about it."""
        return f"{say('maps.follow' if self._has_arrows else f'task.{self._name}.instructions')} {speed}"

    def _second_task(self, device: str | None) -> str:
        """Its instructions, with the button that this device has for it."""
        if not self._spec.secondary:
            return ""
        if "up" in response_buttons(device, self._course.settings.hold_speed):
            device = "microbit_free"
        return say("trial.drt", respond=say.get(f"trial.respond.{device}", say("trial.respond.other")))

    def _panel(self, task: TaskState) -> Panel:
        course, held = self._course, ""
        if course.settings.hold_speed:
            held = say("task.holding", speed=round(course.wanted_mps(task.s_m) * 3.6))
        if not self._spec.show_count:
            return Panel(self._title(), "", None, held)
        return Panel(self._title(), course.tally(task), course.progress(task), held)

    def _card(self, task: TaskState, step: int, device: str | None) -> Card | None:
        course, settings = self._course, self._course.settings
        if task.phase == "instructions":
            speed = say("task.held" if settings.hold_speed else "task.free", speed=round(settings.speed_kmh))
            speed = say("maps.held") if settings.hold_speed and course.signposted else speed
            prompt = f"task.start.{device}" if f"task.start.{device}" in say else "task.start.other"
            asked = self._spec.instructions or self._instructions(speed), self._spec.more_instructions
            body = " ".join(filter(None, (*asked, self._second_task(device))))
            return Card(self._title(), self._spec.caption, body, say(prompt), task.hold_share)
        if task.phase == "countdown":
            return Card(str(math.ceil(COUNTDOWN_S - (step - task.phase_step) / STEP_HZ)))
        if task.phase == "ended":
            return Card(say("task.timed_out" if task.timed_out else "task.done"))
        return Card(say("task.stop"), alarm=True) if task.stop_wanted else None
