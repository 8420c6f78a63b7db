"""The CSV file of a trial."""

import csv
import io
import os
import sys
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from anywheel_plumbing.standard_output import is_standard_output
from anywheel_protocol import UserError
from anywheel_protocol.trial import TRIAL_COLUMNS
from anywheel_renderer.drive.modes.task import ROW_HZ
from anywheel_renderer.shell.row_file import RowFile


class TrialFile:
    """It is made with its first row, so a trial that never began leaves nothing."""

    def __init__(self, path: Path) -> None:
        if os.path.lexists(path) and not is_standard_output(path):
            raise UserError(f"{path} exists, and a trial never overwrites a file. Give --trial a new name.")
        self._path = path
        self._file: RowFile | None = None
        self._refused = False
        self._columns: list[str] = []

    @property
    def failed(self) -> bool:
        return self._refused or bool(self._file and self._file.failed)

    def write(self, row: Mapping[str, object]) -> None:
        if not self._columns:
            self._columns = [*TRIAL_COLUMNS, *(column for column in row if column not in TRIAL_COLUMNS)]
        line = io.StringIO()
        csv.writer(line, lineterminator="").writerow([_cell(row[column]) for column in self._columns])
        if self._file:
            self._file.write(line.getvalue())
        elif not self._refused:
            self._begin(line.getvalue())

    def close(self) -> None:
        if self._file:
            self._file.close()

    def _begin(self, first_row: str) -> None:
        try:
            start = f"{','.join(self._columns)}\n{first_row}"
            self._file = RowFile(self._path, start, rows_a_write=ROW_HZ, new=True)
        except UserError as error:
            self._refused = True
            with suppress(OSError):  # the warning may be bound for the same disk
                print(f"The trial goes on without its log. {error}", file=sys.stderr)


def _cell(value: object) -> object:
    return f"{round(value, 6) + 0.0:.6f}".rstrip("0").rstrip(".") if isinstance(value, float) else value
