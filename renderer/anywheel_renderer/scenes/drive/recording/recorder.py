"""Records a drive: all that goes into its physics, and checkpoints of what comes out."""

import struct
import sys
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from msgspec.structs import astuple

from anywheel_protocol.recording import Writer, check_new
from anywheel_renderer.drive.state import DriveState, Event, StateFeed, Step
from anywheel_renderer.geometry.arrays import Array
from anywheel_renderer.physics.constants import STEP_HZ
from anywheel_renderer.physics.controls import Controls
from anywheel_renderer.scenes.drive.recording.records import (
    CHECKPOINT_HZ,
    Checkpoint,
    Input,
    Label,
    Move,
    Record,
    Scenery,
    Seats,
    Shaping,
    Shown,
    Steps,
    TaskChange,
    TaskProgress,
    WeatherChange,
)
from anywheel_renderer.scenes.drive.recording.states import body_of, progress_of, scenery_of
from anywheel_renderer.scenes.drive.recording.traffic import TrafficNotes
from anywheel_renderer.shell.link import Link
from anywheel_renderer.shell.loop_hook import LoopHook

_BITS = struct.Struct("3d2?")  # compared as bits, because 0.0 equals -0.0


class _Changes:
    """Keeps each actor's controls only on the steps that change them."""

    def __init__(self) -> None:
        self.last: dict[int, bytes] = {}
        self._inputs: list[Input] = []

    def note(self, step: int, actor: int, controls: Controls) -> None:
        values = (controls.steer, controls.throttle, controls.brake, controls.handbrake, controls.live)
        if (bits := _BITS.pack(*values)) != self.last.get(actor):
            self.last[actor] = bits
            self._inputs.append(Input(step, actor, *_BITS.unpack(bits)))

    def take(self) -> list[Input]:
        inputs, self._inputs = self._inputs, []
        return inputs


class Recorder(LoopHook):
    """The file is made at the first step, so that a start that fails leaves none."""

    def __init__(self, path: Path, header: dict[str, Any], feed: StateFeed) -> None:
        check_new(path)
        self._path, self._header, self._feed = path, header, feed
        self._writer: Writer | None = None
        self._steps = self._kept_step = 0
        self._seat_count = len(feed.state.seated)
        self._applied, self._asked = _Changes(), _Changes()
        self._scenery, self._shown = Scenery(), Shown(0)
        self._weather, self._traffic = feed.state.weather, TrafficNotes()
        self._moves: list[Move] = []
        self._cones: Array = np.full_like(feed.state.cones, np.nan)
        self._seats: Seats | None = None
        self._shaping: object = None
        self._waiting: list[Record] = []
        self._keep(feed.state)

    def heard(self, link: Link) -> None:
        step, reading = self._steps, link.reading
        states = map(reading.seat, range(self._seat_count))
        labels = [Label(seat.status, seat.kind, seat.name, seat.pinned, seat.locked) for seat in states]
        if not self._seats or (self._seats.connected, self._seats.labels) != (reading.connected, labels):
            self._seats = Seats(step, reading.connected, labels)
            self._waiting.append(self._seats)
        shaping = [link.hub_info.get(key) or {} for key in ("shaping", "mappings", "partners")]
        if shaping[0] and shaping != self._shaping:
            self._shaping = shaping
            self._waiting.append(Shaping(step, *shaping))

    def stepped(self) -> None:
        self._steps += 1
        if self._steps % (STEP_HZ // CHECKPOINT_HZ) == 0 or not self._writer:
            self._keep(self._feed.state)
            self._write()

    def stats(self) -> dict[str, object]:
        return {"recording_failed": bool(self._writer and self._writer.failed)}

    def close(self) -> None:
        if self._writer:
            if self._steps > self._kept_step:
                self._keep(self._feed.state)
            self._write()
            self._writer.close()

    def _keep(self, state: DriveState) -> None:
        """The steps since the last checkpoint, and a new checkpoint."""
        for step in state.history:
            if step.number > self._kept_step:
                self._note(step)
        display, task = state.display, state.task
        words = display.panel, display.card, display.notice, display.undisturbed
        shown = Shown(state.step, *words, display.race, display.guides, display.time_trial)
        if display.scenario:
            shown.scenario, shown.props = display.scenario, display.props
        if (display.scenario or not task) and astuple(shown)[1:] != astuple(self._shown)[1:]:
            self._shown = shown
            self._waiting.append(shown)
        if state.traffic:
            self._waiting += self._traffic.due(state.traffic)
        moved = np.flatnonzero((state.cones != self._cones).any(axis=1)).tolist()
        ids = [car.profile.id for car in state.cars]
        checkpoint = Checkpoint(
            state.step,
            [body_of(car.motion) for car in state.cars],
            [progress_of(car) for car in state.cars],
            [(cone, state.cones[cone].tolist()) for cone in moved],
            state.cones_hit,
            task and TaskProgress(task.time_s, task.s_m, task.hold_share),
            None if ids == list(range(len(ids))) else ids,
        )
        self._waiting.append(Steps(self._applied.take(), self._moves, checkpoint, self._asked.take()))
        self._moves, self._cones, self._kept_step = [], state.cones, state.step

    def _note(self, step: Step) -> None:
        for actor, asked, applied in step.controls:
            self._applied.note(step.number, actor, applied)
            if asked is not applied or actor in self._asked.last:
                self._asked.note(step.number, actor, asked)
        self._moves += [_move(step.number, False, event) for event in step.before]
        self._moves += [_move(step.number, True, event) for event in step.after]
        if step.weather != self._weather:
            self._weather = step.weather
            self._waiting.append(WeatherChange(step.number - 1, step.weather))
        if step.task and (scenery := scenery_of(step.task)) != self._scenery:
            self._scenery = scenery
            self._waiting.append(TaskChange(step.number, scenery))

    def _write(self) -> None:
        if not self._writer:
            self._writer = Writer(self._path, "drive", self._header, partial(print, file=sys.stderr))
        for record in self._waiting:
            self._writer.write(record)
        self._waiting.clear()


def _move(step: int, after: bool, it: Event) -> Move:
    pose = (float(it.pose.x), float(it.pose.y), float(it.pose.z), float(it.pose.yaw)) if it.pose else None
    return Move(step, after, it.actor, pose, float(it.speed_mps), *it[3:])
