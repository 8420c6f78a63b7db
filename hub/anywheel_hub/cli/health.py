"""`anywheel health`: asks a hub whether it is well, for a container or a service manager."""

import sys
from pathlib import Path

import click

from anywheel_hub.cli.shared_options import HELP, use_key_file
from anywheel_hub.phrases import say
from anywheel_protocol import Address, Client, HubError
from anywheel_protocol.address import DEFAULT_ADDRESS

_PATIENCE_S = 2.0


@click.command()
@click.option(
    "--hub", default=DEFAULT_ADDRESS, metavar="HOST:PORT", help="The hub to ask.", show_default=True
)
@click.option("--key-file", type=Path, metavar="FILE", help=HELP["--key-file"])
def health(hub: str, key_file: Path | None) -> None:
    use_key_file(key_file)
    with Client(Address.parse(hub)) as client:
        try:
            info = client.command("info", _PATIENCE_S)
            if client.next_snapshot(_PATIENCE_S) is None:
                raise HubError(say("error.no_stream", address=client.address))
        except HubError as error:
            sys.exit(str(error))
    print(say("health.well", address=client.address, count=len(info["sources"])))
