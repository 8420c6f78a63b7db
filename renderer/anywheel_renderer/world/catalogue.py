"""The worlds that `--world` names."""

from collections.abc import Callable

from anywheel_protocol import UserError
from anywheel_renderer.world import proving_ground, valley
from anywheel_renderer.world.cache import cached
from anywheel_renderer.world.world import World

WORLDS: dict[str, Callable[[int], World]] = {"valley": valley.build, "proving-ground": proving_ground.build}


def load_world(name: str, seed: int = 1) -> World:
    key = name.strip().lower().replace("_", "-")
    if key not in WORLDS:
        raise UserError(f"There is no world called {name!r}. Give --world one of: {', '.join(WORLDS)}.")
    return cached(f"{key}-{seed}", lambda: WORLDS[key](seed))
