"""`anywheel drive`, which is also what `anywheel` does when it is given only flags."""

import json
import math
import sys
from collections.abc import Mapping
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer
from msgspec.structs import replace

from anywheel.commands import scene, weather_flags
from anywheel.commands.game_flags import check_game_flags
from anywheel.launch import Launch, Run
from anywheel.local_hub import hub_seats
from anywheel.phrases import say
from anywheel_protocol import UserError
from anywheel_protocol.drive_spec import (
    MAX_LAPS,
    MAX_RIVALS,
    MAX_SEATS,
    OWN_COURSE,
    DriveSpec,
    Secondary,
    parse_centre,
    parse_traffic,
)
from anywheel_protocol.trial import OWN_SCENARIO, TASKS

_SEATS_IN_HEATS = 4


class CameraName(StrEnum):
    chase = "chase"
    cockpit = "cockpit"
    vr = "vr"


class StrengthName(StrEnum):
    easy = "easy"
    medium = "medium"
    hard = "hard"


class SecondaryName(StrEnum):
    drt = "drt"


class MarkersName(StrEnum):
    lsl = "lsl"


class Hidden(StrEnum):
    device = "device"
    tally = "count"  # a string has a method of that name
    map = "map"
    arrows = "arrows"


World = Annotated[
    str | None,
    typer.Option(
        metavar="NAME|FILE",
        help="valley (the default), sprint, canyon, glacier, proving-ground, or a file with a map.",
    ),
]
At = Annotated[
    str | None,
    typer.Option(metavar="PLACE", help="Where to start: city, forest, mountain, or a street of a map."),
]
Centre = Annotated[
    str | None, typer.Option("--centre", "--center", metavar="LAT,LON", help="Crop a map round this spot.")
]
Radius = Annotated[
    float | None, typer.Option(min=50, max=100_000, metavar="METRES", help="How much of a map to keep.")
]
LeftHand = Annotated[bool, typer.Option("--left-hand", help="Drive on the left of a map's roads.")]
Seed = Annotated[int, typer.Option(min=0, max=2**32, metavar="N", help="Another number, another world.")]
Actors = Annotated[
    Path | None, typer.Option(metavar="FILE.csv", help="Log every actor ten times a simulated second.")
]
Scenario = Annotated[
    Path | None, typer.Option(metavar="FILE", help="A task of your own: a .toml or OpenSCENARIO .xosc file.")
]
TaskOptions = Annotated[
    list[str] | None, typer.Option(metavar="KEY=VALUE", help="A setting of the task. Give it once for each.")
]


def world_spec(
    world: str, at: str | None, centre: str | None, radius: float | None, left_hand: bool, seed: int
) -> DriveSpec:
    """From the flags that choose a world."""
    if radius is not None and math.isnan(radius):
        raise UserError(say("error.radius"))
    spot = None if centre is None else parse_centre(centre)
    return DriveSpec(world, at, seed, centre=spot, radius_m=radius, left_hand=left_hand)


