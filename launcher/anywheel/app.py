"""The table of commands."""

import copy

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
    return {*map(_name_of, app.registered_commands), *(str(group.name) for group in app.registered_groups)}


def _name_of(command: typer.models.CommandInfo) -> str:
    return command.name or getattr(command.callback, "__name__", "")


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
    _with_only(arguments[0])(arguments, prog_name="anywheel")


def _with_only(name: str) -> typer.Typer:
    """The app without its other commands, since typer reads the options of all before it runs one."""
    asked = [each for each in app.registered_commands if _name_of(each) == name]
    if not asked:
        return app
    fewer = copy.copy(app)
    fewer.registered_commands, fewer.registered_groups = asked, []
    fewer.callback()(lambda: None)  # or typer would take its one command for the whole program
    return fewer
