"""`anywheel calibrate`: teaches the hub a wheel and its pedals."""

from contextlib import ExitStack

import typer

from anywheel.commands import hub_options
from anywheel.commands.scene import HubAddress
from anywheel_hub.cli.shared_options import use_key_file
from anywheel_protocol.address import DEFAULT_PORT


def calibrate(
    port: hub_options.Port = DEFAULT_PORT, hub: HubAddress = None, key_file: hub_options.KeyFile = None
) -> None:
    """Teach the hub a wheel and its pedals. It starts a hub if none is running."""
    from anywheel.calibration_dialogue import CalibrationDialogue
    from anywheel.local_hub import hub_seats, local_hub
    from anywheel_protocol import Address, Client

    use_key_file(key_file)
    address = Address.parse(hub) if hub else Address("127.0.0.1", port)
    with ExitStack() as stack:
        if not hub:
            stack.enter_context(local_hub(port, () if hub_seats(address) else ("--bind", "127.0.0.1"))).wait()
        is_done = CalibrationDialogue(stack.enter_context(Client(address))).run()
    raise typer.Exit(0 if is_done else 2)
