"""Heights under rules of the form "b is at most so much above a": a system of difference constraints.

Shortest paths solve such a system, and it has no solution if it has a loop of negative length
(Cormen et al., Introduction to Algorithms, 24.4). This is Bellman and Ford's method, in bulk.
"""

from dataclasses import dataclass

import numpy as np

from anywheel_renderer.geometry.arrays import Array

REACH_M = 17.0  # no street is further from the ground
_TINY_M = 1e-6
_BURST = 40  # steps between two looks for a loop


@dataclass
class Rules:
    count: int
    a: Array
    b: Array
    rise_m: Array

    def conflicts(self) -> list[list[int]]:
        """Runs of rules that cannot all hold: loops, or stacks that are too tall. Empty if there are none."""
        z, cause = np.zeros(self.count), np.full(self.count, -1)
        moved = np.ones(self.count, dtype=bool)
        found: list[list[int]] = []
        bursts = 0
        while moved.any() and (not found or bursts < 3):
            bursts += 1
            for _ in range(_BURST):
                rules = _relax(z, moved, self.a, self.b, self.rise_m)
                cause[self.b[rules]] = rules
            found = self._trace(cause, np.unique(self.b[self.rise_m < 0]))
        return found

    def _trace(self, cause: Array, starts: Array) -> list[list[int]]:
        found = []
        blamed: set[int] = set()
        for at in starts.tolist():
            trail: dict[int, int] = {}
            while cause[at] >= 0 and at not in trail and at not in blamed:
                trail[at] = int(cause[at])
                at = int(self.a[trail[at]])
            rules = list(trail.values())
            if at in trail:
                found.append(rules[list(trail).index(at) :])
            elif at not in blamed:
                if self.rise_m[rules].sum() >= -REACH_M:
                    continue
                found.append(rules)
            blamed.update(trail)
        return found


class Heights:
    """The lowest and highest that each sample can still be. Earlier wishes win over later ones."""

    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        self.low, self.high = np.full(rules.count, -REACH_M), np.full(rules.count, REACH_M)
        _settle(self.high, np.ones(rules.count, dtype=bool), rules.a, rules.b, rules.rise_m)
        self._lift(np.ones(rules.count, dtype=bool))

    def at_most(self, where: Array, z: float) -> None:
        wanted = np.maximum(self.low, z)
        moved = where & (wanted < self.high)
        self.high[moved] = wanted[moved]
        _settle(self.high, moved, self._rules.a, self._rules.b, self._rules.rise_m)

    def at_least(self, where: Array, z: float) -> None:
        wanted = np.minimum(self.high, z)
        moved = where & (wanted > self.low)
        self.low[moved] = wanted[moved]
        self._lift(moved)

    def _lift(self, moved: Array) -> None:
        depth = -self.low
        _settle(depth, moved, self._rules.b, self._rules.a, self._rules.rise_m)
        self.low = -depth


def _settle(z: Array, moved: Array, a: Array, b: Array, rise_m: Array) -> None:
    while moved.any():
        _relax(z, moved, a, b, rise_m)


def _relax(z: Array, moved: Array, a: Array, b: Array, rise_m: Array) -> Array:
    """Apply the rules that lead from what has just moved, in place. Returns those that lowered something."""
    rules = np.flatnonzero(moved[a])
    limit = z[a[rules]] + rise_m[rules]
    broken = limit < z[b[rules]] - _TINY_M
    rules, limit = rules[broken], limit[broken]
    np.minimum.at(z, b[rules], limit)
    moved[:] = False
    moved[b[rules]] = True
    binding: Array = rules[limit == z[b[rules]]]
    return binding
