"""Passes over a section on the way to a later one, decoding only what its next bookmark holds."""

from collections.abc import Iterable

import msgspec
from msgspec import Raw, Struct

from anywheel_protocol.recording import UNREADABLE, Reader
from anywheel_renderer.scenes.drive.recording.records import Checkpoint, ConePose, Count, Input, Move, Note
from anywheel_renderer.scenes.replay import section
from anywheel_renderer.scenes.replay.section import (
    Bookmark,
    are_sound,
    arrivals_in,
    latest,
    moved_cones,
    read_record,
)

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
_MOVES = msgspec.msgpack.Decoder(list[Move])


def skim(reader: Reader, start: Bookmark) -> Bookmark | None:
    """The next bookmark. None at the first or the last section, or anything odd: a `Section` judges those."""
    records: list[_Steps] = []
    notes = {type(note): note for note in start.notes}
    for offset, data in reader.frames(start.offset):
        try:
            records.append(_STEPS.decode(data))
        except UNREADABLE:
            other = read_record(data)
            if other is None:
                return None
            if isinstance(other, Note):
                notes[type(other)] = other
        if len(records) > section.CHECKPOINTS:
            if not (last := section.first_checkpoint(data)):
                return None
            try:
                return _bookmark(offset, start, records[1:], last, tuple(notes.values()))
            except UNREADABLE:
                return None
    return None


def _bookmark(
    offset: int, start: Bookmark, records: list[_Steps], last: Checkpoint, notes: tuple[Note, ...]
) -> Bookmark | None:
    poses: dict[int, Raw] = {}
    for record in records:
        if record.checkpoint.cones != _EMPTY:
            poses.update(_CONES.decode(record.checkpoint.cones))
    moved = [(cone, _POSE.decode(pose)) for cone, pose in poses.items()]
    moves = [move for record in records if record.moves != _EMPTY for move in _MOVES.decode(record.moves)]
    if start.cones is None or last.step <= start.step or not are_sound(moves):
        return None
    if (cones := moved_cones(start.cones, moved)) is None:
        return None
    inputs = _latest((record.inputs for record in reversed(records)), start.inputs, last.actors)
    asked = _latest((record.asked for record in reversed(records)), start.asked, last.actors)
    arrivals = {
        actor: it for actor, it in (start.arrivals | arrivals_in(moves)).items() if actor in last.actors
    }
    return Bookmark(offset, last.step, cones, inputs, asked, notes, arrivals)


def _latest(newest_first: Iterable[Raw], before: tuple[Input, ...], actors: list[int]) -> tuple[Input, ...]:
    """Each actor's last input."""
    found: tuple[Input, ...] = ()
    for inputs in filter(_EMPTY.__ne__, newest_first):
        found = latest([*_INPUTS.decode(inputs), *found], actors)
        if len(found) == len(actors):
            break
    return latest([*before, *found], actors)
