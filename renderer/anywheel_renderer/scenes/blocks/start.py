"""Sets up a game of blocks from its options."""

import secrets
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from anywheel_renderer.scenes.blocks.game import Blocks
from anywheel_renderer.scenes.blocks.pieces import Piece
from anywheel_renderer.shell.options import ShellOptions


@dataclass(frozen=True)
class BlocksOptions:
    seed: int = 1
    script: Sequence[Piece] = ()
    terminal: bool = False
    send_to_matrix: Callable[[bytes], None] | None = None


def prepare(shell: ShellOptions, options: BlocksOptions | None = None) -> Callable[[], dict[str, object]]:
    """Returns the call that runs the game and gives its statistics."""
    options = options or BlocksOptions(seed=secrets.randbits(32))
    game = Blocks(options.seed, options.script, options.send_to_matrix)
    # Imported here, so that the terminal works on a machine with no OpenGL.
    if options.terminal:
        from anywheel_renderer.scenes.blocks.terminal import run_in_terminal

        return partial(run_in_terminal, shell, game, scripted=bool(options.script))
    from anywheel_renderer.scenes.blocks.view import BlocksView
    from anywheel_renderer.shell.loop import run

    return partial(run, shell, game, lambda gpu, _: BlocksView(gpu, game))
