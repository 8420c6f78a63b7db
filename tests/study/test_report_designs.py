"""The report on groups, factors, labels, events and a lab's own measures, and in Spanish."""

import re

import pytest
from scipy import stats

from anywheel_plumbing.language import use_language
from anywheel_protocol.drive_spec import DriveSpec
from anywheel_protocol.trial import SCENARIO_TASKS
from anywheel_renderer.drive.scenarios.loading import load_scenario
from anywheel_study.exclusions import exclude
from anywheel_study.folder import save
from anywheel_study.measures.catalogue import MEASURES
from anywheel_study.measures.steering import Reversal
from anywheel_study.notes import Note
from anywheel_study.plan import Participant
from anywheel_study.questionnaires.answers import FilledForm
from anywheel_study.questionnaires.choice import Chosen, load_form
from anywheel_study.report import plots
from anywheel_study.report.build import build_report
from anywheel_study.report.methods import WORDINGS
from anywheel_study.report.wording import read_table, translated
from tests.rigs.study_results import add_braking, add_trial, scenario_csv, table, trial_csv, words


@pytest.fixture(autouse=True)
def no_plots(monkeypatch):
    """They take most of a report's time, and test_report.py looks at them."""
    for name in ("points_plot", "trajectory_plot"):
        monkeypatch.setattr(plots, name, lambda *_: "")


@pytest.fixture
def spanish(monkeypatch):
    monkeypatch.setenv("ANYWHEEL_LANG", "en")
    use_language("es")
    yield
    use_language("en")


def add_groups(folder, times_s):
    people = [(group, time_s) for group, own in times_s.items() for time_s in own]
    for number, (group, time_s) in enumerate(people, 1):
        add_braking(folder, f"P{number:02}", group, time_s, group=group, simulated=None)


def test_groups_get_welchs_test_without_whoever_was_excluded(tmp_path):
    add_groups(tmp_path, {"a": [0.4, 0.5, 0.45, 1.5], "b": [0.8, 1.0, 0.9, 1.1]})
    exclude(tmp_path, Participant(4), "Fell <asleep>")
    build_report(tmp_path, Reversal())
    theirs = stats.ttest_ind([0.4, 0.5, 0.45], [0.8, 1.0, 0.9, 1.1], equal_var=False)
    (row,) = table(tmp_path, "tests.csv", measure="reaction_time")
    assert (row["test"], row["n"]) == ("welch_t", "7")
    assert [float(row[key]) for key in ("statistic", "df", "p", "ci_low", "ci_high")] == pytest.approx(
        [theirs.statistic, theirs.df, theirs.pvalue, *theirs.confidence_interval()], rel=1e-4
    )
    assert "a did better than b, by 0.500 s" in words(tmp_path, "summary")
    assert f"t({theirs.df:.2f}) = \N{MINUS SIGN}7.07, p = 0.002, g = " in words(tmp_path, "summary")
    assert {(row["group"], row["analysed"]) for row in table(tmp_path, participant="P04")} == {("a", "FALSE")}
    assert "1 participant was excluded: P04 (Fell <asleep>)" in words(tmp_path, "methods")
    assert "nobody lacks a trial" in words(tmp_path, "quality")


