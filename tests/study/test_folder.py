import json
from pathlib import Path

import pytest

from anywheel_protocol import UserError
from anywheel_study.checks import origin_of
from anywheel_study.folder import claim
from anywheel_study.plan import Participant, Trial
from anywheel_study.simulator import Simulator
from anywheel_study.study_file import EXAMPLE, parse_study

TEXT = EXAMPLE.read_text("utf-8")


def adopt(tmp_path, text=TEXT, simulated=False):
    study = parse_study(text, Path("mine.toml"))
    with claim(tmp_path / "results", study) as folder:
        origin = origin_of(study, Simulator([], [], tmp_path), simulated)
        folder.adopt(text, EXAMPLE, origin)
        return folder


def do(folder, number, steps=None):
    for step in folder.steps_left(Participant(number))[:steps]:
        path = folder.place(step) / "result.json" if isinstance(step, Trial) else folder.place(step)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch()


def test_the_next_participant_is_the_unfinished_one_or_else_a_new_one(tmp_path):
    folder = adopt(tmp_path)
    assert folder.next_participant() == Participant(1)
    do(folder, 1, steps=3)
    assert folder.next_participant() == Participant(1)
    do(folder, 2)
    assert folder.next_participant() == Participant(3)


def test_a_file_may_change_freely_until_there_are_results(tmp_path):
    adopt(tmp_path)
    changed = TEXT.replace("repeats = 2", "repeats = 3")
    assert (adopt(tmp_path, changed).path / "study.toml").read_text("utf-8") == changed


def test_a_change_after_that_is_explained_and_a_comment_is_not_a_change(tmp_path):
    do(adopt(tmp_path), 1, steps=1)
    kept = adopt(tmp_path, "# Room 4\n" + TEXT).path / "study.toml"
    with pytest.raises(UserError, match=r"condition\[1\].shaping.dead_zone was 0.02, and is now 0.2"):
        adopt(tmp_path, TEXT.replace("dead_zone = 0.02", "dead_zone = 0.2"))
    assert kept.read_text("utf-8") == TEXT


def test_a_key_that_a_later_release_added_is_not_a_change(tmp_path):
    do(adopt(tmp_path), 1, steps=1)
    marker = tmp_path / "results/origin.json"
    older = json.loads(marker.read_bytes())
    del older["design"]["condition"][0]["vignette"]
    marker.write_text(json.dumps(older))
    assert adopt(tmp_path).next_participant() == Participant(1)


def test_an_edited_car_is_a_change(tmp_path):
    text = TEXT.replace('car = "sport"', 'car = "van.toml"')
    (tmp_path / "van.toml").write_text("wheelbase_m = 3")
    do(adopt(tmp_path, text), 1, steps=1)
    (tmp_path / "van.toml").write_text("wheelbase_m = 4")
    with pytest.raises(UserError, match=r"van\.toml was edited"):
        adopt(tmp_path, text)


@pytest.mark.parametrize("simulated", [True, False])
def test_real_and_simulated_results_are_never_mixed(tmp_path, simulated):
    do(adopt(tmp_path, simulated=simulated), 1, steps=1)
    with pytest.raises(UserError, match="never mixed"):
        adopt(tmp_path, simulated=not simulated)
