"""Finds the scenario that a drive names, and gives its file to the reader of that format."""

from dataclasses import replace
from importlib import import_module
from pathlib import Path

from msgspec import structs

from anywheel_plumbing.typed_values import plain_word, to_struct
from anywheel_protocol import UserError
from anywheel_protocol.drive_spec import OWN_COURSE, DriveSpec
from anywheel_renderer.drive.scenarios.model import Scenario
from anywheel_renderer.drive.scenarios.run import Run
from anywheel_renderer.drive.tasks.settings import TaskSettings
from anywheel_renderer.drive.worlds import world_for
from anywheel_renderer.phrases import say
from anywheel_renderer.physics.spec import CarSpec
from anywheel_renderer.world.weather import Weather

READERS = {".toml": "toml_reader", ".xosc": "xosc.reader"}
"""By suffix, the module in this package that has `read(path: Path, spec: DriveSpec) -> Scenario`."""
READY = Path(__file__).with_name("ready")


def scenario_file(spec: DriveSpec) -> Path:
    return Path(spec.scenario).expanduser() if spec.scenario else READY / f"{spec.task}.toml"


def load_scenario(spec: DriveSpec) -> Scenario:
    """With the options in `spec.task_options`, which may be as they were typed. Each scenario has a seed."""
    path = scenario_file(spec)
    if (reader := READERS.get(path.suffix.lower())) is None:
        raise UserError(say("scenario.unknown_format", path=path, suffixes=", ".join(READERS)))
    try:
        scenario: Scenario = import_module(f"{__package__}.{reader}").read(path, spec)
    except UserError as error:  # a ready task is known by its name
        raise error if spec.scenario else UserError(str(error).replace(str(path), path.stem)) from None
    return replace(scenario, options={"seed": seed_of(spec), **scenario.options})


def seed_of(spec: DriveSpec) -> int:
    given = {name: value for name, value in spec.task_options.items() if plain_word(name) == "seed"}
    return to_struct(given, TaskSettings).seed


def road_of(scenario: Scenario, spec: DriveSpec) -> DriveSpec:
    """The spec with the scenario's world, unless it names another."""
    return spec if spec.world != OWN_COURSE else structs.replace(spec, world=scenario.world)


def set_up_run(spec: DriveSpec, car: CarSpec | None, *, quiet: bool) -> Run:
    """With no car, the scenario drives the participant's too."""
    scenario = load_scenario(spec)
    scenario = replace(scenario, at=spec.at or scenario.at)
    world = world_for(road_of(scenario, spec), quiet=quiet)
    weather = Weather.named(spec.time, spec.weather, spec.visibility_m)
    weather = structs.replace(weather, changeable=scenario.changes_weather)
    size_m = (car.body.length_m, car.body.width_m, car.body.height_m) if car else None
    try:
        return Run(scenario, world, seed=seed_of(spec), weather=weather, car_m=size_m)
    except UserError as error:
        raise UserError(f"{scenario_file(spec)}: {error}") from None
