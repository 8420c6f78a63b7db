"""Follows a task as a study needs it: a row of the log 60 times a second, and what could spoil it."""

import json
import math
import time

import numpy as np

from anywheel_protocol import SeatState
from anywheel_renderer.drive.modes.task import ROW_HZ, Task
from anywheel_renderer.drive.state import StateFeed
from anywheel_renderer.scenes.drive.tasks.trial_file import TrialFile
from anywheel_renderer.shell.link import Link
from anywheel_renderer.shell.loop_hook import LoopHook

_SLOW_FRAME_MS = 50.0
_CREEPING_MPS = 0.5


class TrialLogger(LoopHook):
    def __init__(self, task: Task, feed: StateFeed, file: TrialFile | None, *, real_time: bool) -> None:
        self._task, self._feed, self._file = task, feed, file
        self._camera, self._real_time = task.drive.spec.camera, real_time
        self._curvatures = task.course.road.curvatures()
        self._seat = SeatState()
        self._device: str | None = None
        self._shaping: object = None
        self._this_frame: list[dict[str, object]] = []
        self._frame_began_s = time.perf_counter()
        self._rows = self._silent_rows = self._slow_frames = self._resets = 0
        self._was_live, self._camera_changed, self._device_changed = True, False, False

    def note_camera(self, camera: str) -> None:
        self._camera_changed |= self._task.phase == "running" and camera != self._camera

    def send(self, link: Link) -> None:
        self._end_frame()

    def heard(self, link: Link) -> None:
        self._seat = seat = link.reading.seat(0)
        if seat.status == "live" and self._task.phase in ("countdown", "running"):
            self._device = self._device or seat.kind
            self._device_changed |= seat.kind != self._device
        if self._device and (self._shaping is None or self._task.phase == "running"):
            self._shaping = link.hub_info.get("shaping", {}).get(self._device, self._shaping)

    def stepped(self) -> None:
        task = self._task
        self.finished = task.over
        if task.rows > self._rows:
            live = self._seat.status == "live"
            events = ["dropout", *task.events] if self._was_live and not live else task.events
            self._rows, self._was_live = task.rows, live
            self._silent_rows += not live
            self._resets += "reset" in events
            self._this_frame.append(self._row(live, events) if self._file else {})

    def close(self) -> None:
        self._end_frame()
        if self._file:
            self._file.close()

    def stats(self) -> dict[str, object]:
        self.close()
        task, spec = self._task, self._task.drive.car
        facts = {
            "name": task.name,
            "finished": task.phase == "ended",
            "timed_out": task.task_state.timed_out,
            "options": dict(task.options),
            "half_track_m": spec.front.track_m / 2,
            "front_axle_m": spec.wheelbase_m / 2,
            "car_width_m": spec.body.width_m,
            "camera": self._camera,
            "camera_changed": self._camera_changed,
            "dropout_s": round(self._silent_rows / ROW_HZ, 3),
            "slow_frames": self._slow_frames,
            "resets": self._resets,
            "device": self._device,
            "device_changed": self._device_changed,
            "shaping": self._shaping,
            "log_failed": bool(self._file and self._file.failed),
        }
        return {"task": facts, "lap_times_s": []}

    def _end_frame(self) -> None:
        """Only now is it known how long the frame took."""
        now_s = time.perf_counter()
        frame_ms, self._frame_began_s = (now_s - self._frame_began_s) * 1e3, now_s
        rows, self._this_frame = self._this_frame, []
        self._slow_frames += bool(rows) and self._real_time and frame_ms > _SLOW_FRAME_MS
        if self._file:
            for row in rows:
                self._file.write(row | {"frame_ms": round(frame_ms, 2)})

    def _row(self, live: bool, events: list[str]) -> dict[str, object]:
        car = self._feed.state.seated[0]
        task, seat, state = self._task, self._seat, car.motion
        course, road, s_m = task.course, task.course.road, task.now.s_m
        station = road.wrap(course.start_m + s_m)
        centre_m, width_m = course.lane(s_m)
        curvature = float(np.interp(station, road.stations, self._curvatures))
        east, north, _ = state.velocity
        going = math.atan2(north, east) if math.hypot(east, north) > _CREEPING_MPS else state.yaw
        return {
            "time_s": task.now.time_s,
            "live": int(live),
            "sample_seq": seat.sample_seq,
            "raw_x": seat.raw.get("x", seat.raw.get("wheel_deg")),
            "raw": json.dumps(seat.raw, separators=(",", ":"), default=str),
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
            **task.more_columns(),
            "event": " ".join(events),
        }
