"""Reactions to the braking task's signals."""

from dataclasses import dataclass, field
from itertools import pairwise

from anywheel_study.measures.series import Series

QUICKEST_S = 0.1
"""Nobody reacts to a light sooner, so an earlier press was a guess."""


@dataclass
class Reactions:
    times_s: list[float] = field(default_factory=list)
    anticipated: int = 0
    missed: int = 0


def reactions(time_s: Series, signal_rows: list[int], brake_rows: list[int]) -> Reactions:
    """Each signal is answered by the first press between it and the next signal."""
    found = Reactions()
    for signal, following in pairwise([*signal_rows, len(time_s)]):
        press = next((row for row in brake_rows if signal <= row < following), None)
        if press is None:
            found.missed += 1
        elif (taken_s := round(float(time_s[press] - time_s[signal]), 6)) < QUICKEST_S:
            found.anticipated += 1
        else:
            found.times_s.append(taken_s)
    return found
