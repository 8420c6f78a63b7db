"""`anywheel calibrate`: teaches the hub a wheel and its pedals."""

import typer

from anywheel.commands import hub as hub_options
from anywheel_protocol.address import DEFAULT_PORT


def calibrate(port: hub_options.Port = DEFAULT_PORT) -> None:
    """Teach the hub a wheel and its pedals. It starts a hub if none is running."""
    from anywheel.calibration_talk import CalibrationTalk
    from anywheel.local_hub import hub_seats, local_hub
    from anywheel_protocol import Address, Client

    is_running = hub_seats(Address("127.0.0.1", port)) > 0
    with local_hub(port, () if is_running else ("--bind", "127.0.0.1")) as hub:
        hub.wait()
        with Client(hub.address) as client:
            is_done = CalibrationTalk(client).run()
    raise typer.Exit(0 if is_done else 2)
