"""`anywheel study report`."""

import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console
from rich.progress import track

from anywheel.phrases import say
from anywheel_plumbing.extras import require_extra
from anywheel_plumbing.text import printable
from anywheel_protocol.errors import UserError

_TRIALS_A_LINE = 25


def report(
    folder: Annotated[Path, typer.Argument(help="The folder of results that `study run` filled.")],
    reversal_cutoff: Annotated[
        float, typer.Option(metavar="HZ", help="The low-pass filter before steering reversals are counted.")
    ] = 0.6,
    reversal_gap: Annotated[
        float,
        typer.Option(metavar="DEGREES", help="How far the wheel must turn back to count as a reversal."),
    ] = 3.0,
    exclude_flagged: Annotated[
        bool, typer.Option("--exclude-flagged", help="Leave flagged trials out of the comparisons.")
    ] = False,
) -> None:
    """Turn a study's results into measures.csv and report.html, in the same folder."""
    if not 0.01 <= reversal_cutoff < 30:
        raise UserError(say("error.reversal_cutoff"))
    if not 0 < reversal_gap <= 360:
        raise UserError(say("error.reversal_gap"))
    require_extra("study", "jinja2", "matplotlib", "scipy")
    from anywheel_study.measures.steering import Reversal
    from anywheel_study.report.build import build_report

    made = build_report(folder, Reversal(reversal_cutoff, reversal_gap), exclude_flagged, _progress)
    results = made.results
    for each in results.damaged:
        typer.echo(printable(f"Left out {each.place}: {each.cause}", 400), err=True)
    flagged = sum(bool(trial.result.flags) for trial in results.trials)
    typer.echo(
        f"Trials measured: {len(results.trials)}. Flagged: {flagged}"
        f"{' (left out of the comparisons)' if flagged and exclude_flagged else ''}."
        f" Unfinished: {len(results.unfinished)}. Unreadable: {len(results.damaged)}."
    )
    if simulated := sum(trial.settings.simulated is not None for trial in results.trials):
        typer.echo(f"SIMULATED: scripted drivers drove {simulated} of them.")
    typer.echo(f"Measures: {printable(str(made.table), 400)}\nReport:   {printable(str(made.page), 400)}")


def _progress(trials: Sequence[Path]) -> Iterator[Path]:
    if sys.stderr.isatty():
        yield from track(trials, "Measuring trials", console=Console(stderr=True), transient=True)
    else:
        for number, trial in enumerate(trials):
            if number % _TRIALS_A_LINE == 0:
                typer.echo(f"Measuring trial {number + 1} of {len(trials)}", err=True)
            yield trial
    typer.echo("Drawing the report", err=True)
