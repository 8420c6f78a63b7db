"""The settings that the trials actually ran with, and where they differed."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from statistics import median
from typing import Any

from anywheel_protocol.trial import OWN_SCENARIO
from anywheel_study.phrases import say
from anywheel_study.report.wording import number, read_table, task_title
from anywheel_study.results import TrialSettings

WORDINGS = read_table("setting_names.toml")
_RAMPS = ("steer_ramp_per_s", "pedal_ramp_per_s", "pedal_release_per_s")
_SEEDS = ("seed", "jitter_seed")
_USUAL = {
    "time": "day",
    "weather": "clear",
    "traffic": "none",
    "secondary.name": False,
    "instructions": [],
    "mapping": [],
    "partners": [],
}
_TASKS_WITH_NO_CHANCE = ("lane-keeping", "obstacle")

Stated = Mapping[str, object]
"""A trial's settings by name. Those that it did not record are None."""


@dataclass(frozen=True)
class Setting:
    name: str
    values: dict[str, int]
    """How many trials had each, with its unit."""
    planned: dict[str, list[str]]
    """The conditions or tasks that had each value, if it differed only between those."""

    @property
    def title(self) -> str:
        return _wording(self.name)[0]

    @property
    def differed(self) -> bool:
        """Seeds are meant to differ, so that nobody can learn the order of signs and signals."""
        return len(self.values) > 1 and not self.planned and self.name not in _SEEDS


def condition_settings(trials: Sequence[TrialSettings]) -> dict[str, list[Setting]]:
    """Of one condition's trials, by topic."""
    stated = [(task_title(ran.title), _of_condition(ran)) for ran in trials]
    topics = {topic: _tally([(task, own[topic]) for task, own in stated]) for topic in stated[0][1]}
    if rates_hz := [ran.frame_rate_hz for ran in trials if ran.frame_rate_hz]:
        low, middle, high = (
            number(rate_hz, 0) for rate_hz in (min(rates_hz), median(rates_hz), max(rates_hz))
        )
        rate = f"{middle} Hz" if low == high else say("report.value.rates", middle=middle, low=low, high=high)
        topics["picture"].append(Setting("frame_rate_hz", {rate: len(rates_hz)}, {}))
    return topics


def task_settings(trials: Sequence[TrialSettings]) -> list[Setting]:
    return _tally([(ran.condition, _of_task(ran)) for ran in trials])


def _of_condition(ran: TrialSettings) -> dict[str, Stated]:
    noise, _, delay_s = (ran.simulated or "").partition(",")
    assisted = ran.assists.get("steering_assist") and ran.effective_steering_ratio
    return {
        "setup": {
            "driver": say("report.value.script", noise=noise, delay_s=delay_s) if noise else "human",
            "device": ran.device,
            # A phone's name may be its owner's, and the page is passed on.
            "device_name": ran.device_name if ran.device == "gamepad" else None,
            "car": ran.car,
            "steering_ratio": ran.steering_ratio,
            "effective_steering_ratio": round(assisted) if assisted else None,
        },
        "picture": {
            "camera": ran.camera,
            "field_of_view_deg": ran.field_of_view_deg and tuple(map(round, ran.field_of_view_deg)),
            "picture_px": ran.picture_px,
            "shown": ran.shown,
        },
        "assists": ran.assists,
        "shaping": {
            name: value
            for name, value in ran.shaping.items()
            if name != "jitter_seed" or ran.shaping.get("jitter_ms")
        }
        | {
            "mapping": _mapping_in_words(ran.mapping),
            "partners": " + ".join(map(_partner_in_words, ran.partners)) or None,
        },
    }


def _mapping_in_words(mapping: Mapping[str, Mapping[str, Any]] | None) -> str | None:
    ways = [
        say(
            "report.mapped.way",
            control=say.get(f"report.mapped.{control}", control),
            channel=way.get("channel"),
            rest=way.get("rest"),
            full=way.get("full"),
        )
        for control, way in (mapping or {}).items()
    ]
    return f"({', '.join(ways)})" if ways else None


def _partner_in_words(partner: Mapping[str, Any]) -> str:
    parts = [say.get(f"report.mapped.{part}", part) for part in (*partner.get("gives", ()), "channels")]
    device = _in_words("device", partner.get("device"))
    words = say("report.mapped.partner", device=device, parts=", ".join(parts))
    return " ".join(filter(None, (words, _mapping_in_words(partner.get("mapping")))))


def _of_task(ran: TrialSettings) -> Stated:
    options = {name: value for name, value in ran.task_options.items() if name != "seed" or _has_chance(ran)}
    scenery = {name: value for name, value in ran.setup.items() if not name.startswith("show_")}
    return {
        "scenario": ran.scenario or None,
        "world": ran.world or ran.road or "course",
        **options,
        **scenery,
        "instructions": say("report.value.quoted", text=ran.instructions) if ran.instructions else None,
        "score_from_s": ran.score_from_s,
    }


def _has_chance(ran: TrialSettings) -> bool:
    """Whether the seed changes anything that the driver meets."""
    is_openscenario = ran.task == OWN_SCENARIO and ran.scenario.lower().endswith(".xosc")
    return "secondary" in ran.setup or not (is_openscenario or ran.task in _TASKS_WITH_NO_CHANCE)


def _tally(trials: Sequence[tuple[str, Stated]]) -> list[Setting]:
    """Each trial comes with the condition or the task by which its settings are free to differ."""
    worded = [(part, dict(_flatten(stated))) for part, stated in trials]
    settings = []
    for name in dict.fromkeys(name for _, own in worded for name in own):
        unset = _in_words(name, _USUAL[name]) if name in _USUAL else say("report.value.not_set")
        had = [(part, own.get(name, unset)) for part, own in worded]
        planned: dict[str, list[str]] = {}
        if len(set(had)) == len(dict(had)) and name not in _SEEDS:
            for part, value in dict(had).items():
                planned.setdefault(value, []).append(part)
        settings.append(Setting(name, dict(Counter(value for _, value in had)), planned))
    return settings


def _flatten(settings: Stated, prefix: str = "") -> Iterator[tuple[str, str]]:
    for name, value in settings.items():
        if isinstance(value, dict):
            yield from _flatten(value, f"{prefix}{name}.")
        elif value is not None:
            yield prefix + name, _in_words(prefix + name, value)


def _in_words(name: str, value: object) -> str:
    if isinstance(value, bool):
        return say("report.value.on" if value else "report.value.off")
    if isinstance(value, list):
        keys = say("report.value.or").join(str(key).capitalize() for key in value)
        return keys or say("report.value.none")
    if name in _RAMPS and value == 0:
        return say("report.value.none")  # the control moves at once
    if isinstance(value, tuple):
        return " \N{MULTIPLICATION SIGN} ".join(map(str, value)) + _wording(name)[1]
    if isinstance(value, int | float):
        return (number(value) if isinstance(value, float) else str(value)) + _wording(name)[1]
    return say.get(f"report.choice.{name}.{value}", str(value))


def _wording(name: str) -> tuple[str, str]:
    """Its title and its unit. A setting from another release, or a lab's own, is named after its key."""
    own = WORDINGS if say.language == "en" else read_table(f"setting_names.{say.language}.toml")
    if (wording := own.get(name) or WORDINGS.get(name)) is None:
        return name.replace("_", " ").replace(".", " "), ""
    title, _, unit = wording.partition(" {}")
    return title, unit
