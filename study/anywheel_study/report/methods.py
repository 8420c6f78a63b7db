"""The settings that the trials actually ran with, and where they differed."""

import tomllib
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from anywheel_study.results import TrialSettings

WORDINGS: dict[str, str] = tomllib.loads(Path(__file__).with_name("setting_names.toml").read_text("utf-8"))
_DEVICES = {"microbit": "micro:bit", "xr": "VR controllers", "gamepad": "gamepad or wheel"}
_RAMPS = ("steer_ramp_per_s", "pedal_ramp_per_s", "pedal_release_per_s")


@dataclass(frozen=True)
class Setting:
    name: str
    values: dict[str, int]
    """How many trials had each, with its unit."""

    @property
    def title(self) -> str:
        return _wording(self.name)[0]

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
    device = _DEVICES.get(ran.device, ran.device)
    return {
        "setup": {"driver": driver, "device": device, "camera": ran.camera, "car": ran.car},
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
        else:
            yield prefix + name, _in_words(prefix + name, value)


def _in_words(name: str, value: object) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    if isinstance(value, list):
        return " or ".join(str(key).capitalize() for key in value) or "none"
    if name in _RAMPS and value == 0:
        return "none"  # the control moves at once
    if isinstance(value, int | float):
        return (f"{value:g}" if isinstance(value, float) else str(value)) + _wording(name)[1]
    return "not set" if value is None else str(value)


def _wording(name: str) -> tuple[str, str]:
    """Its title and its unit. A setting from another release is named after its key."""
    if name not in WORDINGS:
        return name.replace("_", " ").replace(".", " "), ""
    title, _, unit = WORDINGS[name].partition(" {}")
    return title, unit
