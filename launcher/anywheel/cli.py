"""Where `anywheel` starts. It imports nothing large before it can take a Ctrl+C."""

import sys


def main() -> None:
    arguments = sys.argv[1:]
    try:
        from anywheel_hub.cli import COMMANDS

        if arguments and arguments[0] in COMMANDS:
            from anywheel_hub.cli.dispatch import dispatch

            dispatch("anywheel", arguments)
        else:
            from anywheel_plumbing.command import as_command

            with as_command("anywheel"):
                from anywheel.app import run

                run(arguments)
    except KeyboardInterrupt:
        sys.exit(130)
