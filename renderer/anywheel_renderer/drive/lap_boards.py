"""Chooses the board of best laps that a drive belongs on."""

import hashlib
from contextlib import suppress
from typing import Any

import msgspec

from anywheel_plumbing.folders import config_folder
from anywheel_protocol.drive_spec import DriveSpec
from anywheel_renderer.best_laps import BestLaps
from anywheel_renderer.physics.car_files import shipped_cars
from anywheel_renderer.physics.spec import CarSpec, load_car
from anywheel_renderer.world.catalogue import CIRCUITS, WORLDS, map_file

_MAP_BYTES = 32 * 2**20


def board_for(spec: DriveSpec, world_name: str, car: CarSpec) -> BestLaps:
    """Boards go by name, and a user's files also by content, since two of them may have one name."""
    shipped = {each.name: each for each in map(load_car, shipped_cars())}
    path, own_car = map_file(spec.world), car != shipped.get(car.name)
    content = msgspec.json.encode(_changes(car, CarSpec(version=1))) if own_car else b""
    if path:
        with suppress(OSError), path.open("rb") as file:
            content += repr((spec.centre, spec.radius_m)).encode() + file.read(_MAP_BYTES)
    course = f"{world_name}/{spec.seed}/{car.name}"
    course += "/wet" * (spec.weather == "rain") + "/traffic" * spec.has_traffic  # these laps are slower
    if not path and world_name in CIRCUITS:  # a user's map of that name keeps the board that it had
        course = f"circuits/{course}"
    digest = hashlib.sha256(content).hexdigest()[:12] if content else ""
    if (own_car and car.name in shipped) or (path and world_name in WORLDS and world_name not in CIRCUITS):
        course, digest = f"{course}#{digest}", ""
    return BestLaps(config_folder() / "best-laps.json", course, digest)


def _changes(value: Any, default: Any) -> Any:
    """What differs from the defaults, so that a setting that a later release adds changes no digest."""
    if not isinstance(value, msgspec.Struct):
        return value
    parts, usual = msgspec.structs.asdict(value), msgspec.structs.asdict(default)
    return {name: _changes(parts[name], usual[name]) for name in sorted(parts) if parts[name] != usual[name]}
