"""Reads a centre line from a table, as programs write it and as spreadsheets save it."""

import csv
import math
import re
from dataclasses import dataclass

import numpy as np

from anywheel_protocol import UserError
from anywheel_renderer.world.maps.course.trace import MAX_HEIGHT_M, Piece, Trace, decoded, one_line

MAX_WIDTH_M = 60.0
_SAMPLE_ROWS = 60
_EXPECTED = "Give x, y, right width and left width in metres, one point to a line."
_NAMES = {  # the first that fits a heading's words is its meaning
    "right": {"right", "derecha", "derecho", "wr"},
    "left": {"left", "izquierda", "izquierdo", "wl"},
    "width": {"width", "w", "ancho", "anchura"},
    "latitude": {"lat", "latitude", "latitud"},
    "longitude": {"lon", "lng", "long", "longitude", "longitud"},
    "x": {"x", "east", "easting"},
    "y": {"y", "north", "northing"},
    "height": {"z", "height", "ele", "elev", "elevation", "alt", "altitude", "altura", "altitud"},
}
_UNNAMED = {
    2: ("x", "y"),
    3: ("x", "y", "width"),
    4: ("x", "y", "right", "left"),
    5: ("x", "y", "right", "left", "height"),
}
_RANGES = {
    "x": (-1e8, 1e8),
    "y": (-1e8, 1e8),
    "latitude": (-90.0, 90.0),
    "longitude": (-180.0, 180.0),
    "height": (-MAX_HEIGHT_M, MAX_HEIGHT_M),
    **dict.fromkeys(("right", "left", "width"), (0.0, MAX_WIDTH_M)),
}
_UNITS_M = {"km": 1000.0, "cm": 0.01, "mm": 0.001, "ft": 0.3048, "feet": 0.3048}
_NUMBERS = {
    mark: re.compile(
        rf"[-+]?(\d+[{mark}]?|\d*[{mark}]\d+|[1-9]\d{{0,2}}([{group} '\u2019]\d{{3}})+[{mark}]\d+)"
        r"(e[-+]?\d+)?",
        re.ASCII | re.IGNORECASE,
    )
    for mark, group in (".,", ",.")
}
_PLAIN = str.maketrans({"\u2212": "-", "\u2013": "-", "\u00a0": " ", "\u202f": " "})


@dataclass(frozen=True)
class _Column:
    index: int
    unit_m: float = 1.0


def parse_csv(data: bytes) -> Trace:
    text = decoded(data, "CSV").translate(_PLAIN)
    lines = [(number, line) for number, line in enumerate(text.split("\n"), 1) if line.strip(' \t,;|"')]
    sample = [line for _, line in lines[:_SAMPLE_ROWS]]
    separator = max("\t;,| ", key=lambda mark: _share_of_numbers(sample, mark))
    rows = [(number, _cells(line, separator)) for number, line in lines]
    first, heading, columns = _find_columns(rows)
    body = [(n, cells) for n, cells in rows[first:] if cells != heading and not _is_remark(cells)]
    if len(body) < 2:
        raise UserError(f"it has fewer than two points. {_EXPECTED}")

    tried = [cell for _, cells in body[:_SAMPLE_ROWS] for cell in cells]
    mark = max(".,", key=lambda mark: sum(not math.isnan(_number(cell, mark)) for cell in tried))
    count = len(heading or body[0][1])
    values = np.array([_point(number, cells, columns, count, mark) for number, cells in body])
    given = dict(zip(columns, values.T, strict=True))
    missing = np.full(len(body), math.nan)
    half = given.get("width", missing) / 2
    in_degrees = "latitude" in given
    place = (given["latitude"], given["longitude"]) if in_degrees else (given["x"], given["y"])
    points = [*place, given.get("height", missing), given.get("right", half), given.get("left", half)]
    used = {column.index for column in columns.values()}
    unused = [one_line(name, 20) for index, name in enumerate(heading) if name and index not in used]
    return Trace([Piece(np.column_stack(points))], in_degrees, unused_columns=unused)


