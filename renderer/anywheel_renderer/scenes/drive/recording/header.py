"""Puts a drive's options and car in a recording's header, and takes them out again."""

import platform
from dataclasses import asdict, fields, replace
from importlib.metadata import version
from pathlib import Path
from typing import Any, get_type_hints

import msgspec

from anywheel_protocol import UserError
from anywheel_renderer.physics.spec import CarSpec, find_faults
from anywheel_renderer.scenes.drive.game import Drive
from anywheel_renderer.scenes.drive.options import DriveOptions
from anywheel_renderer.scenes.drive.recording.records import DRIVE_VERSION, Header

_LARGEST_SEED = 2**32


def this_release() -> str:
    return version("anywheel")


def make_header(drive: Drive, options: DriveOptions) -> dict[str, Any]:
    """Options that are paths name a run's outputs, which a replay must not write again."""
    values = {field.name: getattr(options, field.name) for field in fields(options)}
    kept = {name: value for name, value in values.items() if not isinstance(value, Path)}
    if Path(options.world).suffix and Path(options.world).is_file():
        kept["world"] = str(Path(options.world).resolve())
    header = Header(
        DRIVE_VERSION,
        this_release(),
        f"{platform.system()} {platform.machine()}",
        drive.step_hz,
        msgspec.to_builtins(kept, enc_hook=str),
        msgspec.to_builtins(drive.spec),
        asdict(drive.simulation.assists),
    )
    return msgspec.structs.asdict(header)


def stored_options(header: Header, cars: int) -> DriveOptions:
    """An option that this release does not know is left out, and one that is missing has its default."""
    known: dict[str, Any] = {}
    for name, kind in get_type_hints(DriveOptions).items():
        try:
            known[name] = msgspec.convert(header.options[name], kind)
        except (KeyError, TypeError, ValueError, msgspec.ValidationError):
            continue
    options = DriveOptions(**known)
    return replace(
        options,
        seed=min(max(options.seed, 0), _LARGEST_SEED),
        seats=cars if cars > 1 else None,
        clear_laps=False,
    )


def stored_car(header: Header, path: Path) -> CarSpec:
    try:
        spec = msgspec.convert(_known_keys(header.car, CarSpec(version=1)), CarSpec)
        faults = find_faults(spec)
    except msgspec.ValidationError as error:
        faults = [f"{error}."]
    if faults:
        raise UserError(
            f"The car in {path} does not suit this Anywheel: {faults[0]} "
            "Replay it with the release that recorded it."
        )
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
