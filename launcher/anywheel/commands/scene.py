"""The options that every scene's command shares."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer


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
    typer.Option("--quality", case_sensitive=False, help="Default: chosen from the hardware."),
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
