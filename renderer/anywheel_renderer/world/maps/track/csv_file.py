"""Reads a centre line from a table, as programs write it and as spreadsheets save it."""

import math
import re

import numpy as np

from anywheel_plumbing.decoding import decode
from anywheel_plumbing.numbers import parse_number
from anywheel_plumbing.tables import SAMPLE_ROWS, cells_of, filled_lines, separator_of
from anywheel_protocol import UserError
from anywheel_renderer.geometry.arrays import Array
from anywheel_renderer.phrases import say
from anywheel_renderer.world.maps.track.trace import Polyline, Trace, one_line

MAX_WIDTH_M = 60.0
_CLIFF_GRADE = 0.3
_NAMES = {  # the first that fits a heading's words is its meaning
    "right": {"right", "derecha", "derecho", "wr"},
    "left": {"left", "izquierda", "izquierdo", "wl"},
    "width": {"width", "w", "ancho", "anchura"},
    "latitude": {"lat", "latitude", "latitud"},
    "longitude": {"lon", "lng", "long", "longitude", "longitud"},
    "x": {"x", "posx", "east", "easting"},
    "y": {"y", "posy", "north", "northing"},
    "z": {"z", "posz"},
    "height": {"height", "ele", "elev", "elevation", "alt", "altitude", "altura", "altitud"},
}
_UNNAMED = {
    2: ("x", "y"),
    3: ("x", "y", "width"),
    4: ("x", "y", "right", "left"),
    5: ("x", "y", "right", "left", "height"),
}
_RANGES = {
    **dict.fromkeys(("x", "y", "z", "height"), (-1e8, 1e8)),
    "latitude": (-90.0, 90.0),
    "longitude": (-180.0, 180.0),
    **dict.fromkeys(("right", "left", "width"), (0.0, MAX_WIDTH_M)),
}
_UNITS_M = {"km": 1000.0, "cm": 0.01, "mm": 0.001, "ft": 0.3048, "feet": 0.3048}
_GROUPED = {
    mark: re.compile(rf"[-+]?[1-9]\d{{0,2}}([{group} '\u2019]\d{{3}})+[{mark}]\d+")
    for mark, group in (".,", ",.")
}
_PLAIN = str.maketrans({"\u2212": "-", "\u2013": "-", "\u00a0": " ", "\u202f": " "})


_Columns = dict[str, tuple[int, float]]
"""For each meaning, the column's index and its unit in metres."""


def parse_csv(data: bytes) -> Trace:
    if (text := decode(data)) is None:
        raise UserError(say("map_error.not_csv"))
    if not (lines := filled_lines(text.translate(_PLAIN))):
        raise UserError(say("map_error.csv_empty"))
    separator = separator_of(list(lines.values()))
    rows = [(number, _cells(line, separator)) for number, line in lines.items()]
    first, heading, columns = _find_columns(rows)
    body = [(n, cells) for n, cells in rows[first:] if cells != heading and not _is_remark(cells)]
    if len(body) < 2:
        raise UserError(say("map_error.csv_short"))

    tried = [cell for _, cells in body[:SAMPLE_ROWS] for cell in cells]
    mark = max(".,", key=lambda mark: sum(not math.isnan(_number(cell, mark)) for cell in tried))
    count = len(heading or body[0][1])
    values = np.array([_point(number, cells, columns, count, mark) for number, cells in body])
    read = dict(zip(columns, values.T, strict=True))
    meanings = _axes(read) if "z" in read else {name: name for name in read}
    given = {meaning: read[name] for meaning, name in meanings.items()}
    if np.isnan(given.get("y", 0.0)).any():
        raise UserError(say("map_error.csv_no_z", line=body[np.isnan(given["y"]).argmax()][0]))
    missing = np.full(len(body), math.nan)
    half = given.get("width", missing) / 2
    in_degrees = "latitude" in given
    place = (given["latitude"], given["longitude"]) if in_degrees else (given["x"], given["y"])
    points = [*place, given.get("height", missing), given.get("right", half), given.get("left", half)]
    used = {index for name, (index, _) in columns.items() if name in meanings.values()}
    unused = [one_line(name, 20) for index, name in enumerate(heading) if name and index not in used]
    height = one_line(heading[columns[meanings["height"]][0]], 20) if heading and "height" in given else ""
    return Trace([Polyline(np.column_stack(points))], in_degrees, height_column=height, unused_columns=unused)


