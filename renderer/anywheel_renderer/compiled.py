"""Finds the compiled copies of the physics' busiest modules, which give the same results sooner.

They lie in a folder that is named after a checksum of the source. So after an edit they are not found,
and the source itself runs. `python -m scripts.compile_physics` makes them.
"""

import os
import zlib
from functools import cache
from importlib.machinery import EXTENSION_SUFFIXES
from pathlib import Path

PACKAGE = Path(__file__).parent
MODULES = (
    "physics.bodies",
    "physics.chassis",
    "physics.driver_aids",
    "physics.drivetrain",
    "physics.engine",
    "physics.gearbox",
    "physics.mishaps",
    "physics.pedals",
    "physics.rack",
    "physics.running_gear",
    "physics.suspension",
    "physics.tyre",
    "physics.wheel",
    "world.ground",
    "world.segments",
)


@cache
def folder() -> Path:
    """The checksum covers all the physics, since mypyc builds the others' types and constants in."""
    own = {PACKAGE / f"{name.replace('.', '/')}.py" for name in MODULES}
    sources = [Path(__file__), *sorted({*own, *PACKAGE.glob("physics/[a-z]*.py")})]
    return PACKAGE / "_compiled" / f"{zlib.crc32(b''.join(map(Path.read_bytes, sources))):08x}"


def is_built() -> bool:
    """From the source as it is, and for this Python and this system."""
    return (folder() / f"physics/wheel{EXTENSION_SUFFIXES[0]}").exists()


def is_in_use() -> bool:
    return os.environ.get("ANYWHEEL_COMPILED") != "0" and is_built()


def search_path(package: str) -> list[str]:
    """What a package puts at the front of its `__path__`."""
    return [str(folder() / package)] if is_in_use() else []
