"""What a measure is, and its value for one trial."""

from dataclasses import dataclass
from statistics import fmean
from typing import Literal

ByEvent = tuple[tuple[str, float | None], ...]


@dataclass(frozen=True)
class Measure:
    title: str
    unit: str
    decimals: int
    better: Literal["lower", "higher"] | None


@dataclass(frozen=True)
class Score:
    """A missing value has a note that says why."""

    value: float | None
    note: str = ""
    events: ByEvent = ()
    """The same measure for each of a scenario's hazards, by the name of its event."""


def mean_of_events(events: ByEvent, why_none: str) -> Score:
    values = [value for _, value in events if value is not None]
    if not values:
        return Score(None, why_none if events else "the trial had no hazard", events)
    return Score(fmean(values), f"{len(values)} of {len(events)} events", events)
