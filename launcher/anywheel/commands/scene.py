"""The options that every scene's command shares."""

import inspect
from collections.abc import Callable
from dataclasses import replace
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

from anywheel.commands import hub_options
from anywheel.launch import Launch
from anywheel.phrases import say
from anywheel_hub.cli.shared_options import use_key_file
from anywheel_protocol import Address, UserError
from anywheel_protocol.address import DEFAULT_PORT


class QualityName(StrEnum):
    low = "low"
    medium = "medium"
    high = "high"


HubAddress = Annotated[
    str | None,
    typer.Option(
        "--hub", metavar="HOST:PORT", help="Wait for this hub. Default: the local one, started if need be."
    ),
]
Headless = Annotated[
    bool, typer.Option("--headless", help="Draw offscreen, with no window and no frame cap.")
]
Fast = Annotated[bool, typer.Option("--fast", help="Draw nothing and do not wait for the clock.")]
Sound = Annotated[bool, typer.Option("--sound/--no-sound", help="There is never any with --headless.")]
Size = Annotated[str | None, typer.Option("--size", metavar="WxH", help="The picture's size in pixels.")]
Quality = Annotated[
    QualityName | None,
    typer.Option("--quality", case_sensitive=False, help="Default: adapts to the hardware."),
]
Seconds = Annotated[
    float | None, typer.Option("--seconds", metavar="S", help="Stop after this much simulated time.")
]
FrameRate = Annotated[
    float | None,
    typer.Option(
        "--frame-rate", metavar="N", help="Advance 1/N simulated seconds a frame, whatever the clock says."
    ),
]
Screenshot = Annotated[
    Path | None, typer.Option("--screenshot", metavar="FILE.png", help="Save the last frame.")
]
Telemetry = Annotated[
    Path | None, typer.Option("--telemetry", metavar="FILE.csv", help="Log 60 rows a simulated second.")
]
Stats = Annotated[
    Path | None, typer.Option("--stats", metavar="FILE.json", help="Save the run's statistics.")
]
CheckGl = Annotated[bool, typer.Option("--check-gl", help="Stop at the first error that OpenGL reports.")]


def shared_options(
    quality: Quality = None,
    size: Size = None,
    sound: Sound = True,
    headless: Headless = False,
    fast: Fast = False,
    seconds: Seconds = None,
    frame_rate: FrameRate = None,
    screenshot: Screenshot = None,
    telemetry: Telemetry = None,
    stats: Stats = None,
    check_gl: CheckGl = False,
    hub: HubAddress = None,
    key_file: hub_options.KeyFile = None,
    port: hub_options.Port = DEFAULT_PORT,
    bind: hub_options.Bind = None,
    code: hub_options.Code = None,
    serial: hub_options.Serial = None,
    baud: hub_options.Baud = None,
    settings: hub_options.Settings = None,
    usb: hub_options.Usb = True,
    apk: hub_options.Apk = None,
    source: hub_options.Sources = None,
    output: hub_options.Outputs = None,
    virtual_gamepad: hub_options.VirtualGamepad = False,
    osc: hub_options.Osc = None,
    osc_in: hub_options.OscIn = None,
    outgauge: hub_options.OutGauge = None,
    outsim: hub_options.OutSim = None,
    alone: Annotated[bool, typer.Option("--alone", hidden=True)] = False,
) -> Launch:
    from anywheel_renderer.shell.options import ShellOptions, parse_size
    from anywheel_renderer.shell.session import Session

    use_key_file(key_file)
    given = [("--bind", bind), ("--code", code), ("--settings", settings), ("--apk", apk), ("--baud", baud)]
    given += [("--serial", path) for path in serial or ()]
    given += [("--source", each) for each in source or ()] + [("--output", each) for each in output or ()]
    given += [("--osc", osc), ("--osc-in", osc_in), ("--outgauge", outgauge), ("--outsim", outsim)]
    hub_arguments = [f"{flag}={value}" for flag, value in given if value is not None]
    hub_arguments += ["--virtual-gamepad"] if virtual_gamepad else []
    if hub and hub_arguments:
        flag = hub_arguments[0].partition("=")[0]
        raise UserError(say("error.hub_flag", flag=flag))
    options = ShellOptions(
        hub=Address.parse(hub) if hub else Address("127.0.0.1", port),
        headless=headless,
        fast=fast,
        sound=sound,
        size=parse_size(size) if size else None,
        quality=quality and quality.value,
        seconds=seconds,
        frame_rate=frame_rate,
        screenshot=screenshot,
        telemetry=telemetry,
        stats=stats,
        check_gl=check_gl,
        session=Session(),
    )
    return Launch(options, None if hub else hub_arguments + ([] if usb else ["--no-usb"]), alone)


def command(scene: Callable[..., None]) -> Callable[..., None]:
    """Give a scene's command the shared options too. They reach it as a `Launch`, its first argument."""
    shared = inspect.signature(shared_options).parameters
    parameters = [*list(inspect.signature(scene).parameters.values())[1:], *shared.values()]

    def with_shared(**options: Any) -> None:
        launch = shared_options(**{name: options.pop(name) for name in shared})
        scene(replace(launch, scene=scene.__name__), **options)

    with_shared.__name__, with_shared.__doc__ = scene.__name__, scene.__doc__
    with_shared.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    vars(with_shared)["__signature__"] = inspect.Signature(parameters)
    return with_shared
