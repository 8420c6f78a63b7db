"""`anywheel study report`, on folders whose right answers are known."""

import base64
import math
import re
import shutil
import subprocess
import sys

import msgspec
import pypdfium2
import pytest

from anywheel_hub.settings import Settings
from anywheel_protocol import UserError
from anywheel_renderer.drive.tasks.settings import SETTINGS
from anywheel_study.measures.steering import Reversal
from anywheel_study.report.build import build_report
from anywheel_study.report.methods import WORDINGS
from anywheel_study.study_file import Assists
from tests.rigs.browser import chromium, open_page
from tests.rigs.study_results import add_braking, add_questionnaire, add_trial, table, trial_csv, words

ODD_NAME = "=<b>$\\phone$ 手机"
LONG_NAMES = ("Calibrated force-feedback wheel, gain 20", "Calibrated force-feedback wheel, gain 10")


def command(*arguments):
    line = [sys.executable, "-m", "anywheel", "study", "report", *map(str, arguments)]
    return subprocess.run(line, capture_output=True, text=True, timeout=120)


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    """Three participants, for whom the wheel is better in lane keeping alone, and a fourth's wreckage."""
    folder = tmp_path_factory.mktemp("study")
    for index, code in enumerate(["P01", "P02", "P03"]):
        add_trial(folder, code, "wheel", trial_csv(sway_m=1.5), practice=True)
        for condition, sway_m in (("wheel", 0.2), (ODD_NAME, 1.0 + 0.1 * index)):
            add_trial(folder, code, condition, trial_csv(sway_m=sway_m), camera=["chase", "vr"][index == 2])
            add_trial(folder, code, condition, trial_csv("lane-change"), "lane-change")
            cones = index if condition == "wheel" else 1
            add_trial(folder, code, condition, trial_csv("obstacle", cones=cones), "obstacle")
        add_questionnaire(folder, code, "wheel", "before", fatigue=1)
    add_questionnaire(folder, "P01", "wheel", "after", fatigue=1, nausea=2)
    add_questionnaire(folder, "P02", "wheel", "after", nausea=7)
    add_trial(folder, "P04", "wheel", "".join(trial_csv().splitlines(keepends=True)[:122]))
    (add_trial(folder, "P04", "wheel", trial_csv()) / "settings.json").write_text('{"study": ')
    (add_trial(folder, "P04", "wheel", trial_csv()) / "trial.csv").unlink()
    (add_trial(folder, "P04", "wheel", trial_csv()) / "result.json").unlink()
    shutil.copytree(folder / "P01/02-condition-lane-keeping", folder / "P01/02-condition-lane-keeping copy")
    done = command(folder, "--reversal-gap", 2.5, "--reversal-cutoff", 2)
    assert done.returncode == 0, done.stderr
    (folder / "printed.txt").write_text(done.stderr + done.stdout, encoding="utf-8")
    return folder


@pytest.fixture(scope="module")
def browser():
    with chromium() as running:
        yield running


@pytest.fixture(scope="module")
def close_call(tmp_path_factory):
    """Two conditions with long names, which keep the lane alike but at different speeds."""
    folder = tmp_path_factory.mktemp("close_call")
    settings = {
        "device": "microbit",
        "shaping": msgspec.to_builtins(Settings().keyboard),
        "assists": msgspec.to_builtins(Assists()),
        "task_options": msgspec.to_builtins(SETTINGS["lane-keeping"]()),
        "flags": ["reset"],
        "mapping": {"left": {"channel": "wheel", "rest": 500.0, "full": 0.0}},
        "partners": [{"device": "microbit", "gives": ["pedals"]}],
    }
    for index, sway_m in enumerate([0.1, 0.2, 0.3, 0.25]):
        slower = trial_csv(sway_m=sway_m).replace("20.00000", f"{15 + index / 10}")
        for name, text in zip(LONG_NAMES, (trial_csv(), slower), strict=True):
            add_trial(folder, f"P0{index + 1}", name, text, **settings)
    build_report(folder, Reversal())
    return folder


def test_a_summary_that_cannot_rank_names_its_measure_and_points_to_those_that_differ(browser, close_call):
    with open_page(browser, (close_call / "report.html").as_uri()) as page:
        summary = " ".join(page.inner_text(".finding").split())
        assert "do not rank the conditions on standard deviation of lane position." in summary
        assert "20: 0.009 m (95 % CI \N{MINUS SIGN}0.087 to 0.105; n = 4)" in summary
        linked = page.locator(".others a").evaluate_all("links => links.map(link => link.hash.slice(1))")
        bold = page.locator("article:has(.clear)").evaluate_all("all => all.map(each => each.id)")
        assert linked == bold and "lane-keeping-mean_speed" in linked


def test_every_plot_spells_out_long_names(close_call):
    plots = re.findall(r"base64,([^\"]+)", (close_call / "report.html").read_text(encoding="utf-8"))
    assert len(plots) == 7
    assert all(f"{name}<" in base64.b64decode(plot).decode() for plot in plots for name in LONG_NAMES)


