"""`anywheel phone`: the phone app in a window."""

import contextlib
import importlib.util
import os
import re
import socket
import sys
from typing import Annotated

import typer

from anywheel.phrases import say
from anywheel_plumbing.language import system_language
from anywheel_protocol import UserError
from anywheel_protocol.address import DEFAULT_PORT, HIGHEST_PORT, Address


def phone(
    hub: Annotated[
        str | None, typer.Option(metavar="HOST:PORT", help="The hub to join. Default: the last one.")
    ] = None,
    code: Annotated[str, typer.Option(metavar="DIGITS", help="Its pairing code.", show_default=False)] = "",
    name: Annotated[str | None, typer.Option(help="What the hub calls it. Default: this computer.")] = None,
    size: Annotated[str, typer.Option(metavar="WxH", help="The window's size.")] = "960x480",
    search: Annotated[bool, typer.Option(help="Look for hubs on the network, by broadcast.")] = True,
    port: Annotated[int, typer.Option(min=1, max=HIGHEST_PORT, help="The port to look on.")] = DEFAULT_PORT,
) -> None:
    """Run the phone app on this computer."""
    from anywheel_phone import start
    from anywheel_phone.address import HubAddress, is_code
    from anywheel_phone.device import Device
    from anywheel_phone.wire import printable
    from anywheel_plumbing.folders import config_folder

    address = None if hub is None else Address.parse(hub)
    if code and not is_code(code):
        raise UserError(say("error.phone_code", code=code))
    sides = re.fullmatch(r"([1-9][0-9]{2,3})x([1-9][0-9]{2,3})", size.strip().lower())
    if sides is None:
        raise UserError(say("error.phone_size", size=size))
    if importlib.util.find_spec("kivy") is None:
        raise UserError(say("error.no_kivy", executable=sys.executable))
    if sys.platform == "linux" and not (os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")):
        raise UserError(say("error.phone_window"))

    name = printable(name or socket.gethostname())
    device = Device(name, system_language(), config_folder(), port if search else None)
    first_hub = HubAddress(address.host.lower(), address.port) if address else None
    try:
        with contextlib.suppress(KeyboardInterrupt):
            start.run(device, (int(sides[1]), int(sides[2])), first_hub, code)
    except start.NoWindow:
        raise UserError(say("error.phone_window")) from None
