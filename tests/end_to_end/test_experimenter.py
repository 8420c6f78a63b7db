"""The experimenter's page and a questionnaire in a browser, with the real runner, hub and simulator."""

import contextlib
import re

import pytest
from playwright.sync_api import expect

from tests.end_to_end.test_study import Runner, read, rows
from tests.rigs.availability import require_opengl
from tests.rigs.browser import chromium, open_page
from tests.rigs.processes import Phone
from tests.rigs.simulator import run_anywheel

STUDY = """
name = "Watched"
practice = 0
questionnaire = false
questionnaires = [{ use = "nasa-tlx" }, { file = "mine.toml" }]
condition = [{ name = "Phone", device = "phone" }]
task = [{ name = "lane-keeping", options = { seconds = 6 } }]
"""
MINE = 'title = "More"\nitem = [{ name = "why", text = "Why?", type = "text" }]'
FORMULA = "=1+1 <b>ñ</b>"


@pytest.mark.long
def test_a_trial_is_repeated_paused_and_noted_and_all_of_it_reaches_the_report(tmp_path, hub):
    require_opengl()
    expect.set_options(timeout=90_000)
    (tmp_path / "study.toml").write_text(STUDY)
    (tmp_path / "mine.toml").write_text(MINE)
    results = tmp_path / "study-results"
    trial = results / "P01/01-phone-lane-keeping"
    arguments = ("--hub", hub.address, "--headless", "--size", "160x90", "--quality", "low")
    with (
        chromium() as browser,
        contextlib.closing(Runner(tmp_path, *arguments)) as runner,
        open_page(browser, runner.says(r"experimenter's page.*: (http\S+)\s")[1]) as page,
        Phone(hub, "<i>Ours</i>") as phone,
    ):
        phase = page.locator("#phase")

        def pause_while_driving():
            page.wait_for_function("() => document.querySelector('#phase').textContent == 'Driving'")
            page.click("#pause")
            expect(phase).to_have_text("Paused")

        phone.hold(y=1)
        expect(page.locator("#device")).to_have_text("<i>Ours</i>")
        expect(phase).to_have_text("Countdown")
        pause_while_driving()
        page.click("#steps button")
        page.click("#confirm")
        runner.says("Paused. Resume")
        page.click("text=Resume")
        expect(phase).to_have_text("Countdown")
        pause_while_driving()
        phone.go_silent()
        expect(page.locator("#health")).to_have_text("Silent")
        page.fill("#note", FORMULA)
        page.keyboard.press("Enter")
        expect(page.locator("#notes")).to_contain_text(FORMULA)
        phone.hold(y=1)
        page.click("text=Español")
        page.click("text=Reanudar")
        expect(phase).to_have_text("Respondiendo")
        with open_page(browser, page.get_attribute("#link", "href")) as form:
            for scale, place in zip(form.locator(".item").all(), (14, 2, 11, 5, 20, 8), strict=True):
                scale.locator("input").nth(place).check()
            form.click("button")
            form.goto(runner.says(r"Questionnaire mine.*: (http\S+)\s")[1])
            form.fill("textarea", f"{FORMULA}\nmore")
            form.click("button")
            assert runner.process.wait(30) == 0, runner.output
        expect(page.get_by_role("alert")).to_contain_text("ha terminado")

    assert {"paused", "repeated"} <= set(
        flags := read(trial / "result.json")["flags"]
    ) and "dropout" not in flags
    log, (pause,) = rows(trial / "trial.csv"), read(trial / "stats.json")["pauses"]
    (after,) = [number for number, row in enumerate(log) if "resumed" in row["event"]]
    steps = {it: float(log[after][it]) - float(log[after - 1][it]) for it in ("time_s", "wall_time_s")}
    assert steps["time_s"] == pytest.approx(1 / 60, abs=1e-5) and len(log) == 361
    assert steps["wall_time_s"] == pytest.approx(pause["lasted_s"], abs=1) and pause["lasted_s"] > 3
    earlier = results / "P01/unfinished/01-phone-lane-keeping-attempt-1"
    assert rows(earlier / "trial.csv")
    for attempt in (trial, earlier):
        replayed = run_anywheel(tmp_path, "replay", attempt / "drive.awr", "--fast", "--stats", "s.json")
        assert replayed.returncode == 0 and read(tmp_path / "s.json")["replay"]["agrees"], replayed.stderr
    notes = [read(path) for path in sorted(results.glob("P01/notes/*.json"))]
    assert [note["kind"] for note in notes] == ["pause", "repeat", "resume", "pause", "note", "resume"]
    assert (notes[4]["trial"], notes[4]["time_s"]) == (1, pause["time_s"])

    report = run_anywheel(tmp_path, "study", "report", results)
    assert report.returncode == 0, report.stderr
    (raw,) = [row for row in rows(results / "measures.csv") if row["measure"] == "tlx_raw"]
    assert (raw["condition"], raw["value"]) == ("Phone", "50")
    assert f"'{FORMULA} more" in [row["answer"] for row in rows(results / "answers.csv")]
    assert f"'{FORMULA}" in [row["text"] for row in rows(results / "notes.csv")]
    assert re.search("&lt;b&gt;ñ", (results / "report.html").read_text("utf-8"))
