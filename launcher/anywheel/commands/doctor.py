"""`anywheel doctor`: checks this computer, and gives the cure for what is wrong."""

import typer

from anywheel.commands import hub as hub_options
from anywheel_protocol.address import DEFAULT_PORT

_COLOURS = {"ok": "green", "note": "yellow", "fail": "bold red"}


def doctor(
    port: hub_options.Port = DEFAULT_PORT,
    bind: hub_options.Bind = None,
    serial: hub_options.Serial = None,
    usb: hub_options.Usb = True,
    gamepads: hub_options.Gamepads = None,
) -> None:
    """Check OpenGL, serial ports, gamepads, VR, network ports and adapters."""
    from rich.console import Console
    from rich.text import Text

    from anywheel.checkup import Checkup
    from anywheel_protocol.text import printable

    checkup = Checkup(port, bind or "0.0.0.0", serial or [], scan_usb=usb, gamepads=gamepads)
    console = Console(soft_wrap=True)
    failures = 0
    for check in (
        checkup.opengl,
        checkup.serial,
        checkup.gamepads,
        checkup.vr,
        checkup.ports,
        checkup.network,
    ):
        for finding in check():
            failures += finding.verdict == "fail"
            verdict = (f"{checkup.say(f'verdict.{finding.verdict}'):6}", _COLOURS[finding.verdict])
            console.print(
                Text.assemble(
                    verdict, f"{checkup.say(f'topic.{check.__name__}'):11}", printable(finding.text, 400)
                )
            )
    console.print(Text(checkup.say("doctor.failed" if failures else "doctor.ready")))
    raise typer.Exit(2 if failures else 0)
