"""Sets up the crane."""

from collections.abc import Callable
from functools import partial

from anywheel_renderer.scenes.crane.game import Crane
from anywheel_renderer.scenes.crane.view import CraneView
from anywheel_renderer.shell.loop import run
from anywheel_renderer.shell.options import ShellOptions


def prepare(shell: ShellOptions) -> Callable[[], dict[str, object]]:
    """The call that runs the scene and gives its statistics."""
    crane = Crane()
    return partial(run, shell, crane, lambda gpu, _: CraneView(gpu, crane))
