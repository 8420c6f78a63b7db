"""The table of commands."""

import typer

from anywheel.commands import (
    ball,
    blocks,
    calibrate,
    crane,
    demo,
    doctor,
    drive,
    menu,
    microbit,
    new,
    phone,
    replay,
    rover,
    study,
    world,
)
from anywheel_hub.cli import COMMANDS as HUB_COMMANDS

app = typer.Typer(
    help="A driving simulator and an input hub. Alone it opens `menu`; with only flags it runs `drive`.",
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for scene in (menu.menu, drive.drive, crane.crane, rover.rover, blocks.blocks, ball.ball, replay.replay):
    app.command()(scene)
for name, summary in HUB_COMMANDS.items():  # only to be listed: `cli.main` hands them to the hub's package
    app.command(name, help=summary)(lambda: None)
for tool in (world.world, phone.phone, calibrate.calibrate, doctor.doctor, demo.demo, new.new):
    app.command()(tool)
app.add_typer(microbit.app, name="microbit")
app.add_typer(study.app, name="study")


def command_names() -> set[str]:
    commands = {each.name or getattr(each.callback, "__name__", "") for each in app.registered_commands}
    return commands | {str(group.name) for group in app.registered_groups}


def run(arguments: list[str]) -> None:
    if arguments[:1] == ["--version"]:
        from importlib.metadata import version

        print(f"anywheel {version('anywheel')}")
        return
    if not arguments:
        arguments = ["menu"]
    elif arguments[0].startswith("-") and arguments[0] not in ("-h", "--help"):
        arguments = ["drive", *arguments]
    if arguments[0] not in (ours := command_names()):  # our own commands do not wait for the search
        from anywheel.commands import plugin_scenes

        plugin_scenes.add_commands(app, ours, arguments[0])
    app(arguments, prog_name="anywheel")
