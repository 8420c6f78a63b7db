"""`anywheel drive`, which is also what plain `anywheel` does."""

from contextlib import ExitStack
from enum import StrEnum
from typing import Annotated

import typer

from anywheel.commands import hub as hub_options
from anywheel.commands import scene
from anywheel.local_hub import hub_seats, local_hub
from anywheel_protocol import Address, UserError
from anywheel_protocol.address import DEFAULT_PORT


class CameraName(StrEnum):
    chase = "chase"
    cockpit = "cockpit"
    vr = "vr"


def drive(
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
    quality: scene.Quality = None,
    size: scene.Size = None,
    sound: scene.Sound = True,
    headless: scene.Headless = False,
    fast: scene.Fast = False,
    seconds: scene.Seconds = None,
    frame_rate: scene.FrameRate = None,
    screenshot: scene.Screenshot = None,
    telemetry: scene.Telemetry = None,
    stats: scene.Stats = None,
    hub: scene.HubAddress = None,
    port: hub_options.Port = DEFAULT_PORT,
    bind: hub_options.Bind = None,
    code: hub_options.Code = None,
    serial: hub_options.Serial = None,
    seats: Annotated[
        int | None, typer.Option(min=1, max=4, metavar="N", help="An open day, with this many cars.")
    ] = None,
    clear_laps: Annotated[bool, typer.Option("--clear-laps", help="Forget this course's best laps.")] = False,
    settings: hub_options.Settings = None,
    usb: hub_options.Usb = True,
) -> None:
    """Drive a car. This is what plain `anywheel` does; it starts a hub too, unless one is running."""
    from anywheel_renderer.shell.options import ShellOptions, parse_size

    given = [
        ("--bind", bind),
        ("--code", code),
        ("--settings", settings),
    ]
    given += [("--serial", path) for path in serial or ()]
    hub_arguments = [f"{flag}={value}" for flag, value in given if value is not None]
    if hub and hub_arguments:
        flag = hub_arguments[0].partition("=")[0]
        raise UserError(
            f"{flag} is for a hub that starts here, and with --hub none does. Give it to `anywheel hub`."
        )
    options = ShellOptions(
        hub=Address.parse(hub) if hub else Address("127.0.0.1", port),
        headless=headless,
        fast=fast,
        sound=sound,
        size=parse_size(size) if size else None,
        quality=quality and quality.value,
        seconds=seconds,
        frame_rate=frame_rate,
        screenshot=screenshot,
        telemetry=telemetry,
        stats=stats,
    )
    if seats:
        hub_arguments.append(f"--seats={seats}")
    elif (of_hub := hub_seats(options.hub)) > 1:
        seats = of_hub
    with ExitStack() as stack:
        local = (
            None
            if hub
            else stack.enter_context(local_hub(port, hub_arguments + ([] if usb else ["--no-usb"])))
        )
        from anywheel_renderer.scenes.drive.start import DriveOptions, prepare

        run = prepare(
            options,
            DriveOptions(
                world,
                at,
                seed,
                car,
                camera.value,
                autopilot,
                anti_lock,
                traction,
                steering,
                vignette,
                seats,
                clear_laps,
            ),
        )
        if local:
            local.wait()
        run()
