"""What `--task-option` and `--simulate` may say."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated

import msgspec

from anywheel_plumbing.numbers import parse_number
from anywheel_protocol import UserError
from anywheel_protocol.drive_spec import OWN_COURSE, DriveSpec
from anywheel_protocol.trial import OWN_SCENARIO, SCENARIO_TASKS, TASKS
from anywheel_renderer.phrases import say
from anywheel_renderer.physics.settings import Settings, within

Values = dict[str, bool | int | float]
_SWITCHES = {"true": True, "yes": True, "on": True, "1": True}
_SWITCHES |= {"false": False, "no": False, "off": False, "0": False}


class TaskSettings(Settings, frozen=True):
    seed: Annotated[int, within(0, 2**32)] = 1
    hold_speed: bool = True
    """The task works the throttle, so that a button and a pedal give the same speed."""
    speed_kmh: Annotated[float, within(20, 130)] = 60.0


class LaneKeepingSettings(TaskSettings, frozen=True):
    seconds: Annotated[float, within(1, 3600)] = 180.0


class LaneChangeSettings(TaskSettings, frozen=True):
    signs: Annotated[int, within(1, 18)] = 18
    ramp_m: Annotated[float, within(1, 100)] = 10.0
    lane_width_m: Annotated[float, within(2.5, 5)] = 3.85


class ObstacleSettings(TaskSettings, frozen=True):
    speed_kmh: Annotated[float, within(20, 100)] = 40.0
    runs: Annotated[int, within(1, 15)] = 5


class BrakingSettings(TaskSettings, frozen=True):
    signals: Annotated[int, within(1, 10)] = 8


SETTINGS: dict[str, type[TaskSettings]] = {
    "lane-keeping": LaneKeepingSettings,
    "lane-change": LaneChangeSettings,
    "obstacle": ObstacleSettings,
    "braking": BrakingSettings,
}


def task_name(text: str) -> str:
    name = text.strip().lower().replace("_", "-")
    if name not in TASKS:
        raise UserError(say("task.unknown", name=text, tasks=", ".join(TASKS)))
    return name


def with_task_options(spec: DriveSpec, pairs: Sequence[str]) -> DriveSpec:
    """`pairs` are from `--task-option`. A scenario file's options stay as typed, for its reader to judge."""
    task = OWN_SCENARIO if spec.scenario else task_name(spec.task or "")
    spec = msgspec.structs.replace(spec, task=task, task_options=spec.task_options | split_pairs(pairs))
    if spec.has_traffic and (task != "lane-keeping" or spec.world == OWN_COURSE):
        raise UserError(say("task.no_traffic"))
    if spec.scenario:
        return spec
    return msgspec.structs.replace(spec, task_options=parse_task_options(task, spec.task_options))


def settings_from(task: str, values: Mapping[str, object]) -> TaskSettings:
    try:
        return msgspec.convert(values, SETTINGS[task_name(task)])
    except msgspec.ValidationError as error:
        raise UserError(say("task.unsuitable_options", task=task, error=error)) from None


def split_pairs(pairs: Sequence[str]) -> dict[str, str]:
    for pair in pairs:
        if "=" not in pair:
            raise UserError(say("task.no_pair", text=pair))
    return {key: text for key, _, text in (pair.partition("=") for pair in pairs)}


def parse_task_options(task: str, given: Mapping[str, object]) -> Values:
    """Every option of the task, with the defaults for those not given. A value may be as it was typed."""
    if task in SCENARIO_TASKS:
        from anywheel_renderer.drive.scenarios.loading import load_scenario  # which builds on the tasks

        return dict(load_scenario(DriveSpec(task=task, task_options=dict(given))).options)
    described = msgspec.inspect.type_info(SETTINGS[task])
    assert isinstance(described, msgspec.inspect.StructType)
    kinds = {field.name: field.type for field in described.fields}
    values: Values = {}
    for name, value in given.items():
        key = name.strip().lower().replace("-", "_")
        text = str(value).lower() if isinstance(value, bool) else str(value).strip()
        if key not in kinds:
            raise UserError(say("task.no_option", task=task, name=key, options=", ".join(kinds)))
        values[key] = _value(task, key, kinds[key], text)
    return msgspec.structs.asdict(settings_from(task, values))


def _value(task: str, name: str, kind: msgspec.inspect.Type, text: str) -> bool | int | float:
    if not isinstance(kind, msgspec.inspect.IntType | msgspec.inspect.FloatType):
        if text.lower() not in _SWITCHES:
            raise UserError(say("task.no_switch", task=task, name=name, text=text))
        return _SWITCHES[text.lower()]
    number, whole = parse_number(text), isinstance(kind, msgspec.inspect.IntType)
    if number is None or not (kind.ge or 0) <= number <= (kind.le or 0) or (whole and number % 1):
        phrase = "task.no_whole_number" if whole else "task.no_number"
        raise UserError(say(phrase, task=task, name=name, low=kind.ge, high=kind.le, text=text))
    return int(number) if whole else number


@dataclass(frozen=True)
class Flaws:
    """Of a scripted driver."""

    noise: float = 0.0
    """The standard deviation of its steering error, as a share of full lock."""
    delay_s: float = 0.0
    seed: int = 1


def parse_flaws(text: str) -> Flaws:
    numbers = [number for part in text.split(",") if (number := parse_number(part)) is not None]
    if len(numbers) == text.count(",") + 1 and len(numbers) in (2, 3):
        noise, delay_s, seed = (*numbers, 1.0)[:3]
        if 0 <= noise <= 1 and 0 <= delay_s <= 5 and seed >= 0 and seed.is_integer():
            return Flaws(noise, delay_s, int(seed))
    raise UserError(say("task.no_flaws", text=text))
