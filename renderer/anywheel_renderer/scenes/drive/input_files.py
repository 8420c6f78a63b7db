"""The files that a drive reads, so that no output may take their place."""

from contextlib import suppress
from pathlib import Path

from anywheel_protocol import UserError
from anywheel_protocol.drive_spec import OWN_COURSE, DriveSpec
from anywheel_renderer.physics.spec import car_file


def input_files(world: str, car: str, *further_cars: str) -> dict[str, Path | None]:
    """By their flags."""
    files: dict[str, Path | None] = {"--car": car_file(car)}
    files |= {f"--further-car {other}": car_file(other) for other in further_cars}
    if world not in (DriveSpec().world, OWN_COURSE):
        from anywheel_renderer.world.catalogue import map_file  # slow, and the hub has yet to start

        with suppress(UserError):  # a mistake that is reported later
            files["--world"] = map_file(world)
    return files
