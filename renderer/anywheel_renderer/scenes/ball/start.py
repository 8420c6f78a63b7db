"""Sets up the labyrinth from its options."""

from collections.abc import Callable
from functools import partial

from anywheel_plumbing.folders import config_folder
from anywheel_renderer.best_laps import BestLaps
from anywheel_renderer.scenes.ball.boards import BOARDS
from anywheel_renderer.scenes.ball.game import Labyrinth
from anywheel_renderer.scenes.ball.rolling import REBOUND
from anywheel_renderer.scenes.ball.view import BallView
from anywheel_renderer.shell.loop import run
from anywheel_renderer.shell.options import ShellOptions


def prepare(shell: ShellOptions, mode: str = "roll", board: str = "maze") -> Callable[[], dict[str, object]]:
    """Load the best times, and return the call that runs the scene and gives its statistics."""
    best_times = {each: BestLaps(config_folder() / f"best-maze-{each}.json", "maze") for each in REBOUND}
    game = Labyrinth(BOARDS[board], mode, best_times)
    return partial(run, shell, game, lambda gpu, _: BallView(gpu, game))
