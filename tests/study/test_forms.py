"""A study's own questionnaires: their files, their scores and their place in the plan."""

from pathlib import Path
from urllib.parse import urlencode

import msgspec
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from tomlkit import dumps

from anywheel_protocol import UserError
from anywheel_study.asking import Asker
from anywheel_study.plan import Participant, PlannedForm, steps_for
from anywheel_study.questionnaires.answers import FilledForm, fits, invent_answers, read_answers, read_fields
from anywheel_study.questionnaires.choice import Chosen, load_form, load_forms
from anywheel_study.questionnaires.form import in_language, parse_form
from anywheel_study.questionnaires.preview import EXAMPLE
from anywheel_study.questionnaires.scores import answer_rows, check_filled, form_scores, score_form
from anywheel_study.study_file import parse_study

TLX = load_form(Chosen("nasa-tlx"), Path())
OWN = load_form(Chosen(file=EXAMPLE.name), EXAMPLE.parent)
SCALES = ("mental", "physical", "temporal", "performance", "effort", "frustration")
COMPLETE = {"obeyed": 0, "fought": 0, "safe": 0, "speed": "50"}

STUDY = """
name = "Forms"
questionnaires = [
    { use = "NASA TLX" },
    { use = "nasa-tlx", when = "before-condition" },
    { file = "Who you are.toml", when = "before-study" },
    { file = "each.toml", when = "after-trial" },
    { file = "last.toml", when = "after-study" },
]
condition = [{ name = "a", device = "phone" }, { name = "b", device = "phone" }]
task = [{ name = "braking" }]
"""


def form_of(*items, **more):
    named = [{"name": f"q{number}", "text": "?"} | item for number, item in enumerate(items)]
    return parse_form(dumps({"title": "T", "item": named} | more), Path("mine.toml"))


def sent(form, **typed):
    return read_answers(form, read_fields(urlencode(typed, doseq=True).encode()))


def test_tlx_has_six_scales_of_21_points_and_its_raw_score_is_their_mean():
    assert {item.name: item.points for item in TLX.items} == {name: [*range(0, 101, 5)] for name in SCALES}
    performance = TLX.items[3]
    assert (in_language(performance.low, "en"), in_language(performance.high, "es")) == ("Good", "Malo")
    answers, wrong = sent(TLX, **dict(zip(SCALES, (14, 2, 11, 5, 20, 8), strict=True)))
    scores = score_form(TLX, answers)
    assert not wrong and scores.pop("tlx_raw") == 50
    assert list(scores.values()) == [70, 10, 55, 25, 100, 40]


def test_the_system_usability_scales_scoring_can_be_written():
    """Its odd items count rating - 1, its even ones 5 - rating, and their sum is multiplied by 2.5."""
    score = {"name": "sus", "method": "sum", "multiply": 2.5, "add": -25}
    form = form_of(*({"reversed": bool(number % 2)} for number in range(10)), scale={"max": 5}, score=[score])
    ratings = (4, 2, 5, 1, 3, 2, 4, 3, 5, 2)
    assert score_form(form, {f"q{n}": float(it) for n, it in enumerate(ratings)}) == {"sus": 77.5}


def test_choices_and_numbers_are_scored_and_an_item_passed_over_leaves_its_score_empty():
    form = form_of(
        {"choices": ["never", "often", "always"], "values": [0, 3, 4], "reversed": True},
        {"choices": [1, 2, 3], "values": [1, 10, 100], "multiple": True},
        {"type": "number", "min": -3, "max": 5, "reversed": True},
        {"max": 3, "required": False},
        score=[{"name": f"s{number}", "items": [f"Q{number}"]} for number in range(4)],
    )
    answers, _ = sent(form, q0=1, q1=[0, 2], q2="1,5")
    assert answers == {"q0": "often", "q1": ["1", "3"], "q2": 1.5}
    assert score_form(form, answers) == {"s0": 1, "s1": 101, "s2": 0.5, "s3": None}