def test_a_mixed_design_pairs_only_within_its_groups_and_has_three_effects(tmp_path):
    for number in range(6):
        age = ["young", "old"][number % 2]
        for load, more_s in (("low", 0), ("high", 0.3 + 0.05 * (number // 2))):
            factors = {"age": age, "load": load}
            add_braking(
                tmp_path,
                f"P0{number + 1}",
                f"{age} {load}",
                0.4 + number / 20 + more_s,
                group=age,
                factors=factors,
            )
    build_report(tmp_path, Reversal())
    rows = {row["effect"]: row for row in table(tmp_path, "tests.csv", measure="reaction_time")}
    assert {effect: row["test"] for effect, row in rows.items()} == {
        **dict.fromkeys(["age", "load", "age x load"], "anova"),
        **dict.fromkeys(["old high - old low", "young high - young low"], "paired_t"),
        **dict.fromkeys(["old high - young high", "old low - young low"], "welch_t"),
    }
    for effect, tests in (("load", 3), ("old high - old low", 4)):
        assert float(rows[effect]["p_corrected"]) == pytest.approx(tests * float(rows[effect]["p"]), rel=1e-4)
    assert "no clear effect of age" in words(tmp_path, "summary")
    assert "There is an effect of load. F(1, 4) = 294.00" in words(tmp_path, "summary")
    assert "age (old, young; between groups), load (high, low; within participants)" in words(
        tmp_path, "methods"
    )
    assert table(tmp_path, condition="old high")[0]["factor_load"] == "high"


def test_labels_keep_one_task_apart_and_a_conditions_options_are_no_accident(tmp_path):
    for condition, speed_kmh in (("a", 50), ("b", 80)):
        for label, sway_m in (("Calm road", 0.1), ("Windy", 0.4)):
            options = {"speed_kmh": speed_kmh}
            add_trial(tmp_path, "P01", condition, trial_csv(sway_m=sway_m), label=label, task_options=options)
    build_report(tmp_path, Reversal())
    assert "a 1 0.071" in words(tmp_path, "calm-road-sdlp") and "a 1 0.283" in words(tmp_path, "windy-sdlp")
    assert {row["task"] for row in table(tmp_path)} == {"Calm road", "Windy"}
    assert "speed (50 km/h in a; 80 km/h in b)" in words(tmp_path, "methods")
    assert "differed" not in words(tmp_path, "summary")


def test_scoring_can_begin_after_the_start(tmp_path):
    add_trial(tmp_path, "P01", "a", trial_csv("obstacle", cones=5), "obstacle", score_from_s=0.2)
    add_trial(tmp_path, "P01", "a", trial_csv(seconds=2), score_from_s=3)
    build_report(tmp_path, Reversal())
    assert table(tmp_path, measure="cones_hit")[0]["value"] == "3"  # they are hit in rows 10 to 14
    assert "scored from 0.2 s" in words(tmp_path, "methods")
    assert "scored from 3 s, but ended at 2.0 s" in words(tmp_path, "damaged")
    build_report(tmp_path, Reversal(), score_from_s=0)
    assert table(tmp_path, measure="cones_hit")[0]["value"] == "5" and table(tmp_path, measure="sdlp")


def test_each_event_and_a_labs_own_measure_are_reported(tmp_path):
    for code, times_s in (("P01", [0.5, 1.0]), ("P02", [0.7, None])):
        add_trial(tmp_path, code, "a", scenario_csv(times_s), "scenario", label="Mine", scenario="mine.xosc")
    (tmp_path / "measures").mkdir()
    (tmp_path / "measures/mine.py").write_text(
        "from anywheel_study.measures.own import measure\n"
        "@measure('Usual throttle', '%')\n"
        "def throttle(trial): return 100 * trial['throttle'].mean()\n"
    )
    build_report(tmp_path, Reversal())
    events = [(row["event"], row["value"]) for row in table(tmp_path, "events.csv", measure="reaction_time")]
    assert events == [("stop#1", "0.5"), ("stop#2", "1"), ("stop#1", "0.7"), ("stop#2", "")]
    assert "stop#1 0.600 (0.141; 2) stop#2 1.000" in words(tmp_path, "mine-reaction_time")
    assert "Usual throttle, lowest mean first: a 30.00 %" in words(tmp_path, "summary")
    assert "Take-over" not in words(tmp_path, "mine")


def test_the_methods_state_the_apparatus_and_the_seed_only_where_it_matters(tmp_path):
    apparatus = {
        "steering_ratio": 10.0,
        "effective_steering_ratio": 51.2,
        "assists": {"steering_assist": True},
        "field_of_view_deg": (90.2, 58.7),
        "picture_px": (1920, 1080),
        "road": "ring.xodr",
        "device": "phone",
        "device_name": "Ana's phone",
    }
    for seed, rate_hz in enumerate([57.8, 59.9, 60.0]):
        more = apparatus | {"frame_rate_hz": rate_hz, "task_options": {"seed": seed}}
        add_trial(tmp_path, "P01", "a", trial_csv(), **more)
        add_braking(tmp_path, "P01", "a", 0.5, **more)
    build_report(tmp_path, Reversal())
    keeping, braking = words(tmp_path, "methods").split("Braking to a signal")
    stated = ["ratio 10:1", "speed 51:1", "view 90 \u00d7 59°", "1920 \u00d7 1080 pixels", "road ring.xodr"]
    assert [
        each for each in [*stated, "frame rate 60 Hz", "58 to 60", "not fixed"] if each not in keeping
    ] == []
    assert "seed" not in keeping and "seed varied" in braking and "Ana" not in keeping


def test_unequal_lanes_to_cross_are_found_in_the_results(tmp_path):
    for code, condition, lanes in [("P01", "a", [1, -1, 1]), ("P01", "b", [1, 0, -1]), ("P02", "a", [1])]:
        add_trial(tmp_path, code, condition, trial_csv("lane-change", lanes=lanes), "lane-change")
    build_report(tmp_path, Reversal())
    assert words(tmp_path, "lanes") == "P01 Lane change task 5 in a; 3 in b"
    assert "more lanes to cross" in words(tmp_path, "summary")


def test_the_page_comes_in_spanish_and_the_tables_stay_the_same(tmp_path, spanish):
    add_groups(tmp_path, {"a": [0.4, 0.5, None], "b": [0.9, 1.0]})
    build_report(tmp_path, Reversal())
    assert "a fue mejor que b, por 0,500 s (IC del 95 %" in words(tmp_path, "summary")
    assert "falta 1 valor (todas las señales" in words(tmp_path, "braking")
    page = " ".join(words(tmp_path, part) for part in ("summary", "braking", "quality", "methods"))
    assert not re.findall(r"\b(?:the|and|of|in|with|was|trial)\b", page)
    tables = [path.read_bytes() for path in sorted(tmp_path.glob("*.csv"))]
    use_language("en")
    build_report(tmp_path, Reversal())
    assert [path.read_bytes() for path in sorted(tmp_path.glob("*.csv"))] == tables


def test_every_measure_and_setting_has_its_words_in_both_languages(spanish):
    assert [each.title for each in MEASURES.values() if translated(each.title) == each.title] == []
    assert read_table("setting_names.es.toml").keys() == WORDINGS.keys()
    options = {name for task in SCENARIO_TASKS for name in load_scenario(DriveSpec(task=task)).options}
    assert options - WORDINGS.keys() == set()


def test_questionnaires_are_compared_and_the_experimenters_notes_are_listed(tmp_path):
    form = load_form(Chosen("nasa-tlx"), tmp_path)
    for code, condition, rating in [("P01", "a", 20), ("P01", "b", 50), ("P02", "a", 30), ("P02", "b", 65)]:
        add_braking(tmp_path, code, condition, 0.5)
        answers = {item.name: float(rating) for item in form.items}
        filled = FilledForm(
            code, condition, None, "nasa-tlx", "after-condition", "", answers, "en", "", True, form
        )
        save(tmp_path / code / f"questionnaire-nasa-tlx-{condition}.json", filled)
    (tmp_path / "P02/notes").mkdir()
    save(tmp_path / "P02/notes/0001.json", Note("P02", "2026-01-05", "note", 2, 12.3, "=<b>Sneezed"))
    build_report(tmp_path, Reversal())
    assert [row["value"] for row in table(tmp_path, measure="tlx_raw")] == ["20", "50", "30", "65"]
    assert "a did better than b, by 32.5 points" in words(tmp_path, "summary")
    assert len(table(tmp_path, "answers.csv")) == 24
    assert words(tmp_path, "notes") == "P02 trial 2, at 12 s =<b>Sneezed"
    assert table(tmp_path, "notes.csv")[0]["text"] == "'=<b>Sneezed"
