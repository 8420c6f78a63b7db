"""`anywheel study`."""

import os
from pathlib import Path
from typing import Annotated

import typer

from anywheel.commands import drive, hub_options, scene, study_questionnaire, study_report
from anywheel.phrases import say
from anywheel_plumbing.standard_output import is_standard_output
from anywheel_plumbing.stopping import watch_parent
from anywheel_protocol import UserError
from anywheel_protocol.address import DEFAULT_PORT

app = typer.Typer(help="Run a study, and report on it.", no_args_is_help=True)


@app.command()
def new(file: Annotated[Path, typer.Argument(metavar="[FILE]")] = Path("study.toml")) -> None:
    """Write a commented study file to start from."""
    from anywheel_study.study_file import write_example

    write_example(file)
    if is_standard_output(file):
        return
    shown = f'"{file}"' if " " in str(file) else file
    print(f"Wrote {file}. Edit it, then rehearse it with: anywheel study run {shown} --simulate")


@app.command()
def run(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="The study file.")],
    participant: Annotated[
        str | None,
        typer.Option(metavar="CODE", help="Such as P01. Default: the unfinished one, or else the next."),
    ] = None,
    group: Annotated[
        str | None, typer.Option(metavar="NAME", help="The next participant's group. Default: each in turn.")
    ] = None,
    results: Annotated[
        Path | None,
        typer.Option(metavar="FOLDER", help="Default: NAME-results or NAME-simulated, beside the file."),
    ] = None,
    check: Annotated[bool, typer.Option("--check", help="Only check the file, and show the orders.")] = False,
    simulate: Annotated[bool, typer.Option("--simulate", help="Rehearse with scripted drivers.")] = False,
    participants: Annotated[
        int | None,
        typer.Option(min=1, max=999, metavar="N", help="How many to simulate. Default: one for each order."),
    ] = None,
    watch: Annotated[
        bool, typer.Option("--watch", help="Simulate in a window, and answer the questionnaire yourself.")
    ] = False,
    browser: Annotated[bool, typer.Option(help="Open the questionnaire. Its link is printed too.")] = True,
    quality: scene.Quality = None,
    size: scene.Size = None,
    sound: scene.Sound = True,
    headless: scene.Headless = False,
    hub: scene.HubAddress = None,
    key_file: hub_options.KeyFile = None,
    port: hub_options.Port = DEFAULT_PORT,
    bind: hub_options.Bind = None,
    code: hub_options.Code = None,
    serial: hub_options.Serial = None,
    baud: hub_options.Baud = None,
    settings: hub_options.Settings = None,
    usb: hub_options.Usb = True,
    apk: hub_options.Apk = None,
) -> None:
    """Take one participant through a study, or resume where it stopped."""
    from anywheel.study_services import open_services
    from anywheel_study.participant_run import RunMode
    from anywheel_study.runner import describe, run_study

    if (participants or watch) and not simulate:
        raise UserError(say("error.only_rehearsal", flag="--watch" if watch else "--participants"))
    if participants and participant:
        raise UserError(say("error.participant_flags"))
    if group and (participant or participants):
        raise UserError(say("error.group_flags"))
    if results and is_standard_output(results):
        raise UserError(say("error.results_folder"))
    launch = scene.shared_options(
        size=size,
        hub=hub,
        key_file=key_file,
        port=port,
        bind=bind,
        code=code,
        serial=serial,
        baud=baud,
        settings=settings,
        usb=usb,
        apk=apk,
    )
    drive_arguments = [f"--size={size}"] if size else []
    drive_arguments += [f"--quality={quality}"] if quality else []
    drive_arguments += ["--headless"] * headless + ["--no-sound"] * (not sound)
    with open_services(file, launch.shell.hub, launch.hub_arguments, drive_arguments) as services:
        if check:
            describe(file, services)
        elif not run_study(
            file, services, RunMode(simulate, watch, browser), results, participant, participants, group
        ):
            raise typer.Exit(1)


@app.command()
def exclude(
    folder: Annotated[Path, typer.Argument(help="The folder of results.")],
    participant: Annotated[str, typer.Argument(metavar="CODE", help="Such as P03.")],
    reason: Annotated[str, typer.Option(metavar="TEXT", help="Why. The report states it.")] = "",
    undo: Annotated[bool, typer.Option("--undo", help="Include the participant again.")] = False,
) -> None:
    """Leave a participant out of the report's comparisons. Their results stay."""
    from anywheel_study import exclusions
    from anywheel_study.plan import Participant

    who = Participant.parse(participant)
    if undo:
        exclusions.include_again(folder, who)
    else:
        exclusions.exclude(folder, who, reason)
    print(say("study.included" if undo else "study.excluded", participant=who))


@app.command(hidden=True, context_settings={"allow_extra_args": True, "ignore_unknown_options": True})
def trial(context: typer.Context) -> None:
    """`anywheel drive`, for as long as the runner that started it lives."""
    watch_parent(lambda: os._exit(1))  # at once: a tidy end could write into the next attempt's folder
    alone = typer.Typer(add_completion=False, pretty_exceptions_enable=False)
    alone.command()(drive.drive)
    alone(context.args, prog_name="anywheel drive")


app.command()(study_questionnaire.questionnaire)
app.command()(study_report.report)
