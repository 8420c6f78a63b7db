"""Ten seconds of a drive's recording, and the bookmark from which they can be read without the rest."""

from bisect import bisect_right
from collections import defaultdict
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from operator import attrgetter
from typing import TypeVar, cast

import msgspec
import numpy as np

from anywheel_protocol.recording import UNREADABLE, Reader, decode_record
from anywheel_renderer.drive.state import Profile
from anywheel_renderer.geometry.arrays import Array
from anywheel_renderer.physics.controls import PARKED, Controls
from anywheel_renderer.physics.spec import find_faults
from anywheel_renderer.scenes.drive.recording.records import (
    CHECKPOINT_HZ,
    TAGS,
    Checkpoint,
    ConePose,
    Input,
    Move,
    Note,
    Record,
    Scenery,
    Seats,
    Shown,
    Steps,
    TaskChange,
    TrafficNote,
    WeatherChange,
)
from anywheel_renderer.scenes.drive.recording.states import is_drawable

CHECKPOINTS = 10 * CHECKPOINT_HZ
AnyNote = TypeVar("AnyNote", Seats, TaskChange, Shown, WeatherChange, TrafficNote)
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
    notes: tuple[Note, ...] = (
        Seats(0, False, []),
        TaskChange(0, Scenery()),
        Shown(0),
        WeatherChange(0),
        TrafficNote(0),
    )
    arrivals: dict[int, Profile] = field(default_factory=dict)
    """The actors that came after the start, and are still there."""


class Section:
    """Its last checkpoint is the next one's first. It ends at a record that is damaged or out of place."""

    def __init__(self, reader: Reader, start: Bookmark, step_hz: int) -> None:
        self._start, self._step_hz = start, step_hz
        self.checkpoints: list[Checkpoint] = []
        self.cones: list[Array] = []
        """At each checkpoint."""
        self.moves: dict[int, list[Move]] = defaultdict(list)
        self._inputs, self._asked = [*start.inputs], [*start.asked]
        self._notes = {type(note): [note] for note in start.notes}
        self.arrivals = dict(start.arrivals)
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

    def controls(self, step: int, actor: int) -> Controls:
        return _controls(self._inputs_by_actor[actor], step) or PARKED

    def asked(self, step: int, actor: int) -> Controls:
        return _controls(self._asked_by_actor[actor], step) or self.controls(step, actor)

    def note(self, kind: type[AnyNote], step: int) -> AnyNote:
        notes = self._notes[kind]
        return cast(AnyNote, notes[bisect_right(notes, step, key=_STEP) - 1])

    def index(self, step: int) -> int:
        """Of the last checkpoint at or before this step."""
        return bisect_right(self.checkpoints, step, key=_STEP) - 1

    def blows(self) -> list[int]:
        """The checkpoints' steps by which a car had crashed or hit a cone once more."""
        counts = [it.cones_hit + sum([car.collisions for car in it.cars]) for it in self.checkpoints]
        return [it.step for it, (a, b) in zip(self.checkpoints[1:], pairwise(counts), strict=True) if b > a]

    @cached_property
    def _inputs_by_actor(self) -> dict[int, list[Input]]:
        return _by_actor(self._inputs)

    @cached_property
    def _asked_by_actor(self) -> dict[int, list[Input]]:
        return _by_actor(self._asked)

    def _bookmark(self, offset: int) -> Bookmark:
        last, notes = self.checkpoints[-1], tuple(notes[-1] for notes in self._notes.values())
        inputs, asked = (latest(each, last.actors) for each in (self._inputs, self._asked))
        arrivals = {actor: self.arrivals[actor] for actor in last.actors if actor in self.arrivals}
        return Bookmark(offset, last.step, self.cones[-1], inputs, asked, notes, arrivals)

    def _add(self, data: bytes) -> bool:
        if (record := read_record(data)) is None:
            return _is_of_a_later_release(data)
        if isinstance(record, Steps):
            return self._add_steps(record)
        if isinstance(record, Note):
            self._notes[type(record)].append(record)
        return True

    def _follows(self, record: Steps) -> bool:
        """Its checkpoint comes next, and has the last one's actors but for those that came and went."""
        now = record.checkpoint
        if not self.checkpoints:
            return now.step == self._start.step
        last, gone = self.checkpoints[-1], {move.actor for move in record.moves if move.departure}
        expected = [actor for actor in (*last.actors, *arrivals_in(record.moves)) if actor not in gone]
        return 0 < now.step - last.step <= self._step_hz and now.actors == expected

    def _add_steps(self, record: Steps) -> bool:
        now = record.checkpoint
        before = self.cones[-1] if self.cones else self._start.cones
        if before is None:
            before = np.tile([0.0, 0, 0, 1, 0, 0, 0], (len(now.cones), 1))
        cones = moved_cones(before, now.cones)
        if cones is None or not (self._follows(record) and _is_sound(record)):
            return False
        if self.checkpoints:  # the first checkpoint's steps are the last section's
            self._inputs += record.inputs
            self._asked += record.asked
            for move in record.moves:
                self.moves[move.step].append(move)
            self.arrivals |= arrivals_in(record.moves)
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


def latest(inputs: list[Input], actors: list[int]) -> tuple[Input, ...]:
    """The last input of each of these actors that has one."""
    by_actor = {it.actor: it for it in inputs}
    return tuple(by_actor[actor] for actor in actors if actor in by_actor)


def arrivals_in(moves: list[Move]) -> dict[int, Profile]:
    return {move.actor: move.arrival for move in moves if move.arrival}


def first_checkpoint(data: bytes) -> Checkpoint | None:
    """That of a section that begins with this record, if it is sound."""
    record = read_record(data)
    return record.checkpoint if isinstance(record, Steps) and _is_sound(record) else None


def are_sound(moves: list[Move]) -> bool:
    return all(it.id == actor and not find_faults(it.car) for actor, it in arrivals_in(moves).items())


def _is_sound(record: Steps) -> bool:
    now = record.checkpoint
    return (
        len(now.cars) == len(now.progress) == len(now.actors)
        and all(map(is_drawable, now.cars))
        and are_sound(record.moves)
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


def _by_actor(inputs: list[Input]) -> dict[int, list[Input]]:
    by_actor = defaultdict(list)
    for one in inputs:
        by_actor[one.actor].append(one)
    return by_actor


def _controls(inputs: list[Input], step: int) -> Controls | None:
    if index := bisect_right(inputs, step, key=_STEP):
        it = inputs[index - 1]
        return Controls(it.steer, it.throttle, it.brake, it.handbrake, it.live)
    return None
