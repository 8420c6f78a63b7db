"""`anywheel rover`."""

from typing import Annotated

import typer

from anywheel.commands import scene
from anywheel.launch import Launch, Run


@scene.command
def rover(
    launch: Launch,
    program: Annotated[
        str | None,
        typer.Option(metavar="FILE", help="A Python program that drives the robot, or line-follower."),
    ] = None,
) -> None:
    """Drive a two-wheeled robot with a bumper and floor sensors, or let your program drive it."""
    launch.check_files({"--program": program}, {})

    def load() -> Run:
        from anywheel_renderer.scenes.rover.start import prepare

        return prepare(launch.shell, program)

    launch.run(load)
