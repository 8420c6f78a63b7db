"""The study file: what is compared, on which tasks, and how often."""

import math
import re
import unicodedata
from collections.abc import Iterable
from itertools import product
from pathlib import Path
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct, field

from anywheel_plumbing.text import printable
from anywheel_plumbing.toml_files import parse_toml
from anywheel_plumbing.typed_values import plain_word
from anywheel_protocol import UserError
from anywheel_protocol.drive_spec import Density, Secondary, Sky, TimeOfDay, Visibility
from anywheel_protocol.outputs import save_output
from anywheel_protocol.trial import OWN_SCENARIO, TASKS
from anywheel_study.phrases import say
from anywheel_study.questionnaires.choice import Chosen

EXAMPLE = Path(__file__).with_name("example.toml")

# What a file may call a device, and the hub's kind for it.
DEVICES = {
    "keyboard": "keyboard",
    "phone": "phone",
    "microbit": "microbit",
    "gamepad": "gamepad",
    "wheel": "gamepad",
    "vr": "xr",
    "script": "script",
    "board": "board",
}
_OTHER_SPELLINGS = {"micro:bit": "microbit", "micro_bit": "microbit", "xr": "vr"}
_LONGEST_NAME = 40
_LONGEST_INSTRUCTIONS = 400
_MOST_FACTORS = 2
_PARTS_OF_A_REPORT = ("sickness", "summary", "quality", "methods", "simulated")

Practice = Annotated[int, Meta(ge=0, le=20)]
Repeats = Annotated[int, Meta(ge=1, le=50)]
ScoreFrom = Annotated[float, Meta(ge=0, le=3600)]


class Assists(Struct, frozen=True):
    anti_lock: bool = True
    traction_control: bool = True
    steering_assist: bool = True


class ScriptedDriver(Struct, frozen=True):
    """Stands in for the participant in a rehearsal."""

    noise: Annotated[float, Meta(ge=0, le=0.5)] = 0.005  # a share of full lock
    delay_s: Annotated[float, Meta(ge=0, le=2)] = 0.1


class Setup(Struct, kw_only=True):
    """Fields of a `DriveSpec` that the study may set, a task may set over it, and a condition over both."""

    time: TimeOfDay | None = None
    weather: Sky | None = None
    visibility_m: Visibility | None = None
    traffic: Density | None = None
    secondary: Secondary | None = None
    markers: Literal["lsl"] | None = None
    show_device: bool | None = None
    show_count: bool | None = None
    show_map: bool | None = None
    show_arrows: bool | None = None


class Condition(Setup):
    name: str
    device: str
    device_name: str = ""
    camera: Literal["chase", "cockpit", "vr"] = "cockpit"
    car: str = "sport"
    vignette: bool = True
    assists: Assists = Assists()
    shaping: dict[str, Any] = {}
    simulated: ScriptedDriver = ScriptedDriver()
    factors: dict[str, Any] = {}
    """Its level of each factor, as text once the file is parsed."""
    options: dict[str, Any] = {}
    """Over those of every task. A table under a task's label is for that task alone."""
    instructions: str = ""
    """Shown after the task's."""

    @property
    def kind(self) -> str:
        return DEVICES[self.device]

    @property
    def slug(self) -> str:
        return slug_of(self.name)

    def options_for(self, task: "Task") -> dict[str, Any]:
        for_all = {name: value for name, value in self.options.items() if not isinstance(value, dict)}
        own = self.options.get(plain_word(task.slug))
        return task.options | for_all | (own if isinstance(own, dict) else {})


class Task(Setup):
    name: str = ""
    options: dict[str, Any] = {}
    practice: Practice | None = None
    repeats: Repeats | None = None
    world: str = ""
    at: str = ""
    left_hand: bool = False
    label: str = ""
    scenario: str = ""
    """A file, in the place of a name."""
    instructions: str = ""
    """Shown in the place of the task's own."""
    score_from_s: ScoreFrom | None = None

    @property
    def title(self) -> str:
        """What tells it from the study's other tasks."""
        return self.label or Path(self.scenario).stem or self.name

    @property
    def slug(self) -> str:
        return slug_of(self.title)


