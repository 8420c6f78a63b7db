"""Scenes write the columns and keys that the release wrote, and the autopilot drives as it did."""

import pytest

from tests.released import observations
from tests.released.frozen import differences, frozen


@pytest.mark.parametrize("world", frozen("autopilot"))
def test_the_autopilot_takes_the_same_path_at_the_same_speed(folder, idle_hub, world):
    now = observations.autopilot(folder, idle_hub, world)
    assert differences(frozen("autopilot")[world], now, within=0.1) == []


@pytest.mark.parametrize("scene", frozen("scenes"))
def test_a_scene_keeps_its_columns_and_stats(folder, idle_hub, scene):
    assert differences(frozen("scenes")[scene], observations.outputs(folder, idle_hub, scene)) == []


def test_a_task_keeps_its_columns_and_stats(folder, idle_hub):
    assert differences(frozen("task"), observations.task(folder, idle_hub)) == []


def test_a_robots_program_still_runs_to_its_end(folder, idle_hub):
    assert differences(frozen("rover"), observations.rover(folder, idle_hub)) == []
