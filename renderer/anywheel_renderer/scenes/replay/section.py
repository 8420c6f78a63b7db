"""Ten seconds of a drive's recording, and the bookmark from which they can be read without the rest."""

from bisect import bisect_right
from collections import defaultdict
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from operator import attrgetter

import msgspec
import numpy as np

from anywheel_protocol.recording import UNREADABLE, Reader, decode_record
from anywheel_renderer.geometry.arrays import Array
from anywheel_renderer.physics.controls import Controls
from anywheel_renderer.scenes.drive.driver import PARKED
from anywheel_renderer.scenes.drive.recording.records import (
    CHECKPOINT_HZ,
    TAGS,
    Checkpoint,
    ConePose,
    Input,
    Move,
    Record,
    Scenery,
    Seats,
    Steps,
    TaskChange,
)
from anywheel_renderer.scenes.drive.recording.states import is_drawable

CHECKPOINTS = 10 * CHECKPOINT_HZ
_STEP = attrgetter("step")
_ANY_VALUE, _RECORD = msgspec.msgpack.Decoder(msgspec.Raw), msgspec.msgpack.Decoder(Record)


@dataclass(frozen=True, slots=True)
class Bookmark:
    """A checkpoint's place in the file, with all that is recorded only when it changes."""

    offset: int
    step: int = 0
    cones: Array | None = None
    inputs: tuple[Input, ...] = ()
    asked: tuple[Input, ...] = ()
    seats: Seats = field(default_factory=lambda: Seats(0, False, []))
    task: TaskChange = field(default_factory=lambda: TaskChange(0, Scenery()))


class Section:
    """Its last checkpoint is the next one's first. It ends at a record that is damaged or out of place."""

    def __init__(self, reader: Reader, start: Bookmark, step_hz: int) -> None:
        self._start, self._step_hz = start, step_hz
        self.checkpoints: list[Checkpoint] = []
        self.cones: list[Array] = []
        """At each checkpoint."""
        self.moves: dict[int, list[Move]] = defaultdict(list)
        self._inputs, self._asked = [*start.inputs], [*start.asked]
        self._seats, self._task = [start.seats], [start.task]
        self.next: Bookmark | None = None
        """None where the drive ends."""
        self.cut = False
        for offset, data in reader.frames(start.offset):
            if not self._add(data):
                self.cut = True
                return
            if len(self.checkpoints) > CHECKPOINTS:
                self.next = self._bookmark(offset)
                return
        self.cut = reader.cut

    def controls(self, step: int, seat: int) -> Controls:
        return _controls(self._inputs_by_seat[seat], step)

    def asked(self, step: int, seat: int) -> Controls:
        return _controls(self._asked_by_seat[seat] or self._inputs_by_seat[seat], step)

    def scenery(self, step: int) -> Scenery:
        return self._task[bisect_right(self._task, step, key=_STEP) - 1].scenery

    def seats(self, step: int) -> Seats:
        return self._seats[bisect_right(self._seats, step, key=_STEP) - 1]

    def index(self, step: int) -> int:
        """Of the last checkpoint at or before this step."""
        return bisect_right(self.checkpoints, step, key=_STEP) - 1

    def blows(self) -> list[int]:
        """The checkpoints' steps by which a car had crashed or hit a cone once more."""
        counts = [it.cones_hit + sum([car.collisions for car in it.cars]) for it in self.checkpoints]
        return [it.step for it, (a, b) in zip(self.checkpoints[1:], pairwise(counts), strict=True) if b > a]

    @cached_property
    def _inputs_by_seat(self) -> dict[int, list[Input]]:
        return _by_seat(self._inputs)

    @cached_property
    def _asked_by_seat(self) -> dict[int, list[Input]]:
        return _by_seat(self._asked)

    def _bookmark(self, offset: int) -> Bookmark:
        inputs, asked = (tuple({it.seat: it for it in each}.values()) for each in (self._inputs, self._asked))
        step = self.checkpoints[-1].step
        return Bookmark(offset, step, self.cones[-1], inputs, asked, self._seats[-1], self._task[-1])

    def _add(self, data: bytes) -> bool:
        if (record := read_record(data)) is None:
            return _is_of_a_later_release(data)
        if isinstance(record, Steps):
            return self._add_steps(record)
        if isinstance(record, Seats):
            self._seats.append(record)
        elif isinstance(record, TaskChange):
            self._task.append(record)
        return True

    def _follows(self, now: Checkpoint) -> bool:
        if not self.checkpoints:
            return now.step == self._start.step
        last = self.checkpoints[-1]
        return 0 < now.step - last.step <= self._step_hz and len(now.cars) == len(last.cars)

    def _add_steps(self, record: Steps) -> bool:
        now = record.checkpoint
        before = self.cones[-1] if self.cones else self._start.cones
        if before is None:
            before = np.tile([0.0, 0, 0, 1, 0, 0, 0], (len(now.cones), 1))
        cones = moved_cones(before, now.cones)
        if cones is None or not (self._follows(now) and _is_sound(record)):
            return False
        if self.checkpoints:  # the first checkpoint's steps are the last section's
            self._inputs += record.inputs
            self._asked += record.asked
            for move in record.moves:
                self.moves[move.step].append(move)
        self.cones.append(cones)
        self.checkpoints.append(now)
        return True


def moved_cones(cones: Array, moved: list[tuple[int, ConePose]]) -> Array | None:
    """None if one of them does not exist, or has no orientation."""
    cones = cones.copy() if moved else cones
    for cone, pose in moved:
        if cone >= len(cones) or max(map(abs, pose[3:])) <= 0.4:
            return None
        cones[cone] = pose
    return cones


def can_begin(data: bytes, cars: int) -> bool:
    """Whether a section that begins with this record has at least its checkpoint."""
    record = read_record(data)
    return isinstance(record, Steps) and len(record.checkpoint.cars) == cars and _is_sound(record)


def _is_sound(record: Steps) -> bool:
    cars = record.checkpoint.cars
    return (
        len(cars) == len(record.checkpoint.progress)
        and all(map(is_drawable, cars))
        and not (record.moves and any(move.seat >= len(cars) for move in record.moves))
    )


def read_record(data: bytes) -> Record | None:
    try:
        # A first pass that builds nothing, so that a list cannot claim memory for items that are not there.
        _ANY_VALUE.decode(data)
        record: Record = _RECORD.decode(data)
    except UNREADABLE:
        return None
    return record


def _is_of_a_later_release(data: bytes) -> bool:
    try:
        plain = decode_record(data)
    except UNREADABLE:
        return False
    return not (isinstance(plain, list) and plain and plain[0] in TAGS)


def _by_seat(inputs: list[Input]) -> dict[int, list[Input]]:
    by_seat = defaultdict(list)
    for one in inputs:
        by_seat[one.seat].append(one)
    return by_seat


def _controls(inputs: list[Input], step: int) -> Controls:
    if index := bisect_right(inputs, step, key=_STEP):
        it = inputs[index - 1]
        return Controls(it.steer, it.throttle, it.brake, it.handbrake, it.live)
    return PARKED
