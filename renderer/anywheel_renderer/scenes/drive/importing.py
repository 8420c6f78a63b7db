"""Gives a drive its world, and tells the terminal how that goes."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from anywheel_protocol import UserError
from anywheel_protocol.text import printable
from anywheel_renderer.phrases import say
from anywheel_renderer.scenes.drive.options import DriveOptions
from anywheel_renderer.world.catalogue import load_world, map_file
from anywheel_renderer.world.maps.importing import import_map, is_imported
from anywheel_renderer.world.maps.job import PARTS, Job
from anywheel_renderer.world.world import World

_BAR = 24


def announce_build() -> None:
    print(say("drive.building"), flush=True)


def world_for(options: DriveOptions) -> World:
    path = map_file(options.world)
    if path is None:
        if options.centre or options.radius_m or options.left_hand:
            raise UserError("--centre, --radius and --left-hand are for a map. Give one with --world FILE.")
        return load_world(options.world, options.seed, announce_build)
    with _progress() as progress:
        return import_map(replace(_job(path, options), progress=progress))


def import_early(options: DriveOptions) -> None:
    """Call it before a hub starts, whose QR code would bury the progress or the error."""
    if (path := map_file(options.world)) and not is_imported(_job(path, options)):
        world_for(options)


def _job(path: Path, options: DriveOptions) -> Job:
    place = (options.at or "").strip().lower()
    job = Job(path, options.centre, options.radius_m, options.left_hand, options.seed)
    return replace(job, part=place) if place in PARTS else job


def summary(world: World) -> list[str]:
    """What an import used and skipped. A world that was not imported has nothing to say."""
    return [printable(say(note.phrase, **note.values)) for note in world.notes]


@contextmanager
def _progress() -> Iterator[Callable[[str, float], None]]:
    """One line that is redrawn in a terminal, or else a line for each stage."""
    shown = ""

    def show(stage: str, share: float) -> None:
        nonlocal shown
        if sys.stderr.isatty():
            bar = ("#" * round(share * _BAR)).ljust(_BAR, ".")
            print(f"\r[{bar}] {say(stage):40}", end="", file=sys.stderr, flush=True)
        elif stage != shown:
            print(f"{share:4.0%} {say(stage)}", flush=True)
        shown = stage

    try:
        yield show
    finally:
        if shown and sys.stderr.isatty():
            print("\r" + " " * (_BAR + 43) + "\r", end="", file=sys.stderr, flush=True)
