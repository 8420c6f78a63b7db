"""A drive's recording, read whole, so that any moment of it can be looked up at once."""

from bisect import bisect_right
from collections import defaultdict
from dataclasses import dataclass
from operator import attrgetter
from pathlib import Path

import msgspec
import numpy as np

from anywheel_protocol import UserError
from anywheel_protocol.recording import Reader
from anywheel_renderer.geometry.arrays import Array
from anywheel_renderer.geometry.transforms import blend_orientations
from anywheel_renderer.physics.controls import Controls
from anywheel_renderer.physics.state import CarState
from anywheel_renderer.scenes.drive.driver import PARKED
from anywheel_renderer.scenes.drive.recording.records import (
    DRIVE_VERSION,
    TAGS,
    Checkpoint,
    Header,
    Input,
    Move,
    Record,
    Scenery,
    Seats,
    Shaping,
    Steps,
    TaskChange,
)
from anywheel_renderer.scenes.drive.recording.states import is_drawable, state_between

_STEP = attrgetter("step")


@dataclass(frozen=True, slots=True)
class Moment:
    cars: list[CarState]
    cones: Array
    cones_hit: int


class Tape:
    """It ends at the first record that is cut, damaged or out of place."""

    def __init__(self, path: Path) -> None:
        reader = Reader(path, "drive")
        self.path, self.header = path, _header(reader)
        self.step_hz = self.header.step_hz
        self.checkpoints: list[Checkpoint] = []
        self.moves: dict[int, list[Move]] = defaultdict(list)
        self.shapings: list[Shaping] = []
        self._inputs: dict[int, list[Input]] = defaultdict(list)
        self._asked: dict[int, list[Input]] = defaultdict(list)
        self._task = [TaskChange(0, Scenery())]
        self._seats = [Seats(0, False, [])]
        self._cones: list[Array] = []
        self.cut = not all(map(self._add, reader)) or reader.cut
        if len(self.checkpoints) < 2:
            raise UserError(f"{path} is cut or damaged before the drive begins. Use another copy.")
        self.cars, self.steps = len(self.checkpoints[0].cars), self.checkpoints[-1].step

    def controls(self, step: int) -> list[Controls]:
        """Those that this step, counted from 1, applied."""
        return [_controls(self._inputs[seat], step) for seat in range(self.cars)]

    def asked(self, step: int) -> list[Controls]:
        return [_controls(self._asked[seat] or self._inputs[seat], step) for seat in range(self.cars)]

    def scenery(self, step: int) -> Scenery:
        return self._task[bisect_right(self._task, step, key=_STEP) - 1].scenery

    def seats(self, step: int) -> Seats:
        return self._seats[bisect_right(self._seats, step, key=_STEP) - 1]

    def checkpoint(self, step: int) -> Checkpoint:
        """The last one at or before this step."""
        return self.checkpoints[self._index(step)]

    def moment(self, step: int) -> Moment:
        """As the checkpoints have it. What was put down elsewhere between two does not glide there."""
        index = self._index(step)
        later = min(index + 1, len(self.checkpoints) - 1)
        a, b = self.checkpoints[index], self.checkpoints[later]
        share = (step - a.step) / max(b.step - a.step, 1)
        moves = [move for at in range(a.step + 1, b.step + 1) for move in self.moves.get(at, ())]
        moved_at = {move.seat if move.pose else None: move.step for move in moves}

        def share_of(seat: int | None) -> float:
            return float(step >= moved_at[seat]) if seat in moved_at else share

        cars = [state_between(a.cars[seat], b.cars[seat], share_of(seat)) for seat in range(self.cars)]
        cones = self._cones[index]
        if b.cones and (way := share_of(None)):
            cones = cones.copy()
            for cone, pose in b.cones:
                cones[cone, :3] += (pose[:3] - cones[cone, :3]) * way
                cones[cone, 3:] = blend_orientations(cones[cone, 3:].tolist(), pose[3:], way)
        return Moment(cars, cones, a.cones_hit)

    def _index(self, step: int) -> int:
        return bisect_right(self.checkpoints, step, key=_STEP) - 1

    def _add(self, plain: object) -> bool:
        if not (isinstance(plain, list) and plain and plain[0] in TAGS):
            return True  # a later release's
        try:
            record = msgspec.convert(plain, Record)
        except msgspec.ValidationError:
            return False
        if isinstance(record, Seats):
            self._seats.append(record)
        elif isinstance(record, Shaping):
            self.shapings.append(record)
        elif isinstance(record, TaskChange):
            self._task.append(record)
        elif self._follows(record):
            self._add_steps(record)
        else:
            return False
        return True

    def _follows(self, record: Steps) -> bool:
        now = record.checkpoint
        last = self.checkpoints[-1] if self.checkpoints else None
        cars, cones = (len(last.cars), len(self._cones[0])) if last else (len(now.cars), len(now.cones))
        return (
            (0 < now.step - last.step <= self.step_hz if last else now.step == 0)
            and len(now.cars) == len(now.progress) == cars
            and all(map(is_drawable, now.cars))
            and all(cone < cones and max(map(abs, pose[3:])) > 0.4 for cone, pose in now.cones)
            and all(move.seat < cars for move in record.moves)
        )

    def _add_steps(self, record: Steps) -> None:
        now = record.checkpoint
        cones = self._cones[-1] if self._cones else np.tile([0.0, 0, 0, 1, 0, 0, 0], (len(now.cones), 1))
        if now.cones:
            cones = cones.copy()
            for cone, pose in now.cones:
                cones[cone] = pose
        self._cones.append(cones)
        self.checkpoints.append(now)
        for one in record.inputs:
            self._inputs[one.seat].append(one)
        for one in record.asked:
            self._asked[one.seat].append(one)
        for move in record.moves:
            self.moves[move.step].append(move)


def _controls(inputs: list[Input], step: int) -> Controls:
    if index := bisect_right(inputs, step, key=_STEP):
        it = inputs[index - 1]
        return Controls(it.steer, it.throttle, it.brake, it.handbrake, it.live)
    return PARKED


def _header(reader: Reader) -> Header:
    stated = reader.header.get("drive_version")
    if isinstance(stated, int) and stated > DRIVE_VERSION:
        raise UserError(
            f"{reader.path} is a drive of version {stated}, and this Anywheel reads up to version "
            f"{DRIVE_VERSION}. Update Anywheel."
        )
    try:
        return msgspec.convert(reader.header, Header)
    except msgspec.ValidationError as error:
        raise UserError(f"The header of {reader.path} is damaged ({error}). Use another copy.") from None
