"""Sets up the labyrinth from its options."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from anywheel_plumbing.folders import config_folder
from anywheel_renderer.best_laps import BestLaps
from anywheel_renderer.scenes.ball.boards import BOARDS
from anywheel_renderer.scenes.ball.game import Labyrinth
from anywheel_renderer.scenes.ball.rolling import REBOUND
from anywheel_renderer.scenes.ball.view import BallView
from anywheel_renderer.shell.loop import run
from anywheel_renderer.shell.options import ShellOptions


@dataclass(frozen=True)
class BallOptions:
    mode: str = "roll"
    board: str = "maze"


def prepare(shell: ShellOptions, options: BallOptions) -> Callable[[], dict[str, object]]:
    """Load the best times, and return the call that runs the scene and gives its statistics."""
    best_times = {mode: BestLaps(config_folder() / f"best-maze-{mode}.json", "maze") for mode in REBOUND}
    game = Labyrinth(BOARDS[options.board], options.mode, best_times)
    return partial(run, shell, game, lambda gpu, _: BallView(gpu, game))
