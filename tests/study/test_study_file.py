import contextlib
import tomllib
from pathlib import Path

import pytest
import tomlkit
from hypothesis import given
from hypothesis import strategies as st

from anywheel.study_services import fit_shaping
from anywheel_protocol import UserError
from anywheel_study.plan import Participant, steps_for
from anywheel_study.study_file import EXAMPLE, parse_study, write_example

TEXT = EXAMPLE.read_text("utf-8")
PATH = Path("mine.toml")

VALUES = st.recursive(
    st.booleans() | st.integers() | st.floats() | st.dates() | st.text(st.characters(codec="utf-8")),
    lambda inner: (
        st.lists(inner, max_size=2) | st.dictionaries(st.text("abc _=", max_size=3), inner, max_size=2)
    ),
    max_leaves=3,
)


def tables(table):
    yield table
    for value in table.values():
        for item in value if isinstance(value, list) else [value]:
            if isinstance(item, dict):
                yield from tables(item)


def read_or_refuse(text):
    try:
        study = parse_study(text, PATH)
    except UserError as error:
        assert str(error).startswith("mine.toml: ") and "\x1b" not in str(error)
        return
    names = [step.name for step in steps_for(study, Participant(1))]
    assert len(set(names)) == len(names) and not set("".join(names)) & set('/\\:*?"<>| ')
    for condition in study.conditions:
        with contextlib.suppress(UserError):
            assert fit_shaping(condition.kind, condition.shaping).keys() == condition.shaping.keys()


def change_one_value(text, data, value):
    document = tomllib.loads(text)
    table = data.draw(st.sampled_from(list(tables(document))))
    table[data.draw(st.sampled_from(list(table)))] = value
    return tomlkit.dumps(document)


@given(st.data(), VALUES)
def test_any_value_in_any_place_gives_a_study_or_a_message(data, value):
    read_or_refuse(change_one_value(TEXT, data, value))


@given(st.integers(0, len(TEXT)), st.integers(0, 40), st.text(max_size=10))
def test_any_slip_of_the_keyboard_gives_a_study_or_a_message(at, cut, typed):
    read_or_refuse(TEXT[:at] + typed + TEXT[at + cut :])


@pytest.mark.parametrize(
    ("right", "wrong", "message"),
    [
        ('device = "phone"', 'device = "fone"', r"condition\[1\].device is 'fone'.*keyboard, phone"),
        ('device = "phone"', 'device = "vr"', 'Add camera = "vr"'),
        ('device = "phone"', 'devise = "phone"', r"Did you mean condition\[1\].device"),
        ('name = "Phone"', 'name = "KEYBOARD!"', "its own name"),
        ('name = "braking"', 'name = "parking"', r"task\[1\].name.*lane-keeping, lane-change"),
        ('name = "braking"', 'name = "lane keeping"', "List each task once"),
        ("repeats = 2", "repeats = 0", "repeats is 0.*from 1 to 50"),
        ("seconds = 60", "seconds = [60]", "options.seconds must be one number"),
    ],
)
def test_a_mistake_is_named_with_what_is_allowed(right, wrong, message):
    with pytest.raises(UserError, match=f"^mine.toml: .*{message}"):
        parse_study(TEXT.replace(right, wrong), PATH)


def test_other_spellings_mean_the_same():
    text = TEXT.replace('"phone"', '"Micro:bit"').replace("dead_zone = 0.02", 'Dead-Zone = "0,02"')
    condition = parse_study(text, PATH).conditions[1]
    assert condition.kind == "microbit"
    assert fit_shaping(condition.kind, condition.shaping) == {"dead_zone": 0.02, "curve": 1.0}


def test_a_new_study_never_replaces_a_file(tmp_path):
    (tmp_path / "mine.toml").write_text("mine")
    with pytest.raises(UserError, match="already exists"):
        write_example(tmp_path / "mine.toml")
    assert (tmp_path / "mine.toml").read_text() == "mine"
