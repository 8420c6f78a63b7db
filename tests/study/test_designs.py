"""Groups, factors, labels and exclusions, from the study file to what each participant drives."""

import os
from collections import Counter
from pathlib import Path

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from anywheel_hub.settings import Settings
from anywheel_protocol import UserError
from anywheel_renderer.drive.drive import Drive
from anywheel_renderer.drive.tasks.lane_change import LaneChange
from anywheel_renderer.drive.tasks.settings import LaneChangeSettings, parse_task_options
from anywheel_study.biases import biases_in
from anywheel_study.exclusions import exclude, include_again, read_exclusions
from anywheel_study.folder import Folder
from anywheel_study.plan import Participant, Trial, group_for, order_for, steps_for
from anywheel_study.rehearsal import scripted_shaping, usual_count
from anywheel_study.simulator import Checked, Simulator
from anywheel_study.study_file import EXAMPLE, parse_study
from checks.studies import EXAMPLES, MEASURES
from tests.study.test_folder import do
from tests.study.test_study_file import VALUES, change_one_value, read_or_refuse

MIXED = """
name = "Age and load"
design = "mixed"
between = "Age"
practice = 0
weather = "rain"
score_from_s = 5
measures = ["mine.py"]
condition = [
  { name = "a", device = "phone", factors = { age = "young", load = 0 } },
  { name = "b", device = "phone", factors = { Load = 2, age = "Young" }, secondary = { name = "drt" } },
  { name = "c", device = "phone", factors = { age = "old", load = 0 }, weather = "fog", instructions = "Count." },
  { name = "d", device = "phone", factors = { age = "old", load = 2 }, options = { speed_kmh = 90, Fast-bends = { seconds = 9 } } },
]
task = [
  { name = "lane-keeping", options = { seconds = 30 } },
  { name = "lane-keeping", label = "Fast bends", options = { speed_kmh = 80 }, weather = "clear", score_from_s = 0 },
  { scenario = "lab/mine.xosc" },
]
"""  # noqa: E501
PATH = Path("mine.toml")


def parse(text=MIXED):
    return parse_study(text, PATH)


def names(study, number):
    return "".join(condition.name for condition in order_for(study, Participant(number)))


def test_groups_take_turns_and_each_has_its_own_balanced_orders():
    assert [names(parse(), number) for number in range(1, 6)] == ["ab", "cd", "ba", "dc", "ab"]
    assert [group_for(parse(), Participant(number)) for number in (1, 2)] == ["young", "old"]


def test_between_groups_each_drives_one_condition_and_a_rehearsal_has_two_in_each():
    study = parse(MIXED.replace('"mixed"\nbetween = "Age"', '"between"'))
    driven = Counter(names(study, number + 1) for number in range(usual_count(study)))
    assert driven == dict.fromkeys("abcd", 2)


def test_a_task_comes_again_under_its_label_and_a_scenario_is_named_after_its_file():
    trials = [step.name for step in steps_for(parse(), Participant(1)) if isinstance(step, Trial)]
    assert trials[:3] == ["01-a-lane-keeping", "02-a-fast-bends", "03-a-mine"]


def test_a_condition_overrules_a_task_which_overrules_the_study(tmp_path):
    study = parse()
    a, b, c, d = (
        [Simulator([], [], tmp_path).spec(study, task, condition) for task in study.tasks]
        for condition in study.conditions
    )
    assert [spec.weather for spec in (*a, *c)] == ["rain", "clear", "rain", "fog", "fog", "fog"]
    assert [spec.task_options for spec in d[:2]] == [{"seconds": s, "speed_kmh": 90} for s in (30, 9)]
    assert (a[0].secondary, b[0].secondary.name) == (None, "drt")
    assert (a[2].task, a[2].scenario) == ("scenario", str(tmp_path / "lab/mine.xosc"))
    assert [study.scored_from_s(task) for task in study.tasks] == [5, 0, 5]


@pytest.mark.parametrize(
    ("right", "wrong", "message"),
    [
        ('between = "Age"', "", 'names the one that divides.*between = "age"'),
        ('between = "Age"', 'between = "sex"', "between is 'sex', but must be one of age, load"),
        ('design = "mixed"', "", 'goes only with design = "mixed"'),
        ('"old", load = 2', '"old", load = 3', 'no condition has factors = { age = "young", load = "3" }'),
        ('"old", load = 2', '"old", load = 0', "same levels as 'c'"),
        ('"old", load = 2', '"old"', r"condition\[3\].factors must name the same"),
        ('"young", load = 0', '"young", load = 0, sex = "f"', "more than 2 factors"),
        ("Fast-bends =", "slow =", "must be named after a task: one of lane_keeping, fast_bends, mine"),
        ('label = "Fast bends"', 'label = "Lane keeping"', "its own label"),
        ('label = "Fast bends"', 'label = "Sickness"', "Choose another"),
        ("{ scenario", '{ name = "braking", scenario', "both a name and a scenario"),
        ('"Count."', f'"{"Count. " * 60}"', "instructions must be plain text of up to 400"),
        ("mine.py", "mine.R", "must list Python files"),
    ],
)
def test_a_mistake_in_a_design_is_named_with_its_cure(right, wrong, message):
    with pytest.raises(UserError, match=f"^mine.toml: .*{message}"):
        parse(MIXED.replace(right, wrong))


@given(st.data(), VALUES)
def test_any_value_in_a_design_gives_a_study_or_a_message(data, value):
    read_or_refuse(change_one_value(MIXED, data, value))


