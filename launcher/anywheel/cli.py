"""Where `anywheel` starts. It imports nothing large before it can take a Ctrl+C."""

import atexit
import gc
import os
import sys

# In new objects. At Python's 700, the collector searches each import again and again. A scene lowers it
# once it has loaded.
_COLLECT_EVERY = 500_000


def main() -> None:
    arguments = sys.argv[1:]
    atexit.register(gc.freeze)  # or Python searches all that is left for garbage, several times
    try:
        from anywheel_hub.cli import COMMANDS

        if arguments and arguments[0] in COMMANDS:
            from anywheel_hub.cli.dispatch import dispatch

            dispatch("anywheel", arguments)
        else:
            gc.set_threshold(_COLLECT_EVERY)
            # MuJoCo draws nothing here, and would load GLFW and start a process to ask for its version.
            os.environ.setdefault("MUJOCO_GL", "disable")
            # numpy's threads would keep a core busy for a tenth of a second whenever they run out of work.
            os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "10")
            from anywheel_plumbing.command import as_command

            with as_command("anywheel"):
                from anywheel.app import run

                run(arguments)
    except KeyboardInterrupt:
        sys.exit(130)
