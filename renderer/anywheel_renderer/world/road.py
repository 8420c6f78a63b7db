"""A road: a centre line with a width and lanes. The network is made of them, and a route is one too."""

import math
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, fields
from functools import cached_property
from typing import Any, Literal

import numpy as np

from anywheel_renderer.geometry.arrays import Array, Vec3, unit
from anywheel_renderer.world.segments import Segments

NO_LIMIT_KMH = 130.0
"""The speed that stands in for a limit where there is none."""
SERVICE_RANK = 5


@dataclass(frozen=True, slots=True)
class Pose:
    """A spot on the ground and a direction: yaw is in radians, anticlockwise from east."""

    x: float
    y: float
    z: float
    yaw: float


@dataclass(eq=False, repr=False)
class Road:
    """A centre line with a width. `s` is metres along it on the map; `offset` is metres to its left.

    Four operations define it: `to_world`, `from_world`, `heading` and `width`. On a closed road
    `s` wraps round, and on an open one it stops at the ends.
    """

    points: Array
    """(n, 3), with no two neighbours alike. A closed road is given without its first point repeated."""
    width_m: float | Array
    _: KW_ONLY
    closed: bool = False
    lanes: int = 2
    name: str = ""
    limits: Sequence[Sequence[float]] = ()
    """In order, the station from which each speed limit holds, and that limit in km/h."""
    banks: Sequence[Sequence[float]] = ()
    """In order, stations and how much the surface there rises in a metre to the left. By default, none."""
    one_way: bool = False
    left_hand: bool = False
    lanes_back: int = 0
    """By default, half the lanes of a road that is not one-way."""
    lanes_middle: int = 0
    """1 if there is a lane between the two directions, from which both turn."""
    nodes: Sequence[int] = ()
    """The ids of the nodes at its start and its end. Roads meet where they share one. A ring has none."""
    rank: int = 4
    """0 motorway or trunk, 1 primary, 2 secondary, 3 tertiary, 4 residential, 5 service road."""
    marked: bool = True
    roundabout: bool = False
    structure: Literal["ground", "bridge", "tunnel", "passage"] = "ground"
    map_id: int = 0
    """The id of the map's way that it is a part of."""

    def __post_init__(self) -> None:
        closed = self.closed
        self.lanes_back = 0 if self.one_way else self.lanes_back or self.lanes // 2
        self.points = np.asarray(self.points, dtype=float)
        self.widths = np.full(len(self.points), self.width_m, dtype=float)
        if closed:
            self.points = np.vstack([self.points, self.points[:1]])
            self.widths = np.append(self.widths, self.widths[0])
        self._steps = self.points[1:, :2] - self.points[:-1, :2]
        self._lengths = np.linalg.norm(self._steps, axis=1)
        self.stations: Array = np.concatenate([[0.0], self._lengths.cumsum()])
        self._stations: list[float] = self.stations.tolist()
        self.length: float = self._stations[-1]

    @cached_property
    def _along(self) -> Array:
        return unit(self._steps)

    @cached_property
    def headings(self) -> Array:
        along = self._along
        first, last = (along[-1:], along[:1]) if self.closed else (along[:1], along[-1:])
        tangents = unit(np.concatenate([first, along]) + np.concatenate([along, last]))
        angles: Array = np.arctan2(tangents[:, 1], tangents[:, 0])
        return angles if angles.max() - angles.min() < math.pi else np.unwrap(angles)

    @cached_property
    def _rises(self) -> Array:
        return (
            np.interp(self.stations, *np.transpose(self.banks)) if self.banks else np.zeros(len(self.points))
        )

    @cached_property
    def _rows(self) -> list[list[float]]:
        rows: list[list[float]] = np.column_stack(
            [self.points, self.headings, self.widths, self._rises]
        ).tolist()
        return rows

    @property
    def lanes_forward(self) -> int:
        return self.lanes - self.lanes_back - self.lanes_middle

    @property
    def is_service(self) -> bool:
        return self.rank == SERVICE_RANK

    @property
    def outline(self) -> tuple[Array, Array]:
        """The points and widths that make it again, together with `facts`."""
        count = len(self.points) - self.closed
        return self.points[:count], self.widths[:count]

    @property
    def facts(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(Road) if field.kw_only}

    def wrap(self, s: float) -> float:
        return s % self.length if self.closed else min(max(s, 0.0), self.length)

    def ahead(self, s_from: float, s_to: float) -> float:
        """Signed metres from one station to another, the short way round a closed road."""
        gap = s_to - s_from
        return (gap + self.length / 2) % self.length - self.length / 2 if self.closed else gap

    def _between(self, s: float) -> tuple[list[float], list[float], float]:
        s = self.wrap(s)
        i = min(bisect_right(self._stations, s), len(self._stations) - 1) - 1
        start = self._stations[i]
        return self._rows[i], self._rows[i + 1], (s - start) / (self._stations[i + 1] - start)

    def to_world(self, s: float, offset: float = 0.0) -> Vec3:
        a, b, t = self._between(s)
        heading = a[3] + (b[3] - a[3]) * t
        return (
            a[0] + (b[0] - a[0]) * t - math.sin(heading) * offset,
            a[1] + (b[1] - a[1]) * t + math.cos(heading) * offset,
            a[2] + (b[2] - a[2]) * t + (a[5] + (b[5] - a[5]) * t) * offset,
        )

    def from_world(self, x: float, y: float, near: float | None = None) -> tuple[float, float]:
        """The nearest (s, offset). Give the last s as `near`, and it does not jump at a crossover."""
        if near is not None:
            return self._segments.nearest(float(x), float(y), near)
        along, reach = self._along, (x, y) - self.points[:-1, :2]
        forward = reach[:, 0] * along[:, 0] + reach[:, 1] * along[:, 1]
        left = reach[:, 1] * along[:, 0] - reach[:, 0] * along[:, 1]
        clamped = np.minimum(np.maximum(forward, 0.0), self._lengths)
        distance = np.hypot(forward - clamped, left)
        best = int(distance.argmin())
        return self._stations[best] + float(clamped[best]), math.copysign(distance[best], left[best])

    @cached_property
    def _segments(self) -> Segments:
        rows = np.column_stack([self.points[:-1, :2], self._along, self._lengths]).tolist()
        return Segments(list(map(tuple, rows)), self._stations, bool(self.closed))

    def heading(self, s: float) -> float:
        a, b, t = self._between(s)
        return math.remainder(a[3] + (b[3] - a[3]) * t, math.tau)

    def width(self, s: float) -> float:
        a, b, t = self._between(s)
        return a[4] + (b[4] - a[4]) * t

    def lane_offset(self, s: float, lane: int = 0) -> float:
        """The offset of a lane's centre. Lane 0 is the rightmost, or in left-hand traffic the leftmost."""
        offset = self.width(s) * ((lane + 0.5) / self.lanes - 0.5)
        return -offset if self.left_hand else offset

    def pose(self, s: float, lane: int = 0) -> Pose:
        return Pose(*self.to_world(s, self.lane_offset(s, lane)), self.heading(s))

    def line(self, s: Array, offset: float | Array = 0.0) -> Array:
        """`to_world` for many stations at once: (n, 3)."""
        s = s % self.length if self.closed else s
        x, y, z = (np.interp(s, self.stations, axis) for axis in self.points.T)
        if isinstance(offset, np.ndarray) or offset:
            heading = np.interp(s, self.stations, self.headings)
            x, y = x - np.sin(heading) * offset, y + np.cos(heading) * offset
            if self.banks:
                z += np.interp(s, self.stations, self._rises) * offset
        return np.column_stack([x, y, z])

    def limits_kmh(self, s: Array, none: float = NO_LIMIT_KMH) -> Array:
        """Before the first sign, a closed road keeps the limit of its last, and an open one has none."""
        signed = [kmh for _, kmh in self.limits]
        first = signed[-1] if signed and self.closed else none
        limits: Array = np.array([first, *signed])[np.searchsorted([at for at, _ in self.limits], s, "right")]
        return limits

    def limits_mps(self, s: Array) -> Array:
        return self.limits_kmh(s, math.inf) / 3.6

    def curvatures(self) -> Array:
        """At each point, in 1/m, positive in a left bend."""
        curvatures: Array = np.gradient(self.headings, self.stations)
        return curvatures
