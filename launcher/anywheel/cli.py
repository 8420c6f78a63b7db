"""Parses the command line and turns a user's mistake into one message."""

import io
import sys

import typer

from anywheel.commands import (
    ball,
    blocks,
    calibrate,
    crane,
    demo,
    doctor,
    drive,
    health,
    hub,
    keys,
    microbit,
    monitor,
    phone,
    replay,
    rover,
    study,
)
from anywheel_protocol.errors import UserError

app = typer.Typer(
    help="A driving simulator and an input hub. With no command it runs `drive`, which starts a hub too.",
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for command in (
    drive.drive,
    crane.crane,
    rover.rover,
    blocks.blocks,
    ball.ball,
    replay.replay,
    hub.hub,
    monitor.monitor,
    health.health,
    keys.keys,
    phone.phone,
    calibrate.calibrate,
    doctor.doctor,
    demo.demo,
):
    app.command()(command)
app.add_typer(microbit.app, name="microbit")
app.add_typer(study.app, name="study")


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    arguments = sys.argv[1:]
    if arguments[:1] == ["--version"]:
        from importlib.metadata import version

        print(f"anywheel {version('anywheel')}")
        return
    if not arguments or (arguments[0].startswith("-") and arguments[0] not in ("-h", "--help")):
        arguments.insert(0, "drive")
    try:
        app(arguments, prog_name="anywheel")
    except UserError as error:
        print(f"anywheel: {error}", file=sys.stderr)
        sys.exit(2)