class Study(Setup):
    name: str
    conditions: list[Condition] = field(name="condition", default_factory=list)
    tasks: list[Task] = field(name="task", default_factory=list)
    practice: Practice = 1
    repeats: Repeats = 1
    questionnaire: bool = True
    version: Literal[1] = 1
    design: Literal["within", "between", "mixed"] = "within"
    between: list[str] = []
    """In a mixed design, the factor of which a participant meets only one level."""
    score_from_s: ScoreFrom = 0.0
    measures: list[str] = []
    """Python files with a lab's own measures."""
    questionnaires: list[Chosen] = []
    """Beside the sickness questionnaire, which `questionnaire` switches."""

    def group_of(self, condition: Condition) -> str:
        """Who drives it. Empty if everyone does."""
        if self.design == "between":
            return condition.name
        return ", ".join(condition.factors[factor] for factor in self.between)

    def scored_from_s(self, task: Task) -> float:
        return self.score_from_s if task.score_from_s is None else task.score_from_s

    def setup_of(self, task: Task, condition: Condition) -> dict[str, Any]:
        return {
            name: value
            for layer in (self, task, condition)
            for name in Setup.__struct_fields__
            if (value := getattr(layer, name)) is not None
        }


def slug_of(name: str) -> str:
    """The name as every file system takes it."""
    return re.sub(r"[\W_]+", "-", unicodedata.normalize("NFC", name).casefold()).strip("-")


def write_example(path: Path) -> None:
    save_output(path, EXAMPLE.read_bytes(), new=True)


def parse_study(text: str, path: Path) -> Study:
    """Checks all that needs neither the hub's settings nor the simulator. `path` is for the messages."""
    study = parse_toml(text, Study, path)
    try:
        study.name = _name(study.name, "name", 120)
        if not study.conditions:
            raise UserError(say("file.no_condition"))
        if not study.tasks:
            raise UserError(say("file.no_task", tasks=", ".join(TASKS)))
        for number, task in enumerate(study.tasks):
            _tidy_task(task, f"task[{number}]", study.tasks[:number])
        for number, condition in enumerate(study.conditions):
            key = f"condition[{number}]"
            _tidy_condition(condition, key, study.conditions[:number])
            condition.options = _options(condition.options, f"{key}.options", study.tasks)
            condition.factors = _levels(condition.factors, f"{key}.factors", study.conditions[:number])
        _tidy_design(study)
        if wrong := [name for name in study.measures if printable(name) != name or name[-3:] != ".py"]:
            raise UserError(say("file.bad_measures", name=printable(wrong[0], 60)))
    except UserError as error:
        raise UserError(f"{path}: {error}") from None
    return study


def _tidy_condition(condition: Condition, key: str, earlier: list[Condition]) -> None:
    condition.name = _name(condition.name, f"{key}.name", _LONGEST_NAME)
    if any(condition.slug == other.slug for other in earlier):
        raise UserError(say("file.condition_twice", key=key, name=condition.name))
    device = plain_word(condition.device)
    condition.device = _choose(_OTHER_SPELLINGS.get(device, condition.device), [*DEVICES], f"{key}.device")
    if condition.device == "vr" and condition.camera != "vr":
        raise UserError(say("file.needs_headset", key=key))
    if condition.device_name:
        if condition.device in ("keyboard", "vr"):
            raise UserError(say("file.stray_device_name", key=key, device=condition.device))
        condition.device_name = _name(condition.device_name, f"{key}.device_name", _LONGEST_NAME)
    if not condition.car.strip() or printable(condition.car) != condition.car:
        raise UserError(say("file.bad_car", key=key))
    condition.shaping = _plain_keys(condition.shaping, f"{key}.shaping")
    condition.instructions = _instructions(condition.instructions, key)


def _tidy_task(task: Task, key: str, earlier: list[Task]) -> None:
    if not task.scenario:
        task.name = _choose(task.name, list(TASKS), f"{key}.name")
    elif plain_word(task.name) in ("", OWN_SCENARIO):
        task.name = OWN_SCENARIO
    else:
        raise UserError(say("file.name_and_scenario", key=key))
    if printable(places := task.world + task.at + task.scenario) != places:
        raise UserError(say("file.bad_place", key=key))
    if task.label or task.scenario:
        task.label = _name(task.title, f"{key}.label", _LONGEST_NAME)
    if any(task.slug == other.slug for other in earlier):
        raise UserError(say("file.task_twice", key=key, name=task.title))
    if task.slug in _PARTS_OF_A_REPORT:
        raise UserError(say("file.label_taken", key=key, name=task.label))
    task.options = _options(task.options, f"{key}.options")
    task.instructions = _instructions(task.instructions, key)


