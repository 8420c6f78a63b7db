"""`--actors`: a row for every actor, ten times a simulated second."""

import csv
import io
from pathlib import Path

from anywheel_plumbing.text import spreadsheet_safe
from anywheel_renderer.drive.state import DriveState, StateFeed
from anywheel_renderer.physics.constants import STEP_HZ
from anywheel_renderer.shell.loop_hook import LoopHook
from anywheel_renderer.shell.row_file import RowFile

ACTORS_HZ = 10
COLUMNS = ("time_s", "name", "kind", "x_m", "y_m", "yaw_deg", "speed_mps", "length_m", "width_m")


class ActorFile:
    def __init__(self, path: Path) -> None:
        self._file = RowFile(path, ",".join(COLUMNS), rows_a_write=ACTORS_HZ)

    def write(self, state: DriveState) -> None:
        for car in state.cars:
            profile, line = car.profile, io.StringIO()
            words = (spreadsheet_safe(profile.name), spreadsheet_safe(profile.kind))
            figures = (car.x_m, car.y_m, car.yaw_deg, car.speed_mps)
            size = (profile.car.body.length_m, profile.car.body.width_m)
            csv.writer(line, lineterminator="").writerow([f"{state.time_s:.1f}", *words, *figures, *size])
            self._file.write(line.getvalue())
        self._file.stop_if_unread()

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
