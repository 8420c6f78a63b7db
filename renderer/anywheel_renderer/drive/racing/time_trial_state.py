"""What a time trial shows, as plain data. Recordings store it, so fields may only be added, at the end."""

from typing import Annotated

from msgspec import Meta, Struct

from anywheel_renderer.drive.racing.state import Name, Number, Point

SECTORS = 3

Sectors = Annotated[tuple[Number, ...], Meta(max_length=SECTORS)]


class Ghost(Struct, frozen=True, array_like=True):
    """An earlier run, where it was at this time."""

    position: Point
    orientation: tuple[Number, Number, Number, Number]
    velocity: Point
    at_s: Number
    """The drive's time, so that a replay can move it on between two checkpoints."""
    is_own: bool
    """The driver's best, and not the day's."""


class BoardRow(Struct, frozen=True, array_like=True):
    name: Name
    short_name: Name
    kind: Name
    """Of the controller."""
    beginner: bool
    seconds: Number


class TimeTrialState(Struct, frozen=True, array_like=True):
    sectors_s: Sectors
    """Those that are done, of the run under way."""
    best_sectors_s: Sectors
    """Of the driver's best run before this one, if there is one."""
    medals_s: tuple[Number, Number, Number]
    """The times for gold, silver and bronze."""
    ghosts: Annotated[tuple[Ghost, ...], Meta(max_length=2)] = ()
    today: Annotated[tuple[BoardRow, ...], Meta(max_length=10)] = ()
    by_controller: Annotated[tuple[BoardRow, ...], Meta(max_length=10)] = ()
    """The day's best with each kind."""

    def medal_for(self, seconds: float | None) -> int | None:
        """0 is gold."""
        return next(
            (k for k, most in enumerate(self.medals_s) if seconds is not None and seconds <= most), None
        )
