"""`anywheel study`."""

import typer

from anywheel.commands import study_report

app = typer.Typer(help="Compare input devices.", no_args_is_help=True)
app.command()(study_report.report)
