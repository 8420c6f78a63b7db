"""Open day: visitors start from the grid, their laps are kept, and the autopilot drives between them."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from anywheel_protocol import Reading, SeatState
from anywheel_renderer.drive.actor import Actor
from anywheel_renderer.drive.controllers import Seat
from anywheel_renderer.drive.display import Board, Display
from anywheel_renderer.drive.lap_boards import board_for
from anywheel_renderer.drive.modes.free_drive import FreeDrive
from anywheel_renderer.drive.racing.marshal import PACK_M
from anywheel_renderer.drive.racing.tracking import TRACK_STEPS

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


class OpenDay(FreeDrive):
    def set_up(self) -> None:
        drive = self.drive
        self.line_up(coloured=True)
        self.best_laps = board_for(drive.spec, drive.world.name, drive.car)
        self._visits = [_Visit() for _ in drive.seated]
        self.attracting = True
        """Nobody is driving, so the autopilot is."""
        for actor in drive.seated:
            self.engage_autopilot(actor)

    def display(self) -> Display:
        driven = tuple(visit.source is not None for visit in self._visits)
        return Display(board=Board(driven, tuple(self.best_laps.laps)), guides=self.marshal.guides())

    def stepped(self) -> None:
        super().stepped()
        if self.drive.steps % TRACK_STEPS == 0 and self.drive.spec.shares_camera:
            seats = zip(self.drive.seated, self._visits, strict=True)
            self.marshal.gather([actor for actor, visit in seats if visit.source is not None], PACK_M)

    def receive(self, reading: Reading, hub_info: Mapping[str, Any]) -> None:
        time_s = self.drive.time_s
        if hub_info.get("laps_cleared"):
            self.best_laps.clear_once(f"{hub_info['hub']}:{hub_info['laps_cleared']}")
        for (actor, seat), visit in zip(self.seats(reading), self._visits, strict=True):
            if visit.source is not None:
                if self.marshal.charges[actor].tracker.lost:  # it may have left the course to reach the line
                    del actor.laps.times[visit.laps_kept :]
                for seconds in actor.laps.times[visit.laps_kept :]:
                    self.best_laps.add(
                        visit.name, seconds, visit.short_name, beginner=self.drive.spec.beginner
                    )
                visit.laps_kept = len(actor.laps.times)
            if time_s > visit.until_s or (reading.connected and seat.source != visit.source):
                visit.source = None
            if _in_use(seat):
                if visit.source is None:
                    self._welcome(actor)
                    visit.source, visit.laps_kept = seat.source, 0
                visit.name, visit.short_name, visit.until_s = seat.name, seat.short_name, time_s + IDLE_S
        if not self.attracting and all(visit.source is None for visit in self._visits):
            self.attracting = True
            for actor in self.drive.seated:
                self.engage_autopilot(actor)
                actor.restart(keep_times=False)
        super().receive(reading, hub_info)

    def _welcome(self, newcomer: Actor) -> None:
        for number, actor in enumerate(self.drive.seated):
            if self.attracting or actor is newcomer:
                actor.hand_to(Seat(number))
                actor.restart(keep_times=False, alone=not self.attracting)
                self.look_after(actor)
        self.attracting = False
