"""Records a drive: all that goes into its physics, and checkpoints of what comes out."""

import struct
import sys
from functools import partial
from pathlib import Path

import numpy as np

from anywheel_protocol.recording import Writer, check_new
from anywheel_renderer.geometry.arrays import Array
from anywheel_renderer.physics.controls import Controls
from anywheel_renderer.physics.simulation import Intervention
from anywheel_renderer.scenes.drive.driver import Driver
from anywheel_renderer.scenes.drive.game import Drive
from anywheel_renderer.scenes.drive.options import DriveOptions
from anywheel_renderer.scenes.drive.recording import task_scenery
from anywheel_renderer.scenes.drive.recording.header import make_header
from anywheel_renderer.scenes.drive.recording.records import (
    CHECKPOINT_HZ,
    Checkpoint,
    Input,
    Label,
    Move,
    Progress,
    Record,
    Scenery,
    Seats,
    Shaping,
    Steps,
    TaskChange,
)
from anywheel_renderer.scenes.drive.recording.states import body_of
from anywheel_renderer.shell.attendant import Attendant
from anywheel_renderer.shell.link import Link

_BITS = struct.Struct("3d2?")  # compared as bits, because 0.0 equals -0.0


class _Changes:
    """Keeps each seat's controls only on the steps that change them."""

    def __init__(self) -> None:
        self._last: dict[int, bytes] = {}
        self._inputs: list[Input] = []

    def note(self, step: int, seat: int, controls: Controls) -> None:
        values = (controls.steer, controls.throttle, controls.brake, controls.handbrake, controls.live)
        if (bits := _BITS.pack(*values)) != self._last.get(seat):
            self._last[seat] = bits
            self._inputs.append(Input(step, seat, *_BITS.unpack(bits)))

    def take(self) -> list[Input]:
        inputs, self._inputs = self._inputs, []
        return inputs


class Recorder(Attendant):
    """The file is made at the first step, so that a start that fails leaves none."""

    def __init__(self, path: Path, drive: Drive, options: DriveOptions) -> None:
        check_new(path)
        self._path, self._drive, self._header = path, drive, make_header(drive, options)
        self._writer: Writer | None = None
        self._interventions: list[Intervention] = []
        drive.simulation.interventions = self._interventions
        self._applied, self._asked = _Changes(), _Changes()
        self._scenery = Scenery()
        self._moves: list[Move] = []
        self._cones: Array = np.full_like(drive.simulation.cone_poses(), np.nan)
        self._seats: Seats | None = None
        self._shaping: object = None
        self._waiting: list[Record] = []
        self._keep_steps()

    def heard(self, link: Link) -> None:
        step, reading = self._drive.simulation.steps, link.reading
        states = (reading.seat(driver.seat) for driver in self._drive.drivers)
        labels = [Label(seat.status, seat.kind, seat.name, seat.pinned, seat.locked) for seat in states]
        if not self._seats or (self._seats.connected, self._seats.labels) != (reading.connected, labels):
            self._seats = Seats(step, reading.connected, labels)
            self._waiting.append(self._seats)
        if (shaping := link.hub_info.get("shaping")) and shaping != self._shaping:
            self._shaping = shaping
            self._waiting.append(Shaping(step, shaping))

    def stepped(self) -> None:
        simulation = self._drive.simulation
        step = simulation.steps
        for seat, controls in enumerate(simulation.applied):
            self._applied.note(step, seat, controls)
        if task := self._drive.task:
            self._asked.note(step, 0, self._drive.drivers[0].controls)
            if (scenery := task_scenery.scenery_of(task)) != self._scenery:
                self._scenery = scenery
                self._waiting.append(TaskChange(step, scenery))
        self._note_moves(step)
        if step % (self._drive.step_hz // CHECKPOINT_HZ) == 0 or not self._writer:
            self._keep_steps()
            self._write()

    def stats(self) -> dict[str, object]:
        return {"recording_failed": bool(self._writer and self._writer.failed)}

    def close(self) -> None:
        if self._writer:
            step = self._drive.simulation.steps
            if step > self._kept_step:
                self._note_moves(step)
                self._keep_steps()
            self._write()
            self._writer.close()

    def _note_moves(self, step: int) -> None:
        for it in self._interventions:
            pose = (it.pose.x, it.pose.y, it.pose.z, it.pose.yaw) if it.pose else None
            self._moves.append(Move(step, it.after_steps == step, it.car, pose, it.speed_mps))
        self._interventions.clear()

    def _keep_steps(self) -> None:
        simulation, drivers = self._drive.simulation, self._drive.drivers
        cones = simulation.cone_poses()
        moved = np.flatnonzero((cones != self._cones).any(axis=1)).tolist()
        checkpoint = Checkpoint(
            simulation.steps,
            [body_of(driver.car.state()) for driver in drivers],
            [_progress(driver) for driver in drivers],
            [(cone, cones[cone].tolist()) for cone in moved],
            simulation.cones_hit,
            task_scenery.progress_of(self._drive.task) if self._drive.task else None,
        )
        self._waiting.append(Steps(self._applied.take(), self._moves, checkpoint, self._asked.take()))
        self._moves, self._cones, self._kept_step = [], cones, simulation.steps

    def _write(self) -> None:
        if not self._writer:
            self._writer = Writer(self._path, "drive", self._header, partial(print, file=sys.stderr))
        for record in self._waiting:
            self._writer.write(record)
        self._waiting.clear()


def _progress(driver: Driver) -> Progress:
    laps = driver.laps
    return Progress(
        driver.placements,
        bool(driver.autopilot),
        laps.s,
        laps.began_s,
        laps.cut,
        laps.wrong_way,
        [*laps.times],
    )