@pytest.mark.parametrize(
    "typed",
    [{"obeyed": 5}, {"obeyed": ""}, {"noticed": 3}, {"comment": "x" * 2001}]
    + [{"speed": speed} for speed in ("201", "-1", "fast", "nan", " ", "1,000")],
)
def test_an_answer_that_does_not_fit_is_named(typed):
    assert sent(OWN, **COMPLETE | typed)[1] == [*typed]


@pytest.mark.parametrize(
    ("items", "more", "message"),
    [
        ([], {}, "from 1 to 200"),
        ([{"max": 5}] * 201, {}, "from 1 to 200"),
        ([{}], {}, r"item\[0\] \(q0\) is a scale with no end"),
        ([{"max": 5}, {"name": "Q0", "max": 5}], {}, "like an earlier one"),
        ([{"name": "=1", "max": 5}], {}, "letters, digits"),
        ([{"min": 5, "max": 1}], {}, "reversed = true"),
        ([{"min": 0, "max": 10, "step": 3}], {}, "whole steps"),
        ([{"max": 1e9}], {}, "at most 101 points"),
        ([{"max": 5, "labels": ["a", "b"]}], {}, "2 labels for 5 points"),
        ([{"type": "text", "min": 0}], {}, "takes no min"),
        ([{"type": "number", "reversed": True}], {}, "both min and max"),
        ([{"choices": ["a", "a"]}], {}, "different choices"),
        ([{"choices": ["a", "b"], "values": [1]}], {}, "2 numbers"),
        ([{"max": 5, "text": {"de": "Wie?"}}], {}, "text.de.*en, es"),
        ([{"max": 5, "reverse": True}], {}, "reversed"),
        ([{"max": 5}], {"score": [{"name": "s", "items": ["q1"]}]}, "no item has that name.*q0"),
        ([{"type": "text"}], {"score": [{"name": "s", "items": ["q0"]}]}, "no number"),
        ([{"max": 5}], {"version": 2}, "version is 2"),
    ],
)
def test_a_mistake_names_its_place_and_its_cure(items, more, message):
    with pytest.raises(UserError, match=f"^mine.toml: .*{message}"):
        form_of(*items, **more)


def test_a_labs_wording_replaces_all_of_ours_and_keeps_the_scoring(tmp_path):
    def load(items):
        (tmp_path / "de.toml").write_text(dumps({"title": "Belastung", "item": items}), "utf-8")
        return load_form(Chosen("nasa-tlx", wording="de.toml"), tmp_path)

    items = [{"name": name.upper(), "text": f"{name}?", "low": "gering", "high": "hoch"} for name in SCALES]
    form = load(items[::-1])
    assert [(it.text, it.hint, it.low, len(it.points)) for it in form.items] == [
        (f"{name}?", "", "gering", 21) for name in SCALES
    ]
    assert (form.instructions, form.source, form.scores) == ("", "", TLX.scores)
    with pytest.raises(UserError, match=r"for each of mental, .*but has PHYSICAL"):
        load(items[1:])
    with pytest.raises(UserError, match="'mental' needs low and high"):
        load([{"name": "mental", "text": "?"}, *items[1:]])


@pytest.mark.parametrize(
    ("chosen", "message"),
    [
        ([Chosen()], "needs either"),
        ([Chosen("nasa-tlx", "a.toml")], "needs either"),
        ([Chosen("nasa-tlx")] * 2, "like an earlier one"),
        ([Chosen(file="a.toml"), Chosen(file="b.toml")], "'control', which a has too"),
        ([Chosen(file="c.toml")], "c.toml"),
    ],
)
def test_a_study_files_mistaken_choice_is_refused(tmp_path, chosen, message):
    for name in ("a.toml", "b.toml"):
        (tmp_path / name).write_bytes(EXAMPLE.read_bytes())
    with pytest.raises(UserError, match=message):
        load_forms(chosen, tmp_path / "study.toml")


