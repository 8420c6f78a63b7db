"""Visitors come and go: each starts from the grid, their laps are kept, and the autopilot fills in."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from anywheel_protocol import Reading, SeatState
from anywheel_renderer.best_laps import BestLaps
from anywheel_renderer.scenes.drive.driver import Driver

SEAT_COLOURS = ("#e8482a", "#2f7de1", "#ffc93c", "#35b56a")
IDLE_S = 30.0
"""A visitor who has touched no pedal or button for this long has walked away."""

_PEDAL_IN_USE = 0.05
_TILT_BUTTONS = {"left", "right"}  # a board that lies askew on the desk holds these


@dataclass
class _Visit:
    source: str | None = None
    name: str = ""
    short_name: str = ""
    until_s: float = -math.inf
    laps_kept: int = 0


def _in_use(seat: SeatState) -> bool:
    return max(seat.throttle, seat.brake) > _PEDAL_IN_USE or bool({*seat.held, *seat.presses} - _TILT_BUTTONS)


class OpenDay:
    def __init__(self, drivers: Sequence[Driver], best_laps: BestLaps) -> None:
        self._drivers, self.best_laps = drivers, best_laps
        self._visits = [_Visit() for _ in drivers]
        self.attracting = True
        """Nobody is driving, so the autopilot is."""
        for driver in drivers:
            driver.engage_autopilot()

    def is_driven(self, seat: int) -> bool:
        return self._visits[seat].source is not None

    def follow(self, reading: Reading, hub_info: Mapping[str, Any], time_s: float) -> None:
        if hub_info.get("laps_cleared"):
            self.best_laps.clear_once(f"{hub_info['hub']}:{hub_info['laps_cleared']}")
        for driver, visit in zip(self._drivers, self._visits, strict=True):
            seat = reading.seat(driver.seat)
            if visit.source is not None:
                for seconds in driver.laps.times[visit.laps_kept :]:
                    self.best_laps.add(visit.name, seconds, visit.short_name)
                visit.laps_kept = len(driver.laps.times)
            if time_s > visit.until_s or (reading.connected and seat.source != visit.source):
                visit.source = None
            if _in_use(seat):
                if visit.source is None:
                    self._welcome(driver)
                    visit.source, visit.laps_kept = seat.source, 0
                visit.name, visit.short_name, visit.until_s = seat.name, seat.short_name, time_s + IDLE_S
        if not self.attracting and all(visit.source is None for visit in self._visits):
            self.attracting = True
            for driver in self._drivers:
                driver.engage_autopilot()
                driver.restart(keep_times=False)

    def _welcome(self, newcomer: Driver) -> None:
        for driver in self._drivers if self.attracting else [newcomer]:
            driver.autopilot = None
            driver.restart(keep_times=False, alone=not self.attracting)
        self.attracting = False
