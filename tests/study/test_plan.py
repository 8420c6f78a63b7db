from collections import Counter
from itertools import pairwise
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from anywheel_protocol import UserError
from anywheel_study.plan import Participant, balanced_square, order_for, steps_for
from anywheel_study.study_file import EXAMPLE, Condition, Study, parse_study


@given(st.integers(2, 15))
def test_each_condition_comes_equally_often_in_each_place_and_after_each_other(count):
    rows = balanced_square(count)
    times = 2 if count % 2 else 1
    assert len(rows) == count * times
    assert all(sorted(row) == list(range(count)) for row in rows)
    for column in zip(*rows, strict=True):
        assert Counter(column) == dict.fromkeys(range(count), times)
    pairs = Counter(pair for row in rows for pair in pairwise(row))
    assert len(pairs) == count * (count - 1) and set(pairs.values()) == {times}


@given(st.integers(1, 6), st.integers(1, 9000))
def test_any_run_of_participants_as_long_as_the_square_uses_every_row(count, first):
    study = Study("s", [Condition(str(number), "phone") for number in range(count)])
    rows = balanced_square(count)
    orders = [order_for(study, Participant(first + later)) for later in range(len(rows))]
    assert sorted([int(condition.name) for condition in order] for order in orders) == sorted(rows)


def test_each_condition_has_its_practice_first_and_a_questionnaire_at_both_ends():
    study = parse_study(EXAMPLE.read_text("utf-8"), Path("study.toml"))
    steps = steps_for(study, Participant(2))
    assert [step.name for step in steps[:9]] == [
        "sickness-phone-before.json",
        *(f"0{number}-phone-lane-keeping" for number in (1, 2, 3)),
        *(f"0{number}-phone-braking" for number in (4, 5)),
        "sickness-phone-after.json",
        "sickness-keyboard-before.json",
        "06-keyboard-lane-keeping",
    ]
    runs = [(trial.practice, trial.repeat) for trial in steps[1:6]]
    assert runs == [(True, 1), (False, 1), (False, 2), (True, 1), (False, 1)]


@pytest.mark.parametrize("typed", ["P07", "p7", " 7 ", "P-007"])
def test_one_code_has_one_spelling(typed):
    assert str(Participant.parse(typed)) == "P07"


@pytest.mark.parametrize("typed", ["Alice", "ana1", "JS01", "P01 Smith", "../P01", "P00", "", "P19870412"])
def test_names_initials_and_dates_are_refused(typed):
    with pytest.raises(UserError, match="never a name"):
        Participant.parse(typed)
