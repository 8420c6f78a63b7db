"""Puts a drive's spec and car in a recording's header, and takes them out again."""

import platform
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict
from importlib.metadata import version
from pathlib import Path
from typing import Any

import msgspec

from anywheel_protocol import UserError
from anywheel_protocol.drive_spec import DriveSpec
from anywheel_renderer.phrases import say
from anywheel_renderer.physics.assists import Assists
from anywheel_renderer.physics.constants import STEP_HZ
from anywheel_renderer.physics.spec import CarSpec, find_faults
from anywheel_renderer.scenes.drive.recording.records import DRIVE_VERSION, Header


def this_release() -> str:
    return version("anywheel")


def make_header(
    spec: DriveSpec, car: CarSpec, assists: Assists, further_cars: Sequence[CarSpec] = ()
) -> dict[str, Any]:
    if Path(spec.world).suffix and Path(spec.world).is_file():
        spec = msgspec.structs.replace(spec, world=str(Path(spec.world).resolve()))
    header = Header(
        DRIVE_VERSION,
        this_release(),
        f"{platform.system()} {platform.machine()}",
        STEP_HZ,
        msgspec.to_builtins(spec),
        msgspec.to_builtins(car),
        asdict(assists),
        msgspec.to_builtins(further_cars),
    )
    return msgspec.structs.asdict(header)


def stored_spec(header: Header) -> DriveSpec:
    """An option that this release cannot take is left out, and one that is missing has its default."""
    known: dict[str, Any] = {}
    for name, value in header.options.items():
        with suppress(UserError):
            known[name] = getattr(DriveSpec.of(**{name: value}), name)
    return msgspec.structs.replace(DriveSpec(**known), clear_laps=False)


def stored_cars(header: Header, path: Path) -> list[CarSpec]:
    """The first seat's, and then any that further seats had of their own."""
    return [_stored_car(table, path) for table in (header.car, *header.further_cars)]


def _stored_car(table: dict[str, Any], path: Path) -> CarSpec:
    try:
        spec = msgspec.convert(_known_keys(table, CarSpec(version=1)), CarSpec)
        faults = find_faults(spec)
    except msgspec.ValidationError as error:
        faults = [f"{error}."]
    if faults:
        raise UserError(say("replay.unsuitable_car", path=path, fault=faults[0]))
    return spec


def _known_keys(table: object, example: object) -> object:
    """A later release's car may have more settings. The checkpoints make up for what they did."""
    if not (isinstance(table, dict) and isinstance(example, msgspec.Struct)):
        return table
    return {
        key: _known_keys(value, getattr(example, key))
        for key, value in table.items()
        if key in example.__struct_fields__
    }