def _options(table: dict[str, Any], key: str, tasks: Iterable[Task] = ()) -> dict[str, Any]:
    """Each of `tasks` may have a table of its own among them."""
    options, labels = _plain_keys(table, key), [plain_word(task.slug) for task in tasks]
    for name, value in options.items():
        if isinstance(value, dict) and name in labels:
            options[name] = _options(value, f"{key}.{name}")
        elif isinstance(value, dict) and labels:
            raise UserError(say("file.no_such_task", key=key, name=name, tasks=", ".join(labels)))
        elif not _is_one_value(value):
            raise UserError(say("file.bad_option", key=key, name=name))
    return options


def _is_one_value(value: object) -> bool:
    is_text = isinstance(value, str) and printable(value, 100) == value
    return is_text or isinstance(value, int) or (isinstance(value, float) and math.isfinite(value))


def _instructions(typed: str, key: str) -> str:
    text = " ".join(typed.split())
    if printable(text, _LONGEST_INSTRUCTIONS) != text:
        raise UserError(say("file.bad_instructions", key=key, longest=_LONGEST_INSTRUCTIONS))
    return text


def _levels(table: dict[str, Any], key: str, earlier: list[Condition]) -> dict[str, str]:
    """A level is spelt as the first condition that has it spells it."""
    factors = _plain_keys(table, key)
    if len(factors) > _MOST_FACTORS:
        raise UserError(say("file.many_factors", key=key, most=_MOST_FACTORS))
    if earlier and factors.keys() != earlier[0].factors.keys():
        raise UserError(say("file.other_factors", key=key))
    levels = {}
    for factor in earlier[0].factors if earlier else factors:
        value = factors[factor]
        if not _is_one_value(value):
            raise UserError(say("file.bad_option", key=key, name=factor))
        typed = str(value).lower() if isinstance(value, bool) else str(value)
        level = _name(typed, f"{key}.{factor}", _LONGEST_NAME)
        known = {other.factors[factor].casefold(): other.factors[factor] for other in earlier}
        levels[factor] = known.get(level.casefold(), level)
    if twin := next((other for other in earlier if levels and other.factors == levels), None):
        raise UserError(say("file.levels_twice", key=key, name=twin.name))
    return levels


def _tidy_design(study: Study) -> None:
    factors = list(study.conditions[0].factors)
    levels = [list(dict.fromkeys(one.factors[factor] for one in study.conditions)) for factor in factors]
    for factor, own in zip(factors, levels, strict=True):
        if len(own) < 2:
            raise UserError(say("file.one_level", factor=factor))
    cells = {tuple(one.factors.values()) for one in study.conditions}
    if lacking := next((cell for cell in product(*levels) if cell not in cells), None):
        named = ", ".join(f'{factor} = "{level}"' for factor, level in zip(factors, lacking, strict=True))
        raise UserError(say("file.empty_cell", levels=named))
    if study.design != "mixed":
        if study.between:
            raise UserError(say("file.stray_between"))
    elif len(factors) != 2 or len(study.between) != 1:
        raise UserError(say("file.bad_mixed"))
    else:
        study.between = [_choose(study.between[0], factors, "between")]


def _name(typed: str, key: str, longest: int) -> str:
    name = typed.strip()
    if printable(name, longest) != name or not any(char.isalnum() for char in name):
        raise UserError(say("file.bad_name", key=key, longest=longest))
    return name


def _choose(typed: str, choices: list[str], key: str) -> str:
    for choice in choices:
        if plain_word(choice) == plain_word(typed):
            return choice
    raise UserError(say("file.bad_choice", key=key, typed=printable(typed, 60), choices=", ".join(choices)))


def _plain_keys(table: dict[str, Any], key: str) -> dict[str, Any]:
    plain: dict[str, Any] = {}
    for typed, value in table.items():
        name = plain_word(typed)
        if not re.fullmatch(r"\w{1,60}", name):
            raise UserError(say("file.bad_key", key=key, typed=printable(typed, 60)))
        if name in plain:
            raise UserError(say("file.key_twice", key=key, name=name))
        plain[name] = value
    return plain
