"""`anywheel new`: starts a plug-in."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from anywheel.phrases import say
from anywheel_plumbing.text import printable


class Kind(StrEnum):
    source = "source"
    output = "output"
    scene = "scene"


def new(
    kind: Annotated[Kind, typer.Argument(case_sensitive=False, help="What the plug-in is.")],
    name: Annotated[str, typer.Argument(help="Its name, such as my-wheel.")],
    folder: Annotated[
        Path | None, typer.Option(metavar="DIR", help="The folder to make. Default: NAME, in this one.")
    ] = None,
) -> None:
    """Write a plug-in that runs, with a test: a source of controls, an output or a scene."""
    from anywheel.new_plugin import checked_name, placeholders, quoted, write_package

    name = checked_name(name, _taken(kind))
    folder = folder or Path(name)
    write_package(kind, name, folder)
    values = placeholders(name)
    use = f"anywheel {name}" if kind is Kind.scene else f"anywheel drive --{kind} {name}"
    print(printable(say("new.wrote", folder=folder)))
    for step in (f"cd {quoted(str(folder))}", values["install"], f"{values['python']} -m {use}"):
        print(f"    {printable(step)}")
    print(say("new.next"))


def _taken(kind: Kind) -> set[str]:
    from anywheel.app import command_names
    from anywheel_hub.plugins import catalogue
    from anywheel_renderer.shell import scene_catalogue

    if kind is Kind.scene:  # a scene is also a command
        return {*command_names(), *scene_catalogue.reserved_names(), *scene_catalogue.installed().plugins}
    return set(catalogue.installed("source" if kind is Kind.source else "output").plugins)
