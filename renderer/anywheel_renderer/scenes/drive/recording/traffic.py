"""Packs the traffic into notes, and finds it between two of them.

A replay runs the traffic again, exactly. These are for a viewer who seeks, and to check that run against.
"""

import numpy as np

from anywheel_renderer.drive.people.rows import PERSON
from anywheel_renderer.drive.traffic.state import HAZARD, TRAFFIC_STEPS, VEHICLE, Counts, Moving, TrafficState
from anywheel_renderer.geometry.arrays import Array
from anywheel_renderer.physics.constants import STEP_HZ
from anywheel_renderer.scenes.drive.recording.records import TrafficNote
from anywheel_renderer.world.vehicle_kinds import KINDS

NOTE_STEPS = 4 * TRAFFIC_STEPS
"""The longest from one note to the next."""
_COARSE = ("yaw", "pitch", "roll", "speed_mps", "steer", "leap")
_FURTHEST_M = 1e7


def _stored(columns: np.dtype[np.void]) -> np.dtype[np.void]:
    floats = [name for name in columns.names or () if columns[name].kind == "f"]
    types = {name: "<f2" if name in _COARSE else "<f4" for name in floats}
    return np.dtype([(name, types.get(name, columns[name])) for name in columns.names or ()])


_STORED = {VEHICLE: _stored(VEHICLE), PERSON: _stored(PERSON)}


class TrafficNotes:
    """Chooses the steps that are noted: every few, and each one while something sudden happens."""

    def __init__(self) -> None:
        self._last: TrafficNote | None = None
        self._unwritten: TrafficState | None = None

    def due(self, traffic: TrafficState) -> list[TrafficNote]:
        """Call it at each checkpoint. The first of those in a step of the traffic is the one that counts."""
        step, last = step_of(traffic), self._last
        if step < 0 or (last and step <= (step_of(self._unwritten) if self._unwritten else last.step)):
            return []
        sudden = _is_sudden(traffic)
        if last and not sudden and step % NOTE_STEPS and sorted(traffic.guided) == last.guided:
            self._unwritten = traffic
            return []
        notes = [note_of(it) for it in (self._unwritten if sudden else None, traffic) if it]
        self._last, self._unwritten = notes[-1], None
        return notes


def step_of(traffic: TrafficState) -> int:
    return round(traffic.vehicles.start_s * STEP_HZ)


def note_of(traffic: TrafficState) -> TrafficNote:
    people = traffic.people.start[traffic.people.start["id"] >= 0] if traffic.people else np.zeros(0, PERSON)
    return TrafficNote(
        step_of(traffic),
        sorted(traffic.guided),
        traffic.vehicles.start.astype(_STORED[VEHICLE]).tobytes(),
        people.astype(_STORED[PERSON]).tobytes(),
        sorted(traffic.unparked),
        (*traffic.counts,),
    )


def traffic_between(a: TrafficNote, b: TrafficNote, parked: Array) -> TrafficState:
    """What has vanished by the second note stays where it was."""
    start_s, span_s = a.step / STEP_HZ, max(b.step - a.step, 1) / STEP_HZ
    vehicles = Moving(start_s, *_paired(_table(a.vehicles, VEHICLE), _table(b.vehicles, VEHICLE)), span_s)
    people = Moving(start_s, *_paired(_table(a.people, PERSON), _table(b.people, PERSON)), span_s)
    unparked = frozenset(index for index in a.unparked if index < len(parked))
    return TrafficState(vehicles, parked, people, unparked, Counts(*a.counts), frozenset(a.guided))


def _is_sudden(traffic: TrafficState) -> bool:
    """A wreck is sliding, or a person leaps."""
    start, end = traffic.vehicles.start, traffic.vehicles.end
    sliding = (start["indicator"] == HAZARD) & (start["x"] != end["x"])
    return bool(sliding.any() or (traffic.people and traffic.people.end["leap"].any()))


def _table(data: bytes, columns: np.dtype[np.void]) -> Array:
    """Without any row that could not be drawn."""
    stored = _STORED[columns]
    with np.errstate(invalid="ignore"):
        rows = np.frombuffer(data, stored, len(data) // stored.itemsize).astype(columns)
    for name in columns.names or ():
        if columns[name].kind == "f":
            rows = rows[np.abs(rows[name]) < _FURTHEST_M]
    return rows[rows["kind"] < len(KINDS)] if columns == VEHICLE else rows


def _paired(start: Array, later: Array) -> tuple[Array, Array]:
    _, own, same = np.intersect1d(start["id"], later["id"], return_indices=True)
    end = start.copy()
    end[own] = later[same]
    return start, end
