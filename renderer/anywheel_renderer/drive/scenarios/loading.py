"""Finds the scenario that a drive names, and gives its file to the reader of that format."""

from importlib import import_module
from pathlib import Path

from anywheel_protocol import UserError
from anywheel_protocol.drive_spec import DriveSpec
from anywheel_renderer.drive.scenarios.model import Scenario
from anywheel_renderer.phrases import say

READERS = {".toml": "toml_reader"}
"""By suffix, the module in this package that has `read(path: Path, spec: DriveSpec) -> Scenario`."""
READY = Path(__file__).with_name("ready")


def scenario_file(spec: DriveSpec) -> Path:
    return Path(spec.scenario).expanduser() if spec.scenario else READY / f"{spec.task}.toml"


def load_scenario(spec: DriveSpec) -> Scenario:
    """With the options in `spec.task_options`, which may be as they were typed."""
    path = scenario_file(spec)
    if (reader := READERS.get(path.suffix.lower())) is None:
        raise UserError(say("scenario.unknown_format", path=path, suffixes=", ".join(READERS)))
    scenario: Scenario = import_module(f"{__package__}.{reader}").read(path, spec)
    return scenario
