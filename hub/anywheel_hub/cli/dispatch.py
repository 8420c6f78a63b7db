"""Runs the command that the arguments name. With none, it runs the hub."""

import gc
import sys
from importlib import import_module

import click

from anywheel_hub.cli import COMMANDS
from anywheel_plumbing.command import as_command


def dispatch(program: str, arguments: list[str]) -> None:
    named = bool(arguments) and arguments[0] in COMMANDS
    name = arguments[0] if named else "hub"
    with as_command(program):
        gc.disable()  # it would search the modules again and again as they load
        try:
            command: click.Command = getattr(import_module(f"anywheel_hub.cli.{name}"), name)
        finally:
            gc.enable()
        command.help = COMMANDS[name]
        if not named:
            command.epilog = f"The other commands are {', '.join(each for each in COMMANDS if each != name)}."
            click.version_option(package_name="anywheel-hub", message="%(prog)s %(version)s")(command)
        try:
            status = command.main(
                arguments[named:],
                prog_name=f"{program} {name}" if named else program,
                standalone_mode=False,
                help_option_names=["-h", "--help"],
                max_content_width=110,
            )
        except click.Abort:
            raise KeyboardInterrupt from None
        except click.ClickException as error:
            error.show()
            status = error.exit_code
        sys.exit(status)