def test_a_rehearsal_answers_at_each_moment_and_its_scores_are_named_by_them(tmp_path):
    for name in ("Who you are", "each", "last"):
        (tmp_path / f"{name}.toml").write_text('title = "T"\nitem = [{ name = "q", text = "?", max = 7 }]')
    study = parse_study(STUDY, tmp_path / "study.toml")
    steps = steps_for(study, Participant(2))
    assert [step.name.removeprefix("questionnaire-").removesuffix(".json") for step in steps[:9]] == [
        *("who-you-are.before-study", "nasa-tlx.before-condition-b", "sickness-b-before"),
        *("01-b-braking", "02-b-braking", "each.after-trial-02"),
        *("sickness-b-after", "nasa-tlx.after-condition-b", "nasa-tlx.before-condition-a"),
    ]
    asker, filled = Asker(load_forms(study.questionnaires, tmp_path / "study.toml"), simulated=True), []
    for step in steps:
        if isinstance(step, PlannedForm):
            asker.invent(step, path := tmp_path / step.name)
            filled.append(msgspec.json.decode(path.read_bytes(), type=FilledForm))
            check_filled(filled[-1], path)
    scores = {(it.name, it.condition, it.trial): it.value for it in form_scores(filled)}
    assert {("who_you_are_q", "", None), ("each_q", "a", 4), ("last_q", "", None)} <= set(scores)
    before, after, change = (scores[f"tlx_raw_{when}", "a", None] for when in ("before", "after", "change"))
    assert change == after - before != 0
    assert len(list(answer_rows(filled))) == 4 * 6 + 4

    filled[0].answers["q"] = 8.0
    with pytest.raises(UserError, match="damaged"):
        check_filled(filled[0], path)


FIGURES = st.sampled_from([0, 1, 5, -3, 0.1, 0.25, 1e-6, 100, 1e9, -1e9]) | st.floats(-10, 10)
WORDS = st.text(max_size=3) | st.fixed_dictionaries(
    {}, optional={"en": st.text(max_size=2), "es": st.just("ñ")}
)
LIMITS = {"min": FIGURES, "max": FIGURES, "step": FIGURES.map(abs), "reversed": st.booleans()}
CHOICES = {"values": st.lists(FIGURES, min_size=2, max_size=2), "multiple": st.booleans()}
ITEMS = (
    st.fixed_dictionaries({"type": st.just("number")}, optional=LIMITS)
    | st.fixed_dictionaries({}, optional=LIMITS | {"labels": st.lists(WORDS, max_size=5), "text": WORDS})
    | st.fixed_dictionaries({"choices": st.lists(WORDS, min_size=2, max_size=3)}, optional=CHOICES)
)


@given(ITEMS, st.text(max_size=3))
@example({"type": "number", "min": 1.0390625, "step": 0.1}, "")
def test_any_item_is_refused_or_can_be_answered_stored_and_scored(item, seed):
    try:
        form = form_of(item, {"max": 2}, score=[{"name": "all"}])
    except UserError:
        return
    answers = invent_answers(form, seed)
    assert fits(form.items[0], answers["q0"]) and score_form(form, answers)["all"] is not None
    if form.items[0].type == "scale":
        assert not any(sent(form, q0=place, q1=0)[1] for place in range(len(form.items[0].points)))
    assert msgspec.json.decode(msgspec.json.encode(form), type=type(form)) == form


@given(st.integers(0, len(EXAMPLE.read_text("utf-8"))), st.integers(0, 40), st.text(max_size=5))
def test_a_damaged_file_is_read_or_refused(at, cut, put):
    text = EXAMPLE.read_text("utf-8")
    try:
        assert parse_form(text[:at] + put + text[at + cut :], EXAMPLE).items
    except UserError as error:
        assert str(error).startswith(str(EXAMPLE))


@given(st.lists(st.binary(max_size=4) | st.sampled_from([b"&item.speed=", b"&safe=", b"&noticed=", b"2"])))
def test_any_form_gives_only_answers_that_fit(parts):
    answers, wrong = read_answers(OWN, read_fields(b"".join(parts)))
    assert all(
        fits(it, answers[it.name]) if it.name in answers else it.name in wrong or not it.required
        for it in OWN.items
    )
