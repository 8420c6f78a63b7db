"""Every statistic of the report, against statsmodels or SciPy."""

from itertools import product

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from statsmodels.formula.api import ols
from statsmodels.stats.anova import AnovaRM, anova_lm
from statsmodels.stats.meta_analysis import effectsize_smd
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.weightstats import DescrStatsW

from anywheel_study.report.inference import analyse_variance, bonferroni, estimate, holm, paired, welch

SEEDS = pytest.mark.parametrize("seed", range(3))


def study(seed, levels, between=(), people=(7, 5, 6, 4, 8, 5)):
    """A long table with unequal groups, and variances that differ from cell to cell."""
    chance, rows = np.random.default_rng(seed), []
    within = [name for name in levels if name not in between]
    for size, group in zip(people, product(*(range(levels[name]) for name in between)), strict=False):
        for person in range(size):
            skill = chance.normal()
            for own in product(*(range(levels[name]) for name in within)):
                cell = dict(zip([*between, *within], group + own, strict=True))
                mean = skill + 0.5 * sum(cell.values()) + 0.3 * np.prod(list(cell.values()))
                named = {name: f"{name}{level}" for name, level in cell.items()}
                rows.append({"who": f"{group}{person}", **named, "y": chance.normal(mean, 0.5 + sum(own))})
    return pd.DataFrame(rows)


def ours(table, factors, between=()):
    cells = {cell: dict(zip(own.who, own.y, strict=True)) for cell, own in table.groupby(list(factors))}
    return {":".join(effect.factors): effect for effect in analyse_variance(cells, factors, between)}


def boxs_epsilon(covariance):
    """From the double-centred covariance of the levels, where the report uses contrasts."""
    centring = np.eye(len(covariance)) - 1 / len(covariance)
    roots = np.linalg.eigvalsh(centring @ np.asarray(covariance) @ centring)
    return roots.sum() ** 2 / ((len(roots) - 1) * (roots**2).sum())


def agree(effect, f, df, df_error, epsilon=1):
    df_corrected = (epsilon * df, epsilon * df_error)
    assert (effect.f, effect.epsilon, *effect.df) == pytest.approx((f, epsilon, *df_corrected))
    assert effect.p == pytest.approx(stats.f.sf(f, *df_corrected))
    assert effect.partial_eta_squared == pytest.approx(f * df / (f * df + df_error))


@SEEDS
def test_a_mean_and_its_interval(seed):
    values = np.random.default_rng(seed).normal(3, 2, 5 + seed)
    theirs, found = DescrStatsW(values, ddof=1), estimate(values.tolist())
    assert (found.mean, found.sd, *found.interval) == pytest.approx(
        (theirs.mean, theirs.std, *theirs.tconfint_mean())
    )


@SEEDS
def test_a_paired_difference(seed):
    a, b = np.random.default_rng(seed).normal([[0], [1]], 1, (2, 4 + 3 * seed))
    theirs, (found, test) = stats.ttest_rel(a, b), paired((a - b).tolist(), 3)
    assert (test.t, test.df, test.p) == pytest.approx((theirs.statistic, theirs.df, theirs.pvalue))
    assert found.interval == pytest.approx(theirs.confidence_interval(1 - 0.05 / 3))
    assert test.size == pytest.approx(theirs.statistic / len(a) ** 0.5)


@SEEDS
def test_a_difference_between_unequal_groups(seed):
    chance = np.random.default_rng(seed)
    a, b = chance.normal(0, 1, 9), chance.normal(1, 3, 2 + 2 * seed)
    theirs, (found, test) = stats.ttest_ind(a, b, equal_var=False), welch(a.tolist(), b.tolist(), 6)
    assert (test.t, test.df, test.p) == pytest.approx((theirs.statistic, theirs.df, theirs.pvalue))
    assert found.interval == pytest.approx(theirs.confidence_interval(1 - 0.05 / 6))
    hedges_g, _ = effectsize_smd(a.mean(), a.std(ddof=1), len(a), b.mean(), b.std(ddof=1), len(b))
    assert test.size == pytest.approx(hedges_g)