def test_an_excluded_participant_is_not_resumed_and_their_order_is_refilled(tmp_path):
    folder = Folder(tmp_path, parse())
    for number in (1, 2, 3):
        do(folder, number)
    do(folder, 4, steps=2)
    exclude(tmp_path, Participant(4), "Felt\nsick")
    assert read_exclusions(tmp_path) == {"P04": "Felt sick"}
    assert (folder.unfinished(), folder.next_participant()) == ([], Participant(8))
    include_again(tmp_path, Participant(4))
    assert folder.next_participant() == Participant(4)


def test_a_named_group_gets_its_least_used_order(tmp_path):
    folder, codes = Folder(tmp_path, parse()), []
    for group in ("old", "old", "young", "young", "old"):
        codes.append(folder.next_participant(group).number)
        do(folder, codes[-1])
    assert [names(parse(), number) for number in codes] == ["cd", "dc", "ab", "ba", "dc"]


def test_an_exclusion_needs_results_and_a_reason_and_a_damaged_list_is_never_ignored(tmp_path):
    (tmp_path / "P01").mkdir()
    for number, reason, message in ((2, "Sick", "no results of P02"), (1, " ", "--reason")):
        with pytest.raises(UserError, match=message):
            exclude(tmp_path, Participant(number), reason)
    (tmp_path / "exclusions.json").write_text('{"reasons": ')
    with pytest.raises(UserError, match="not known who is excluded"):
        read_exclusions(tmp_path)


def test_a_labs_measures_are_copied_unless_the_copy_was_edited_since(tmp_path):
    source, copy = tmp_path / "mine.py", tmp_path / "measures/mine.py"
    for path, text, changed_s, kept in ((source, "a", 1, "a"), (copy, "b", 2, "b"), (source, "c", 3, "c")):
        path.write_text(text)
        os.utime(path, (changed_s, changed_s))
        Folder(tmp_path, parse()).keep_measures([source])
        assert copy.read_text() == kept


def warnings(text):
    study = parse(text)
    checked = {
        (task.title, one.name): Checked(task_options=parse_task_options(task.name, one.options_for(task)))
        for task in study.tasks
        for one in study.conditions
    }
    return " ".join(biases_in(study, checked))


def two_conditions(task, first='device = "phone"'):
    return f"""
        name = "s"
        condition = [{{ name = "a", {first} }}, {{ name = "b", device = "phone" }}]
        task = [{{ {task} }}]
    """


@pytest.mark.parametrize("signs", range(1, 19))
def test_unequal_lanes_are_warned_of_just_where_the_seed_changes_them(signs):
    courses = [LaneChange(LaneChangeSettings(seed=seed, signs=signs), None, 0) for seed in range(30)]
    lanes = {sum(abs(sign.to_lane - sign.from_lane) for sign in course.signs) for course in courses}
    task = f'name = "lane-change", options = {{ signs = {signs} }}'
    assert ("more lanes to cross" in warnings(two_conditions(task))) == (len(lanes) > 1)


def test_a_scenario_that_undoes_a_conditions_weather_is_warned_of():
    study = parse_study(two_conditions('scenario = "m.toml"', 'device = "phone", weather = "fog"'), EXAMPLE)
    checked = {("m", "a"): Checked(changes=["time"]), ("m", "b"): Checked(changes=["weather"])}
    (warning,) = biases_in(study, checked)
    assert warning.startswith("m changes weather by itself, so in b ")


def test_the_other_biases_are_warned_of_and_the_template_has_none():
    same_signs = 'name = "lane-change", options = { signs = 3, seed = 4 }'
    assert not warnings(two_conditions(same_signs))
    assert "more lanes" in warnings(two_conditions(same_signs, 'device = "phone", options = { signs = 6 }'))
    assert "a has the steering assist on" in warnings(two_conditions('name = "braking"', 'device = "wheel"'))
    assert "lasts about 180 s" in warnings(two_conditions('name = "lane-keeping", score_from_s = 200'))
    assert not warnings(EXAMPLE.read_text("utf-8").replace('"phone"', '"wheel"'))


def test_the_template_hides_what_would_unblind_and_scores_after_the_start(tmp_path):
    study = parse(EXAMPLE.read_text("utf-8"))
    spec = Simulator([], [], tmp_path).spec(study, study.tasks[0], study.conditions[0])
    assert not (spec.show_device or spec.show_count or spec.show_map or spec.show_arrows)
    assert not any(condition.assists.steering_assist for condition in study.conditions)
    assert study.scored_from_s(study.tasks[0]) == 10


def test_a_rehearsal_has_the_devices_own_shaping_under_the_conditions():
    first = 'device = "keyboard", shaping = { pedal_ramp_per_s = 1, delay_ms = 200, invert = true }'
    condition = parse(two_conditions('name = "braking"', first)).conditions[0]
    shaping = scripted_shaping(condition, msgspec.to_builtins(Settings().shapings()))
    assert {"steer_ramp_per_s": 3, "pedal_ramp_per_s": 1, "delay_ms": 200}.items() <= shaping.items()
    assert not {"keys", "invert"} & shaping.keys()


@pytest.mark.parametrize("name", MEASURES)
def test_an_example_is_short_and_has_no_assist_that_would_bias_it(name):
    text = (EXAMPLES / name).read_text("utf-8")
    assert len(text.splitlines()) < 40
    assert not any(condition.assists.steering_assist for condition in parse(text).conditions)


def test_a_labs_instructions_replace_the_tasks_and_a_conditions_follow():
    def shown(**instructions):
        return Drive("course", task="braking", **instructions).mode.display().card.body

    assert shown(more_instructions="Count aloud.") == f"{shown()} Count aloud."
    assert shown(instructions="Stop at red.", more_instructions="Count aloud.") == "Stop at red. Count aloud."
