"""The measures of scenarios, on trials whose answers are known."""

from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from pytest import approx

from anywheel_protocol import UserError
from anywheel_study.measures.catalogue import TASK_COLUMNS, TASK_MEASURES, score_trial
from anywheel_study.measures.own import load_measures, own_scores
from anywheel_study.measures.steering import Reversal
from anywheel_study.report.trace import trace_of
from anywheel_study.report.trial_file import parse_trial

TIME_S = np.arange(1200) / 60
NOTHING = np.nan


def log(events=None, **columns):
    """Twenty seconds at 25 m/s. `events` are by their times."""
    usual = dict.fromkeys(TASK_COLUMNS["scenario"], NOTHING) | dict.fromkeys(
        ("s_m", "wheel_deg", "lane_offset_m"), 0
    )
    columns = usual | {"time_s": TIME_S, "speed_mps": 25} | columns
    named = {round(time_s * 60): names for time_s, names in (events or {}).items()}
    table = np.column_stack([np.broadcast_to(values, TIME_S.shape) for values in columns.values()])
    rows = (
        [*("" if np.isnan(it) else f"{it:.6f}" for it in row), named.get(n, "")]
        for n, row in enumerate(table)
    )
    return "\n".join(map(",".join, [[*columns, "event"], *rows]))


def read(text, **keywords):
    return parse_trial(text.encode(), TASK_COLUMNS["scenario"], **keywords)


def scores(events=None, task="scenario", **columns):
    return score_trial(read(log(events, **columns)), SimpleNamespace(task=task), Reversal())


def during(first_s, last_s, values):
    return np.where((first_s <= TIME_S) & (last_s > TIME_S), values, NOTHING)


def test_30_m_at_25_against_15_is_3_s_to_collision_and_a_headway_of_1_2():
    found = scores(lead_gap_m=during(5, 10, 30), lead_speed_mps=during(5, 10, 15))
    assert (found["min_ttc"].value, found["time_headway"].value) == approx((3, 1.2))


def test_there_is_no_time_to_collision_while_not_closing():
    found = scores(lead_gap_m=30, lead_speed_mps=np.where(TIME_S < 10, 25, 30))
    assert (found["min_ttc"].value, found["time_headway"].value) == (None, approx(1.2))
    assert "never closed" in found["min_ttc"].note


def test_a_standing_car_has_no_headway():
    assert scores(speed_mps=np.where(TIME_S < 10, 0.01, 20), lead_gap_m=40)["time_headway"].value == approx(2)
    assert scores()["time_headway"].value is None


def test_each_hazard_is_scored_by_itself():
    events = {
        2: "hazard:First",
        2.75: "brake",
        6: "hazard_end",
        10: "hazard:second",
        11.25: "brake",
        13: "collision",
    }
    speed_mps = np.interp(TIME_S, [3, 4, 6, 9, 11.5, 12.5, 12.99, 13], [25, 21, 21, 25, 25, 18, 18, 2])
    gap_m = np.interp(TIME_S, [2, 6, 10, 13], [50, 22, 30, 0])
    actors = {
        f"{who}_{what}": it
        for who in ("lead", "hazard")
        for what, it in (("gap_m", gap_m), ("speed_mps", 10))
    }
    found = scores(events, speed_mps=speed_mps, **actors)
    expected = {
        "reaction_time": (1.0, 0.75, 1.25),
        "onset_ttc": ((50 / 15 + 2) / 2, 50 / 15, 2),
        "min_ttc": (0, 2, 0),
        "peak_deceleration": (7, 4, 7),  # and not the crash's 80
        "collisions": (1, 0, 1),
    }
    for name, values in expected.items():
        assert [event for event, _ in found[name].events] == ["First", "second"]
        assert (found[name].value, *dict(found[name].events).values()) == approx(values, abs=0.03), name
    assert dict(found["time_headway"].events) == approx({"First": 2, "second": 1.2})


