"""The settings that the trials actually ran with, and where they differed."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from anywheel_study.results import TrialSettings


@dataclass(frozen=True)
class Setting:
    name: str
    values: dict[str, int]
    """How many trials had each."""

    @property
    def differed(self) -> bool:
        """Seeds are meant to differ, so that nobody can learn the order of signs and signals."""
        return len(self.values) > 1 and self.name != "seed"


def condition_settings(trials: Sequence[TrialSettings]) -> dict[str, list[Setting]]:
    return {
        group: _tally([dict(_flatten(_of_condition(ran)[group])) for ran in trials])
        for group in _of_condition(trials[0])
    }


def task_settings(trials: Sequence[TrialSettings]) -> list[Setting]:
    return _tally(
        [dict(_flatten(ran.task_options)) | ({"world": ran.world} if ran.world else {}) for ran in trials]
    )


def _of_condition(ran: TrialSettings) -> dict[str, Mapping[str, object]]:
    driver = "human" if ran.simulated is None else _script(ran.simulated)
    return {
        "setup": {"driver": driver, "device": ran.device, "camera": ran.camera, "car": ran.car},
        "assists": ran.assists,
        "shaping": ran.shaping,
    }


def _script(flaws: str) -> str:
    noise, _, delay_s = flaws.partition(",")
    return f"scripted (steering noise {noise} of full lock, delay {delay_s} s)"


def _tally(trials: list[dict[str, str]]) -> list[Setting]:
    names = dict.fromkeys(name for trial in trials for name in trial)
    return [Setting(name, dict(Counter(trial.get(name, "not set") for trial in trials))) for name in names]


def _flatten(settings: Mapping[str, object], prefix: str = "") -> Iterator[tuple[str, str]]:
    for name, value in settings.items():
        if isinstance(value, dict):
            yield from _flatten(value, f"{prefix}{name}.")
        elif isinstance(value, bool):
            yield prefix + name, "on" if value else "off"
        elif isinstance(value, float):
            yield prefix + name, f"{value:g}"
        else:
            yield prefix + name, "not set" if value is None else str(value)
