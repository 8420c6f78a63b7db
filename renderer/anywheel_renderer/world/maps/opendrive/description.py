"""What an OpenDRIVE file says. `s` is along a road's reference line, and `t` is to its left."""

from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from anywheel_renderer.geometry.arrays import Array

DRIVEN = frozenset(
    ("driving", "entry", "exit", "onramp", "offramp", "connectingramp", "sliplane", "mwyentry", "mwyexit")
)
"""The types of lane that traffic uses."""
WALKED = ("sidewalk", "walking")


@dataclass
class Cubics:
    """A value along a road, as rows of the s from which a cubic holds, and its four terms."""

    rows: Array

    def at(self, s: Array) -> Array:
        if not len(self.rows):
            return np.zeros_like(s)
        start, a, b, c, d = self.rows[np.maximum(np.searchsorted(self.rows[:, 0], s, "right") - 1, 0)].T
        ds = s - start
        values: Array = a + ds * (b + ds * (c + ds * d))
        return values


class Mark(NamedTuple):
    """The line on a lane's outer border, from `s` on."""

    s: float
    lines: tuple[str, ...]
    """"solid" or "broken", from the lane outwards. On the centre lane they go from left to right."""
    colour: str
    width_m: float
    period_m: float


@dataclass
class FileLane:
    kind: str
    widths: Cubics
    borders: Cubics
    """The t of its outer border, which a file may give in the place of widths."""
    inner_heights: Cubics
    outer_heights: Cubics
    level: bool
    """It is not banked with the road."""
    marks: list[Mark]
    limits: list[tuple[float, float]]
    """From which s, and in km/h."""
    predecessors: list[int]
    successors: list[int]


@dataclass
class Section:
    start: float
    end: float
    lanes: dict[int, FileLane]


class RoadLink(NamedTuple):
    road: str
    at_end: bool
    """Of that road."""


class Sign(NamedTuple):
    kind: str
    """"lights", "stop", "give_way", "limit" or "crossing"."""
    s: float
    t: float
    along: bool
    """Whether it is for traffic that goes the way that s grows."""
    limit_kmh: float = 0.0


class Thing(NamedTuple):
    """A "building", a "tree" or a "rail" beside a road."""

    kind: str
    s: float
    t: float
    heading: float
    size_m: tuple[float, float, float]
    """Its length, width and height."""


@dataclass
class FileRoad:
    id: str
    name: str
    junction: str
    """Empty outside one."""
    left_hand: bool
    reference: Array
    """Rows of s, x, y and heading."""
    elevation: Cubics
    banking: Cubics
    lane_offset: Cubics
    sections: list[Section]
    kinds: list[tuple[float, str, float | None]]
    """From which s it is of which type, and its limit in km/h."""
    links: tuple[RoadLink | None, RoadLink | None]
    """The roads at its start and at its end."""
    signs: list[Sign] = field(default_factory=list)
    things: list[Thing] = field(default_factory=list)

    def heading(self, s: Array) -> Array:
        return np.interp(s, self.reference[:, 0], self.reference[:, 3])

    def point(self, s: Array, t: Array | float) -> Array:
        """(n, 3), on the banked plane of the road."""
        x, y = (np.interp(s, self.reference[:, 0], self.reference[:, k]) for k in (1, 2))
        points: Array = np.column_stack([x, y, self.elevation.at(s)]) + self.leftward(s) * np.reshape(
            t, (-1, 1)
        )
        return points

    def leftward(self, s: Array, *, level: bool = False) -> Array:
        heading, roll = self.heading(s), self.banking.at(s) * (not level)
        return np.column_stack(
            [-np.sin(heading) * np.cos(roll), np.cos(heading) * np.cos(roll), np.sin(roll)]
        )

    def lane_edges(self, section: Section, s: Array) -> dict[int, tuple[Array, Array]]:
        """Each lane's inner and outer edge, as (n, 3)."""
        s = np.minimum(s, section.end - 1e-7)  # the next section's offset may begin with a step
        edges = {}
        for side in (-1, 1):
            t = self.lane_offset.at(s)
            inner = self.point(s, t)
            for number in sorted((k for k in section.lanes if k * side > 0), key=abs):
                lane = section.lanes[number]
                bordered = len(lane.borders.rows) and not len(lane.widths.rows)
                width = np.maximum(side * (lane.borders.at(s) - t) if bordered else lane.widths.at(s), 0.0)
                outer = inner + side * width[:, None] * self.leftward(s, level=lane.level)
                edges[number] = (
                    inner + np.outer(lane.inner_heights.at(s), (0, 0, 1)),
                    outer + np.outer(lane.outer_heights.at(s), (0, 0, 1)),
                )
                inner, t = outer, t + side * width
        return edges

    def runs_along(self, lane: int) -> bool:
        """Whether a lane's traffic goes the way that s grows."""
        return (lane < 0) != self.left_hand

    def kind_at(self, s: float) -> tuple[str, float | None]:
        return next(((kind, kmh) for start, kind, kmh in reversed(self.kinds) if start <= s), ("", None))


class LaneLink(NamedTuple):
    """A junction's word that a lane of one road meets a lane of another."""

    road: str
    lane: int
    other_road: str
    other_lane: int


@dataclass
class OpenDrive:
    roads: dict[str, FileRoad] = field(default_factory=dict)
    lane_links: list[LaneLink] = field(default_factory=list)
    priorities: set[tuple[str, str]] = field(default_factory=set)
    """Pairs of connecting roads, of which the first goes before the second."""
    skipped: Counter[str] = field(default_factory=Counter)
    """By the file's own word for it."""
