"""Makes a study's measures.csv and report.html."""

from dataclasses import dataclass
from pathlib import Path

from anywheel_plumbing.drafts import open_draft
from anywheel_protocol.errors import UserError
from anywheel_protocol.outputs import check_files
from anywheel_study.measures.steering import Reversal
from anywheel_study.phrases import say
from anywheel_study.report.folder import Progress, Results, find_trials, read_results
from anywheel_study.report.page import render_page
from anywheel_study.report.selection import Selection
from anywheel_study.report.table import as_csv, measure_rows


@dataclass(frozen=True)
class Report:
    table: Path
    page: Path
    results: Results


def build_report(
    folder: Path, reversal: Reversal, without_flagged: bool = False, progress: Progress = iter
) -> Report:
    trials = find_trials(folder)
    table, page = folder / "measures.csv", folder / "report.html"
    for path in (table, page):
        _check_unlocked(path)
    check_files({"the result": [*folder.glob("*/*/*")]}, {"the table": table, "the page": page})
    results = read_results(folder, progress(trials), reversal)
    selection = Selection(results, without_flagged)
    rows = measure_rows(results, selection)
    html = render_page(folder.resolve().name, results, rows, selection, reversal)
    _replace(table, as_csv(rows))
    _replace(page, html)
    return Report(table, page, results)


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