def test_an_early_or_missing_press_is_no_reaction():
    events = {
        1: "hazard:a anticipation",
        5: "hazard:b",
        5.05: "brake",
        9: "hazard:c",
        13: "hazard:d",
        14: "brake",
    }
    found = scores(events)["reaction_time"]
    assert (found.value, found.note) == (1, "1 of 4 events")
    assert dict(found.events) == {"a": None, "b": None, "c": None, "d": 1}


def test_a_take_over_is_timed_from_its_request_however_late():
    events = {
        1: "hazard:a request",
        3.5: "take_over",
        6: "hazard:b request",
        8: "hazard_end",
        10.5: "take_over",
    }
    found = scores(events | {15: "hazard:c request"})["take_over_time"]
    assert (found.value, found.note, dict(found.events)) == (
        3.5,
        "2 of 3 requests",
        {"a": 2.5, "b": 4.5, "c": None},
    )


def test_one_rough_sample_is_no_peak_of_deceleration():
    speed_mps = np.where(np.arange(1200) == 600, 24.9, 25)
    assert scores(speed_mps=speed_mps)["peak_deceleration"].value == approx(0.1 / 0.2, abs=0.001)


@pytest.mark.parametrize("task", ["car-following", "pedestrian", "cut-in", "take-over", "scenario"])
def test_a_task_has_its_own_measures_and_a_line_for_each_hazard(task):
    assert tuple(scores(task=task)) == TASK_MEASURES[task]
    trace = trace_of(read(log({1: "hazard:a", 9: "hazard:b", 10: "collision"})), task)
    assert (len(trace.paths), trace.marks.tolist()) == (2, [approx([1, 90], abs=0.02)])


def test_a_spreadsheets_copy_scores_the_same():
    text = log({2: "hazard:a", 3: "brake"}, lead_gap_m=during(5, 10, 30.5), lead_speed_mps=15)
    again = read(text.replace(",", ";").replace(".", ",").replace("\n", "\r\n"))
    assert np.array_equal(again["lead_gap_m"], read(text)["lead_gap_m"], equal_nan=True)
    with pytest.raises(UserError, match="lead_gap_m has something that is not a number"):
        read(text.replace("30.500000", "far"))


def own(tmp_path, code, data):
    (tmp_path / "lab.py").write_text(f"from anywheel.scenarios import measure\n{code}\n")
    return own_scores(load_measures([tmp_path / "lab.py"]).values(), data, "scenario")


def test_a_labs_measure_reads_any_column():
    measures = load_measures([Path(__file__).parents[2] / "examples/scenarios/lab.py"])
    data = read(log(time_headway_s=during(2, 5, 0.8)), every=True)
    assert own_scores(measures.values(), data, "cut-in")["tailgating"].value == approx(3)


def test_a_labs_measure_may_be_for_each_event_or_for_other_tasks(tmp_path):
    code = """
@measure("Length", "s", per_event=True)
def length(part): return len(part["time_s"]) / 60
@measure("Cones", tasks=["obstacle"])
def cones(trial): return 1
"""
    (found,) = own(tmp_path, code, read(log({1: "hazard:a", 3: "hazard_end", 16: "hazard:b"}))).values()
    assert (found.value, found.events) == (3, (("a", 2), ("b", 4)))


@pytest.mark.parametrize(
    ("body", "note"),
    [
        ("trial['sped']", "lab.py:3: KeyError: 'sped'"),
        ("trial['s_m']", "ndarray"),
        ("float('nan')", "no value"),
    ],
)
def test_a_labs_measure_that_fails_is_missing_and_says_why(tmp_path, body, note):
    found = own(tmp_path, f"@measure('Mine')\ndef mine(trial): return {body}", read(log()))["mine"]
    assert found.value is None
    assert note in found.note
    assert str(tmp_path) not in found.note


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("@measure('S')\ndef sdlp(trial): 0", "already a measure named sdlp"),
        ("@measure\ndef a(t): 0", "lab.py:2.*Title"),
    ],
)
def test_a_mistake_in_a_labs_file_is_named(tmp_path, code, message):
    with pytest.raises(UserError, match=message):
        own(tmp_path, code, read(log()))
