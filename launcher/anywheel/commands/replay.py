"""`anywheel replay`."""

from pathlib import Path
from typing import Annotated

import typer

from anywheel.commands import scene
from anywheel.commands.drive import Actors, CameraName
from anywheel_protocol import Address
from anywheel_protocol.address import DEFAULT_PORT


def replay(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="Made by `anywheel drive --record`.")],
    camera: Annotated[
        CameraName | None, typer.Option(case_sensitive=False, help="The first view. Default: the drive's.")
    ] = None,
    from_s: Annotated[float, typer.Option("--from", metavar="S", help="Begin this many seconds in.")] = 0.0,
    world: Annotated[
        str | None, typer.Option(metavar="FILE", help="The drive's map, if it has moved.")
    ] = None,
    quality: scene.Quality = None,
    size: scene.Size = None,
    sound: scene.Sound = True,
    headless: scene.Headless = False,
    fast: scene.Fast = False,
    seconds: scene.Seconds = None,
    frame_rate: scene.FrameRate = None,
    screenshot: scene.Screenshot = None,
    telemetry: scene.Telemetry = None,
    stats: scene.Stats = None,
    actors: Actors = None,
) -> None:
    """Watch a recorded drive, from any camera, with pause and seek. It needs no hub."""
    from anywheel_renderer.scenes.replay import start
    from anywheel_renderer.shell.options import ShellOptions, parse_size

    shell = ShellOptions(
        hub=Address("127.0.0.1", DEFAULT_PORT),  # a replay never connects to it
        headless=headless,
        fast=fast,
        sound=sound,
        size=parse_size(size) if size else None,
        quality=quality and quality.value,
        seconds=seconds,
        frame_rate=frame_rate,
        screenshot=screenshot,
        telemetry=telemetry,
        stats=stats,
    )
    start.replay(shell, file, camera and camera.value, from_s, world, actors)
