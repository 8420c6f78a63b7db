"""A program that was written against the release keeps working."""

import importlib

import pytest

from tests.released import observations
from tests.released.frozen import differences, frozen
from tests.released.interface import describe_name
from tests.rigs.processes import Hub


def newly_required(then, now, path=""):
    """The parameters that an old call would now lack."""
    if not isinstance(then, dict) or not isinstance(now, dict):
        return []
    added = [
        key for key in now.keys() - then.keys() if isinstance(now[key], dict) and now[key].get("required")
    ]
    deeper = [line for key in then for line in newly_required(then[key], now.get(key), f"{path}/{key}")]
    return [f"{path}/{key} is new, and required" for key in added] + deeper


def test_every_command_keeps_its_flags_choices_and_defaults(tmp_path):
    then, now = frozen("commands"), observations.commands(tmp_path)
    assert then["drive"]["--seats"].pop("max") <= now["drive"]["--seats"]["max"]  # a range may widen
    assert differences(then, now) + newly_required(then, now) == []


@pytest.mark.parametrize("module", frozen("names"))
def test_every_offered_name_is_still_there_and_takes_the_same_call(module):
    then, imported = frozen("names")[module], importlib.import_module(module)
    now = {name: describe_name(getattr(imported, name)) for name in then if hasattr(imported, name)}
    assert differences(then, now) + newly_required(then, now) == []


def test_the_hub_keeps_its_routes_commands_and_fields(folder):
    with Hub(env={"ANYWHEEL_CONFIG_DIR": str(folder / "settings")}) as hub:
        assert differences(frozen("pages"), observations.pages(hub, frozen("settings")["host_key"])) == []
        assert differences(frozen("messages"), observations.messages(hub)) == []
