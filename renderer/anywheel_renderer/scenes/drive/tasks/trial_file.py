"""The CSV file of a trial."""

import csv
import os
import sys
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import TextIO

from anywheel_protocol import UserError
from anywheel_protocol.trial import TRIAL_COLUMNS
from anywheel_renderer.scenes.drive.tasks.task import ROW_HZ
from anywheel_renderer.shell.outputs import check_writable


class TrialFile:
    """It is made with its first row, so a trial that never began leaves nothing."""

    def __init__(self, path: Path) -> None:
        if os.path.lexists(path):
            raise UserError(f"{path} exists, and a trial never overwrites a file. Give --trial a new name.")
        check_writable(path)
        self._path, self._rows = path, 0
        self._file: TextIO | None = None
        self.failed = False

    def write(self, row: Mapping[str, object]) -> None:
        if self.failed:
            return
        try:
            if self._file is None:
                self._file = self._path.open("x", encoding="utf-8", newline="")
                self._csv = csv.writer(self._file, lineterminator="\n")
                self._csv.writerow(TRIAL_COLUMNS)
            self._csv.writerow([_cell(row[column]) for column in TRIAL_COLUMNS])
            if self._rows % ROW_HZ == 0:
                self._file.flush()
            self._rows += 1
        except OSError as error:
            self._give_up(error)

    def close(self) -> None:
        try:
            if self._file:
                self._file.close()
        except OSError as error:
            self._give_up(error)

    def _give_up(self, error: OSError) -> None:
        self.failed = True
        with suppress(OSError):  # the warning may be bound for the same disk
            print(
                f"The trial's log stops here, because {self._path} cannot be written: {error.strerror}.",
                file=sys.stderr,
            )
        with suppress(OSError):
            if self._file:
                self._file.close()


def _cell(value: object) -> object:
    return f"{round(value, 6) + 0.0:.6f}".rstrip("0").rstrip(".") if isinstance(value, float) else value
