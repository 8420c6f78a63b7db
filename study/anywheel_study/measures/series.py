"""A trial's columns, as the measures take them."""

import numpy as np
from numpy.typing import NDArray

Series = NDArray[np.float64]


class TrialData:
    """The numbers of a trial's CSV by column, and its events as (row, name) in order."""

    def __init__(self, columns: dict[str, Series], events: list[tuple[int, str]]) -> None:
        self._columns = columns
        self.events = events

    def __getitem__(self, column: str) -> Series:
        return self._columns[column]

    def rows_of(self, event: str) -> list[int]:
        return [row for row, name in self.events if name == event]
