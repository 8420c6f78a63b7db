"""`anywheel monitor`: shows what the hub hears and publishes."""

import contextlib
import math
from typing import Annotated

import typer

from anywheel.commands.keys import KeyFile, use_key_file
from anywheel_protocol.address import DEFAULT_ADDRESS, Address


def monitor(
    hub: Annotated[str, typer.Option(metavar="HOST:PORT", help="The hub to watch.")] = DEFAULT_ADDRESS,
    as_json: Annotated[bool, typer.Option("--json", help="Print snapshots, one JSON object a line.")] = False,
    seconds: Annotated[float | None, typer.Option(min=0, metavar="S", help="Stop after this long.")] = None,
    key_file: KeyFile = None,
) -> None:
    """Show live bars, the rate and the dropped samples of every source."""
    from anywheel import monitor_view

    use_key_file(key_file)
    show = monitor_view.print_snapshots if as_json else monitor_view.show_sources
    with contextlib.suppress(KeyboardInterrupt):
        show(Address.parse(hub), math.inf if seconds is None else seconds)
