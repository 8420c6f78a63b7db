"""One moment of the traffic, as tables with a row for each vehicle or person."""

import math
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from anywheel_renderer.geometry.arrays import Array
from anywheel_renderer.physics.constants import STEP_HZ

TRAFFIC_HZ = 10
"""How often the traffic decides and moves."""
TRAFFIC_STEPS = STEP_HZ // TRAFFIC_HZ
"""Of the physics, for each of the traffic's."""

PARKED_IDS = 1_000_000_000
"""A parked car that is hit has this id, plus its index."""
HAZARD = 2
"""As an indicator: both sides flash."""

VEHICLE = np.dtype(
    [
        ("id", "<i4"),  # never used again within a drive
        ("kind", "u1"),  # an index in `vehicle_kinds.KINDS`
        ("colour", "u1"),  # any byte, which the picture turns into paint
        ("braking", "?"),
        ("indicator", "i1"),  # 1 left, -1 right, 0 off, or HAZARD; the picture makes it flash
        ("x", "<f8"),  # of the ground midway between the axles
        ("y", "<f8"),
        ("z", "<f8"),
        ("yaw", "<f8"),  # radians anticlockwise from east; pitch and then roll follow it
        ("pitch", "<f8"),  # positive with the nose down
        ("roll", "<f8"),  # positive with the right side down
        ("speed_mps", "<f8"),
        ("steer", "<f8"),  # of the front wheels, in radians to the left
        ("rolled_m", "<f8"),  # how far the wheels have rolled
    ]
)


class Counts(NamedTuple):
    collisions: int = 0
    """Among the traffic."""
    red_lights_run: int = 0
    """By the seats' cars."""
    near_misses: int = 0
    """People who had to leap clear."""


@dataclass(frozen=True, eq=False)
class Moving:
    """A table at one step of the traffic, and the same rows at the next. Each has `id` and `yaw`."""

    start_s: float
    start: Array
    end: Array
    span_s: float = 1 / TRAFFIC_HZ

    def __post_init__(self) -> None:
        self.start.flags.writeable = self.end.flags.writeable = False

    def __len__(self) -> int:
        return len(self.start)

    def share(self, time_s: float) -> float:
        return (time_s - self.start_s) / self.span_s

    def at(self, time_s: float) -> Array:
        """A new table, in which each column of floats is blended. The others stay as at the start."""
        share = self.share(time_s)
        rows = self.start.copy()
        for name in rows.dtype.names or ():
            if share and rows.dtype[name].kind == "f":
                change = self.end[name] - rows[name]
                if name in ("yaw", "roll"):
                    change = (change + math.pi) % math.tau - math.pi
                rows[name] += share * change
        return rows


@dataclass(frozen=True, eq=False)
class TrafficState:
    """Signals need no place here, since their phases follow from the time."""

    vehicles: Moving
    """Rows of `VEHICLE`: all that drive, and any that was hit, parked or not."""
    parked: Array
    """Rows of `VEHICLE`, whose ids are their indices. It is the same array throughout a drive."""
    people: Moving | None = None
    unparked: frozenset[int] = field(default_factory=frozenset)
    """The indices of the parked cars that were hit, and so no longer stand in their places."""
    counts: Counts = field(default_factory=Counts)
    guided: frozenset[int] = field(default_factory=frozenset)
    """The ids of the actors that were on the autopilot at the traffic's last step."""

    def stats(self) -> dict[str, int]:
        return {"cars": len(self.vehicles), **self.counts._asdict()}
