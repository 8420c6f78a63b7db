"""Sets up the rover from its options."""

from collections.abc import Callable

from anywheel_renderer.scenes.rover.game import Rover
from anywheel_renderer.scenes.rover.program import Program
from anywheel_renderer.scenes.rover.program_file import find_program
from anywheel_renderer.scenes.rover.view import RoverView
from anywheel_renderer.shell.loop import run
from anywheel_renderer.shell.options import ShellOptions


def prepare(shell: ShellOptions, program: str | None = None) -> Callable[[], dict[str, object]]:
    """Check the program's file, and return the call that runs the scene and gives its statistics."""
    rover = Rover(None if program is None else Program(find_program(program)))

    def play() -> dict[str, object]:
        try:
            return run(shell, rover, lambda gpu, _: RoverView(gpu, rover))
        finally:
            if rover.program:
                rover.program.close()

    return play
