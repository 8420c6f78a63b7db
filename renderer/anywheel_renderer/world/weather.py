"""The light and the weather at one moment."""

from typing import Annotated, Self

from msgspec import Meta, Struct

from anywheel_protocol.drive_spec import Sky, TimeOfDay, Visibility

_DARKNESS: dict[TimeOfDay, float] = {"day": 0.0, "dusk": 0.5, "night": 1.0}
_VISIBILITY_M: dict[Sky, float | None] = {"clear": None, "fog": 120.0, "rain": 900.0}

Share = Annotated[float, Meta(ge=0, le=1)]


class Weather(Struct, frozen=True):
    """Recordings store it, so no field is ever renamed. Each number may change gradually."""

    darkness: Share = 0.0
    """0 is day, 0.5 is dusk and 1 is night."""
    rain: Share = 0.0
    """How hard it rains, and how wet the ground is."""
    visibility_m: Visibility | None = None
    """Where a black thing keeps 5 % of its contrast with the horizon. None is clear air."""
    changeable: bool = False
    """It may change later, so the picture loads ready for that and does not pause when it does."""

    @classmethod
    def named(cls, time: TimeOfDay = "day", sky: Sky = "clear", visibility_m: float | None = None) -> Self:
        """As `--time`, `--weather` and `--visibility` give it."""
        return cls(_DARKNESS[time], float(sky == "rain"), visibility_m or _VISIBILITY_M[sky])

    def differences(self, other: Self) -> list[str]:
        """The names of the numbers that differ."""
        names = "darkness", "rain", "visibility_m"
        return [name for name in names if getattr(self, name) != getattr(other, name)]


CLEAR_DAY = Weather()
