"""Names what a time is comparable with, for the day's board that the hub keeps."""

from typing import TYPE_CHECKING

from anywheel_renderer.drive.lap_boards import board_for

if TYPE_CHECKING:
    from anywheel_renderer.drive.drive import Drive

_LONGEST_NAME = 100


def contest_for(drive: "Drive", race_laps: int | None = None) -> str:
    """Such as `circuits/sprint/1/Sport/race-1`. Without `race_laps`, it is for single laps."""
    course = board_for(drive.spec, drive.world.name, drive.car).course
    if drive.spec.at and not drive.world.timed:  # a town's circuit is found near there
        course = f"{drive.spec.at}/{course}"
    return course[-_LONGEST_NAME:] + ("" if race_laps is None else f"/race-{race_laps}")
