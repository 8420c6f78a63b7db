"""Makes a study's tables and report.html."""

from dataclasses import astuple, dataclass, fields
from pathlib import Path

from msgspec import structs

from anywheel_plumbing.drafts import open_draft
from anywheel_protocol.errors import UserError
from anywheel_protocol.outputs import check_files
from anywheel_study.measures.steering import Reversal
from anywheel_study.notes import Note
from anywheel_study.phrases import say
from anywheel_study.questionnaires.scores import AnswerRow, answer_rows
from anywheel_study.report.folder import Progress, Results, find_trials, read_results
from anywheel_study.report.page import render_page
from anywheel_study.report.sections import design_of, sections_of
from anywheel_study.report.selection import Selection
from anywheel_study.report.table import as_csv, event_rows, measure_rows, rows_as_csv
from anywheel_study.report.tests_table import TestRow, rows_of_tests

_TABLES = ("measures.csv", "events.csv", "tests.csv", "answers.csv", "notes.csv")


@dataclass(frozen=True)
class Report:
    tables: list[Path]
    """measures.csv, and those of the others that have rows."""
    page: Path
    results: Results


def build_report(
    folder: Path,
    reversal: Reversal,
    without_flagged: bool = False,
    progress: Progress = iter,
    score_from_s: float | None = None,
) -> Report:
    """`score_from_s` takes the place of the study's own."""
    trials = find_trials(folder)
    page = folder / "report.html"
    outputs = {name: folder / name for name in (*_TABLES, page.name)}
    for path in outputs.values():
        _check_unlocked(path)
    check_files({"the result": [*folder.glob("*/*/*")]}, outputs)
    results = read_results(folder, progress(trials), reversal, score_from_s)
    selection = Selection(results, without_flagged)
    rows, events = measure_rows(results, selection), event_rows(results, selection)
    design = design_of(results, rows)
    sections = sections_of(results, design, rows, events)
    tests, answers = list(rows_of_tests(sections)), list(answer_rows(results.forms))
    html = render_page(folder.resolve().name, results, rows, selection, reversal, design, sections)
    tables = {
        "measures.csv": (True, rows_as_csv(rows, results)),
        "events.csv": (events, rows_as_csv(events, results, of_events=True)),
        "tests.csv": (tests, as_csv([each.name for each in fields(TestRow)], map(astuple, tests))),
        "answers.csv": (answers, as_csv(AnswerRow._fields, answers)),
        "notes.csv": (results.notes, as_csv(Note.__struct_fields__, map(structs.astuple, results.notes))),
    }
    for name, (has_rows, text) in tables.items():
        if has_rows or outputs[name].exists():  # an earlier report's rows must not stay
            _replace(outputs[name], text)
    _replace(page, html)
    return Report([outputs[name] for name, (has_rows, _) in tables.items() if has_rows], page, results)


def _check_unlocked(path: Path) -> None:
    """Checks that an output can be written, before the long work and before either file changes."""
    try:
        path.open("r+b").close()
    except FileNotFoundError:
        pass
    except OSError as error:
        raise _cannot_write(path, error) from None


def _replace(path: Path, text: str) -> None:
    try:
        with open_draft(path) as file:
            file.write(text.encode(errors="replace"))
    except OSError as error:
        raise _cannot_write(path, error) from None


def _cannot_write(path: Path, error: OSError) -> UserError:
    return UserError(say("report.unwritable", path=path, reason=error.strerror))
