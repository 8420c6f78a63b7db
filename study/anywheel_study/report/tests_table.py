"""The rows of tests.csv: every test on the page, with all its figures."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from anywheel_study.report.inference import holm
from anywheel_study.report.sections import Section


@dataclass(kw_only=True)
class TestRow:
    task: str
    measure: str
    test: str
    effect: str
    n: int
    statistic: float
    df: float
    df_error: float | None = None
    epsilon: float | None = None
    p: float
    p_corrected: float
    p_across_measures: float | None = None
    effect_size: float
    effect_size_kind: str
    difference: float | None = None
    ci_low: float | None = None
    ci_high: float | None = None
    simulated: bool
    version: int = 1


def rows_of_tests(sections: Sequence[Section]) -> Iterator[TestRow]:
    for section in sections:
        for family in (list(_effects(section)), list(_differences(section))):
            for row, p in zip(family, holm([row.p for row in family]), strict=True):
                yield replace(row, p_across_measures=p)


def _effects(section: Section) -> Iterator[TestRow]:
    for comparison in section.comparisons:
        for effect, corrected in comparison.effects:
            yield TestRow(
                task=section.name,
                measure=comparison.name,
                test="anova",
                effect=" x ".join(effect.factors) or "condition",
                n=effect.n,
                statistic=effect.f,
                df=effect.df[0],
                df_error=effect.df[1],
                epsilon=effect.epsilon,
                p=effect.p,
                p_corrected=corrected,
                effect_size=effect.partial_eta_squared,
                effect_size_kind="partial_eta_squared",
                simulated=section.simulated,
            )


def _differences(section: Section) -> Iterator[TestRow]:
    for comparison in section.comparisons:
        for each in comparison.differences:
            if (test := each.test) and (interval := each.estimate.interval):
                yield TestRow(
                    task=section.name,
                    measure=comparison.name,
                    test="paired_t" if each.paired else "welch_t",
                    effect=f"{each.first} - {each.second}",
                    n=each.estimate.n,
                    statistic=test.t,
                    df=test.df,
                    p=test.p,
                    p_corrected=each.p,
                    effect_size=test.size,
                    effect_size_kind="cohens_dz" if each.paired else "hedges_g",
                    difference=each.estimate.mean,
                    ci_low=interval[0],
                    ci_high=interval[1],
                    simulated=section.simulated,
                )
