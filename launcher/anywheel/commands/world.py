"""`anywheel world`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from msgspec.structs import replace

from anywheel.commands.drive import Centre, LeftHand, Radius, Scenario, Seed, TaskOptions, world_spec
from anywheel.phrases import say as say_own
from anywheel_plumbing.standard_output import output_name, refuse_terminal
from anywheel_plumbing.text import printable
from anywheel_protocol import UserError
from anywheel_protocol.drive_spec import OWN_COURSE, DriveSpec
from anywheel_protocol.outputs import check_files, save_output

if TYPE_CHECKING:
    from anywheel_renderer.plans.scenario_marks import ScenarioMarks
    from anywheel_renderer.world.world import World


def world(
    name: Annotated[
        str | None,
        typer.Argument(
            metavar="WORLD",
            help="valley (the default), sprint, canyon, glacier, proving-ground, motorway, or a map's file.",
        ),
    ] = None,
    plan: Annotated[
        Path | None, typer.Option(metavar="FILE.png", help="Draw the network, with its ids.")
    ] = None,
    lanes: Annotated[
        Path | None, typer.Option(metavar="FILE.csv", help="Write each lane's centre, at least every metre.")
    ] = None,
    at: Annotated[
        str | None, typer.Option(metavar="PLACE", help="Draw a close-up of this place or street.")
    ] = None,
    centre: Centre = None,
    radius: Radius = None,
    left_hand: LeftHand = False,
    seed: Seed = 1,
    task: Annotated[str | None, typer.Option(metavar="NAME", help="Show the course of this task.")] = None,
    scenario: Scenario = None,
    task_option: TaskOptions = None,
) -> None:
    """Show a world's road network: its roads, lanes and junctions."""
    from anywheel_renderer.drive.tasks import settings
    from anywheel_renderer.drive.tasks.layout import lay_out
    from anywheel_renderer.drive.worlds import summary, world_for
    from anywheel_renderer.phrases import say
    from anywheel_renderer.physics.spec import load_car
    from anywheel_renderer.plans import lane_table, page
    from anywheel_renderer.scenes.drive.input_files import scenario_files
    from anywheel_renderer.world.catalogue import map_file
    from anywheel_renderer.world.maps.job import PARTS

    if task and scenario:
        raise UserError(say_own("error.not_with_scenario", flag="--task"))
    if task_option and not (task or scenario):
        raise UserError(say_own("error.needs_task", flag="--task-option"))
    spec = world_spec(
        name or (OWN_COURSE if task or scenario else "valley"), at, centre, radius, left_hand, seed
    )
    if task or scenario:
        spec = replace(spec, task=task, scenario=None if scenario is None else str(scenario))
        spec = settings.with_task_options(spec, task_option or [])
    source = None if spec.task and spec.world == OWN_COURSE else map_file(spec.world)
    sources = {"the map": source} | (scenario_files(spec) if spec.runs_scenario else {})
    check_files(sources, {"--plan": plan, "--lanes": lanes})
    if plan:
        refuse_terminal(plan, say("shell.picture"))
        if plan.suffix.lower() not in ("", ".png"):
            raise UserError(say("plan.only_png"))
    marks = None
    if spec.runs_scenario:
        found, marks = _rehearsed(spec)
    elif spec.task:
        found = lay_out(spec, load_car(spec.car).body.width_m, quiet=False)[0]
    else:
        found = world_for(spec)
    around = found.start_at(at) if at and at.strip().lower() not in PARTS else None
    print(*summary(found), page.summary(found.network), sep="\n")

    def save(path: Path, content: bytes) -> None:
        save_output(path, content)
        print(say("plan.wrote", name=printable(output_name(path))))

    if plan:
        save(plan, page.plan_png(found, around, marks))
    if lanes:
        save(lanes, lane_table.lane_table(found.network))
    if not (plan or lanes):
        print(say("plan.hint"))


def _rehearsed(spec: DriveSpec) -> "tuple[World, ScenarioMarks]":
    from anywheel_renderer.drive.scenarios.rehearsal import rehearse
    from anywheel_renderer.plans.scenario_marks import EventMark, ScenarioMarks

    found = rehearse(spec, quiet=False)
    found.print_warnings()
    events = [EventMark(*occurrence) for occurrence in found.occurrences]
    start, title = found.start, found.run.scenario.title or printable(found.files[0].stem, 60)
    return found.run.world, ScenarioMarks(title, start.way, start.s_m, found.tracks, events)
