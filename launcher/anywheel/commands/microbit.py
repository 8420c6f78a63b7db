"""`anywheel microbit`: writes the firmware to a file, or puts it on a board."""

from pathlib import Path
from typing import Annotated

import typer

from anywheel.commands import hub_options
from anywheel_microbit.roles import DEFAULT_GROUP, HIGHEST_GROUP, Program, Role
from anywheel_protocol.address import DEFAULT_PORT

app = typer.Typer(help="Make a micro:bit into a wheel.", no_args_is_help=True)

RoleOption = Annotated[
    Role,
    typer.Option(
        "--role",
        case_sensitive=False,
        help="A wheel on a cable, a wheel on batteries, the USB board that hears those, or an LED matrix.",
    ),
]
Group = Annotated[
    int,
    typer.Option(min=0, max=HIGHEST_GROUP, metavar="N", help="The radio group of a bridge and its remotes."),
]


@app.command("hex")
def write_hex(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="Such as wheel.hex.", readable=False)],
    role: RoleOption = Role.WIRED,
    group: Group = DEFAULT_GROUP,
) -> None:
    """Write the program, for V1 and V2 boards, as a file to drag onto the MICROBIT drive."""
    from anywheel.microbit_kit import Kit

    Kit(Program(role, group)).write(file)


@app.command()
def flash(
    role: RoleOption = Role.WIRED,
    group: Group = DEFAULT_GROUP,
    drive: Annotated[
        Path | None,
        typer.Option(metavar="PATH", help="The drive, or a folder of drives. Default: it is found."),
    ] = None,
    serial: Annotated[
        str | None, typer.Option(metavar="PATH", help="The board's serial port. Default: it is found.")
    ] = None,
    wait: Annotated[
        float, typer.Option(min=0.1, max=120, metavar="S", help="How long the board may take for each step.")
    ] = 20.0,
    port: hub_options.Port = DEFAULT_PORT,
    usb: hub_options.Usb = True,
) -> None:
    """Put the program on the board that is plugged in, and check that it runs."""
    from anywheel.microbit_kit import Kit

    Kit(Program(role, group)).flash(drive, serial, wait, port, usb)
