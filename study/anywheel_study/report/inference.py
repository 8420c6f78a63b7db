"""Tests, intervals and effect sizes, from plain numbers."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations, product
from statistics import fmean, stdev, variance

import numpy as np
from scipy.special import fdtrc, stdtr, stdtrit

from anywheel_study.measures.series import Series

_NO_SPREAD = 1e-9

Levels = tuple[str, ...]
"""One for each factor."""


@dataclass(frozen=True)
class Estimate:
    n: int
    mean: float | None = None
    sd: float | None = None
    interval: tuple[float, float] | None = None
    """None for a single value, and for values that are all the same: neither shows how they vary."""


@dataclass(frozen=True)
class TTest:
    t: float
    df: float
    p: float
    """Two-sided, and not corrected."""
    size: float
    """Cohen's d_z within participants, and Hedges' g between groups."""


@dataclass(frozen=True)
class Effect:
    """A row of an analysis of variance: a factor, or the interaction of two."""

    factors: tuple[str, ...]
    f: float
    df: tuple[float, float]
    """Times `epsilon`."""
    p: float
    epsilon: float
    """Greenhouse and Geisser's, which is 1 unless a factor within participants has over two levels."""
    partial_eta_squared: float
    n: int


def estimate(values: Sequence[float], comparisons: int = 1) -> Estimate:
    """Student's 95 % interval, widened by Bonferroni's rule to hold for that many comparisons at once."""
    n = len(values)
    if n < 2:
        return Estimate(n, values[0] if values else None)
    mean, sd = fmean(values), stdev(values)
    if sd < _NO_SPREAD:
        return Estimate(n, mean, 0.0)
    return Estimate(n, mean, sd, _interval(mean, sd / math.sqrt(n), n - 1, comparisons))


def paired(differences: Sequence[float], comparisons: int = 1) -> tuple[Estimate, TTest | None]:
    found = estimate(differences, comparisons)
    if found.mean is None or not found.sd:
        return found, None
    size = found.mean / found.sd
    return found, _t_test(size * math.sqrt(found.n), found.n - 1, size)


def welch(
    first: Sequence[float], second: Sequence[float], comparisons: int = 1
) -> tuple[Estimate, TTest | None]:
    """The difference of two groups, whose variances need not be equal. Its `sd` is the pooled one."""
    if not (first and second):
        return Estimate(0), None
    a, b, mean = len(first), len(second), fmean(first) - fmean(second)
    if min(a, b) < 2:
        return Estimate(a + b, mean), None
    sd = math.sqrt(((a - 1) * variance(first) + (b - 1) * variance(second)) / (a + b - 2))
    if sd < _NO_SPREAD:
        return Estimate(a + b, mean, 0.0), None
    of_a, of_b = variance(first) / a, variance(second) / b
    error, df = math.sqrt(of_a + of_b), (of_a + of_b) ** 2 / (of_a**2 / (a - 1) + of_b**2 / (b - 1))
    size = mean / sd * (1 - 3 / (4 * (a + b) - 9))
    found = Estimate(a + b, mean, sd, _interval(mean, error, df, comparisons))
    return found, _t_test(mean / error, df, size)


def _interval(mean: float, error: float, df: float, comparisons: int) -> tuple[float, float]:
    half = float(stdtrit(df, 1 - 0.025 / comparisons)) * error
    return mean - half, mean + half


def _t_test(t: float, df: float, size: float) -> TTest:
    return TTest(t, df, 2 * float(stdtr(df, -abs(t))), size)


def bonferroni(p: float, comparisons: int) -> float:
    return min(p * comparisons, 1.0)


def holm(ps: Sequence[float]) -> list[float]:
    """Holm's (1979) step-down correction, in the order given."""
    corrected, highest = list(ps), 0.0
    for rank, index in enumerate(sorted(range(len(ps)), key=ps.__getitem__)):
        corrected[index] = highest = max(highest, bonferroni(ps[index], len(ps) - rank))
    return corrected


def analyse_variance(
    values: Mapping[Levels, Mapping[str, float]], factors: Sequence[str], between: Sequence[str]
) -> list[Effect]:
    """`values` are by cell, then by participant. Those who lack one of their cells are left out.

    Each effect within participants is a set of orthonormal contrasts of their values, which is fitted to
    the groups by least squares. The sums of squares are of type III. There are no effects if a group is
    empty, and none for values that do not vary.
    """
    levels = {name: list(dict.fromkeys(cell[at] for cell in values)) for at, name in enumerate(factors)}
    within = [name for name in factors if name not in between]
    groups = list(product(*(levels[name] for name in between)))
    rows, members = [], []
    for number, group in enumerate(groups):
        cells = []
        for own in product(*(levels[name] for name in within)):
            level_of = dict(zip([*between, *within], group + own, strict=True))
            cells.append(values.get(tuple(level_of[name] for name in factors), {}))
        people = [who for who in cells[0] if all(who in cell for cell in cells)]
        rows += [[cell[who] for cell in cells] for who in people]
        members += [number] * len(people)
    spare = len(rows) - len(groups)
    if len(set(members)) < len(groups) or spare < 1 or any(len(own) < 2 for own in levels.values()):
        return []
    counts, belongs = np.bincount(members), np.eye(len(groups))[members]
    effects = []
    for term in (term for size in range(1, len(factors) + 1) for term in combinations(factors, size)):
        scores = np.array(rows) @ _contrasts(within, term, levels)
        means = belongs.T @ scores / counts[:, None]
        residuals = scores - belongs @ means
        scatter, across = residuals.T @ residuals, _contrasts(between, term, levels)
        if (error := float(np.trace(scatter))) < _NO_SPREAD**2:
            continue
        tested = across.T @ means
        effect = float(np.sum(tested * np.linalg.solve(across.T @ (across / counts[:, None]), tested)))
        contrasts = scores.shape[1]
        epsilon = error**2 / (contrasts * float(np.sum(scatter**2)))
        df = epsilon * contrasts * across.shape[1], epsilon * contrasts * spare
        f = effect / df[0] / (error / df[1])
        effects.append(
            Effect(term, f, df, float(fdtrc(*df, f)), epsilon, effect / (effect + error), len(rows))
        )
    return effects


def _contrasts(factors: Sequence[str], term: Sequence[str], levels: Mapping[str, Sequence[str]]) -> Series:
    """Orthonormal columns over these factors' cells: they compare those in `term`, and average the rest."""
    contrasts: Series = np.ones((1, 1))
    for name in factors:
        count = len(levels[name])
        basis = np.linalg.qr(np.column_stack([np.ones(count), np.eye(count)[:, 1:]]))[0]
        contrasts = np.asarray(np.kron(contrasts, basis[:, 1:] if name in term else basis[:, :1]), np.float64)
    return contrasts
