"""The traffic at any step of a recording, from its notes."""

from anywheel_renderer.drive.traffic.state import TRAFFIC_STEPS, TrafficState
from anywheel_renderer.geometry.arrays import Array
from anywheel_renderer.scenes.drive.recording.records import TrafficNote
from anywheel_renderer.scenes.drive.recording.traffic import NOTE_STEPS, traffic_between
from anywheel_renderer.scenes.replay.tape import Tape


class NotedTraffic:
    def __init__(self, tape: Tape, parked: Array) -> None:
        self._tape, self._parked = tape, parked
        self._found: tuple[TrafficNote, TrafficState] | None = None

    def at(self, step: int) -> TrafficState:
        tape = self._tape
        note = tape.note(TrafficNote, step)
        if not self._found or self._found[0] is not note:
            steps = range(note.step + TRAFFIC_STEPS, note.step + NOTE_STEPS + 1, TRAFFIC_STEPS)
            later = (tape.note(TrafficNote, tape.reach(it)) for it in steps)
            following = next((it for it in later if it.step > note.step), note)
            self._found = note, traffic_between(note, following, self._parked)
        return self._found[1]
