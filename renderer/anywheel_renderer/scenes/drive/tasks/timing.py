"""The times in a trial's log: of its rows, of the driver's presses, and of the second task's light."""

import time
from collections import deque
from collections.abc import Callable
from datetime import datetime
from typing import Any

from anywheel_protocol import Reading
from anywheel_renderer.drive.modes.task import Task
from anywheel_renderer.physics.constants import STEP_HZ

Row = dict[str, Any]


def offset_s(clock: Callable[[], float]) -> float:
    """That clock minus `perf_counter`, from whichever of a few readings was least interrupted."""
    readings = [(time.perf_counter(), clock(), time.perf_counter()) for _ in range(5)]
    before_s, other_s, after_s = min(readings, key=lambda it: it[2] - it[0])
    return other_s - (before_s + after_s) / 2


class Timing:
    """The wall clock is read once, so that setting it during a trial makes no jump in the log."""

    def __init__(self, task: Task, *, simulated: bool) -> None:
        """If `simulated`, the driver's presses come timed by the drive's clock, and not by the hub's."""
        self._task, self._simulated = task, simulated
        self.column = "time_s" if simulated else "hub_time_s"
        """The one whose clock times the presses and the light."""
        self.began: str | None = None
        self._wall_ahead_s = self._last_s = 0.0
        self._presses: list[tuple[float, str]] = []
        self._responses_s: deque[float] = deque()

    def hear(self, reading: Reading) -> None:
        """Keeps the first seat's new presses for the next row."""
        seat, task = reading.seat(0), self._task
        zero_s = task.task_state.phase_step / STEP_HZ if self._simulated else 0.0
        presses = []
        for button, count in seat.presses.items():
            known_ns = seat.press_times_ns.get(button) or (reading.time_ns,)
            times_ns = (known_ns[0],) * (count - len(known_ns)) + known_ns[-count:]
            presses += [(time_ns / 1e9 - zero_s, button) for time_ns in times_ns]
        presses.sort()
        self._presses += presses
        self._responses_s += [time_s for time_s, button in presses if button in task.response_buttons]

    def columns(self) -> Row:
        """For the newest row. `stamp` fills in the rest."""
        row: Row = {"presses": " ".join(f"{button}@{time_s:.6f}" for time_s, button in self._presses)}
        self._presses.clear()
        if self._task.detection:
            pressed_s = self._responses_s.popleft() if self._responses_s else None
            row |= {
                "drt_lit": int(self._task.task_state.stimulus),
                "drt_shown_s": None,
                "drt_pressed_s": pressed_s,
            }
        return row

    def stamp(self, row: Row, moment_s: float, drawn_s: float, hub_ahead_s: float) -> float:
        """The times are by `perf_counter`. Returns the row's, which never goes back."""
        moment_s = self._last_s = max(moment_s, self._last_s)
        if self.began is None:
            self._wall_ahead_s = offset_s(time.time)
            began = datetime.fromtimestamp(moment_s + self._wall_ahead_s).astimezone()
            self.began = began.isoformat(timespec="milliseconds")
        row["wall_time_s"], row["hub_time_s"] = moment_s + self._wall_ahead_s, moment_s + hub_ahead_s
        if "drt" in row["event"].split():
            row["drt_shown_s"] = row["time_s"] if self._simulated else drawn_s + hub_ahead_s
        return moment_s
