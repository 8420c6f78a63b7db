"""Who drove which conditions, as the trials' own settings tell it."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Self

from anywheel_study.report.inference import Levels
from anywheel_study.results import TrialSettings

CONDITION = ""
"""The one factor of a study that names none."""


@dataclass(frozen=True)
class Design:
    groups: dict[str, str]
    """By condition. Conditions of one group were driven by the same participants."""
    levels: dict[str, Levels]
    """By condition."""
    factors: tuple[str, ...]

    @classmethod
    def of(cls, conditions: Sequence[str], trials: Sequence[TrialSettings]) -> Self:
        """A folder whose trials disagree about the factors is taken to have none."""
        ran = {each.condition: each for each in trials}
        groups = {name: ran[name].group if name in ran else "" for name in conditions}
        levels = {name: ran[name].factors if name in ran else {} for name in conditions}
        named = {tuple(own) for own in levels.values()}
        if len(named) == 1 and (factors := named.pop()):
            return cls(groups, {name: tuple(own.values()) for name, own in levels.items()}, factors)
        return cls(groups, {name: (name,) for name in conditions}, (CONDITION,))

    @property
    def between(self) -> tuple[str, ...]:
        """The factors of which each group met only one level."""
        groups = len(set(self.groups.values()))
        return tuple(
            factor
            for at, factor in enumerate(self.factors)
            if groups > 1
            and len({(self.groups[name], own[at]) for name, own in self.levels.items()}) == groups
        )

    @property
    def kind(self) -> str:
        return "within" if not self.between else "between" if self.between == self.factors else "mixed"

    def levels_of(self, factor: str) -> list[str]:
        return list(dict.fromkeys(own[self.factors.index(factor)] for own in self.levels.values()))

    def pairs(self, conditions: Sequence[str]) -> list[tuple[str, str]]:
        """Those that differ in just one factor."""
        return [
            (first, second)
            for first, second in combinations(conditions, 2)
            if sum(a != b for a, b in zip(self.levels[first], self.levels[second], strict=True)) == 1
        ]
