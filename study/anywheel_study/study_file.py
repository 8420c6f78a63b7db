"""The study file: what is compared, on which tasks, and how often."""

import math
import re
import unicodedata
from pathlib import Path
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct, field

from anywheel_plumbing.text import printable
from anywheel_plumbing.toml_files import parse_toml
from anywheel_plumbing.typed_values import plain_word
from anywheel_protocol import UserError
from anywheel_protocol.outputs import save_output
from anywheel_protocol.trial import TASKS
from anywheel_study.phrases import say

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
}
_OTHER_SPELLINGS = {"micro:bit": "microbit", "micro_bit": "microbit", "xr": "vr"}
_LONGEST_NAME = 40

Practice = Annotated[int, Meta(ge=0, le=20)]
Repeats = Annotated[int, Meta(ge=1, le=50)]


class Assists(Struct, frozen=True):
    anti_lock: bool = True
    traction_control: bool = True
    steering_assist: bool = True


class ScriptedDriver(Struct, frozen=True):
    """Stands in for the participant in a rehearsal."""

    noise: Annotated[float, Meta(ge=0, le=0.5)] = 0.005  # a share of full lock
    delay_s: Annotated[float, Meta(ge=0, le=2)] = 0.1


class Condition(Struct):
    name: str
    device: str
    device_name: str = ""
    camera: Literal["chase", "cockpit", "vr"] = "cockpit"
    car: str = "sport"
    vignette: bool = True
    assists: Assists = Assists()
    shaping: dict[str, Any] = {}
    simulated: ScriptedDriver = ScriptedDriver()

    @property
    def kind(self) -> str:
        return DEVICES[self.device]

    @property
    def slug(self) -> str:
        """The name as every file system takes it."""
        return re.sub(r"[\W_]+", "-", unicodedata.normalize("NFC", self.name).casefold()).strip("-")


class Task(Struct):
    name: str
    options: dict[str, Any] = {}
    practice: Practice | None = None
    repeats: Repeats | None = None
    world: str = ""
    at: str = ""
    left_hand: bool = False


class Study(Struct):
    name: str
    conditions: list[Condition] = field(name="condition", default_factory=list)
    tasks: list[Task] = field(name="task", default_factory=list)
    practice: Practice = 1
    repeats: Repeats = 1
    questionnaire: bool = True
    version: Literal[1] = 1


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
        for number, condition in enumerate(study.conditions):
            _tidy_condition(condition, f"condition[{number}]", study.conditions[:number])
        for number, task in enumerate(study.tasks):
            _tidy_task(task, f"task[{number}]", study.tasks[:number])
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


def _tidy_task(task: Task, key: str, earlier: list[Task]) -> None:
    task.name = _choose(task.name, list(TASKS), f"{key}.name")
    if any(task.name == other.name for other in earlier):
        raise UserError(say("file.task_twice", key=key, name=task.name))
    if printable(task.world + task.at) != task.world + task.at:
        raise UserError(say("file.bad_place", key=key))
    task.options = _plain_keys(task.options, f"{key}.options")
    for name, value in task.options.items():
        is_text = isinstance(value, str) and printable(value, 100) == value
        if not (is_text or isinstance(value, int) or (isinstance(value, float) and math.isfinite(value))):
            raise UserError(say("file.bad_option", key=key, name=name))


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
