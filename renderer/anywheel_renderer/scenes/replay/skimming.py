"""Passes over a section on the way to a later one, decoding only what its next bookmark holds."""

from collections.abc import Iterable

import msgspec
from msgspec import Raw, Struct

from anywheel_protocol.recording import UNREADABLE, Reader
from anywheel_renderer.scenes.drive.recording.records import ConePose, Count, Input, Seats, TaskChange
from anywheel_renderer.scenes.replay import section
from anywheel_renderer.scenes.replay.section import Bookmark, moved_cones, read_record

_EMPTY = Raw(b"\x90")


class _Checkpoint(Struct, array_like=True, gc=False):
    step: Count
    cars: Raw
    progress: Raw
    cones: Raw


class _Steps(Struct, array_like=True, tag="steps", gc=False):
    inputs: Raw
    moves: Raw
    checkpoint: _Checkpoint
    asked: Raw = _EMPTY


_STEPS, _INPUTS = msgspec.msgpack.Decoder(_Steps), msgspec.msgpack.Decoder(list[Input])
_CONES, _POSE = msgspec.msgpack.Decoder(list[tuple[Count, Raw]]), msgspec.msgpack.Decoder(ConePose)


def skim(reader: Reader, start: Bookmark, cars: int) -> Bookmark | None:
    """The next bookmark. None at the first or the last section, or anything odd: a `Section` judges those."""
    records: list[_Steps] = []
    seats, task = start.seats, start.task
    for offset, data in reader.frames(start.offset):
        try:
            records.append(_STEPS.decode(data))
        except UNREADABLE:
            other = read_record(data)
            if other is None:
                return None
            seats = other if isinstance(other, Seats) else seats
            task = other if isinstance(other, TaskChange) else task
        if len(records) > section.CHECKPOINTS:
            if not section.can_begin(data, cars):
                return None
            try:
                return _bookmark(offset, start, records[1:], cars, seats, task)
            except UNREADABLE:
                return None
    return None


def _bookmark(
    offset: int, start: Bookmark, records: list[_Steps], cars: int, seats: Seats, task: TaskChange
) -> Bookmark | None:
    poses: dict[int, Raw] = {}
    for record in records:
        if record.checkpoint.cones != _EMPTY:
            poses.update(_CONES.decode(record.checkpoint.cones))
    moved = [(cone, _POSE.decode(pose)) for cone, pose in poses.items()]
    step = records[-1].checkpoint.step
    if start.cones is None or step <= start.step or (cones := moved_cones(start.cones, moved)) is None:
        return None
    inputs = _latest((record.inputs for record in reversed(records)), start.inputs, cars)
    asked = _latest((record.asked for record in reversed(records)), start.asked, cars)
    return Bookmark(offset, step, cones, inputs, asked, seats, task)


def _latest(newest_first: Iterable[Raw], before: tuple[Input, ...], cars: int) -> tuple[Input, ...]:
    """Each seat's last input."""
    found: dict[int, Input] = {}
    for inputs in filter(_EMPTY.__ne__, newest_first):
        found = {it.seat: it for it in _INPUTS.decode(inputs)} | found
        if len(found) >= cars:
            break
    return tuple(({it.seat: it for it in before} | found).values())
