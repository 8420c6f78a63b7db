"""`anywheel study report`."""

import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated

import typer

from anywheel.phrases import say
from anywheel_plumbing.extras import require_extra
from anywheel_plumbing.language import Language, use_language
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
    score_from: Annotated[
        float | None,
        typer.Option(
            metavar="SECONDS", help="Score each trial from here on. Default: as the study file says."
        ),
    ] = None,
    language: Annotated[Language | None, typer.Option(help="Of the page. Default: the system's.")] = None,
) -> None:
    """Turn a study's results into report.html and tables, in the same folder."""
    if language:
        use_language(language)
    if score_from is not None and not 0 <= score_from <= 3600:
        raise UserError(say("error.score_from"))
    if not 0.01 <= reversal_cutoff < 30:
        raise UserError(say("error.reversal_cutoff"))
    if not 0 < reversal_gap <= 360:
        raise UserError(say("error.reversal_gap"))
    require_extra("study", "jinja2", "matplotlib", "scipy")
    from anywheel_study.measures.steering import Reversal
    from anywheel_study.report.build import build_report

    made = build_report(
        folder, Reversal(reversal_cutoff, reversal_gap), exclude_flagged, _progress, score_from
    )
    results = made.results
    for each in results.damaged:
        typer.echo(printable(say("report.left_out", place=each.place, cause=each.cause), 400), err=True)
    for name in results.own_measures:
        scores = [trial.scores[name] for trial in results.trials if name in trial.scores]
        for note, count in Counter(score.note for score in scores if score.value is None).items():
            typer.echo(printable(say("report.no_value", name=name, count=count, note=note), 400), err=True)
    flagged = sum(bool(trial.result.flags) for trial in results.trials)
    counts = {"unfinished": len(results.unfinished), "damaged": len(results.damaged)}
    aside = say("report.flagged_out") if flagged and exclude_flagged else ""
    typer.echo(say("report.counts", trials=len(results.trials), flagged=flagged, aside=aside, **counts))
    if results.excluded:
        typer.echo(say("report.excluded", participants=", ".join(sorted(results.excluded))))
    if simulated := sum(trial.settings.simulated is not None for trial in results.trials):
        typer.echo(say("report.simulated", count=simulated))
    for path in (*made.tables, made.page):
        typer.echo(printable(f"{say(f'report.made.{path.stem}') + ':':<9} {path}", 400))


def _progress(trials: Sequence[Path]) -> Iterator[Path]:
    if sys.stderr.isatty():
        from rich.console import Console  # here, since every command imports this module
        from rich.progress import track

        yield from track(trials, say("report.measuring"), console=Console(stderr=True), transient=True)
    else:
        for number, trial in enumerate(trials):
            if number % _TRIALS_A_LINE == 0:
                typer.echo(say("report.measuring_one", number=number + 1, count=len(trials)), err=True)
            yield trial
    typer.echo(say("report.drawing"), err=True)