def _cells(line: str, separator: str) -> list[str]:
    line = line.strip().removeprefix("# ") if separator == " " and not line.count(",") else line
    try:
        cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    except csv.Error:
        cells = [line]
    cells = [cell.strip().strip("'") for cell in cells] or [""]
    while len(cells) > 1 and not cells[-1]:
        cells.pop()
    return cells


def _is_remark(cells: list[str]) -> bool:
    """A spreadsheet's error, such as #REF!, is a bad value and not a comment."""
    return cells[0].startswith(("#", "```")) and not re.fullmatch(r"#(N/A|#+|\S+[!?])", cells[0])


def _number(cell: str, mark: str) -> float:
    cell = cell.removesuffix("m").rstrip()
    if len(cell) > 40 or not _NUMBERS[mark].fullmatch(cell):
        return math.nan
    return float(re.sub(rf"[^-+\deE{mark}]", "", cell).replace(",", "."))


def _is_number(cell: str) -> bool:
    return any(not math.isnan(_number(cell, mark)) for mark in ".,")


def _share_of_numbers(lines: list[str], separator: str) -> float:
    rows = [[cell for cell in _cells(line, separator) if cell] for line in lines]
    return sum(sum(map(_is_number, cells)) / len(cells) for cells in rows if len(cells) > 1)


def _find_columns(rows: list[tuple[int, list[str]]]) -> tuple[int, list[str], dict[str, _Column]]:
    """The first row of points, the heading above it if there is one, and what each column means."""
    heading: list[str] = []
    columns: dict[str, _Column] = {}
    for index, (number, cells) in enumerate(rows[:_SAMPLE_ROWS]):
        filled = [i for i, cell in enumerate(cells) if cell]
        numbers = sum(_is_number(cells[i]) for i in filled)
        if _is_remark(cells) or numbers < 2:
            if named := _named(cells):
                heading, columns = cells, named
        elif columns:
            return index, heading, columns
        elif numbers == len(filled):
            if numbers not in _UNNAMED:
                raise UserError(
                    f"line {number} has {numbers} numbers and no heading that names them. "
                    "Put a line such as x,y,right,left above them."
                )
            return index, [], {name: _Column(i) for name, i in zip(_UNNAMED[numbers], filled, strict=True)}
    number, cells = rows[min(1, len(rows) - 1)] if rows else (1, [])
    raise UserError(f"there are no points: line {number} is `{one_line(', '.join(cells))}`. {_EXPECTED}")


def _named(cells: list[str]) -> dict[str, _Column]:
    """Empty unless the cells name both coordinates."""
    columns: dict[str, _Column] = {}
    for index, cell in enumerate(cells):
        words = set(re.findall(r"[a-z]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", cell).lower()))
        if name := next((name for name, known in _NAMES.items() if words & known), None):
            unit_m = next((size for unit, size in _UNITS_M.items() if unit in words), 1.0)
            columns.setdefault(name, _Column(index, unit_m))
    for pair, other in ((("x", "y"), ("latitude", "longitude")), (("latitude", "longitude"), ("x", "y"))):
        if all(name in columns for name in pair):
            return {name: column for name, column in columns.items() if name not in other}
    return {}


def _point(line: int, cells: list[str], columns: dict[str, _Column], count: int, mark: str) -> list[float]:
    if len(cells) > count and _is_number(cells[count]):
        raise UserError(
            f"line {line} has {len(cells)} values, not {count}. "
            "If the numbers have decimal commas, separate them with semicolons."
        )
    point = []
    for name, column in columns.items():
        cell = cells[column.index] if column.index < len(cells) else ""
        value, (low, high) = _number(cell, mark) * column.unit_m, _RANGES[name]
        label = f"{name} width" if name in ("right", "left") else name
        if not cell and name != "height":
            raise UserError(
                f"line {line} has no {label}. Fill it in, or save the file again if it was cut short."
            )
        if cell and math.isnan(value):
            raise UserError(
                f"line {line}: the {label} is `{one_line(cell, 30)}`. Write a number, such as 5{mark}5."
            )
        if cell and not low <= value <= high:
            raise UserError(
                f"line {line}: the {label} is {value:g}, which is not from {low:g} to {high:g}. "
                "Check the unit, and name the columns in a first line such as x,y,z,width."
            )
        point.append(value)
    return point
