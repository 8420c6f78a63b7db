"""`anywheel NAME`, for each scene that another package has installed."""

import sys
from collections.abc import Callable, Collection
from functools import partial

import typer
from rich.markup import escape

from anywheel.commands import scene
from anywheel.launch import Launch
from anywheel_renderer.shell import scene_catalogue


def add_commands(app: typer.Typer, ours: Collection[str], asked: str) -> None:
    """None is imported, so its line in the help is its package's description."""
    for line in scene_catalogue.left_out(ours) if asked not in scene_catalogue.installed().plugins else ():
        print(line, file=sys.stderr)
    for name, plugin in scene_catalogue.installed().plugins.items():
        if name not in ours:
            about = escape(plugin.summary or plugin.package)
            app.command(name, help=about, rich_help_panel="Installed scenes")(_command(name))


def _command(name: str) -> Callable[..., None]:
    def play(launch: Launch) -> None:
        launch.run(partial(scene_catalogue.prepare, name, launch.shell))

    play.__name__ = name
    return scene.command(play)
