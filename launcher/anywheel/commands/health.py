"""`anywheel health`: asks a hub whether it is well, for a container or a service manager."""

from typing import Annotated

import typer

from anywheel.commands.keys import KeyFile, use_key_file
from anywheel_protocol import Address, Client, HubError
from anywheel_protocol.address import DEFAULT_ADDRESS

_PATIENCE_S = 2.0


def health(
    hub: Annotated[str, typer.Option(metavar="HOST:PORT", help="The hub to ask.")] = DEFAULT_ADDRESS,
    key_file: KeyFile = None,
) -> None:
    """Exit with 0 if the hub answers a request and publishes its stream, and with 1 if not."""
    use_key_file(key_file)
    with Client(Address.parse(hub)) as client:
        try:
            info = client.command("info", _PATIENCE_S)
            if client.next_snapshot(_PATIENCE_S) is None:
                raise HubError(f"The hub at {client.address} answers, but its stream does not arrive.")
        except HubError as error:
            typer.echo(error, err=True)
            raise typer.Exit(1) from None
    typer.echo(f"The hub at {client.address} is well. Sources: {len(info['sources'])}.")
