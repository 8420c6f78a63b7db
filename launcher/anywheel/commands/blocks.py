"""`anywheel blocks`."""

import secrets
from contextlib import ExitStack
from typing import Annotated

import typer

from anywheel.commands import scene
from anywheel.launch import Launch, Run
from anywheel.phrases import say
from anywheel_protocol import UserError


@scene.command
def blocks(
    launch: Launch,
    pieces: Annotated[
        str | None,
        typer.Option(
            metavar="LINE",
            help='Play these, such as "<3,2,5><1,1,1>": shape 1-5 (square, I, L, T, S), '
            "rotation 1-4, column 1-8.",
        ),
    ] = None,
    seed: Annotated[
        int | None, typer.Option(min=0, max=2**32, metavar="N", help="The same number, the same pieces.")
    ] = None,
    terminal: Annotated[
        bool, typer.Option("--terminal", help="Draw in the terminal, with no OpenGL.")
    ] = False,
    matrix: Annotated[
        str | None,
        typer.Option(metavar="PORT", help="Also send each frame to a MAX7219 on this serial port."),
    ] = None,
) -> None:
    """Play falling blocks on an 8x8 LED matrix."""
    from anywheel.matrix_port import MatrixPort
    from anywheel_renderer.scenes.blocks.script import parse_pieces
    from anywheel_renderer.scenes.blocks.start import BlocksOptions, prepare

    shell = launch.shell
    if terminal and shell.screenshot:
        raise UserError(say("error.terminal_picture"))
    script = () if pieces is None else parse_pieces(pieces)
    if seed is None:  # a person wants new pieces each time, and a program the same ones
        seed = 1 if shell.fast or shell.headless else secrets.randbits(32)
    with ExitStack() as stack:
        send = None if matrix is None else stack.enter_context(MatrixPort(matrix, shell.hub)).send
        options = BlocksOptions(seed, script, terminal, send)

        def load() -> Run:
            play = prepare(shell, options)

            def run() -> dict[str, object]:
                with stack:  # the port is let go before the menu starts another scene
                    return play()

            return run

        launch.run(load, in_terminal=terminal)
