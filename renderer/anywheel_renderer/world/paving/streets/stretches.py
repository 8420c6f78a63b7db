"""Streets cut where they leave the ground, and the outline of the asphalt that they need."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, pairwise

import numpy as np
import shapely
from shapely import Geometry

from anywheel_renderer.geometry.arrays import Array
from anywheel_renderer.geometry.polygons import NOTHING, band, mended, merged, shared, without, without_holes
from anywheel_renderer.world.paving.design import GUTTER_M, Corners
from anywheel_renderer.world.road import Road

GROUND_M = 0.02
"""A street that is no further than this from the ground is on it."""
_TOUR_M = 3.2  # the width of the asphalt that follows the tour
_WALL_GAP_M = 0.9
_TAPER_M = 14.0
_STRAYING_M = 0.1


@dataclass(eq=False)
class Stretch:
    road: Road
    start_m: float
    end_m: float
    is_street: bool
    """False on the tour."""
    level: bool

    @cached_property
    def points(self) -> Array:
        s = self.road.stations
        inner = s[s.searchsorted(self.start_m + 0.01) : s.searchsorted(self.end_m - 0.01)]
        return self.road.line(np.concatenate([[self.start_m], inner, [self.end_m]]))

    @cached_property
    def line(self) -> Geometry:
        return shapely.simplify(shapely.linestrings(self.points[:, :2]), _STRAYING_M)

    @cached_property
    def half_m(self) -> float:
        """To the edge of the asphalt."""
        if self.is_street:
            return self.road.width(0) / 2 + (GUTTER_M if self.level else _WALL_GAP_M)
        return _TOUR_M / 2 + 2 * _STRAYING_M

    @cached_property
    def shape(self) -> Geometry:
        return band(self.line, self.half_m) if self.is_street else self.line.buffer(self.half_m, quad_segs=3)

    def between(self, start_m: float, end_m: float) -> "Stretch":
        return Stretch(self.road, max(start_m, 0.0), min(end_m, self.road.length), self.is_street, self.level)

    def pieces(self, longest_m: float) -> list["Stretch"]:
        s = np.linspace(self.start_m, self.end_m, int((self.end_m - self.start_m) / longest_m) + 2).tolist()
        return [self.between(a, b) for a, b in pairwise(s)]

    def spaced(self, gap_m: float) -> Array:
        """Stations about this far apart. The tour has none, because it runs on streets."""
        count = round((self.end_m - self.start_m) / gap_m) * self.is_street
        return np.linspace(self.start_m, self.end_m, 2 * count + 1)[1::2]


def lines_of(stretches: Sequence[Stretch]) -> Array:
    """The `line` of many stretches, all drawn at once."""
    if new := [stretch for stretch in stretches if "line" not in vars(stretch)]:
        owners = np.repeat(np.arange(len(new)), [len(stretch.points) for stretch in new])
        lines = shapely.linestrings(
            np.concatenate([stretch.points for stretch in new])[:, :2], indices=owners
        )
        for stretch, line in zip(new, shapely.simplify(lines, _STRAYING_M), strict=True):
            stretch.line = line
    return np.array([stretch.line for stretch in stretches], object)


def halves_m(stretches: Sequence[Stretch]) -> Array:
    return np.array([stretch.half_m for stretch in stretches])


def cut(road: Road, *, is_street: bool) -> list[Stretch]:
    """Into stretches that are all on the ground, all above it or all below it."""
    z = road.points[:, 2]
    off = np.copysign(np.maximum(np.abs(z[:-1]), np.abs(z[1:])) > GROUND_M, z[:-1] + z[1:])
    cuts = [0, *(np.flatnonzero(off[1:] != off[:-1]) + 1).tolist(), len(off)]
    s = road.stations
    return [Stretch(road, float(s[a]), float(s[b]), is_street, not off[a]) for a, b in pairwise(cuts)]


@dataclass
class _End:
    """The end of a stretch at a node."""

    stretch: Stretch
    at_m: float
    inward: int

    @cached_property
    def heading(self) -> float:
        return self.stretch.road.heading(self.at_m) + (self.inward < 0) * math.pi

    def point(self, along_m: float, offset_m: float = 0.0) -> tuple[float, ...]:
        s = self.at_m + self.inward * min(along_m, self.stretch.end_m - self.stretch.start_m)
        return self.stretch.road.to_world(s, offset_m)[:2]

    @cached_property
    def tip(self) -> list[tuple[float, ...]]:
        return self.section(0.0) + self.section(0.3)

    def section(self, along_m: float) -> list[tuple[float, ...]]:
        return [self.point(along_m, side * self.stretch.half_m) for side in (-1, 1)]


def joints(stretches: Sequence[Stretch], design: Corners) -> tuple[list[Geometry], list[Geometry]]:
    """The asphalt that joins streets at their nodes, and the places where corners are rounded."""
    ends: dict[int, list[_End]] = defaultdict(list)
    for stretch in stretches:
        if stretch.is_street and stretch.start_m == 0:
            ends[stretch.road.nodes[0]].append(_End(stretch, 0.0, 1))
        if stretch.is_street and stretch.end_m == stretch.road.length:
            ends[stretch.road.nodes[1]].append(_End(stretch, stretch.end_m, -1))
    hulls, corners = [], []
    for meeting in ends.values():
        if len(meeting) < 2:
            continue
        hulls.append([point for end in meeting for point in end.tip])
        if design.square_bends and len(meeting) == 2:
            (a, b), half_m = meeting, meeting[0].stretch.half_m
            bend = shapely.LineString([a.point(half_m), a.point(0.0), b.point(half_m)])
            hulls.append(shapely.get_coordinates(bend.buffer(half_m, cap_style="flat", join_style="mitre")))
        rounded = len(meeting) > 2
        for pair in combinations(meeting, 2):
            narrow, wide = sorted(pair, key=lambda end: end.stretch.half_m)
            if math.cos(narrow.heading - wide.heading) > -0.85:
                rounded = True
            elif wide.stretch.half_m - narrow.stretch.half_m > 0.05:
                hulls.append(wide.tip + narrow.section(_TAPER_M))
        if rounded:
            reach_m = max(end.stretch.half_m for end in meeting) + 2 * design.radius_m
            corners.append((*meeting[0].point(0.0), reach_m))
    shapes = shapely.convex_hull(np.array([shapely.linestrings(points) for points in hulls], object))
    x, y, radii_m = np.reshape(corners, (-1, 3)).T
    return list(shapes[shapely.area(shapes) > 0]), list(
        shapely.buffer(shapely.points(x, y), radii_m, quad_segs=3)
    )


def rounded(asphalt: Geometry, corners: Geometry, design: Corners, islands: Geometry = NOTHING) -> Geometry:
    """With arcs in the corners of junctions, and no cracks between streets that nearly touch."""
    if not corners.is_empty:
        closed = asphalt.buffer(design.radius_m, quad_segs=3)
        closed = closed.buffer(-design.radius_m - design.inset_m, quad_segs=design.pieces)
        asphalt = merged([asphalt, without(shared(mended(closed), corners), islands)])
    closed = mended(asphalt.buffer(0.5, join_style="mitre").buffer(-0.5, join_style="mitre"))
    if closed.area < asphalt.area - 1.0:  # a buffer can lose a whole part
        closed = merged([closed, asphalt])
    return mended(shapely.simplify(without_holes(closed, 3.0), 0.06))
