"""Time trial: one lap from a standing start, against ghosts, again and again."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from msgspec.structs import asdict, replace

from anywheel_plumbing.folders import config_folder
from anywheel_protocol import Reading, SeatState
from anywheel_renderer.best_runs import GHOST_HZ, BestRuns, Driver, Run
from anywheel_renderer.drive.actor import Actor
from anywheel_renderer.drive.contests import contest_for
from anywheel_renderer.drive.display import SEAT_COLOURS, Display
from anywheel_renderer.drive.mode import Mode
from anywheel_renderer.drive.racing.entrants import controller_of, rival_for
from anywheel_renderer.drive.racing.medals import medal_times_s
from anywheel_renderer.drive.racing.race import Race, Rules
from anywheel_renderer.drive.racing.state import Entrant
from anywheel_renderer.drive.racing.time_trial_state import SECTORS, BoardRow, Ghost, TimeTrialState
from anywheel_renderer.geometry.transforms import blend_orientations
from anywheel_renderer.phrases import say
from anywheel_renderer.physics.constants import STEP_HZ
from anywheel_renderer.physics.controls import Controls

_LIGHTS_S = 1.5
_PRESSED = 0.5
_LOOK_S = 1.5  # at the result, before the throttle starts another run
_AUTOPILOT_WAIT_S = 2.0
_BOARD_ROWS = 5
_JUMP_MPS = 120.0  # a ghost that seems faster than this was put back


class TimeTrial(Mode):
    def set_up(self) -> None:
        drive = self.drive
        drive.add_seat(colour=SEAT_COLOURS[0])
        self._race = Race(drive, Rules(laps=1, strength=drive.spec.strength, lights_s=_LIGHTS_S))
        self._medals_s = medal_times_s(self._race.line, drive.car, drive.seated[0].body.road_grip)
        self._runs = BestRuns(config_folder() / "time-trials", contest_for(drive))
        if drive.spec.clear_laps:
            self._runs.clear()
        self._entrant = Entrant(
            say("race.player", number=1), SEAT_COLOURS[0], 0, beginner=drive.spec.beginner
        )
        self._source: str | None = None
        self._cleared: dict[str, object] = {}
        self._was = SeatState(throttle=1.0, brake=1.0)
        self._results: list[dict[str, object]] = []
        self._line_up()

    def restart(self) -> None:
        """Try again at once."""
        self._line_up()
        self._race.start()

    def recover(self) -> None:
        self.restart()

    def receive(self, reading: Reading, hub_info: Mapping[str, Any]) -> None:
        seat, was, phase = reading.seat(0), self._was, self._race.phase
        self._was = seat
        if self.drive.spec.autopilot:
            return
        if "hub" in hub_info:  # the host's button for the best laps clears these too
            count = hub_info.get("laps_cleared")
            if self._cleared.setdefault(hub_info["hub"], count) != count:
                self._cleared[hub_info["hub"]] = count
                self._runs.clear()
                self._line_up()
        if seat.source not in (self._source, None):
            self._source = seat.source
            self._entrant = replace(self._entrant, beginner=self.drive.spec.beginner)
            self._line_up(seat)
        elif phase == "lobby" and seat.brake > _PRESSED >= was.brake:
            self._entrant = replace(self._entrant, beginner=not self._entrant.beginner)
            self._line_up(seat)
        elif phase == "podium" and self._race.phase_s > _LOOK_S and seat.brake > _PRESSED >= was.brake:
            self._line_up(seat)
        elif seat.presses.get("reset") or self._is_asked_to_start(seat, was):
            self._line_up(seat)
            self._race.start()

    def govern(self, actor: Actor, asked: Controls) -> Controls:
        return self._race.govern(actor, asked)

    def stepped(self) -> None:
        race, was = self._race, self._race.phase
        race.stepped()
        if race.phase == "racing":
            self._follow()
        elif race.phase == "podium" and was == "racing":
            self._finish()
        elif self.drive.spec.autopilot and race.phase != "lights" and race.phase_s > _AUTOPILOT_WAIT_S:
            self.finished = race.phase == "podium"
            race.start()

    def display(self) -> Display:
        display, best = self._race.display(), self._own_best
        shown = TimeTrialState(
            self._sectors_s(), best.sectors_s if best else (), self._medals_s, self._ghosts(), *self._boards
        )
        return replace(display, time_trial=shown)

    def stats(self) -> dict[str, object]:
        medals = dict(zip(("gold", "silver", "bronze"), self._medals_s, strict=True))
        return {"time_trial": {"medals_s": medals, "runs": self._results}}

    def _is_asked_to_start(self, seat: SeatState, was: SeatState) -> bool:
        """At the finish the throttle is still down, so there it takes a new press."""
        if self._race.phase == "lobby":
            return seat.throttle > _PRESSED or bool(seat.presses.get("action"))
        pressed = seat.throttle > _PRESSED >= was.throttle or bool(seat.presses.get("action"))
        return self._race.phase == "podium" and self._race.phase_s > _LOOK_S and pressed

    def _line_up(self, seat: SeatState | None = None) -> None:
        if seat and seat.source:
            name = seat.name or say("race.player", number=1)
            self._entrant = replace(
                self._entrant, name=name, short_name=seat.short_name, kind=controller_of(seat)
            )
        entrant = rival_for(0) if self.drive.spec.autopilot else self._entrant
        self._race.line_up([entrant])
        self._driver = Driver(entrant.name, entrant.short_name, entrant.kind or "", entrant.beginner)
        self._own_best, self._days_best = (
            self._runs.best_of(self._driver),
            next(iter(self._runs.today()), None),
        )
        self._splits_s: list[float] = []
        self._path: list[tuple[float, ...]] = []
        self._along_m = 0.0
        self._fill_boards()

    def _fill_boards(self) -> None:
        rows = [BoardRow(**asdict(run.driver), seconds=run.seconds) for run in self._runs.today()]
        by_kind = sorted({row.kind: row for row in reversed(rows)}.values(), key=lambda row: row.seconds)
        self._boards = tuple(rows[:_BOARD_ROWS]), tuple(by_kind[:_BOARD_ROWS])

    def _follow(self) -> None:
        race, car = self._race, self.drive.seated[0]
        if round(race.time_s * STEP_HZ) % (STEP_HZ // GHOST_HZ) == 0:
            state, along_m = car.body.state(), race.state().standings[0].along_m
            self._path.append((*state.position, *state.orientation))
            line_m = (len(self._splits_s) + 1) * race.course.lap_m / SECTORS
            if len(self._splits_s) < SECTORS - 1 and along_m >= line_m:
                share = (along_m - line_m) / max(along_m - self._along_m, 1e-9)
                self._splits_s.append(race.time_s - min(share, 1.0) / GHOST_HZ)
            self._along_m = along_m

    def _sectors_s(self) -> tuple[float, ...]:
        return tuple(np.diff(self._splits_s, prepend=0.0).round(3).tolist())

    def _finish(self) -> None:
        seconds = self._race.state().standings[0].seconds
        if seconds is None or len(self._splits_s) < SECTORS - 1:
            return
        self._splits_s.append(seconds)
        first, second, third = self._sectors_s()
        if not self.drive.spec.autopilot:
            self._runs.add(Run(self._driver, (first, second, third), np.array(self._path, "<f4").tobytes()))
            self._fill_boards()
        medals = zip(("gold", "silver", "bronze"), self._medals_s, strict=True)
        self._results.append(
            {
                "name": self._driver.name,
                "kind": self._driver.kind,
                "beginner": self._driver.beginner,
                "seconds": round(seconds, 3),
                "sectors_s": [first, second, third],
                "medal": next((medal for medal, most_s in medals if seconds <= most_s), None),
            }
        )

    def _ghosts(self) -> tuple[Ghost, ...]:
        runs = {run: run == self._own_best for run in (self._days_best, self._own_best) if run}
        place = self._race.time_s * GHOST_HZ
        ghosts = []
        for run, is_own in runs.items() if self._race.phase == "racing" else ():
            if place < len(run.poses) - 1:
                before, after = run.poses[int(place) : int(place) + 2].astype(float)
                velocity = (after - before)[:3] * GHOST_HZ
                velocity *= np.linalg.norm(velocity) < _JUMP_MPS
                position = (before[:3] + velocity * (place % 1) / GHOST_HZ).tolist()
                w, x, y, z = blend_orientations(before[3:].tolist(), after[3:].tolist(), place % 1)
                ghosts.append(
                    Ghost(tuple(position), (w, x, y, z), tuple(velocity.tolist()), self.drive.time_s, is_own)
                )
        return tuple(ghosts)
