"""A line as a file gives it, and the reading that both kinds of file share."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from anywheel_plumbing.text import printable
from anywheel_protocol import UserError
from anywheel_renderer.geometry.arrays import Array
from anywheel_renderer.phrases import say
from anywheel_renderer.world.maps.unpacking import blocks_of, explained

MAX_MEGABYTES = 30


@dataclass
class Polyline:
    points: Array
    """Rows of x and y (or latitude and longitude), height, right width and left width. NaN is not given."""
    name: str = ""


@dataclass
class Trace:
    pieces: list[Polyline]
    in_degrees: bool
    credit: str = ""
    empty_tracks: int = 0
    lost_points: int = 0
    """Those that have no position."""
    height_column: str = ""
    unused_columns: list[str] = field(default_factory=list)


def read_trace(path: Path, parse: Callable[[bytes], Trace]) -> Trace:
    with explained(path):
        data = bytearray()
        for block in blocks_of(path):
            data += block
            if len(data) > MAX_MEGABYTES * 2**20:
                raise UserError(say("map_error.track_too_large", limit=MAX_MEGABYTES))
        return parse(bytes(data))


def one_line(text: str, max_length: int = 60) -> str:
    return printable(" ".join(text.split()), max_length)