def test_no_heading_is_left_at_the_foot_of_a_printed_page(browser, close_call):
    """Shorter and shorter paper moves each heading past the end of a page."""
    with open_page(browser, (close_call / "report.html").as_uri()) as page:
        headings = [
            " ".join(text.split())
            for text in page.locator("section > h2, h3, .lead, thead").all_inner_texts()
        ]
        for height_mm in range(297, 150, -21):
            with pypdfium2.PdfDocument(page.pdf(width="210mm", height=f"{height_mm}mm")) as printed:
                last_lines = [sheet.get_textpage().get_text_range().splitlines()[-1] for sheet in printed]
            assert not [
                line
                for line in last_lines
                if any(text.startswith(line.strip()) or text.endswith(line.strip()) for text in headings)
            ]


def test_the_methods_name_every_setting_in_words_with_its_unit(close_call):
    methods = words(close_call, "methods")
    assert "anti-lock brakes on" in methods and "speed 60 km/h" in methods and "device micro:bit" in methods
    assert "left-turn keys Left or A" in methods and not re.search(r"[_\[\]]", methods)
    assert "mapping (left by wheel from 500.0 to 0.0)" in methods
    assert "seat shared with micro:bit, which gave pedals, channels" in methods
    tables = [*Settings().shapings().values(), *(task() for task in SETTINGS.values()), Assists()]
    keys = {key for table in tables for key in table.__struct_fields__} - {"keys"}
    assert keys | {f"keys.{key}" for key in Settings().keyboard.keys.__struct_fields__} <= WORDINGS.keys()


def test_the_table_holds_each_trials_measures(study):
    rows = table(study, participant="P02", condition="wheel", practice="FALSE", simulated="TRUE")
    values = {row["measure"]: float(row["value"]) for row in rows if row["value"]}
    assert values["sdlp"] == pytest.approx(0.2 / math.sqrt(2), rel=0.01)
    assert values["mean_deviation"] == pytest.approx(0.4 / math.pi, rel=0.01)
    assert (values["cones_hit"], values["lane_departures"], values["mean_speed"]) == (1, 0, 72)


def test_practice_is_in_the_table_but_not_in_the_means(study):
    (row,) = table(study, participant="P01", practice="TRUE", measure="lane_departures")
    assert (row["value"], row["analysed"]) == ("2", "FALSE")
    assert "wheel 3 0.142" in words(study, "lane-keeping-sdlp")


def test_the_summary_ranks_only_what_the_data_support(study):
    keeping, others = words(study, "summary").split("Lane change task")
    assert f"wheel did better than {ODD_NAME}, by 0.637 m (95 % CI 0.462 to 0.813; n = 3)" in keeping
    assert "did better" not in others
    assert others.count("These data do not rank the conditions") == 2


def test_sickness_changes_need_both_questionnaires(study):
    changes = [(row["value"], row["note"]) for row in table(study, measure="ssq_total_change")]
    assert changes == [("14.96", ""), ("", "no questionnaire after"), ("", "no questionnaire after")]
    assert "wheel: 2 values missing (no questionnaire after)" in words(study, "sickness-ssq_total_change")


def test_what_cannot_be_read_is_listed_with_its_cause(study):
    listed, printed = words(study, "damaged"), (study / "printed.txt").read_text(encoding="utf-8")
    causes = [
        "stops at 2.0 s",
        "settings.json is damaged",
        "trial.csv cannot be read",
        "second copy",
        "nausea",
    ]
    assert all(cause in listed and cause in printed for cause in causes)
    assert "P04/04-condition-lane-keeping" in words(study, "unfinished")
    assert not table(study, participant="P04")


def test_the_methods_state_the_settings_and_where_they_differed(study):
    methods = words(study, "methods")
    assert "camera differed between trials (chase in 8; vr in 1)" in methods
    assert "deadzone 0.05" in methods and "modelled on ISO 26022" in methods and "conform" not in methods
    assert "gap of 2.5°" in methods and "low-pass at 2 Hz" in methods
    assert {row["note"] for row in table(study, measure="reversal_rate")} == {"cutoff 2 Hz, gap 2.5 deg"}
    assert "Some settings differed" in words(study, "summary")


def test_a_name_is_no_formula_in_the_table(study):
    assert {row["condition"] for row in table(study)} == {"wheel", f"'{ODD_NAME}"}


def test_the_command_shows_progress_and_says_that_it_was_simulated(study):
    printed = (study / "printed.txt").read_text(encoding="utf-8")
    assert "Measuring trial 1 of 26" in printed and "SIMULATED" in printed


