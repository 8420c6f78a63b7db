"""Keeps built worlds on disk, so that a second start is quick. A damaged or stale file is built again."""

import contextlib
import gc
import hashlib
import json
import os
import zipfile
from collections.abc import Callable
from concurrent.futures import Future, wait
from dataclasses import astuple
from functools import cache
from pathlib import Path
from typing import IO, Any

import numpy as np
from msgspec import msgpack

from anywheel_plumbing.drafts import open_draft, remove_abandoned_drafts
from anywheel_plumbing.folders import cache_folder
from anywheel_renderer.geometry.arrays import Array, Vec3
from anywheel_renderer.geometry.mesh import Mesh
from anywheel_renderer.geometry.workers import meanwhile
from anywheel_renderer.world.ground import Ground
from anywheel_renderer.world.network.parts import Crossing, Junction, Lane, Signal, TurnRestriction
from anywheel_renderer.world.network.road_network import RoadNetwork
from anywheel_renderer.world.network.route import Route
from anywheel_renderer.world.obstacles import Obstacles
from anywheel_renderer.world.road import Road
from anywheel_renderer.world.terrain import Terrain
from anywheel_renderer.world.world import LAYERS, Caption, Note, World

_KEPT_FILES = 8
_NETWORK_PARTS = {
    "footpaths": list[list[Vec3]],
    "lanes": list[Lane],
    "junctions": list[Junction],
    "crossings": list[Crossing],
    "signals": list[Signal],
    "restrictions": list[TurnRestriction],
    "origin": tuple[float, float],
}

_ahead: dict[Path, Future[dict[str, Array]]] = {}


@cache
def _version() -> str:
    """A digest of the code that builds and stores worlds: any change to it makes a new format."""
    package = Path(__file__).parents[1]
    sources = sorted([*package.glob("world/**/*.py"), *package.glob("geometry/*.py")])
    return hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()[:12]


def cache_file(key: str) -> Path:
    return cache_folder() / "worlds" / f"{key}-{_version()}.npz"


def cached(key: str, build: Callable[[], World]) -> World:
    path = cache_file(key)
    if coming := _ahead.pop(path, None):
        wait([coming])  # or its draft might be taken for an abandoned one
    remove_abandoned_drafts(path.parent)
    with contextlib.suppress(OSError):
        os.utime(path)  # the file that has gone unused for longest is the first to go
    with contextlib.suppress(Exception):  # zipfile and numpy raise nearly anything at a damaged file
        arrays = coming.result() if coming else _read(path)
        return _without_collector(lambda: _world_of(arrays))
    world = _without_collector(build)
    _store(world, path)
    return world


def read_ahead(key: str, build: Callable[[], World] | None = None) -> None:
    """A thread reads the file for the next call of `cached`. With `build`, it first stores that world."""
    path, world = cache_file(key), build and _without_collector(build)

    def read() -> dict[str, Array]:
        if world:
            _store(world, path)
        return _read(path)

    _ahead.clear()
    _ahead[path] = meanwhile(read)


def _store(world: World, path: Path) -> None:
    with contextlib.suppress(OSError):  # with a full or read-only disk, every start is a first one
        path.parent.mkdir(parents=True, exist_ok=True)
        path.unlink(missing_ok=True)
        with open_draft(path, precious=False) as file:
            _write(world, file)
        for old in sorted(path.parent.glob("*.npz"), key=lambda file: file.stat().st_mtime)[:-_KEPT_FILES]:
            old.unlink()


def _without_collector(make: Callable[[], World]) -> World:
    """A world is very many small objects, which the garbage collector would search again and again."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        return make()
    finally:
        if was_on:
            gc.enable()


def _write(world: World, file: IO[bytes]) -> None:
    roads = [world.route, *world.network.roads]
    facts = {
        "name": world.name,
        "places": world.places,
        "side_m": world.side_m,
        "water_z": world.water_z,
        "cells_m": [level.cell_m for level in world.levels],
        "roads": [road.facts for road in roads],
        "path": world.route.path,
        "timed": world.timed,
        "credit": world.credit,
        "notes": [astuple(note) for note in world.notes],
        "paved_over": world.paved_over,
        "plants": list(world.plants),
        "captions": [astuple(caption) for caption in world.captions],
    }
    arrays: dict[str, Any] = {
        "facts": np.array(json.dumps(facts, default=lambda number: number.tolist())),
        "paving": world.ground.paving,
        "surfaces": world.ground.surfaces,
        "land_colours": world.land_colours,
        "shade": world.shade,
        "chart": world.chart,
        **vars(world.obstacles),
        **{f"level {i}": level.heights for i, level in enumerate(world.levels)},
        **{f"layer {name}": mesh.vertices for name, mesh in world.layers.items()},
        **{f"plants {name}": rows for name, rows in world.plants.items()},
    }
    for name in _NETWORK_PARTS:
        arrays[name] = np.frombuffer(msgpack.encode(getattr(world.network, name), enc_hook=float), np.uint8)
    lines = [np.column_stack(road.outline) for road in roads]
    arrays |= {"roads": np.concatenate(lines), "road ends": np.cumsum([len(line) for line in lines])}
    np.savez(file, **arrays)


def _read_array(archive: zipfile.ZipFile, name: str) -> Array:
    with archive.open(name) as file:
        array: Array = np.lib.format.read_array(file, allow_pickle=False)
        file.read()  # only at its end is the checksum tested
    return array


def _read(path: Path) -> dict[str, Array]:
    with zipfile.ZipFile(path) as archive:
        return {name.removesuffix(".npy"): _read_array(archive, name) for name in archive.namelist()}


def _world_of(arrays: dict[str, Array]) -> World:
    facts = json.loads(arrays["facts"].item())
    levels = [Terrain(cell_m, arrays[f"level {i}"]) for i, cell_m in enumerate(facts["cells_m"])]
    lines = np.split(arrays["roads"], arrays["road ends"][:-1])
    line, *roads = (
        Road(line[:, :3], line[:, 3], **rest) for line, rest in zip(lines, facts["roads"], strict=True)
    )
    parts = {name: msgpack.decode(arrays[name].data, type=kind) for name, kind in _NETWORK_PARTS.items()}
    return World(
        name=facts["name"],
        network=RoadNetwork(roads, **parts),
        route=Route.along(line, tuple(facts["path"])),
        places=facts["places"],
        ground=Ground(levels[0], arrays["paving"], arrays["surfaces"]),
        obstacles=Obstacles(arrays["boxes"], arrays["posts"], arrays["cones"], arrays["nets"]),
        levels=levels,
        land_colours=arrays["land_colours"],
        layers={name: Mesh(arrays[f"layer {name}"]) for name in LAYERS},
        plants={name: arrays[f"plants {name}"] for name in facts["plants"]},
        captions=[Caption(text, tuple(position), *rest) for text, position, *rest in facts["captions"]],
        shade=arrays["shade"],
        chart=arrays["chart"],
        side_m=facts["side_m"],
        water_z=facts["water_z"],
        timed=facts["timed"],
        credit=facts["credit"],
        notes=[Note(*note) for note in facts["notes"]],
        paved_over=[tuple(rectangle) for rectangle in facts["paved_over"]],
    )
