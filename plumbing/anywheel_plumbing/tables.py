"""Splits tables of numbers into cells, as programs write them and as spreadsheets save them."""

import csv
from collections.abc import Sequence

from anywheel_plumbing.numbers import parse_number

SAMPLE_ROWS = 60


def filled_lines(text: str) -> dict[int, str]:
    """The lines that have something in a cell, by their numbers."""
    return {number: line for number, line in enumerate(text.split("\n"), 1) if line.strip(' \t,;|"')}


def separator_of(lines: Sequence[str]) -> str:
    """The one that leaves the most cells as numbers. `csv.Sniffer` is misled by titles and decimal commas."""

    def score(separator: str) -> tuple[float, int]:
        rows = [[cell for cell in cells_of(line, separator) if cell] for line in lines[:SAMPLE_ROWS]]
        rows = [cells for cells in rows if len(cells) > 1]
        return sum(sum(map(_is_figure, cells)) / len(cells) for cells in rows), len(rows)

    return max("\t;,| ", key=score)


def cells_of(line: str, separator: str) -> list[str]:
    try:
        cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    except csv.Error:
        cells = [line]
    return [cell.strip().strip("'") for cell in cells]


def _is_figure(cell: str) -> bool:
    return parse_number(cell.removesuffix("m")) is not None
