"""`--actors`: a row for every actor, vehicle and person, ten times a simulated second."""

import csv
import io
import math
from collections.abc import Sequence
from pathlib import Path

from anywheel_plumbing.text import spreadsheet_safe
from anywheel_renderer.drive.state import DriveState, StateFeed
from anywheel_renderer.drive.traffic.state import PARKED_IDS, TrafficState
from anywheel_renderer.geometry.arrays import Array
from anywheel_renderer.physics.constants import STEP_HZ
from anywheel_renderer.shell.loop_hook import LoopHook
from anywheel_renderer.shell.row_file import RowFile
from anywheel_renderer.world.vehicle_kinds import KINDS

ACTORS_HZ = 10
COLUMNS = ("time_s", "name", "kind", "x_m", "y_m", "yaw_deg", "speed_mps", "length_m", "width_m")
_PERSON = ("person", 0.5, 0.5)


class ActorFile:
    def __init__(self, path: Path) -> None:
        self._file = RowFile(path, ",".join(COLUMNS), rows_a_write=ACTORS_HZ)

    def write(self, state: DriveState) -> None:
        for car in state.cars:
            profile, body = car.profile, car.profile.car.body
            motion = car.x_m, car.y_m, car.yaw_deg, car.speed_mps
            self._write_row(state, profile.name, profile.kind, motion, (body.length_m, body.width_m))
        if scenario := state.display.scenario:
            east_m, north_m = state.world.network.origin
            for figure in scenario.figures:
                x, y, _ = figure.position_after(state.time_s - scenario.time_s)
                motion = x + east_m, y + north_m, math.degrees(figure.angles[0]), figure.speed_mps
                self._write_row(state, figure.name, figure.kind, motion, figure.size_m[:2])
        if state.traffic:
            self._write_traffic(state, state.traffic)
        self._file.stop_if_unread()

    def _write_row(
        self, state: DriveState, name: str, kind: str, motion: Sequence[float], size_m: Sequence[float]
    ) -> None:
        line, words = io.StringIO(), (spreadsheet_safe(name), spreadsheet_safe(kind))
        csv.writer(line, lineterminator="").writerow([f"{state.time_s:.1f}", *words, *motion, *size_m])
        self._file.write(line.getvalue())

    def _write_traffic(self, state: DriveState, traffic: TrafficState) -> None:
        """A parked car is listed only once it has been hit. There are thousands, and they never move."""
        vehicles = traffic.vehicles.at(state.time_s)
        was_parked = vehicles["id"] >= PARKED_IDS
        vehicles["id"] %= PARKED_IDS
        self._write_table(state, "traffic", vehicles[~was_parked])
        self._write_table(state, "parked", vehicles[was_parked])
        if traffic.people:
            people = traffic.people.at(state.time_s)
            self._write_table(state, "person", people[people["id"] >= 0])

    def _write_table(self, state: DriveState, prefix: str, table: Array) -> None:
        east_m, north_m = state.world.network.origin[:2]
        kinds = [KINDS[it][:3] for it in table["kind"]] if prefix != "person" else [_PERSON] * len(table)
        rows = table[["id", "x", "y", "yaw", "speed_mps"]].tolist()
        for (number, x, y, yaw, speed_mps), (kind, length_m, width_m) in zip(rows, kinds, strict=True):
            place = f"{x + east_m:.3f},{y + north_m:.3f},{math.degrees(math.remainder(yaw, math.tau)):.2f}"
            self._file.write(
                f"{state.time_s:.1f},{prefix}{number},{kind},{place},{speed_mps:.3f},{length_m},{width_m}"
            )

    def close(self) -> None:
        self._file.close()


class ActorLog(LoopHook):
    """The file is made with the first frame, so that a start that fails leaves an old one alone."""

    def __init__(self, path: Path, feed: StateFeed) -> None:
        self._path, self._feed, self._steps = path, feed, 0
        self._file: ActorFile | None = None

    def stepped(self) -> None:
        self._file = self._file or ActorFile(self._path)
        self._steps += 1
        if self._steps % (STEP_HZ // ACTORS_HZ) == 0:
            self._file.write(self._feed.state)

    def close(self) -> None:
        if self._file:
            self._file.close()
