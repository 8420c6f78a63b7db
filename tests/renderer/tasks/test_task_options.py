"""What `--task-option` and `--simulate` accept."""

import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from anywheel_protocol import UserError
from anywheel_protocol.trial import TASKS
from anywheel_renderer.drive.tasks.settings import Flaws, parse_flaws, parse_task_options, split_pairs

KEYS = st.sampled_from(["seed", "hold_speed", "speed_kmh", "seconds", "signs", "ramp_m", "runs", "signals"])
VALUES = st.text() | st.floats().map(str) | st.integers().map(str)


def typed(task, pairs):
    return parse_task_options(task, split_pairs(pairs))


def test_options_are_read_as_people_type_them():
    assert typed("lane-change", [" Lane-Width-M = 3,775", "hold_speed=False", "signs=6.0"]) == {
        "seed": 1,
        "hold_speed": False,
        "speed_kmh": 60.0,
        "signs": 6,
        "ramp_m": 10.0,
        "lane_width_m": 3.775,
    }


@pytest.mark.parametrize(
    ("pair", "message"),
    [
        ("signs", "KEY=VALUE"),
        ("runs=2", "Its options are: seed"),
        ("signs=19", "a whole number from 1 to 18"),
        ("ramp_m=nan", "a number from 1 to 100"),
        ("hold_speed=maybe", "true or false"),
    ],
)
def test_a_wrong_option_is_explained(pair, message):
    with pytest.raises(UserError, match=message):
        typed("lane-change", [pair])


@given(st.sampled_from(TASKS), st.lists(st.text() | st.builds("{}={}".format, KEYS, VALUES), max_size=2))
def test_any_options_are_refused_or_read_back_the_same(task, pairs):
    try:
        options = typed(task, pairs)
    except UserError:
        return
    assert typed(task, [f"{key}={value}" for key, value in options.items()]) == options


@given(st.floats(0, 1), st.floats(0, 5), st.integers(0, 2**32))
def test_flaws_are_read_back(noise, delay_s, seed):
    assert parse_flaws(f"{noise}, {delay_s},{seed}") == Flaws(noise, delay_s, seed)


@given(st.lists(VALUES, max_size=4).map(",".join))
def test_any_flaws_are_refused_or_in_range(text):
    with contextlib.suppress(UserError):
        flaws = parse_flaws(text)
        assert 0 <= flaws.noise <= 1
        assert 0 <= flaws.delay_s <= 5
