"""`anywheel drive`, which is also what plain `anywheel` does."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from anywheel.commands import scene
from anywheel.launch import Launch, Run
from anywheel.local_hub import hub_seats


class CameraName(StrEnum):
    chase = "chase"
    cockpit = "cockpit"
    vr = "vr"


@scene.command
def drive(
    launch: Launch,
    world: Annotated[str, typer.Option(metavar="NAME", help="valley or proving-ground.")] = "valley",
    at: Annotated[
        str | None, typer.Option(metavar="PLACE", help="Where to start: city, forest or mountain.")
    ] = None,
    seed: Annotated[
        int, typer.Option(min=0, max=2**32, metavar="N", help="Another number, another world.")
    ] = 1,
    car: Annotated[
        str, typer.Option(metavar="NAME|FILE", help="sport, hatch or your own TOML file.")
    ] = "sport",
    camera: Annotated[
        CameraName, typer.Option(case_sensitive=False, help="The first view.")
    ] = CameraName.chase,
    autopilot: Annotated[
        bool, typer.Option("--autopilot", help="Let the car follow its lane by itself.")
    ] = False,
    anti_lock: Annotated[bool, typer.Option("--abs/--no-abs", help="Anti-lock brakes.")] = True,
    traction: Annotated[
        bool, typer.Option("--traction-control/--no-traction-control", help="No wheelspin.")
    ] = True,
    steering: Annotated[
        bool, typer.Option("--steering-assist/--no-steering-assist", help="Less lock at speed.")
    ] = True,
    vignette: Annotated[bool, typer.Option(help="In VR, narrow the view in turns, for comfort.")] = True,
    seats: Annotated[
        int | None, typer.Option(min=1, max=4, metavar="N", help="An open day, with this many cars.")
    ] = None,
    clear_laps: Annotated[bool, typer.Option("--clear-laps", help="Forget this course's best laps.")] = False,
    record: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Keep the drive, for `anywheel replay`.")
    ] = None,
) -> None:
    """Drive a car. This is what plain `anywheel` does; it starts a hub too, unless one is running."""
    of_hub = 0 if seats else hub_seats(launch.shell.hub)
    open_day = of_hub if of_hub > 1 else seats

    def load() -> Run:
        from anywheel_renderer.scenes.drive.start import DriveOptions, prepare

        view_and_assists = (camera.value, autopilot, anti_lock, traction, steering, vignette)
        return prepare(
            launch.shell, DriveOptions(world, at, seed, car, *view_and_assists, open_day, clear_laps, record)
        )

    launch.run(load, [f"--seats={seats}"] if seats else [])
