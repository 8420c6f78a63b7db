"""One measure across the conditions: their means, their differences, and the effects of the factors."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean

from anywheel_study.measures.catalogue import Measure
from anywheel_study.report import inference
from anywheel_study.report.design import Design
from anywheel_study.report.inference import Effect, Estimate, TTest
from anywheel_study.report.table import Row

Values = dict[str, dict[str, float]]
"""By condition, then by participant, with repeats averaged."""


@dataclass(frozen=True)
class Difference:
    """`first` minus `second`."""

    first: str
    second: str
    paired: bool
    """Among the participants who have both. Otherwise it is between two groups."""
    estimate: Estimate
    test: TTest | None
    p: float
    """Corrected as the interval is, so it is under 0.05 just when that excludes zero."""

    @property
    def clear(self) -> bool:
        interval = self.estimate.interval
        return interval is not None and (interval[0] > 0 or interval[1] < 0)


@dataclass(frozen=True)
class Comparison:
    name: str
    measure: Measure
    values: Values
    means: dict[str, Estimate]
    differences: list[Difference]
    effects: list[tuple[Effect, float]]
    """Each with its p after Holm's correction. Two conditions have none, since their t test says it all."""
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

    @property
    def differs(self) -> bool:
        return bool(self.marked) or any(p < 0.05 for _, p in self.effects)

    def winner(self, difference: Difference) -> str | None:
        if not difference.clear or self.measure.better is None:
            return None
        first_is_lower = (difference.estimate.mean or 0) < 0
        return difference.first if first_is_lower == (self.measure.better == "lower") else difference.second


def compare(
    rows: Iterable[Row], name: str, measure: Measure, conditions: Sequence[str], design: Design
) -> Comparison:
    """`rows` are of one task."""
    repeats: dict[str, dict[str, list[float]]] = {condition: {} for condition in conditions}
    missing: Counter[tuple[str, str]] = Counter()
    for row in rows:
        if row.analysed and row.measure == name:
            if row.value is None:
                missing[row.condition, row.note] += 1
            else:
                repeats[row.condition].setdefault(row.participant, []).append(row.value)
    values = {each: {who: fmean(got) for who, got in people.items()} for each, people in repeats.items()}
    measured = [each for each in conditions if values[each] or any(each == other for other, _ in missing)]
    values = {each: values[each] for each in measured}  # a second task may be in only some of them
    means = {condition: inference.estimate(list(people.values())) for condition, people in values.items()}
    differences, effects = _differences(values, design), _effects(values, design)
    return Comparison(name, measure, values, means, differences, effects, dict(missing))


def _differences(values: Values, design: Design) -> list[Difference]:
    pairs, found = design.pairs(list(values)), []
    for first, second in pairs:
        a, b, paired = values[first], values[second], design.groups[first] == design.groups[second]
        if paired:
            estimate, test = inference.paired([a[who] - b[who] for who in a if who in b], len(pairs))
        else:
            estimate, test = inference.welch(list(a.values()), list(b.values()), len(pairs))
        p = inference.bonferroni(test.p, len(pairs)) if test else 1.0
        found.append(Difference(first, second, paired, estimate, test, p))
    return found


def _effects(values: Values, design: Design) -> list[tuple[Effect, float]]:
    if len(values) < 3:
        return []
    cells = {design.levels[condition]: people for condition, people in values.items()}
    effects = inference.analyse_variance(cells, design.factors, design.between)
    return list(zip(effects, inference.holm([each.p for each in effects]), strict=True))
