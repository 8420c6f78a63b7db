"""A short study between groups, on a lab's own scenario, from its file to a report in Spanish."""

import json
import shutil

import pytest

from checks.studies import EXAMPLES, replays
from tests.rigs.processes import free_port
from tests.rigs.simulator import run_anywheel
from tests.rigs.study_results import table, words

STUDY = """
name = "Groups"
design = "between"
measures = ["closest_gap.py"]
practice = 0
questionnaire = false
task = [{ scenario = "lead-stops.xosc" }]
condition = [
    { name = "Keys", device = "keyboard", options = { Deceleration = 3 }, weather = "rain" },
    { name = "Wheel", device = "wheel" },
]
"""


@pytest.mark.long
def test_a_group_is_chosen_someone_is_excluded_and_the_scenario_may_not_change(tmp_path):
    shutil.copytree(EXAMPLES / "own-scenario", tmp_path, dirs_exist_ok=True)
    (tmp_path / "study.toml").write_text(STUDY)
    results = tmp_path / "study-simulated"
    rehearse = ("study", "run", "study.toml", "--simulate", "--bind", "127.0.0.1", "--port", free_port())
    for group, code in (("wheel", "P02"), ("keys", "P03")):
        done = run_anywheel(tmp_path, *rehearse, "--group", group)
        assert f"{code} has finished" in done.stdout, done.stderr
    assert "Warning: Wheel has the steering assist on" in done.stdout
    trial = results / "P03/01-keys-lead-stops"
    settings = json.loads((trial / "settings.json").read_bytes())
    assert (settings["shaping"]["steer_ramp_per_s"], settings["task_options"]["Deceleration"]) == (3, "3")
    assert replays(trial)

    assert run_anywheel(tmp_path, "study", "exclude", results, "p2", "--reason", "Mareo").returncode == 0
    reported = run_anywheel(tmp_path, "study", "report", results, "--language", "es")
    assert "Excluidos: P02" in reported.stdout, reported.stderr
    assert "P02 (Mareo)" in words(results, "methods") and "tiempo lluvia" in words(results, "methods")
    gaps = table(results, measure="closest_gap")
    assert [(row["analysed"], float(row["value"]) > 0) for row in gaps] == [("FALSE", True), ("TRUE", True)]

    road = tmp_path / "road.xodr"
    road.write_text(road.read_text().replace("0.001", "0.002"))
    assert "road.xodr was edited" in run_anywheel(tmp_path, *rehearse).stderr