def test_the_page_stands_alone_in_a_browser(browser, study):
    with open_page(browser, "about:blank") as page:
        asked = []
        page.on("request", lambda request: asked.append(request.url))
        page.goto((study / "report.html").as_uri())
        assert [url for url in asked if not url.startswith("data:")] == [page.url]
        assert page.evaluate("[...document.images].filter(image => image.naturalWidth).length") == 19
        assert page.locator("#simulated").bounding_box()["y"] < 200
        assert ODD_NAME in page.inner_text("#summary") and not page.locator("b").count()


def test_repeats_are_averaged_and_differences_use_only_those_with_both(tmp_path):
    for code, condition, reaction_s in [
        *[("P01", "a", 0.4), ("P01", "a", 0.6), ("P01", "a", 0.8), ("P01", "b", 0.5)],
        *[("P02", "a", 1.0), ("P02", "b", None)],
    ]:
        add_braking(tmp_path, code, condition, reaction_s)
    build_report(tmp_path, Reversal())
    shown = words(tmp_path, "braking-reaction_time")
    assert "a 2 0.800" in shown and "a \N{MINUS SIGN} b 1 0.100 \N{EN DASH} none: n = 1" in shown
    assert "b: 1 value missing (every signal was missed or anticipated)" in shown
    assert "too few to rank" in words(tmp_path, "summary")
    assert "Some signals were missed" in words(tmp_path, "summary")
    assert "P02 a: braking to a signal 1 of 3" in words(tmp_path, "gaps")


@pytest.mark.parametrize(("without", "mean", "analysed"), [(False, "0.750", "yes"), (True, "0.500", "no")])
def test_flagged_trials_are_listed_and_can_be_left_out(tmp_path, without, mean, analysed):
    add_braking(tmp_path, "P01", "a", 0.5, simulated=None)
    add_braking(tmp_path, "P01", "a", 1.0, simulated=None, flags=["dropout"])
    build_report(tmp_path, Reversal(), without)
    assert f"a 1 {mean}" in words(tmp_path, "braking-reaction_time")
    assert f"silent for 1.5 s {analysed}" in words(tmp_path, "flagged")
    assert len(table(tmp_path, flags="dropout", simulated="FALSE")) == 3
    assert 'id="simulated"' not in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_a_script_is_never_averaged_with_people(tmp_path):
    add_braking(tmp_path, "P01", "a", 0.5, simulated=None)
    add_braking(tmp_path, "S01", "a", 1.0)
    build_report(tmp_path, Reversal())
    assert "a 1 0.500" in words(tmp_path, "braking-reaction_time")
    assert "Partly simulated" in words(tmp_path, "simulated")


@pytest.mark.parametrize(
    ("text", "measure", "note"),
    [
        (trial_csv(sway_m=0), "tlc_min", "no crossing lay ahead"),
        (trial_csv(seconds=0.5).replace("20.00000", "0"), "sdlp", "the car never moved"),
    ],
    ids=["straight", "parked"],
)
def test_a_measure_without_a_value_says_why(tmp_path, text, measure, note):
    add_trial(tmp_path, "P01", "a", text, practice=True)
    build_report(tmp_path, Reversal())
    assert [(row["value"], row["note"]) for row in table(tmp_path, measure=measure)] == [("", note)]
    assert "No trial can be analysed yet" in words(tmp_path, "summary")


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ("nowhere", "does not exist"),
        ("empty", "holds no study's trials"),
        ("results/P01", "one participant's"),
        ("results/P01/01-condition-braking/trial.csv", "is a file"),
        (".", "Did you mean .*results"),
    ],
)
def test_the_wrong_folder_gets_a_message(tmp_path, given, message):
    add_braking(tmp_path / "results", "P01", "a", 0.5)
    (tmp_path / "empty").mkdir()
    with pytest.raises(UserError, match=message):
        build_report(tmp_path / given, Reversal())


def test_a_table_that_cannot_be_opened_stops_the_report_before_anything_changes(tmp_path):
    add_braking(tmp_path, "P01", "a", 0.5)
    (tmp_path / "measures.csv").mkdir()  # on Windows this fails just as a file held by Excel does
    with pytest.raises(UserError, match=r"measures\.csv.*open in a spreadsheet"):
        build_report(tmp_path, Reversal())
    assert sorted(path.name for path in tmp_path.iterdir()) == ["P01", "measures.csv"]


@pytest.mark.skipif(sys.platform == "win32", reason="needs links")
def test_a_linked_table_never_replaces_a_trials_log(tmp_path):
    add_braking(tmp_path, "P01", "a", 0.5)
    (tmp_path / "measures.csv").symlink_to(next(tmp_path.glob("*/*/trial.csv")))
    with pytest.raises(UserError, match=r"would overwrite .*trial\.csv"):
        build_report(tmp_path, Reversal())


def test_an_impossible_cutoff_gets_one_message(tmp_path):
    done = command(tmp_path, "--reversal-cutoff", 30)
    assert done.returncode == 2 and "under 30 Hz" in done.stderr and "Traceback" not in done.stderr