@SEEDS
def test_the_corrections(seed):
    ps = [*(np.random.default_rng(seed).random(6) ** 3), 0.02, 0.02]
    assert holm(ps) == pytest.approx(multipletests(ps, method="holm")[1])
    assert [bonferroni(p, len(ps)) for p in ps] == pytest.approx(multipletests(ps, method="bonferroni")[1])


@SEEDS
def test_one_factor_between_groups(seed):
    table = study(seed, {"a": 3}, ["a"])
    theirs = stats.f_oneway(*(own.y for _, own in table.groupby("a")))
    agree(ours(table, ["a"], ["a"])["a"], theirs.statistic, 2, len(table) - 3)


@SEEDS
def test_two_factors_between_unequal_groups(seed):
    table = study(seed, {"a": 2, "b": 3}, ["a", "b"])
    theirs = anova_lm(ols("y ~ C(a, Sum) * C(b, Sum)", table).fit(), typ=3)
    error, found = theirs.loc["Residual"], ours(table, ["a", "b"], ["a", "b"])
    for name, row in zip(["a", "b", "a:b"], theirs.iloc[1:4].itertuples(), strict=True):
        agree(found[name], row.F, row.df, error.df)
        assert found[name].partial_eta_squared == pytest.approx(row.sum_sq / (row.sum_sq + error.sum_sq))


@SEEDS
@pytest.mark.parametrize("levels", [{"a": 4}, {"a": 2, "b": 3}], ids=["one", "two"])
def test_factors_within_participants(seed, levels):
    table = study(seed, levels)
    theirs, found = AnovaRM(table, "y", "who", list(levels)).fit().anova_table, ours(table, list(levels))
    assert list(found) == list(theirs.index)
    for name, (f, df, df_error, _) in theirs.iterrows():
        wide = table.pivot_table("y", "who", name.split(":"))
        agree(
            found[name],
            f,
            df,
            df_error,
            boxs_epsilon((wide["a0"] - wide["a1"] if ":" in name else wide).cov()),
        )


@SEEDS
@pytest.mark.parametrize("factors", ["ab", "ba"])
def test_a_mixed_design_with_unequal_groups(seed, factors):
    table = study(seed, {"a": 3, "b": 3}, ["a"])
    found = ours(table, list(factors), ["a"])
    people = table.groupby(["who", "a"], as_index=False).y.mean()
    groups = anova_lm(ols("y ~ C(a)", people).fit())
    agree(found["a"], groups.F.iloc[0], *groups.df)
    # With each participant's own mean taken off, what is left is the part within participants.
    table["y"] -= table.groupby("who").y.transform("mean")
    fit = ols("y ~ C(a, Sum) * C(b, Sum)", table).fit()
    theirs, df_error = anova_lm(fit, typ=3), 2 * (len(people) - 3)
    epsilon = boxs_epsilon(table.assign(y=fit.resid).pivot_table("y", "who", "b").cov())
    for name, row in zip(["b", ":".join(factors)], theirs.iloc[2:4].itertuples(), strict=True):
        agree(found[name], row.sum_sq / row.df / (fit.ssr / df_error), row.df, df_error, epsilon)


def test_someone_who_lacks_a_condition_is_left_out_of_the_analysis_of_variance():
    table = study(0, {"a": 3})
    assert ours(table.iloc[1:], ["a"]) == ours(table.iloc[3:], ["a"])
    assert ours(table.iloc[1:], ["a"])["a"].n == 6


def test_too_few_values_and_values_that_do_not_vary_get_no_test():
    assert [paired(values)[1] for values in ([], [1], [0.1, 0.1, 0.1])] == [None] * 3
    assert [welch(*groups)[1] for groups in (([], [1, 2]), ([1], [1, 2]), ([1, 1], [2, 2]))] == [None] * 3
    table = study(0, {"a": 2, "b": 2}, ["a", "b"])
    assert not ours(table.assign(y=0.3), "ab", "ab")
    assert not ours(table.groupby(["a", "b"]).head(1), "ab", "ab")
    assert not ours(table[(table.a != "a0") | (table.b != "b0")], "ab", "ab")
