"""What a study's simulator tells the experimenter's page several times a second, and what it is told."""

from msgspec import Struct

LINK_VARIABLE = "ANYWHEEL_SUPERVISOR"
"""In the simulator's environment: where it posts each `Progress` as JSON. The reply is the `Orders`."""

Point = tuple[float, float]
"""East and north, in metres."""


class Shape(Struct):
    """A vehicle or a person, seen from above."""

    centre: Point
    yaw_deg: float
    length_m: float
    width_m: float


class Progress(Struct):
    phase: str
    """instructions, countdown, running, paused, resuming or ended."""
    time_s: float
    done: float
    """From 0 to 1."""
    speed_kmh: float
    lane_offset_m: float
    frame_rate_hz: float
    events: list[tuple[float, str]]
    """The latest few, each with its `time_s`."""
    route: list[Point]
    """The whole of it, coarsely."""
    lines: list[list[Point]]
    """Near the car: the road's right edge, the lines between its lanes, and its left edge."""
    car: Shape
    others: list[Shape]
    cones: list[Point]


class Orders(Struct):
    pause: bool = False
    stop: bool = False
