"""`anywheel hub`: reads the devices and publishes the seats."""

from pathlib import Path
from typing import Annotated

import typer

from anywheel_protocol.address import DEFAULT_PORT, HIGHEST_PORT

Port = Annotated[
    int,
    typer.Option(
        "--port",
        min=1,
        max=HIGHEST_PORT,
        metavar="P",
        help="Base port: phones and pages on P, the stream on P+1, requests on P+2, HTTPS on P+3.",
    ),
]
Bind = Annotated[
    str | None,
    typer.Option("--bind", metavar="ADDR", help="The address on which phones reach the hub. Default: all."),
]
Code = Annotated[
    str | None,
    typer.Option("--code", metavar="DIGITS", help="The phones' pairing code. Default: a new random one."),
]
Serial = Annotated[
    list[str] | None,
    typer.Option("--serial", metavar="PATH", help="A serial port to read as a micro:bit. May be repeated."),
]
Seats = Annotated[int, typer.Option("--seats", min=1, max=64, metavar="N", help="How many drive at once.")]
Settings = Annotated[
    Path | None,
    typer.Option(
        "--settings", metavar="FILE", help="A TOML settings file. Default: hub.toml in your settings folder."
    ),
]
Apk = Annotated[
    Path | None,
    typer.Option("--apk", metavar="FILE", help="The Android app, to offer on the phones' page."),
]
Usb = Annotated[
    bool, typer.Option("--usb/--no-usb", envvar="ANYWHEEL_USB", help="Look for micro:bits and gamepads.")
]
Gamepads = Annotated[
    bool | None,
    typer.Option(
        "--gamepads/--no-gamepads",
        envvar="ANYWHEEL_GAMEPADS",
        help="Read gamepads and wheels. Default: as --usb.",
    ),
]


def hub(
    port: Port = DEFAULT_PORT,
    bind: Bind = None,
    code: Code = None,
    serial: Serial = None,
    seats: Seats = 1,
    settings: Settings = None,
    usb: Usb = True,
    gamepads: Gamepads = None,
    apk: Apk = None,
    child: Annotated[bool, typer.Option("--child", hidden=True)] = False,
) -> None:
    """Read micro:bits, phones, gamepads and keys, and publish them as one stream of controls."""
    from anywheel.hex_process import build_in_process
    from anywheel_hub.daemon import Options, run

    run(
        Options(
            port=port,
            bind=bind,
            code=code,
            serial=tuple(serial or ()),
            seats=seats,
            settings=settings,
            usb=usb,
            gamepads=gamepads,
            apk=apk,
            build_hex=build_in_process,
            child=child,
        )
    )
