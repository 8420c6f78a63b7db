"""`anywheel drive`, which is also what plain `anywheel` does."""

import json
import math
from collections.abc import Mapping
from dataclasses import replace
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from anywheel.commands import scene
from anywheel.launch import Launch, Run
from anywheel.local_hub import hub_seats
from anywheel_protocol import UserError
from anywheel_protocol.trial import TASKS

if TYPE_CHECKING:
    from anywheel_renderer.scenes.drive.options import DriveOptions


class CameraName(StrEnum):
    chase = "chase"
    cockpit = "cockpit"
    vr = "vr"


@scene.command
def drive(
    launch: Launch,
    world: Annotated[
        str | None,
        typer.Option(
            metavar="NAME|FILE",
            help="valley (the default), proving-ground, or an OpenStreetMap, GPX or track file.",
        ),
    ] = None,
    at: Annotated[
        str | None,
        typer.Option(metavar="PLACE", help="Where to start: city, forest, mountain, or a street of a map."),
    ] = None,
    centre: Annotated[
        str | None,
        typer.Option("--centre", "--center", metavar="LAT,LON", help="Crop a map round this spot."),
    ] = None,
    radius: Annotated[
        float | None, typer.Option(min=50, max=100_000, metavar="METRES", help="How much of a map to keep.")
    ] = None,
    left_hand: Annotated[
        bool, typer.Option("--left-hand", help="Drive on the left of a map's roads.")
    ] = False,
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
    task: Annotated[str | None, typer.Option(metavar="NAME", help=f"One of: {', '.join(TASKS)}.")] = None,
    task_option: Annotated[
        list[str] | None,
        typer.Option(metavar="KEY=VALUE", help="A setting of the task. Give it once for each."),
    ] = None,
    trial: Annotated[
        Path | None, typer.Option(metavar="FILE.csv", help="Log the task, in a new file.")
    ] = None,
    simulate: Annotated[
        str | None, typer.Option(metavar="NOISE,DELAY[,SEED]", help="Let a scripted driver do the task.")
    ] = None,
    caption: Annotated[str, typer.Option(metavar="TEXT", help="A line above the task's instructions.")] = "",
    check: Annotated[
        bool, typer.Option("--check", help="Only check the task, and print its options.")
    ] = False,
) -> None:
    """Drive a car. This is what plain `anywheel` does; it starts a hub too, unless one is running."""
    from anywheel_renderer.scenes.drive.input_files import input_files
    from anywheel_renderer.scenes.drive.options import DriveOptions, parse_centre

    if radius is not None and math.isnan(radius):
        raise UserError("--radius takes metres, such as 800.")
    options = DriveOptions(
        world=world or "valley",
        at=at,
        seed=seed,
        car=car,
        camera=camera.value,
        autopilot=autopilot,
        anti_lock=anti_lock,
        traction_control=traction,
        steering_assist=steering,
        vignette=vignette,
        seats=seats,
        clear_laps=clear_laps,
        record=record,
        centre=None if centre is None else parse_centre(centre),
        radius_m=radius,
        left_hand=left_hand,
    )
    launch.check_files(input_files(world, car), {"--record": record, "--trial": trial})
    if task is not None:
        _refuse(
            "does not go with --task",
            {"--autopilot": autopilot, "--seats": seats, "--clear-laps": clear_laps},
        )
        options = replace(options, world=world or "course", caption=caption)
        _do_task(launch, options, task, task_option or [], trial, simulate, check=check)
        return
    of_tasks = {"--task-option": task_option, "--trial": trial, "--simulate": simulate}
    _refuse("needs --task", of_tasks | {"--caption": caption, "--check": check})
    if world:
        from anywheel_renderer.scenes.drive.importing import import_early

        import_early(options)
    of_hub = 0 if seats else hub_seats(launch.shell.hub)

    def load() -> Run:
        from anywheel_renderer.scenes.drive.start import prepare

        return prepare(launch.shell, replace(options, seats=of_hub if of_hub > 1 else seats))

    launch.run(load, [f"--seats={seats}"] if seats else [])


def _refuse(reason: str, flags: Mapping[str, object]) -> None:
    for flag, value in flags.items():
        if value:
            raise UserError(f"{flag} {reason}. See docs/reference/tasks.md, or leave it out.")


def _do_task(
    launch: Launch,
    options: "DriveOptions",
    task: str,
    pairs: list[str],
    trial: Path | None,
    simulate: str | None,
    *,
    check: bool,
) -> None:
    from anywheel_renderer.scenes.drive.tasks import settings

    name, shell = settings.task_name(task), launch.shell
    options = replace(options, task=name, task_options=settings.parse_task_options(name, pairs))
    flaws = None if simulate is None else settings.parse_flaws(simulate)
    if check:
        from anywheel_renderer.physics.spec import load_car

        width_m = load_car(options.car).body.width_m
        if options.world != settings.OWN_COURSE or options.at:
            from anywheel_renderer.scenes.drive.tasks.layout import lay_out

            lay_out(name, options, width_m, lambda: None)
        print(json.dumps({"task_options": options.task_options}))
        return

    def load() -> Run:
        from anywheel_renderer.scenes.drive.start import prepare

        return prepare(shell, options, trial, flaws)

    launch.run(load)
