"""Gives a drive its world, and tells the terminal how that goes."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from pathlib import Path

from anywheel_plumbing.text import printable
from anywheel_protocol import UserError
from anywheel_protocol.drive_spec import DriveSpec
from anywheel_renderer.phrases import say
from anywheel_renderer.world.catalogue import load_world, map_file
from anywheel_renderer.world.maps.importing import import_ahead, import_map, is_imported
from anywheel_renderer.world.maps.job import PARTS, Job
from anywheel_renderer.world.world import World

_BAR = 24


def build_notice(quiet: bool) -> Callable[[], None]:
    """What to call when a world is not in the cache."""
    return lambda: None if quiet else print(say("drive.building"), flush=True)


def world_for(spec: DriveSpec, *, quiet: bool = False) -> World:
    path = map_file(spec.world)
    if path is None:
        if spec.centre or spec.radius_m or spec.left_hand:
            raise UserError(say("drive.only_for_maps"))
        return load_world(spec.world, spec.seed, build_notice(quiet))
    if quiet:
        return import_map(_job(path, spec))
    with _progress() as progress:
        return import_map(replace(_job(path, spec), progress=progress))


def import_early(spec: DriveSpec, progress: Callable[[str, float], None] | None = None) -> None:
    """Call it before a hub starts, whose QR code would bury the progress or the error.

    `progress` is told of each stage, in the place of the terminal.
    """
    if (path := map_file(spec.world)) and not is_imported(_job(path, spec)):
        with nullcontext(progress) if progress else _progress() as shown:
            import_ahead(replace(_job(path, spec), progress=shown))


def _job(path: Path, spec: DriveSpec) -> Job:
    place = (spec.at or "").strip().lower()
    job = Job(path, spec.centre, spec.radius_m, spec.left_hand, spec.seed)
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
