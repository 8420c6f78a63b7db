"""A trial's columns, as the measures take them."""

import numpy as np
from numpy.typing import NDArray

Series = NDArray[np.float64]


class TrialData:
    """The numbers of a trial's CSV by column, NaN where empty, and its events as (row, name) in order."""

    def __init__(self, columns: dict[str, Series], events: list[tuple[int, str]]) -> None:
        self._columns = columns
        self.events = events

    def __getitem__(self, column: str) -> Series:
        return self._columns[column]

    def __contains__(self, column: str) -> bool:
        return column in self._columns

    def part(self, rows: slice) -> "TrialData":
        """A copy of these rows, which are counted from 0 again."""
        first, end, _ = rows.indices(len(self["time_s"]))
        events = [(row - first, name) for row, name in self.events if first <= row < end]
        return TrialData({name: values[rows].copy() for name, values in self._columns.items()}, events)

    def rows_of(self, event: str) -> list[int]:
        return [row for row, name in self.events if name == event]
