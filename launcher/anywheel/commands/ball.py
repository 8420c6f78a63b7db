"""`anywheel ball`."""

from enum import StrEnum
from typing import Annotated

import typer

from anywheel.commands import scene
from anywheel.launch import Launch, Run


class ModeName(StrEnum):
    roll = "roll"
    bounce = "bounce"


class BoardName(StrEnum):
    maze = "maze"
    open = "open"


@scene.command
def ball(
    launch: Launch,
    mode: Annotated[
        ModeName, typer.Option(case_sensitive=False, help="What the ball does at an edge.")
    ] = ModeName.roll,
    board: Annotated[
        BoardName, typer.Option(case_sensitive=False, help="The maze, or a board with only its rim.")
    ] = BoardName.maze,
) -> None:
    """Tilt a wooden labyrinth, and roll the ball past the holes to the goal."""

    def load() -> Run:
        from anywheel_renderer.scenes.ball.start import prepare

        return prepare(launch.shell, mode.value, board.value)

    launch.run(load)
