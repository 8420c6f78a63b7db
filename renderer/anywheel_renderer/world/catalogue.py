"""The worlds that `--world` names."""

import os
from collections.abc import Callable
from importlib import import_module
from pathlib import Path

from anywheel_protocol import UserError
from anywheel_renderer.phrases import say
from anywheel_renderer.world.cache import cached, read_ahead
from anywheel_renderer.world.maps.importing import import_map
from anywheel_renderer.world.maps.job import Job
from anywheel_renderer.world.world import World

CIRCUITS = ("sprint", "canyon", "glacier")
"""The short courses that are made for races."""
WORLDS = {"valley": "valley", "proving-ground": "proving_ground"} | {it: f"circuits.{it}" for it in CIRCUITS}
"""The module that builds each. It is imported only if the world is not in the cache."""
TASK_ROADS = {"motorway": "courses.motorway", "street": "courses.street", "winding-road": "courses.winding"}
"""Likewise, the roads that are made for studies. The menu does not offer them."""
_BUILDERS = WORLDS | TASK_ROADS


def is_built_in(name: str) -> bool:
    return _key(name) in _BUILDERS


def _key(name: str) -> str:
    return name.strip().lower().replace("_", "-")


def map_file(name: str) -> Path | None:
    """The file that `--world` names, or None for one of our own worlds."""
    if is_built_in(name):
        return None
    path = Path(name).expanduser()
    if not (path.suffix or len(path.parts) > 1 or os.path.lexists(path)):
        raise UserError(say("map_error.no_world", name=name, known=", ".join(_BUILDERS)))
    return path


def load_world(name: str, seed: int = 1, on_build: Callable[[], None] = lambda: None) -> World:
    """`on_build` is called if the world is not in the cache, so that the user can be told of the wait."""
    if path := map_file(name):
        return import_map(Job(path, seed=seed))
    return _load(_cache_key(name, seed), _BUILDERS[_key(name)], on_build, seed)


def expect_world(name: str, seed: int) -> None:
    """If it is one of our own, a thread starts to read it from the cache for `load_world`."""
    if is_built_in(name):
        read_ahead(_cache_key(name, seed))


def _cache_key(name: str, seed: int) -> str:
    return f"{_key(name)}-{seed}"


def load_course(lanes: tuple[int, float] | None, seed: int, on_build: Callable[[], None]) -> World:
    """A task's straight with this many lanes of this width, or else the winding road."""
    if lanes:
        return _load(f"straight-{lanes[0]}x{lanes[1]}-{seed}", "courses.straight", on_build, seed, *lanes)
    return load_world("winding-road", seed, on_build)


def _load(key: str, builder: str, on_build: Callable[[], None], *arguments: float) -> World:
    def build() -> World:
        on_build()
        world: World = import_module(f"{__package__}.{builder}").build(*arguments)
        return world

    return cached(key, build)
