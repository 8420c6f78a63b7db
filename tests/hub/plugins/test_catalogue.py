"""Which plug-ins are found, and that ours cannot be lost or displaced."""

import math
import tomllib
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from anywheel_hub.plugins import catalogue
from anywheel_hub.plugins.samples import as_sample
from anywheel_plumbing.plugins import find_plugins
from anywheel_protocol import codec
from anywheel_protocol.plugins import Controls
from tests.rigs.plugins import install

PROJECT = Path(__file__).parents[3]


@pytest.mark.parametrize("role", catalogue.ROLES)
def test_ours_are_entry_points_of_both_packages_and_load(role):
    for folder in (PROJECT, PROJECT / "hub"):
        project = tomllib.loads((folder / "pyproject.toml").read_text("utf-8"))["project"]
        assert project["entry-points"][f"anywheel.{role}s"] == catalogue.OURS[role]
    for plugin in catalogue.ours(role).plugins.values():
        assert callable(
            plugin.load() if catalogue.is_built_in(plugin) else catalogue.load_class(role, plugin)
        )


def test_ours_outlast_stale_metadata_and_a_stranger_of_the_same_name(tmp_path, monkeypatch):
    install(tmp_path, "anywheel", sources={"serial": "moved:away", "retired": "moved:away"})
    inside = catalogue.OURS["source"]["phones"]
    install(tmp_path, "stranger", sources={"Serial": "Steady", "inside": inside})
    monkeypatch.syspath_prepend(tmp_path)
    found = catalogue.installed("source")
    assert catalogue.ours("source").plugins.items() <= found.plugins.items()
    assert "retired" not in found.plugins
    assert not catalogue.is_built_in(found.plugins["inside"])
    assert [(plugin.name, plugin.package) for plugin, _ in found.ignored] == [("serial", "stranger")]


def test_a_damaged_package_and_a_second_owner_are_named_and_hide_no_other(tmp_path, monkeypatch):
    for package in ("alpha", "beta", "damaged"):
        install(tmp_path, package, things={"lamp": "Log"})
    (tmp_path / "damaged-1.0.dist-info/entry_points.txt").write_text("[anywheel.things]\nno target")
    monkeypatch.syspath_prepend(tmp_path)
    found = find_plugins("anywheel.things", {})
    assert found.plugins["lamp"].package == "alpha"
    reasons = {plugin.package: reason for plugin, reason in found.ignored}
    assert "alpha already has" in reasons["beta"] and "cannot be read" in reasons["damaged"]


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.floats(), st.lists(st.text()), st.dictionaries(st.text(), st.floats()), st.text(st.characters()))
def test_any_controls_become_a_valid_sample_or_a_warning(steer, held, channels, device):
    warnings = []
    controls = Controls(steer=steer, held=held, channels=channels, device=device)
    sample = as_sample("plugin", 1, controls, warnings.append)
    if math.isfinite(steer):
        assert codec.decode_request(codec.encode(sample)).x == steer
    else:
        assert sample is None and "steer" in warnings[0]
