"""The worlds that `--world` names."""

from collections.abc import Callable

from anywheel_protocol import UserError
from anywheel_renderer.world import proving_ground, valley
from anywheel_renderer.world.cache import cached
from anywheel_renderer.world.courses import straight, winding
from anywheel_renderer.world.world import World

WORLDS: dict[str, Callable[[int], World]] = {"valley": valley.build, "proving-ground": proving_ground.build}


def load_world(name: str, seed: int = 1, on_build: Callable[[], None] = lambda: None) -> World:
    """`on_build` is called if the world is not in the cache, so that the user can be told of the wait."""
    key = name.strip().lower().replace("_", "-")
    if key not in WORLDS:
        raise UserError(f"There is no world called {name!r}. Give --world one of: {', '.join(WORLDS)}.")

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
