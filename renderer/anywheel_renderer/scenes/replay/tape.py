"""A drive's recording, in which any moment can be looked up. Only a few sections are in memory at a time."""

import sys
from bisect import bisect_right
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from operator import attrgetter
from pathlib import Path

import msgspec

from anywheel_protocol import UserError
from anywheel_protocol.recording import UNREADABLE, Reader, decode_record
from anywheel_renderer.drive.state import Profile
from anywheel_renderer.geometry.arrays import Array
from anywheel_renderer.geometry.transforms import blend_orientations
from anywheel_renderer.phrases import say
from anywheel_renderer.physics.controls import Controls
from anywheel_renderer.physics.state import CarState
from anywheel_renderer.scenes.drive.recording.records import (
    DRIVE_VERSION,
    Checkpoint,
    Header,
    Move,
    Shaping,
    Steps,
)
from anywheel_renderer.scenes.drive.recording.states import state_between
from anywheel_renderer.scenes.replay.section import AnyNote, Bookmark, Section, read_record
from anywheel_renderer.scenes.replay.skimming import skim

_SECTIONS_AT_START = 30
_SECTIONS_KEPT = 4
_TAIL_BYTES = (2**16, 2**24)  # a power cut can leave many zeros at the end
_STEP = attrgetter("step")


@dataclass(frozen=True, slots=True)
class Motion:
    """Where all that moves is."""

    cars: dict[int, CarState]
    """By the actors' ids."""
    cones: Array
    cones_hit: int


class Tape:
    """It ends at the first record that is cut, damaged or out of place.

    The file has no index, so its sections are bookmarked as the reading gets to them. Until it reaches the
    end, `steps` and `cut` are what the file's last bytes say.
    """

    def __init__(self, path: Path) -> None:
        self._reader = Reader(path, "drive")
        self.path, self.header = path, _header(self._reader)
        self.step_hz = self.header.step_hz
        self.steps, self.cut = 0, False
        self.blows: list[int] = []
        """The steps of crashes and of cones hit, as far as `read_on` has come."""
        self._bookmarks = [Bookmark(self._reader.first_offset)]
        self._has_ended = False
        self._sections_read = 0
        self._kept = lru_cache(_SECTIONS_KEPT)(self._read)
        for _ in range(_SECTIONS_AT_START):
            self.read_on()
        if not self._has_ended:
            self._trust_the_end()

    @property
    def length_s(self) -> float:
        return self.steps / self.step_hz

    def read_on(self) -> None:
        """Reads one more section for its blows, if there is one."""
        if self._sections_read < len(self._bookmarks):
            self.blows += self._read(self._sections_read).blows()
            self._sections_read += 1

    def reach(self, step: int) -> int:
        """Reads as far as this step. Returns it, or the last one if the drive ends sooner."""
        self._section(step)
        return min(step, self.steps)

    def controls(self, step: int, actor: int) -> Controls:
        """Those that this step, counted from 1, applied."""
        return self._section(step - 1).controls(step, actor)

    def asked(self, step: int, actor: int) -> Controls:
        return self._section(step - 1).asked(step, actor)

    def moves(self, step: int) -> list[Move]:
        return self._section(step - 1).moves.get(step, [])

    def note(self, kind: type[AnyNote], step: int) -> AnyNote:
        """The one of this kind that holds at this step."""
        return self._section(step).note(kind, step)

    def arrivals(self, step: int) -> dict[int, Profile]:
        """By id. Among them is every actor of this step that was not there from the start."""
        return self._section(step).arrivals

    def shapings(self) -> list[Shaping]:
        found = []
        for data in self._reader.search("shaping"):
            with suppress(*UNREADABLE):
                found.append(decode_record(data, Shaping))
        return [shaping for shaping in found if shaping.step <= self.steps]

    def checkpoint(self, step: int) -> Checkpoint:
        """The last one at or before this step."""
        section = self._section(step)
        return section.checkpoints[section.index(step)]

    def cones(self, step: int) -> Array:
        """At the last checkpoint."""
        section = self._section(step)
        return section.cones[section.index(step)]

    def motion(self, step: int) -> Motion:
        """As the checkpoints have it. What was put down elsewhere between two does not glide there."""
        section = self._section(step)
        index = section.index(step)
        a, b = section.checkpoints[index], section.checkpoints[min(index + 1, len(section.checkpoints) - 1)]
        share = (step - a.step) / max(b.step - a.step, 1)
        moves = [move for at in range(a.step + 1, b.step + 1) for move in section.moves.get(at, ())]
        moves = [move for move in moves if move.places or move.departure or move.resets_cones]
        moved_at = {None if move.resets_cones else move.actor: move.step for move in moves}

        def share_of(actor: int | None) -> float:
            return float(step >= moved_at[actor]) if actor in moved_at else share

        ends = dict(zip(b.actors, b.cars, strict=True))
        cars = {
            actor: state_between(start, ends.get(actor, start), share_of(actor))
            for actor, start in zip(a.actors, a.cars, strict=True)
        }
        cones = section.cones[index]
        if b.cones and (way := share_of(None)):
            cones = cones.copy()
            for cone, pose in b.cones:
                cones[cone, :3] += (pose[:3] - cones[cone, :3]) * way
                cones[cone, 3:] = blend_orientations(cones[cone, 3:].tolist(), pose[3:], way)
        return Motion(cars, cones, a.cones_hit)

    def _section(self, step: int) -> Section:
        """The one that has this step, and the next if there is one."""
        bookmarks = self._bookmarks
        while bookmarks[-1].step <= step and not self._has_ended:
            if following := skim(self._reader, bookmarks[-1]):
                self._bookmark(following)
            else:
                self._read(len(bookmarks) - 1)
        return self._kept(bisect_right(bookmarks, max(step, 0), key=_STEP) - 1)

    def _read(self, number: int) -> Section:
        section = Section(self._reader, self._bookmarks[number], self.step_hz)
        if not (section.checkpoints and section.checkpoints[-1].step):
            raise UserError(
                say("replay.damaged_later" if number else "replay.damaged_at_start", path=self.path)
            )
        if section.next is None:
            del self._bookmarks[number + 1 :]
            self.steps, self.cut, self._has_ended = section.checkpoints[-1].step, section.cut, True
        elif number == len(self._bookmarks) - 1 and not self._has_ended:
            self._bookmark(section.next)
        return section

    def _bookmark(self, bookmark: Bookmark) -> None:
        self._bookmarks.append(bookmark)
        self.steps = max(self.steps, bookmark.step)

    def _trust_the_end(self) -> None:
        for last_bytes in _TAIL_BYTES:
            records = map(read_record, self._reader.search("steps", last_bytes))
            last = max((it.checkpoint.step for it in records if isinstance(it, Steps)), default=0)
            if last >= self.steps:
                self.steps, self.cut = last, not self._reader.has_end_mark()
                return
        self.reach(sys.maxsize)


def _header(reader: Reader) -> Header:
    stated = reader.header.get("drive_version")
    if isinstance(stated, int) and stated > DRIVE_VERSION:
        raise UserError(say("replay.later_version", path=reader.path, version=stated, ours=DRIVE_VERSION))
    try:
        return msgspec.convert(reader.header, Header)
    except msgspec.ValidationError as error:
        raise UserError(say("replay.damaged_header", path=reader.path, error=error)) from None
