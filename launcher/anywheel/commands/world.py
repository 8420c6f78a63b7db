"""`anywheel world`."""

from pathlib import Path
from typing import Annotated

import typer
from msgspec.structs import replace

from anywheel.commands.drive import Centre, LeftHand, Radius, Seed, world_spec
from anywheel_plumbing.standard_output import output_name, refuse_terminal
from anywheel_plumbing.text import printable
from anywheel_protocol import UserError
from anywheel_protocol.drive_spec import OWN_COURSE
from anywheel_protocol.outputs import check_files, save_output


def world(
    name: Annotated[
        str | None,
        typer.Argument(
            metavar="WORLD",
            help="valley (the default), sprint, canyon, glacier, proving-ground, or a file with a map.",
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
) -> None:
    """Show a world's road network: its roads, lanes and junctions."""
    from anywheel_renderer.drive.tasks import settings
    from anywheel_renderer.drive.tasks.layout import lay_out
    from anywheel_renderer.drive.worlds import summary, world_for
    from anywheel_renderer.phrases import say
    from anywheel_renderer.physics.spec import load_car
    from anywheel_renderer.plans import lane_table, page
    from anywheel_renderer.world.catalogue import map_file
    from anywheel_renderer.world.maps.job import PARTS

    spec = world_spec(name or (OWN_COURSE if task else "valley"), at, centre, radius, left_hand, seed)
    source = None if task and spec.world == OWN_COURSE else map_file(spec.world)
    check_files({"the map": source}, {"--plan": plan, "--lanes": lanes})
    if plan:
        refuse_terminal(plan, say("shell.picture"))
        if plan.suffix.lower() not in ("", ".png"):
            raise UserError(say("plan.only_png"))
    if task:
        spec = replace(spec, task=settings.task_name(task))
        found = lay_out(spec, load_car(spec.car).body.width_m, quiet=False)[0]
    else:
        found = world_for(spec)
    around = found.start_at(at) if at and at.strip().lower() not in PARTS else None
    print(*summary(found), page.summary(found.network), sep="\n")

    def save(path: Path, content: bytes) -> None:
        save_output(path, content)
        print(say("plan.wrote", name=printable(output_name(path))))

    if plan:
        save(plan, page.plan_png(found, around))
    if lanes:
        save(lanes, lane_table.lane_table(found.network))
    if not (plan or lanes):
        print(say("plan.hint"))