def _axes(read: dict[str, Array]) -> dict[str, str]:
    """For each meaning, its column. z is up, unless that makes the line a cliff: game engines have y up."""
    names = {name: name for name in read if name != "z"}
    if "x" not in read:
        return {"height": "z"} | names
    if "y" not in read:
        return names | {"y": "z"}
    x, y, z = (np.abs(np.diff(read[axis])) for axis in "xyz")
    cliffs = [(up > _CLIFF_GRADE * np.hypot(x, north)).sum() for up, north in ((z, y), (y, z))]
    up, north = "yz" if cliffs[0] > 2 * cliffs[1] + len(x) / 50 else "zy"
    return {"height": up} | names | {"y": north}


def _cells(line: str, separator: str) -> list[str]:
    line = line.strip().removeprefix("# ") if separator == " " and not line.count(",") else line
    cells = cells_of(line, separator) or [""]
    while len(cells) > 1 and not cells[-1]:
        cells.pop()
    return cells


def _is_remark(cells: list[str]) -> bool:
    """A spreadsheet's error, such as #REF!, is a bad value and not a comment."""
    return cells[0].startswith(("#", "```")) and not re.fullmatch(r"#(N/A|#+|\S+[!?])", cells[0])


def _number(cell: str, mark: str) -> float:
    cell = cell.removesuffix("m").rstrip()
    if _GROUPED[mark].fullmatch(cell):
        cell = re.sub(rf"[^-\d{mark}]", "", cell)
    value = None if ".,".replace(mark, "") in cell else parse_number(cell)
    return math.nan if value is None else value


def _is_number(cell: str) -> bool:
    return any(not math.isnan(_number(cell, mark)) for mark in ".,")


def _find_columns(rows: list[tuple[int, list[str]]]) -> tuple[int, list[str], _Columns]:
    """The first row of points, the heading above it if there is one, and what each column means."""
    heading: list[str] = []
    columns: _Columns = {}
    for index, (number, cells) in enumerate(rows[:SAMPLE_ROWS]):
        filled = [i for i, cell in enumerate(cells) if cell]
        numbers = sum(_is_number(cells[i]) for i in filled)
        if _is_remark(cells) or numbers < 2:
            if named := _named(cells):
                heading, columns = cells, named
        elif columns:
            return index, heading, columns
        elif numbers == len(filled):
            if numbers not in _UNNAMED:
                raise UserError(say("map_error.csv_no_heading", line=number, count=numbers))
            return index, [], {name: (i, 1.0) for name, i in zip(_UNNAMED[numbers], filled, strict=True)}
    number, cells = rows[min(1, len(rows) - 1)] if rows else (1, [])
    raise UserError(say("map_error.csv_no_points", line=number, text=one_line(", ".join(cells))))


def _named(cells: list[str]) -> _Columns:
    """Empty unless the cells name both coordinates."""
    columns: _Columns = {}
    for index, cell in enumerate(cells):
        words = set(re.findall(r"[a-z]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", cell).lower()))
        if name := next((name for name, known in _NAMES.items() if words & known), None):
            unit_m = next((size for unit, size in _UNITS_M.items() if unit in words), 1.0)
            columns.setdefault(name, (index, unit_m))
    degrees = ("latitude", "longitude")
    for pair, other in ((("x", "y"), degrees), (degrees, ("x", "y")), (("x", "z"), degrees)):
        if all(name in columns for name in pair):
            return {name: column for name, column in columns.items() if name not in other}
    return {}


def _point(line: int, cells: list[str], columns: _Columns, count: int, mark: str) -> list[float]:
    if len(cells) > count and _is_number(cells[count]):
        raise UserError(say("map_error.csv_count", line=line, found=len(cells), count=count))
    point = []
    for name, (index, unit_m) in columns.items():
        cell = cells[index] if index < len(cells) else ""
        value, (low, high) = _number(cell, mark) * unit_m, _RANGES[name]
        label = f"{name} width" if name in ("right", "left") else name
        if not cell and name not in ("height", "z"):
            raise UserError(say("map_error.csv_missing", line=line, column=label))
        if cell and math.isnan(value):
            raise UserError(
                say("map_error.csv_not_number", line=line, column=label, text=one_line(cell, 30), mark=mark)
            )
        if cell and not low <= value <= high:
            raise UserError(
                say("map_error.csv_range", line=line, column=label, value=value, least=low, most=high)
            )
        point.append(value)
    return point
