"""Imports a file, or takes it from the cache."""

import hashlib
import os
from importlib import import_module

from anywheel_plumbing.extras import require_extra
from anywheel_plumbing.text import printable
from anywheel_renderer.world.cache import cache_file, cached, read_ahead
from anywheel_renderer.world.maps.formats import Format, format_of
from anywheel_renderer.world.maps.job import Job
from anywheel_renderer.world.world import World

_IMPORTERS = {
    "osm": "town.build",
    "pbf": "town.build",
    "gpx": "track.gpx",
    "track": "track.race_track",
    "opendrive": "opendrive.build",
}
_WHOLLY_HASHED_BYTES = 32 * 2**20


def import_map(job: Job) -> World:
    kind = format_of(job.path)
    world = cached(_key(job), lambda: _build(kind, job))
    world.name = printable(job.path.name)
    return world


def import_ahead(job: Job) -> None:
    """Builds it now, and stores it on a thread. The next `import_map` waits for that."""
    kind = format_of(job.path)
    read_ahead(_key(job), lambda: _build(kind, job))


def is_imported(job: Job) -> bool:
    return job.path.is_file() and os.access(job.path, os.R_OK) and cache_file(_key(job)).exists()


def _build(kind: Format, job: Job) -> World:
    require_extra("maps", "osmium")
    world: World = import_module(f"{__package__}.{_IMPORTERS[kind]}").build(job)
    world.notes = job.notes
    return world


def _key(job: Job) -> str:
    """Of the content, so that a map that is moved or renamed is not built again."""
    facts = job.path.stat()
    changed_ns = facts.st_mtime_ns if facts.st_size > _WHOLLY_HASHED_BYTES else 0
    asked = (facts.st_size, changed_ns, job.centre, job.radius_m, job.left_hand, job.seed, job.part)
    with job.path.open("rb") as file:
        return (
            "map-" + hashlib.sha256(repr(asked).encode() + file.read(_WHOLLY_HASHED_BYTES)).hexdigest()[:16]
        )
