"""The files that a drive reads, so that no output may take their place."""

from contextlib import suppress
from pathlib import Path

from anywheel_protocol import UserError
from anywheel_protocol.drive_spec import OWN_COURSE, DriveSpec
from anywheel_renderer.physics.car_files import car_file


def input_files(world: str, car: str, *further_cars: str) -> dict[str, Path | None]:
    """By their flags."""
    files: dict[str, Path | None] = {"--car": car_file(car)}
    files |= {f"--further-car {other}": car_file(other) for other in further_cars}
    if world not in (DriveSpec().world, OWN_COURSE):
        from anywheel_renderer.world.catalogue import map_file  # slow, and the hub has yet to start

        with suppress(UserError):  # a mistake that is reported later
            files["--world"] = map_file(world)
    return files


def scenario_files(spec: DriveSpec) -> dict[str, Path | None]:
    """A scenario's own file, and those that it names. Reading it finds most of its mistakes."""
    from anywheel_renderer.drive.scenarios.loading import load_scenario, road_of, scenario_file

    scenario = load_scenario(spec)
    files = input_files(road_of(scenario, spec).world, spec.car)
    return (
        files
        | {"--scenario": scenario_file(spec)}
        | {
            f"the scenario's file {number}": it
            for number, it in enumerate((*scenario.files, *scenario.extensions), 2)
        }
    )
