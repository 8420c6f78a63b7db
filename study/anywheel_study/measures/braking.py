"""Reactions to the braking task's signals."""

from dataclasses import dataclass, field

from anywheel_study.measures.series import Series

QUICKEST_S = 0.1
"""Nobody reacts to a light sooner, so an earlier press was a guess."""


@dataclass
class Reactions:
    times_s: list[float] = field(default_factory=list)
    anticipated: int = 0
    missed: int = 0


def reactions(time_s: Series, events: list[tuple[int, str]]) -> Reactions:
    """`events` are (row, name). A signal that the trial's end left unanswered counts for nothing."""
    found = Reactions()
    signal: int | None = None
    for row, name in events:
        if name == "signal":
            signal = row
        elif signal is not None and name in ("brake", "anticipation", "missed"):
            taken_s, signal = round(float(time_s[row] - time_s[signal]), 4), None
            if name == "missed":
                found.missed += 1
            elif name == "anticipation" or taken_s < QUICKEST_S:
                found.anticipated += 1
            else:
                found.times_s.append(taken_s)
    return found