@scene.command
def drive(
    launch: Launch,
    world: World = None,
    at: At = None,
    centre: Centre = None,
    radius: Radius = None,
    left_hand: LeftHand = False,
    seed: Seed = 1,
    car: Annotated[
        str, typer.Option(metavar="NAME|FILE", help="sport, hatch or your own TOML file.")
    ] = "sport",
    further_car: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME|FILE", help="The second seat's car. Give it again for the third, and so on."
        ),
    ] = None,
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
        int | None, typer.Option(min=1, max=MAX_SEATS, metavar="N", help="An open day, with this many cars.")
    ] = None,
    heats: Annotated[
        bool,
        typer.Option("--heats", help="An open day of short races. Default: sprint, 4 seats, for beginners."),
    ] = False,
    shared_camera: Annotated[
        bool | None,
        typer.Option(
            "--shared-camera/--split-screen",
            help="One picture, or one each. Default: shared beyond four seats.",
        ),
    ] = None,
    race: Annotated[
        int | None, typer.Option(min=1, max=MAX_LAPS, metavar="LAPS", help="A race of this many laps.")
    ] = None,
    rivals: Annotated[
        int | None,
        typer.Option(min=0, max=MAX_RIVALS, metavar="N", help="Computer cars. Default: a grid of six."),
    ] = None,
    strength: Annotated[
        StrengthName | None,
        typer.Option(case_sensitive=False, help="How good the rivals are. Default: medium; in heats, easy."),
    ] = None,
    beginner: Annotated[
        bool | None, typer.Option(help="Limit the players' speed, and help them to brake and steer.")
    ] = None,
    contact: Annotated[bool, typer.Option(help="Whether cars collide with each other.")] = True,
    traffic: Annotated[
        str, typer.Option(metavar="none|light|busy|N", help="Other cars and people, or a number of cars.")
    ] = "none",
    time: weather_flags.Time = weather_flags.TimeName.day,
    weather: weather_flags.Weather = weather_flags.WeatherName.clear,
    visibility: weather_flags.Visibility = None,
    clear_laps: Annotated[bool, typer.Option("--clear-laps", help="Forget this course's best laps.")] = False,
    record: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Keep the drive, for `anywheel replay`.")
    ] = None,
    actors: Actors = None,
    mode: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Default: free-drive, or what --race, --seats or --task implies."),
    ] = None,
    task: Annotated[str | None, typer.Option(metavar="NAME", help=f"One of: {', '.join(TASKS)}.")] = None,
    scenario: Scenario = None,
    scripted_ego: Annotated[
        bool, typer.Option("--scripted-ego", help="Let the scenario drive the participant's car too.")
    ] = False,
    task_option: TaskOptions = None,
    trial: Annotated[
        Path | None, typer.Option(metavar="FILE.csv", help="Log the task, in a new file.")
    ] = None,
    simulate: Annotated[
        str | None, typer.Option(metavar="NOISE,DELAY[,SEED]", help="Let a scripted driver do the task.")
    ] = None,
    secondary: Annotated[
        SecondaryName | None,
        typer.Option(case_sensitive=False, help="A second task: the detection response task."),
    ] = None,
    markers: Annotated[
        MarkersName | None,
        typer.Option(case_sensitive=False, help="Send the task's events over Lab Streaming Layer."),
    ] = None,
    hide: Annotated[
        list[Hidden] | None,
        typer.Option(case_sensitive=False, help="Keep this from a task's driver. Give it once for each."),
    ] = None,
    caption: Annotated[str, typer.Option(metavar="TEXT", help="A line above the task's instructions.")] = "",
    check: Annotated[
        bool, typer.Option("--check", help="Only check the task, and print its options.")
    ] = False,
    whole_spec: Annotated[str | None, typer.Option("--spec", hidden=True)] = None,
) -> None:
    """Drive a car, with no menu first. It starts a hub too, unless one is running."""
    from anywheel_renderer.drive.modes import mode_name
    from anywheel_renderer.drive.tasks import settings
    from anywheel_renderer.scenes.drive.input_files import input_files, scenario_files

    if scenario:
        _refuse("error.not_with_scenario", {"--task": task, "--heats": heats})
        task = OWN_SCENARIO
    if heats:
        _refuse("error.not_with_heats", {"--mode": mode, "--task": task, "--autopilot": autopilot})
        mode, world, seats = "heats", world or "sprint", seats or _SEATS_IN_HEATS
    if further_car and len(further_car) >= (seats or 1):
        raise UserError(say("error.more_cars_than_seats", cars=len(further_car) + 1, seats=seats or 1))
    spec = replace(
        world_spec(world or ("valley" if task is None else OWN_COURSE), at, centre, radius, left_hand, seed),
        car=car,
        further_cars=tuple(further_car or ()),
        camera=camera.value,
        autopilot=autopilot,
        anti_lock=anti_lock,
        traction_control=traction,
        steering_assist=steering,
        vignette=vignette,
        seats=seats,
        clear_laps=clear_laps,
        task=task,
        scenario=None if scenario is None else str(scenario),
        scripted_ego=scripted_ego,
        caption=caption,
        secondary=Secondary(secondary.value) if secondary else None,
        markers=markers.value if markers else None,
        **{f"show_{it.value}": False for it in hide or ()},
        mode=mode,
        shared_camera=shared_camera,
        race=race,
        rivals=rivals,
        strength=strength.value if strength else "easy" if heats else "medium",
        beginner=heats if beginner is None else beginner,
        contact=contact,
        traffic=parse_traffic(traffic),
        time=time.value,
        weather=weather.value,
        visibility_m=visibility,
    )
    if whole_spec:  # from a study, in the place of the flags above
        spec = DriveSpec.from_json(whole_spec)
        spec = replace(spec, caption=caption or spec.caption)
    outputs = {"--record": record, "--trial": trial, "--actors": actors}
    launch.check_files(input_files(spec.world, spec.car, *spec.further_cars), outputs)
    if spec.task is None:
        of_tasks: dict[str, object] = {"--task-option": task_option, "--trial": trial, "--simulate": simulate}
        of_tasks |= {"--secondary": spec.secondary, "--markers": spec.markers, "--hide": hide}
        _refuse("error.needs_task", of_tasks | {"--caption": caption, "--check": check})
        check_game_flags(spec, mode_name(spec), strength_given=strength is not None)
    else:
        others = {"--autopilot": spec.autopilot, "--seats": spec.seats, "--clear-laps": spec.clear_laps}
        others |= {"--race": spec.race, "--rivals": spec.rivals, "--beginner": spec.beginner}
        others |= {"--shared-camera": spec.shared_camera}
        _refuse("error.not_with_task", others)
        spec = settings.with_task_options(spec, task_option or [])
    if spec.runs_scenario:
        launch.check_files(scenario_files(spec), outputs)
        _refuse("error.not_with_scripted_ego", {"--simulate": spec.scripted_ego and simulate})
    else:
        _refuse("error.needs_scenario", {"--scripted-ego": spec.scripted_ego})
    flaws = None if simulate is None else settings.parse_flaws(simulate)
    if spec.markers:
        from anywheel_renderer.scenes.drive.tasks.markers import load_lsl

        load_lsl()
    if check:
        _check_task(spec)
        return
    if spec.task is None and spec.world != "valley":
        from anywheel_renderer.drive.worlds import import_early

        import_early(spec)
    hub_arguments = [f"--seats={spec.seats}"] if spec.seats else []
    is_for_one = spec.task or mode_name(spec) == "time-trial"
    if not (is_for_one or spec.seats) and (of_hub := hub_seats(launch.shell.hub)) > 1:
        spec = replace(spec, seats=min(of_hub, MAX_SEATS))

    def load() -> Run:
        from anywheel_renderer.scenes.drive.start import DriveFiles, prepare

        return prepare(launch.shell, spec, DriveFiles(record, trial, actors), flaws)

    launch.run(load, hub_arguments, spec, undisturbed=bool(spec.task or any(outputs.values())))


def _refuse(phrase: str, flags: Mapping[str, object]) -> None:
    for flag, value in flags.items():
        if value:
            raise UserError(say(phrase, flag=flag))


def _check_task(spec: DriveSpec) -> None:
    from anywheel_renderer.physics.spec import load_car

    width_m = load_car(spec.car).body.width_m
    if spec.runs_scenario:
        from anywheel_renderer.drive.scenarios.rehearsal import rehearse

        found = rehearse(spec, quiet=True)
        found.print_warnings()
        print(json.dumps(found.facts()))
        return
    facts: dict[str, object] = {"task_options": spec.task_options}
    if spec.world != OWN_COURSE or spec.at:
        from anywheel_renderer.drive.tasks.layout import lay_out

        world, course = lay_out(spec, width_m, quiet=True)
        if course.signposted and len(world.route.path) > 1 and not spec.show_arrows:
            facts["warnings"] = [warning := say("warning.no_arrows", world=world.name)]
            print(warning, file=sys.stderr)
    print(json.dumps(facts))
