"""`anywheel doctor`: checks this computer, and gives the cure for what is wrong."""

from pathlib import Path
from typing import Annotated

import typer

from anywheel.commands import hub_options
from anywheel.phrases import say
from anywheel_plumbing.standard_output import output_name
from anywheel_plumbing.text import printable
from anywheel_protocol.address import DEFAULT_PORT, Address
from anywheel_protocol.outputs import check_files, save_output
from anywheel_renderer.scenes import SCENES

_COLOURS = {"ok": "green", "note": "yellow", "fail": "bold red"}


def doctor(
    port: hub_options.Port = DEFAULT_PORT,
    bind: hub_options.Bind = None,
    serial: hub_options.Serial = None,
    usb: hub_options.Usb = True,
    gamepads: hub_options.Gamepads = None,
    report: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Try each scene too, and write a text to paste into a bug report."),
    ] = None,
) -> None:
    """Check OpenGL, serial ports, gamepads, VR, network ports, adapters and plug-ins."""
    from rich.console import Console
    from rich.text import Text

    from anywheel import bug_report
    from anywheel.checkup import Checkup

    check_files({"--serial": serial}, {"--report": report})
    checkup = Checkup(port, bind or "0.0.0.0", serial or [], scan_usb=usb, gamepads=gamepads)
    checks = (checkup.opengl, checkup.serial, checkup.gamepads, checkup.vr, checkup.ports, checkup.network)
    topics = {check.__name__: check() for check in (*checks, checkup.plugins)}
    if report:
        topics["scenes"] = map(bug_report.try_scene, SCENES)
    console, findings = Console(soft_wrap=True), []
    for topic, results in topics.items():
        for finding in results:
            findings.append((topic, finding))
            verdict = (f"{say(f'verdict.{finding.verdict}'):6}", _COLOURS[finding.verdict])
            console.print(Text.assemble(verdict, f"{say(f'topic.{topic}'):11}", printable(finding.text, 400)))
    failed = any(finding.verdict == "fail" for _, finding in findings)
    console.print(Text(say("doctor.failed" if failed else "doctor.ready")))
    if report:
        save_output(report, bug_report.report(findings, Address("127.0.0.1", port)).encode())
        console.print(Text(say("doctor.reported", file=printable(output_name(report)))))
    raise typer.Exit(2 if failed else 0)
