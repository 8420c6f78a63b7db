"""Where `anywheel` starts. It imports nothing large before it can take a Ctrl+C."""

import atexit
import gc
import os
import sys

_COLLECT_EVERY = 20_000  # new objects. At Python's 700, the collector searches each import again and again


def main() -> None:
    arguments = sys.argv[1:]
    atexit.register(_leave_quickly)
    try:
        from anywheel_hub.cli import COMMANDS

        if arguments and arguments[0] in COMMANDS:
            from anywheel_hub.cli.dispatch import dispatch

            dispatch("anywheel", arguments)
        else:
            gc.set_threshold(_COLLECT_EVERY)
            # MuJoCo draws nothing here, and would load GLFW and start a process to ask for its version.
            os.environ.setdefault("MUJOCO_GL", "disable")
            from anywheel_plumbing.command import as_command

            with as_command("anywheel"):
                from anywheel.app import run

                run(arguments)
    except KeyboardInterrupt:
        sys.exit(130)


def _leave_quickly() -> None:
    """One collection closes what was dropped. Python would search all that is left several times more."""
    gc.collect()
    gc.freeze()
