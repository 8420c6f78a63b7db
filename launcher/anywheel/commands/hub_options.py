"""The options of commands that start a hub, or reach one."""

from pathlib import Path
from typing import Annotated

import typer

from anywheel_hub.cli.shared_options import HELP
from anywheel_protocol.address import HIGHEST_PORT

Port = Annotated[int, typer.Option("--port", min=1, max=HIGHEST_PORT, metavar="P", help=HELP["--port"])]
Bind = Annotated[str | None, typer.Option("--bind", metavar="ADDR", help=HELP["--bind"])]
Code = Annotated[str | None, typer.Option("--code", metavar="DIGITS", help=HELP["--code"])]
Serial = Annotated[list[str] | None, typer.Option("--serial", metavar="PATH", help=HELP["--serial"])]
Baud = Annotated[int | None, typer.Option(metavar="N", help=HELP["--baud"])]
Settings = Annotated[Path | None, typer.Option("--settings", metavar="FILE", help=HELP["--settings"])]
Apk = Annotated[Path | None, typer.Option("--apk", metavar="FILE", help=HELP["--apk"])]
Usb = Annotated[bool, typer.Option("--usb/--no-usb", envvar="ANYWHEEL_USB", help=HELP["--usb"])]
Gamepads = Annotated[
    bool | None, typer.Option("--gamepads/--no-gamepads", envvar="ANYWHEEL_GAMEPADS", help=HELP["--gamepads"])
]
Sources = Annotated[list[str] | None, typer.Option("--source", metavar="NAME[=ARG]", help=HELP["--source"])]
Outputs = Annotated[list[str] | None, typer.Option("--output", metavar="NAME[=ARG]", help=HELP["--output"])]
VirtualGamepad = Annotated[bool, typer.Option("--virtual-gamepad", help=HELP["--virtual-gamepad"])]
Osc = Annotated[str | None, typer.Option("--osc", metavar="HOST:PORT", help=HELP["--osc"])]
OscIn = Annotated[str | None, typer.Option("--osc-in", metavar="[HOST:]PORT", help=HELP["--osc-in"])]
OutGauge = Annotated[str | None, typer.Option("--outgauge", metavar="HOST:PORT", help=HELP["--outgauge"])]
OutSim = Annotated[str | None, typer.Option("--outsim", metavar="HOST:PORT", help=HELP["--outsim"])]
KeyFile = Annotated[Path | None, typer.Option("--key-file", metavar="FILE", help=HELP["--key-file"])]
