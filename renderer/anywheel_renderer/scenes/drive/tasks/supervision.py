"""Shows a study's trial to the experimenter's page, and pauses or stops it as that page asks."""

import dataclasses
import math
import threading
import time
import urllib.request
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from http.client import HTTPException

import msgspec
import numpy as np

from anywheel_protocol.supervision import Orders, Point, Progress, Shape
from anywheel_renderer.drive.display import Card
from anywheel_renderer.drive.modes.task import Task
from anywheel_renderer.drive.state import DriveState, Moment, StateFeed
from anywheel_renderer.drive.tasks.presentation import COUNTDOWN_S
from anywheel_renderer.geometry.arrays import Array
from anywheel_renderer.phrases import say
from anywheel_renderer.shell.link import Link
from anywheel_renderer.shell.loop_hook import LoopHook

_EVERY_S, _PATIENCE_S = 0.2, 5.0
_NEAR_M = np.arange(-60.0, 91.0, 6.0)  # along the road, from the car
_IN_SIGHT_M = 100.0
_MOST_SHAPES = 200
_ROUTE_POINTS = 150
_EVENTS_SHOWN = 6


class Supervision(LoopHook):
    """A pause takes no steps, so the simulation and its recording know nothing of it.

    It is also the view's `StateFeed`, which lets it show a card meanwhile.
    """

    seeks = 0

    def __init__(self, link: str, task: Task, feed: StateFeed, note: Callable[[str], None]) -> None:
        """`note` puts an event in the trial's log."""
        self._task, self._feed, self._note = task, feed, note
        self._orders = Orders()
        self._paused_at_s = 0.0
        self._resumes_at_s: float | None = None
        self._pauses: list[dict[str, float]] = []
        self._events: deque[tuple[float, str]] = deque(maxlen=_EVENTS_SHOWN)
        self._rows = self._frames = 0
        self._reported_s = time.perf_counter()
        course = task.course
        length_m = min(course.length_m, course.road.length, course.time_limit_s * max(course.speed_mps, 10))
        self._route = _points(course.road.line(course.start_m + np.linspace(0, length_m, _ROUTE_POINTS)))
        self._newest: Progress | None = None
        self._is_due = threading.Event()
        threading.Thread(target=self._report, args=(link,), name="supervision", daemon=True).start()

    @property
    def before(self) -> Moment | DriveState:
        return self._feed.before

    @property
    def state(self) -> DriveState:
        state = self._feed.state
        if not self.paused:
            return state
        if self._resumes_at_s is None:
            card = Card(say("pause.title"), body=say("pause.wait"))
        else:
            card = Card(str(max(math.ceil(self._resumes_at_s - time.perf_counter()), 1)))
        return dataclasses.replace(
            state, display=msgspec.structs.replace(state.display, card=card, paused=True)
        )

    def send(self, link: Link) -> None:
        now_s = time.perf_counter()
        self.obey(self._orders, now_s)
        self._frames += 1
        if now_s - self._reported_s >= _EVERY_S:
            self._newest = self.progress(self._frames / (now_s - self._reported_s))
            self._frames, self._reported_s = 0, now_s
            self._is_due.set()

    def obey(self, orders: Orders, now_s: float) -> None:
        """A car that is under way resumes after a countdown, so that its driver is ready."""
        task = self._task
        self.finished = orders.stop
        if orders.pause and not orders.stop and task.phase != "ended":
            if not self.paused:
                self._paused_at_s = now_s
            self.paused, self._resumes_at_s = True, None
        elif self.paused and (orders.stop or task.phase != "running"):
            self.paused = False
        elif self.paused and self._resumes_at_s is None:
            self._resumes_at_s = now_s + COUNTDOWN_S
        elif self.paused and self._resumes_at_s is not None and now_s >= self._resumes_at_s:
            self.paused = False
            self._note("resumed")
            self._pauses.append({"time_s": task.now.time_s, "lasted_s": round(now_s - self._paused_at_s, 2)})

    def stepped(self) -> None:
        task = self._task
        if task.rows > self._rows:
            self._rows = task.rows
            self._events += [(task.now.time_s, event) for event in task.events]

    def stats(self) -> dict[str, object]:
        return {"pauses": self._pauses}

    def close(self) -> None:
        self._newest = None
        self._is_due.set()

    def progress(self, frame_rate_hz: float) -> Progress:
        task, course, state = self._task, self._task.course, self._feed.state
        road, station = course.road, course.start_m + task.now.s_m
        stations = station + _NEAR_M
        widths = np.array([road.width(float(one)) for one in stations])
        car, body = state.seated[0].motion, task.drive.car.body
        here = car.position[:2]
        figures = state.display.scenario.figures if state.display.scenario else ()
        others = [
            Shape(it.position[:2], math.degrees(it.angles[0]), *it.size_m[:2])
            for it in figures
            if math.dist(it.position[:2], here) < _IN_SIGHT_M
        ]
        cones = state.cones[np.hypot(*(state.cones[:, :2] - here).T) < _IN_SIGHT_M]
        return Progress(
            phase=task.phase if not self.paused else "paused" if self._resumes_at_s is None else "resuming",
            time_s=task.now.time_s,
            done=min(max(course.progress(task.task_state), 0.0), 1.0),
            speed_kmh=car.speed_mps * 3.6,
            lane_offset_m=task.offset_m - course.lane(task.now.s_m)[0],
            frame_rate_hz=frame_rate_hz,
            events=list(self._events),
            route=self._route,
            lines=[
                _points(road.line(stations, widths * share))
                for share in np.linspace(-0.5, 0.5, road.lanes + 1)
            ],
            car=Shape(here, math.degrees(car.yaw), body.length_m, body.width_m),
            others=others,
            cones=_points(cones[:_MOST_SHAPES]),
        )

    def _report(self, link: str) -> None:
        """On a thread, so that a slow runner costs the trial no frame."""
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        while self._is_due.wait() and (progress := self._newest):
            self._is_due.clear()
            report = msgspec.json.encode(progress, enc_hook=float)  # some of its numbers are numpy's
            with (
                suppress(OSError, HTTPException, msgspec.DecodeError),
                direct.open(link, report, _PATIENCE_S) as reply,
            ):
                self._orders = msgspec.json.decode(reply.read(), type=Orders)


def _points(rows: Array) -> list[Point]:
    return [(east, north) for east, north in rows[:, :2].round(2).tolist()]
