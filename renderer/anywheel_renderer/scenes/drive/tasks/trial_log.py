"""Follows a task as a study needs it: a row of the log 60 times a second, and what could spoil it."""

import json
import math
import sys
import time

import numpy as np

from anywheel_protocol import SeatState
from anywheel_renderer.drive.modes.task import ROW_HZ, Task
from anywheel_renderer.drive.state import StateFeed
from anywheel_renderer.phrases import say
from anywheel_renderer.physics.assists import assisted_ratio
from anywheel_renderer.physics.constants import STEP_HZ
from anywheel_renderer.physics.rack import rack_angle
from anywheel_renderer.scenes.drive.tasks.markers import LslStreams
from anywheel_renderer.scenes.drive.tasks.sharing import Sharing
from anywheel_renderer.scenes.drive.tasks.timing import Row, Timing
from anywheel_renderer.scenes.drive.tasks.trial_file import TrialFile
from anywheel_renderer.scenes.drive.tasks.viewing import Viewing
from anywheel_renderer.scenes.drive.viewpoint import Viewpoint
from anywheel_renderer.shell.link import Link
from anywheel_renderer.shell.loop_hook import LoopHook

_SLOW_FRAME_MS = 50.0
_CREEPING_MPS = 0.5


class TrialLogger(LoopHook):
    def __init__(
        self, task: Task, feed: StateFeed, file: TrialFile | None, *, real_time: bool, scripted: bool = False
    ) -> None:
        self._task, self._feed, self._file, self._real_time = task, feed, file, real_time
        self._streams = LslStreams() if task.drive.spec.markers else None
        self._timing = Timing(task, simulated=scripted and not real_time)
        self._viewing = Viewing(task.drive.spec.camera)
        self._curvatures = task.course.road.curvatures()
        self._seat = SeatState()
        self._device: SeatState | None = None
        self._shaping: object = None
        self._sharing = Sharing()
        self._this_frame: list[tuple[int, Row]] = []
        self._noted: list[str] = []
        self._frame_began_s = self._drawn_s = time.perf_counter()
        self._hub_ahead_s = 0.0
        self._began_at_s: float | None = None
        self._rows = self._silent_rows = self._slow_frames = self._resets = 0
        self._was_live, self._device_changed, self._assisted_wheel = True, False, False

    def note(self, event: str) -> None:
        """Puts an event on the next row."""
        self._noted.append(event)

    def note_viewpoint(self, seen: Viewpoint) -> None:
        if self._task.phase == "running":
            self._viewing.add(seen, time.perf_counter())

    def send(self, link: Link) -> None:
        self._end_frame()

    def heard(self, link: Link) -> None:
        self._seat = seat = link.reading.seat(0)
        self._hub_ahead_s, phase = link.client.hub_ahead_ns / 1e9, self._task.phase
        if phase == "running":
            self._timing.hear(link.reading)
        if seat.status == "live" and phase in ("countdown", "running"):
            self._device = self._device or seat
            self._sharing.hear(seat, link.hub_info)
            if "wheel_deg" in seat.raw and self._task.drive.spec.steering_assist and not self._assisted_wheel:
                self._warn_of_assist()
            self._device_changed |= seat.kind != self._device.kind
        if self._device and (self._shaping is None or phase == "running"):
            self._shaping = link.hub_info.get("shaping", {}).get(self._device.kind, self._shaping)

    def stepped(self) -> None:
        task = self._task
        self.finished = task.over
        if task.rows > self._rows:
            live = self._seat.status == "live" and self._sharing.is_whole(self._seat)
            if not self._rows:
                self._began_at_s = round(task.drive.time_s, 6)
            events = ["dropout"] * (self._was_live and not live) + self._noted + task.events
            self._rows, self._was_live, self._noted = task.rows, live, []
            self._silent_rows += not live
            self._resets += "reset" in events
            row = self._row(live, events) if self._file or self._streams else {"event": ""}
            self._this_frame.append((task.drive.steps, row | self._timing.columns()))

    def drawn(self) -> None:
        self._drawn_s = time.perf_counter()

    def close(self) -> None:
        self._end_frame()
        if self._file:
            self._file.close()
        if self._streams:
            self._streams.close()

    def stats(self) -> dict[str, object]:
        self.close()
        task, spec, car = self._task, self._task.drive.spec, self._task.drive.car
        facts = {
            "name": task.name,
            "finished": task.phase == "ended",
            "timed_out": task.task_state.timed_out,
            "options": dict(task.options),
            "began": self._timing.began,
            "began_at_s": self._began_at_s,
            "road": task.drive.world.name,
            "half_track_m": car.front.track_m / 2,
            "front_axle_m": car.wheelbase_m / 2,
            "car_width_m": car.body.width_m,
            "steering_ratio": car.steering.ratio,
            "effective_steering_ratio": self._effective_ratio(),
            "assist_with_wheel": self._assisted_wheel,
            **self._viewing.facts(),
            "shown": {name: getattr(spec, f"show_{name}") for name in ("device", "count", "map", "arrows")},
            "secondary": spec.secondary and {"name": spec.secondary.name},
            "markers": spec.markers,
            "dropout_s": round(self._silent_rows / ROW_HZ, 3),
            "slow_frames": self._slow_frames,
            "resets": self._resets,
            "device": self._device and self._device.kind,
            "device_name": self._device and self._device.name,
            "device_changed": self._device_changed,
            "shaping": self._shaping,
            **self._sharing.facts(),
            "log_failed": bool(self._file and self._file.failed),
        }
        return {"task": facts, "lap_times_s": []}

    def _effective_ratio(self) -> float:
        drive = self._task.drive
        assisted = drive.spec.steering_assist
        return (
            round(assisted_ratio(drive.car, self._task.course.speed_mps), 1)
            if assisted
            else drive.car.steering.ratio
        )

    def _warn_of_assist(self) -> None:
        self._assisted_wheel = True
        speed, ratio = self._task.course.settings.speed_kmh, self._task.drive.car.steering.ratio
        figures = {"speed": round(speed), "effective": round(self._effective_ratio()), "ratio": f"{ratio:g}"}
        print(say("trial.assist", **figures), file=sys.stderr)

    def _end_frame(self) -> None:
        """Only now is it known how long the frame took, and when it was shown."""
        began_s, self._frame_began_s = self._frame_began_s, time.perf_counter()
        frame_ms = (self._frame_began_s - began_s) * 1e3
        rows, self._this_frame = self._this_frame, []
        self._slow_frames += bool(rows) and self._real_time and frame_ms > _SLOW_FRAME_MS
        for step, row in rows:
            # A frame's steps catch up with the moment at which it began.
            earlier_s = (self._task.drive.steps - step) / STEP_HZ if self._real_time else 0.0
            moment_s = self._timing.stamp(row, began_s - earlier_s, self._drawn_s, self._hub_ahead_s)
            if self._streams:
                self._streams.send(row, moment_s, self._timing.column)
            if self._file:
                self._file.write(row | {"frame_ms": round(frame_ms, 2)})

    def _row(self, live: bool, events: list[str]) -> Row:
        car = self._feed.state.seated[0]
        task, seat, state = self._task, self._seat, car.motion
        course, road, s_m = task.course, task.course.road, task.now.s_m
        station = road.wrap(course.start_m + s_m)
        centre_m, width_m = course.lane(s_m)
        curvature = float(np.interp(station, road.stations, self._curvatures))
        east, north, _ = state.velocity
        going = math.atan2(north, east) if math.hypot(east, north) > _CREEPING_MPS else state.yaw
        raw = seat.raw | {"channels": seat.channels} if seat.channels else seat.raw
        return {
            "time_s": task.now.time_s,
            "live": int(live),
            "sample_seq": seat.sample_seq,
            "raw_x": seat.raw.get("x", seat.raw.get("wheel_deg")),
            "raw": json.dumps(raw, separators=(",", ":"), default=str),
            "steer": seat.steer,
            "throttle": seat.throttle,
            "brake": seat.brake,
            "handbrake": int("handbrake" in seat.held),
            "wheel_deg": state.steering_wheel_deg,
            **dict(zip(("x_m", "y_m", "z_m"), (car.x_m, car.y_m, state.position[2]), strict=True)),
            "yaw_deg": math.degrees(state.yaw),
            "course_deg": math.degrees(going),
            "yaw_rate_dps": math.degrees(state.yaw_rate),
            "speed_mps": state.speed_mps,
            "s_m": s_m,
            "road_offset_m": task.offset_m,
            "lane_offset_m": task.offset_m - centre_m,
            "lane_width_m": width_m,
            "lane_heading_deg": math.degrees(road.heading(station)),
            "lane_curvature_per_m": curvature / max(1 - curvature * centre_m, 0.1),
            "reference_offset_m": course.reference(s_m),
            "cones_hit": self._feed.state.cones_hit,
            "collisions": state.collisions,
            "road_wheel_deg": -math.degrees(rack_angle(state.wheels[0].steer, state.wheels[1].steer)),
            **task.more_columns(),
            "event": " ".join(events),
        }
