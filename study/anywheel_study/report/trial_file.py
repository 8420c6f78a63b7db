"""Reads a trial's CSV, as the simulator wrote it or as a spreadsheet saved it again."""

import math
from collections.abc import Sequence

import numpy as np

from anywheel_plumbing.decoding import decode
from anywheel_plumbing.numbers import parse_number
from anywheel_plumbing.tables import cells_of, filled_lines, separator_of
from anywheel_plumbing.text import printable
from anywheel_protocol.errors import UserError
from anywheel_protocol.trial import SCENARIO_COLUMNS
from anywheel_study.measures import detection
from anywheel_study.measures.series import Series, TrialData
from anywheel_study.phrases import say

_LONGEST_STEP_S = 0.1
_LARGEST = 1e9


def parse_trial(data: bytes, columns: Sequence[str], *, every: bool = False) -> TrialData:
    """`columns` are the numbers that are needed, `time_s` among them. Any fault is a UserError.

    With `every`, each other column that holds only numbers and empty cells is read too.
    """
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise UserError(say("report.log.workbook"))
    if (text := decode(data)) is None:
        raise _damaged(say("report.log.not_text"))
    lines = filled_lines(text)
    delimiter = separator_of(list(lines.values()))
    top, names = _header(lines, delimiter)
    if missing := [name for name in (*columns, "event") if name not in names]:
        raise _damaged(say("report.log.no_column", names=", ".join(missing)))
    sparse = [name for name in columns if name in SCENARIO_COLUMNS]
    columns = [name for name in columns if name not in sparse]
    sparse += [name for name in detection.COLUMNS if name in names]
    places = [names.index(name) for name in (*columns, "event")]
    rows = {number: line for number, line in lines.items() if number > top}
    if len(rows) < 2:
        raise _damaged(say("report.log.no_rows"))
    kind = np.dtype([*((name, float) for name in columns), ("event", object)])
    try:
        table = np.loadtxt(
            list(rows.values()), kind, comments=None, delimiter=delimiter, quotechar='"', usecols=places
        )
        if table.size != len(rows) or not all((np.abs(table[name]) < _LARGEST).all() for name in columns):
            raise ValueError
    except ValueError:
        # Slower, but it takes decimal commas and can name the line at fault.
        last = max(rows)
        table = np.array(
            [_row(n, line, delimiter, names, places, n == last) for n, line in rows.items()], kind
        )
    steps_s = np.diff(table["time_s"])
    if (jumps := np.flatnonzero((steps_s <= 0) | (steps_s > _LONGEST_STEP_S))).size:
        before_s, after_s = table["time_s"][jumps[0] : jumps[0] + 2]
        raise _damaged(
            say("report.log.jump", before_s=before_s, after_s=after_s, line=list(rows)[jumps[0] + 1])
        )
    events = [(row, _event(word)) for row, cell in enumerate(table["event"]) if cell for word in cell.split()]
    numbers = {name: table[name].copy() for name in columns}
    if others := [name for name in names if name not in numbers] if every else sparse:
        cells = [cells_of(line, delimiter) for line in rows.values()]
        for name in others:
            place = names.index(name)
            if (values := _sparse([row[place] if place < len(row) else "" for row in cells])) is not None:
                numbers[name] = values
            elif name in sparse:
                raise _damaged(say("report.log.bad_column", name=name))
    return TrialData(numbers, events)


def _event(word: str) -> str:
    """A scenario's own name for something follows the colon, and keeps its capitals."""
    kind, colon, name = word.partition(":")
    return kind.lower() + colon + name


def _sparse(cells: list[str]) -> Series | None:
    """None if a cell is neither empty nor a number."""
    values = {cell: parse_number(cell) if cell else math.nan for cell in set(cells)}
    return None if None in values.values() else np.array([values[cell] for cell in cells], float)


def _header(lines: dict[int, str], delimiter: str) -> tuple[int, list[str]]:
    """Its line's number, and the names. A title may stand above it."""
    for number in list(lines)[:20]:
        if "time_s" in (names := cells_of(lines[number].lower(), delimiter)):
            return number, names
    raise _damaged(say("report.log.no_header" if lines else "report.log.empty"))


def _row(
    number: int, line: str, delimiter: str, names: list[str], places: list[int], last: bool
) -> tuple[float | str, ...]:
    cells = cells_of(line, delimiter)
    if len(cells) == places[-1] == len(names) - 1:  # some programs drop an empty last cell
        cells.append("")
    if len(cells) <= max(places):
        raise _damaged(say("report.log.cut_line" if last else "report.log.short_line", line=number))
    values = []
    for place in places[:-1]:
        cell = cells[place]
        if (value := parse_number(cell)) is None or abs(value) >= _LARGEST:
            shown = f"`{printable(cell, 30)}`" if cell else say("report.log.nothing")
            raise _damaged(say("report.log.bad_cell", line=number, shown=shown, name=names[place]))
        values.append(value)
    return (*values, cells[places[-1]])


def _damaged(cause: str) -> UserError:
    return UserError(say("report.log.restore", cause=cause))
