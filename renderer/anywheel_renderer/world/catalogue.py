"""The worlds that `--world` names."""

import os
from collections.abc import Callable
from pathlib import Path

from anywheel_protocol import UserError
from anywheel_renderer.world import proving_ground, valley
from anywheel_renderer.world.cache import cached
from anywheel_renderer.world.courses import straight, winding
from anywheel_renderer.world.maps.importing import import_map
from anywheel_renderer.world.maps.job import Job
from anywheel_renderer.world.world import World

WORLDS: dict[str, Callable[[int], World]] = {"valley": valley.build, "proving-ground": proving_ground.build}


def _key(name: str) -> str:
    return name.strip().lower().replace("_", "-")


def map_file(name: str) -> Path | None:
    """The file that `--world` names, or None for one of our own worlds."""
    if _key(name) in WORLDS:
        return None
    path = Path(name).expanduser()
    if not (path.suffix or len(path.parts) > 1 or os.path.lexists(path)):
        raise UserError(
            f"There is no world called {name!r}. Give --world one of: {', '.join(WORLDS)}; or a map's file."
        )
    return path


def load_world(name: str, seed: int = 1, on_build: Callable[[], None] = lambda: None) -> World:
    """`on_build` is called if the world is not in the cache, so that the user can be told of the wait."""
    if path := map_file(name):
        return import_map(Job(path, seed=seed))
    key = _key(name)

    def build() -> World:
        on_build()
        return WORLDS[key](seed)

    return cached(f"{key}-{seed}", build)


def load_course(lanes: tuple[int, float] | None, seed: int, on_build: Callable[[], None]) -> World:
    """A task's straight with this many lanes of this width, or else the winding road."""

    def build() -> World:
        on_build()
        return straight.build(seed, *lanes) if lanes else winding.build(seed)

    return cached(f"straight-{lanes[0]}x{lanes[1]}-{seed}" if lanes else f"winding-road-{seed}", build)
