"""The flags of `anywheel drive` that set the light and the weather."""

from enum import StrEnum
from typing import Annotated

import typer

from anywheel_protocol.drive_spec import MAX_VISIBILITY_M, MIN_VISIBILITY_M


class TimeName(StrEnum):
    day = "day"
    dusk = "dusk"
    night = "night"


class WeatherName(StrEnum):
    clear = "clear"
    fog = "fog"
    rain = "rain"


Time = Annotated[TimeName, typer.Option(case_sensitive=False, help="The time of day.")]
Weather = Annotated[WeatherName, typer.Option(case_sensitive=False, help="In rain, the road grips less.")]
Visibility = Annotated[
    float | None,
    typer.Option(
        min=MIN_VISIBILITY_M,
        max=MAX_VISIBILITY_M,
        metavar="METRES",
        help="How far one can see. Default: 120 in fog, and 900 in rain.",
    ),
]
