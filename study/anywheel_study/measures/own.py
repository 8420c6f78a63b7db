"""A lab's own measures: functions in a Python file, which `measure` marks."""

import math
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from numbers import Real
from pathlib import Path
from typing import Literal

from anywheel_plumbing.python_files import blaming, load_python
from anywheel_plumbing.text import printable
from anywheel_protocol.errors import UserError
from anywheel_study.measures.catalogue import MEASURES
from anywheel_study.measures.scenario_scores import by_event
from anywheel_study.measures.score import Measure, Score, mean_of_events
from anywheel_study.measures.series import TrialData
from anywheel_study.phrases import say

Function = Callable[[TrialData], float | None]
_NO_VALUE = "it gave no value"


@dataclass(frozen=True)
class OwnMeasure:
    name: str
    measure: Measure
    function: Function
    per_event: bool = False
    tasks: Collection[str] = ()
    """With none, it is for every task."""

    def score(self, data: TrialData) -> Score:
        """`data` has every column. If the function fails, the score is missing, and its note says why."""
        try:
            with blaming([Path(self.function.__code__.co_filename)]):
                if self.per_event:
                    return mean_of_events(by_event(data, self._value), _NO_VALUE)
                value = self._value(data)
        except UserError as error:  # a report is passed on, so it names no folder on this computer
            path = Path(self.function.__code__.co_filename)
            return Score(None, str(error).replace(str(path), path.name))
        return Score(value, _NO_VALUE if value is None else "")

    def _value(self, data: TrialData) -> float | None:
        value: object = self.function(data.part(slice(None)))
        if value is not None and not isinstance(value, Real):
            raise UserError(f"it gave {printable(type(value).__name__)}, which is not one number")
        return float(value) if value is not None and math.isfinite(value) else None


def measure(
    title: str,
    unit: str = "",
    *,
    decimals: int = 2,
    better: Literal["lower", "higher"] | None = None,
    per_event: bool = False,
    tasks: Collection[str] = (),
) -> Callable[[Function], OwnMeasure]:
    """Makes a function of a trial into a measure, which has the function's name.

    With `per_event` it is given each hazard's rows in turn, and the trial's score is the mean.
    """
    if not isinstance(title, str) or better not in ("lower", "higher", None) or decimals not in range(10):
        raise TypeError(say("own.usage"))
    described = Measure(title, str(unit), decimals, better)
    named = (tasks,) if isinstance(tasks, str) else tuple(tasks)
    return lambda function: OwnMeasure(function.__name__, described, function, per_event, named)


def load_measures(paths: Iterable[Path]) -> dict[str, OwnMeasure]:
    """It runs the files. Any fault is a UserError that names the file and its line."""
    found: dict[str, OwnMeasure] = {}
    for path in dict.fromkeys(path.resolve() for path in paths):
        for one in vars(load_python(path)).values():
            if isinstance(one, OwnMeasure) and (
                one.name in MEASURES or found.setdefault(one.name, one) is not one
            ):
                raise UserError(say("own.taken", path=path, name=one.name))
    return found


def own_scores(measures: Iterable[OwnMeasure], data: TrialData, task: str) -> dict[str, Score]:
    return {one.name: one.score(data) for one in measures if not one.tasks or task in one.tasks}
