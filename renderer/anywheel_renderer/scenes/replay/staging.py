"""Poses a drive as it was at some step, for the drive's own view to draw."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import Any

from anywheel_protocol import Reading, SeatState
from anywheel_renderer.physics.autopilot import Autopilot
from anywheel_renderer.physics.simulation import STEP_HZ
from anywheel_renderer.scenes.drive.game import Drive
from anywheel_renderer.scenes.drive.laps import LapTimer
from anywheel_renderer.scenes.drive.recording import task_scenery
from anywheel_renderer.scenes.drive.recording.records import Progress
from anywheel_renderer.scenes.replay.tape import Moment, Tape
from anywheel_renderer.world.road import Road


class _RecordedLaps(LapTimer):
    def __init__(self, road: Road) -> None:
        super().__init__(road, 0.0, 0.0)
        self._wrong_way = False

    @property
    def wrong_way(self) -> bool:
        return self._wrong_way

    def show(self, progress: Progress) -> None:
        self.s, self.began_s, self.cut = progress.along_m, progress.lap_began_s, progress.lap_cut
        self.times, self._wrong_way = progress.lap_times_s, progress.wrong_way


class Staging:
    """It is also the screen's `SeatFeed`: the seats are the recorded ones, and nothing is sent anywhere."""

    hub_info: Mapping[str, Any] = MappingProxyType({})

    def __init__(self, tape: Tape, drive: Drive) -> None:
        self._tape, self._drive = tape, drive
        self.reading = Reading()
        drive.open_day = None  # nobody can join a replay
        self._laps = [_RecordedLaps(drive.world.loop) for _ in drive.drivers]
        self._autopilots = [Autopilot(drive.world.loop, driver.car) for driver in drive.drivers]

    def show(self, step: int, before: Moment, now: Moment, seeks: int) -> None:
        tape, drive = self._tape, self._drive
        checkpoint, controls, seats = tape.checkpoint(step), tape.asked(step), tape.seats(step)
        drive.simulation.show(step * STEP_HZ // tape.step_hz, now.cars, now.cones, now.cones_hit)
        moves = [move for at in range(checkpoint.step + 1, step + 1) for move in tape.moves(at)]
        for seat, (driver, progress) in enumerate(zip(drive.drivers, checkpoint.progress, strict=True)):
            # A view cuts, instead of following, whenever this number changes.
            placements = progress.placements + sum(bool(move.pose) and move.seat == seat for move in moves)
            placements += seeks << 32
            driver.before = (before if placements == driver.placements else now).cars[seat]
            driver.placements, driver.controls = placements, controls[seat]
            driver.autopilot = self._autopilots[seat] if progress.autopilot else None
            driver.laps = self._laps[seat]
            self._laps[seat].show(progress)
        if drive.task and checkpoint.task:
            task_scenery.show(drive.task, tape.scenery(step), checkpoint.task)
        states = [
            SeatState(
                *(seat, label.status, label.kind, None, label.name),
                *(asked.steer, asked.throttle, asked.brake),
                pinned=label.pinned,
                locked=label.locked,
            )
            for seat, (label, asked) in enumerate(zip(seats.labels, controls, strict=False))
        ]
        self.reading = Reading(seats.connected, seats=states)

    def source(self, kind: str) -> str:
        return f"{kind}:replay"

    def is_newest(self, seat: SeatState) -> bool:
        return False

    def forward(self, kind: str, **fields: Any) -> None:
        """A viewer's hands steer nothing."""
