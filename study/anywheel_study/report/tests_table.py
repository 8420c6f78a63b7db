"""The rows of tests.csv: every test on the page, with all its figures."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from anywheel_study.report.inference import holm
from anywheel_study.report.sections import Section


class TestRow(NamedTuple):
    task: str
    measure: str
    test: str
    effect: str
    n: int
    statistic: float
    df: float
    df_error: float | None
    p: float
    p_corrected: float
    p_across_measures: float
    effect_size: float
    effect_size_kind: str
    difference: float | None = None
    ci_low: float | None = None
    ci_high: float | None = None
    epsilon: float | None = None
    simulated: bool = False
    version: int = 1


def rows_of_tests(sections: Sequence[Section]) -> Iterator[TestRow]:
    for section in sections:
        for family in (list(_effects(section)), list(_differences(section))):
            for row, p in zip(family, holm([row.p for row in family]), strict=True):
                yield row._replace(p_across_measures=p, simulated=section.simulated)


def _effects(section: Section) -> Iterator[TestRow]:
    for comparison in section.comparisons:
        for effect, corrected in comparison.effects:
            yield TestRow(
                *(section.name, comparison.name, "anova", " x ".join(effect.factors) or "condition"),
                *(effect.n, effect.f, *effect.df, effect.p, corrected, corrected),
                *(effect.partial_eta_squared, "partial_eta_squared"),
                epsilon=effect.epsilon,
            )


def _differences(section: Section) -> Iterator[TestRow]:
    for comparison in section.comparisons:
        for each in comparison.differences:
            if (test := each.test) and (interval := each.estimate.interval):
                name, size = ("paired_t", "cohens_dz") if each.paired else ("welch_t", "hedges_g")
                yield TestRow(
                    *(section.name, comparison.name, name, f"{each.first} - {each.second}"),
                    *(each.estimate.n, test.t, test.df, None, test.p, each.p, each.p),
                    *(test.size, size, each.estimate.mean, *interval),
                )
