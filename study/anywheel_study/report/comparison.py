"""Means by condition, and differences within participants, with confidence intervals."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import combinations
from statistics import fmean, stdev

from scipy.special import stdtrit

from anywheel_study.measures.catalogue import MEASURES, Measure
from anywheel_study.report.table import Row


@dataclass(frozen=True)
class Estimate:
    n: int
    mean: float | None = None
    sd: float | None = None
    interval: tuple[float, float] | None = None
    """None for a single value, and for values that are all the same: neither shows how they vary."""


@dataclass(frozen=True)
class Difference:
    """`first` minus `second`, among the participants who have both."""

    first: str
    second: str
    estimate: Estimate

    @property
    def clear(self) -> bool:
        interval = self.estimate.interval
        return interval is not None and (interval[0] > 0 or interval[1] < 0)


@dataclass(frozen=True)
class Comparison:
    name: str
    measure: Measure
    values: dict[str, dict[str, float]]
    """By condition, then by participant, with repeats averaged."""
    means: dict[str, Estimate]
    differences: list[Difference]
    missing: dict[tuple[str, str], int]
    """How many trials have no value, by condition and cause."""

    @property
    def order(self) -> list[str]:
        """The conditions that have a mean, best first."""
        sign = -1 if self.measure.better == "higher" else 1
        means = {name: sign * each.mean for name, each in self.means.items() if each.mean is not None}
        return sorted(means, key=means.__getitem__)

    @property
    def marked(self) -> list[Difference]:
        """The clear differences that are large enough to show in the measure's decimals."""
        decimals = self.measure.decimals
        return [each for each in self.differences if each.clear and round(each.estimate.mean or 0, decimals)]

    def winner(self, difference: Difference) -> str | None:
        if not difference.clear or self.measure.better is None:
            return None
        first_is_lower = (difference.estimate.mean or 0) < 0
        return difference.first if first_is_lower == (self.measure.better == "lower") else difference.second


def estimate(values: Sequence[float], comparisons: int = 1) -> Estimate:
    """Student's 95 % interval, widened by Bonferroni's rule to hold for that many comparisons at once."""
    n = len(values)
    if n < 2:
        return Estimate(n, values[0] if values else None)
    mean, sd = fmean(values), stdev(values)
    if sd < 1e-9:
        return Estimate(n, mean, 0.0)
    half = float(stdtrit(n - 1, 1 - 0.025 / comparisons)) * sd / math.sqrt(n)
    return Estimate(n, mean, sd, (mean - half, mean + half))


def compare(rows: Iterable[Row], task: str, name: str, conditions: Sequence[str]) -> Comparison:
    repeats: dict[str, dict[str, list[float]]] = {condition: {} for condition in conditions}
    missing: Counter[tuple[str, str]] = Counter()
    for row in rows:
        if row.analysed and row.task == task and row.measure == name:
            if row.value is None:
                missing[row.condition, row.note] += 1
            else:
                repeats[row.condition].setdefault(row.participant, []).append(row.value)
    values = {each: {who: fmean(got) for who, got in people.items()} for each, people in repeats.items()}
    pairs = list(combinations(conditions, 2))
    differences = []
    for first, second in pairs:
        within = [got - values[second][who] for who, got in values[first].items() if who in values[second]]
        differences.append(Difference(first, second, estimate(within, len(pairs))))
    means = {condition: estimate(list(people.values())) for condition, people in values.items()}
    return Comparison(name, MEASURES[name], values, means, differences, dict(missing))
