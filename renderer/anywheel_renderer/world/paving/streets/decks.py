"""The outlines of streets that are off the ground: ramps, bridges, cuttings and tunnels."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto

import numpy as np
import shapely
from shapely import Geometry

from anywheel_renderer.geometry.arrays import Array
from anywheel_renderer.geometry.polygons import (
    ShapeIndex,
    band,
    mended,
    merged,
    shared,
    subdivided,
    without,
    without_crumbs,
)
from anywheel_renderer.world.paving.design import HEADROOM_M, Corners
from anywheel_renderer.world.paving.streets.centre_lines import CentreLines
from anywheel_renderer.world.paving.streets.stretches import Stretch, joints, rounded

ROOF_M = 0.35
"""The least ground over a tunnel's ceiling."""
_PIECE_M = 8.0
_EDGE_M = 6.0
_STACKED_M = 2.6  # streets that are further apart in height than this pass over each other
_STEP_M = 0.45  # a ramp that is nearer than this to the ground yields to the streets there
_LEDGE_M = 0.3  # streets side by side that differ by more than this have a wall between them
_SLIT_M = 0.6
_REACH_M = 3.0  # how far past its streets a tier knows its heights
_NARROWEST_M = 1.7  # from the middle of a street to such a wall
_TIER_PIECES = 600


class Kind(Enum):
    EMBANKMENT = auto()
    SPAN = auto()
    CUTTING = auto()
    TUNNEL = auto()


@dataclass
class Tier:
    """Stretches off the ground that join and never pass over each other, so that each spot has one height."""

    stretches: list[Stretch]
    lines: CentreLines
    ground: Geometry
    """The asphalt on the ground that it meets."""

    def heights(self, points: Array) -> Array:
        z = self.lines.heights(points)
        low = np.abs(z) < 2 * _STEP_M
        z[low] *= ~shapely.dwithin(self.ground, shapely.points(points[low]), 0.02)
        return z


@dataclass
class Deck:
    shape: Geometry
    kind: Kind
    tier: Tier

    @property
    def replaces_land(self) -> bool:
        return self.kind in (Kind.EMBANKMENT, Kind.CUTTING)


def lay_out_decks(
    stretches: Sequence[Stretch],
    circles: Sequence[tuple[Geometry, float]],
    asphalt: ShapeIndex,
    traffic: CentreLines,
    design: Corners,
) -> list[Deck]:
    """`asphalt` is what lies on the ground, and `circles` are turning circles with their heights."""
    pieces = [piece for stretch in stretches if not stretch.level for piece in stretch.pieces(_PIECE_M)]
    if not pieces:
        return []
    z = np.array([piece.points[:, 2].mean() for piece in pieces])
    shapes = shapely.buffer([piece.line for piece in pieces], [piece.half_m for piece in pieces], quad_segs=2)
    tier_of, seams = _group(pieces, shapes)
    stacked = _stacked(pieces, z, traffic)
    streets = CentreLines([stretch.points for stretch in stretches if stretch.is_street])
    decks: list[Deck] = []
    outlines: dict[int, Geometry] = {}
    for number in np.unique(tier_of).tolist():
        members = np.flatnonzero(tier_of == number)
        runs = _runs([pieces[i] for i in members])
        guides = [run for run in runs if run.is_street] or runs
        lines = CentreLines(
            [run.between(run.start_m - _REACH_M, run.end_m + _REACH_M).points for run in guides]
        )
        shape = _outline(runs, _circles_on(circles, shapes[members], lines), streets, design)
        ground = asphalt.near(shape)
        shapely.prepare(ground)
        feet = merged(
            [
                run.between(run.start_m - 2, run.end_m + 2).shape.buffer(1.0, quad_segs=2)
                for run in _runs([pieces[i] for i in members if abs(z[i]) < _STEP_M])
            ]
        )
        shape = without(shape, shared(ground, feet))
        met = seams[1][tier_of[seams[0]] == number]
        for other in np.unique(tier_of[met]).tolist():
            if other < number:
                shape = without(shape, shared(outlines[other], merged(shapes[met[tier_of[met] == other]])))
        outlines[number] = shape = without_crumbs(shape, 1.0)
        decks += _divide(shape, Tier(runs, lines, ground), [pieces[i] for i in members], stacked[members])
    return decks


def _circles_on(
    circles: Sequence[tuple[Geometry, float]], shapes: Array, lines: CentreLines
) -> list[Geometry]:
    return [
        disc
        for disc, z in circles
        if shapely.contains(shapes, disc.centroid).any()
        and abs(lines.heights(shapely.get_coordinates(disc.centroid))[0] - z) < 1
    ]


def _outline(runs: list[Stretch], circles: list[Geometry], streets: CentreLines, design: Corners) -> Geometry:
    """Where streets at two heights are mapped too close, each keeps to its side of a slit for the wall."""
    hulls, corners = joints(runs, design)
    shapes, slits, tour = [], [], []
    for run in runs:
        longer = run.between(run.start_m - 0.3, run.end_m + 0.3)
        if not run.is_street:
            tour.append(band(longer.line, run.half_m))
            continue
        shape = longer.shape
        s = np.linspace(longer.start_m, longer.end_m, int((run.end_m - run.start_m) / 3) + 2)
        middle = run.road.line(s)
        for side in (-1, 1):
            aside = (run.road.line(s, side) - middle)[:, :2]
            room = streets.alongside(middle, aside, 2 * run.half_m + 3, (_LEDGE_M, HEADROOM_M))
            tight = np.flatnonzero((room > _NARROWEST_M) & (room < run.half_m + 0.6))
            for span in np.split(tight, np.flatnonzero(np.diff(tight) > 1) + 1):
                if len(span) > 1:
                    line = middle[span, :2] + aside[span] * room[span, None]
                    edge = middle[span, :2] + aside[span] * (run.half_m + 1.0)
                    shape = without(shape, mended(shapely.Polygon([*line, *edge[::-1]])))
                    slits.append(band(shapely.linestrings(line), _SLIT_M / 2))
        shapes.append(shape)
    shape = merged([*shapes, *hulls, *circles])
    # The tour is cut into pieces at other spots, and must not carry this tier on over the next.
    swept = shared(merged(tour), mended(shape.buffer(_REACH_M, quad_segs=2)))
    shape = rounded(merged([shape, swept]), merged(corners), design)
    return without_crumbs(without(shape, without(merged(slits), swept)), 1.0)


def _group(pieces: list[Stretch], shapes: Array) -> tuple[Array, Array]:
    """The tier of each piece, and the pairs of pieces that meet at one level."""
    pairs = shapely.STRtree(shapes).query(shapes, "intersects")
    starts, ends = (np.array([piece.points[end] for piece in pieces]) for end in (0, -1))
    middles = (starts + ends) / 2
    rise = np.abs(middles[pairs[0], 2] - middles[pairs[1], 2])
    sides = np.sign(middles[:, 2])
    joined = (rise < _STACKED_M) & (sides[pairs[0]] == sides[pairs[1]])
    barred: list[set[int]] = [set() for _ in pieces]
    close = shapely.STRtree(shapes).query(shapes, "dwithin", 2 * _REACH_M)
    towering = np.abs(middles[close[0], 2] - middles[close[1], 2]) > HEADROOM_M
    for a, b in np.hstack([pairs[:, rise >= _STACKED_M], close[:, towering]]).T.tolist():
        barred[a].add(b)
    tier_of, members = list(range(len(pieces))), [{i} for i in range(len(pieces))]
    seams = pairs[:, joined]
    for a, b in seams[:, np.argsort(rise[joined], kind="stable")].T.tolist():
        small, large = sorted((tier_of[a], tier_of[b]), key=lambda tier: len(members[tier]))
        fits = len(members[small]) + len(members[large]) <= _TIER_PIECES
        if small != large and fits and barred[small].isdisjoint(members[large]):
            for piece in members[small]:
                tier_of[piece] = large
            members[large] |= members[small]
            barred[large] |= barred[small]
    return np.array(tier_of), seams


def _stacked(pieces: list[Stretch], z: Array, traffic: CentreLines) -> Array:
    """Which pieces are in a tunnel or on a span: the deep, the high, and those that others cross."""
    stacked: Array = (z < -HEADROOM_M - ROOF_M) | (z > HEADROOM_M)
    ends = np.array([piece.points[[0, -1], :2] for piece in pieces])
    halves = np.array([piece.half_m for piece in pieces])
    piece, other = traffic.passing(ends, halves + 2.5)
    below = (z[piece] > 0) & (other < z[piece] - _STACKED_M) & (other > -HEADROOM_M - ROOF_M)
    stacked[piece[below]] = True
    piece, other = traffic.passing(ends, halves + 0.5)
    stacked[piece[(z[piece] < -_STACKED_M - 0.4) & (np.abs(other) < _STEP_M)]] = True
    return stacked


def _runs(pieces: Sequence[Stretch]) -> list[Stretch]:
    runs: list[Stretch] = []
    for piece in pieces:
        if runs and runs[-1].road is piece.road and runs[-1].end_m == piece.start_m:
            runs[-1] = runs[-1].between(runs[-1].start_m, piece.end_m)
        else:
            runs.append(piece)
    return runs


def _divide(shape: Geometry, tier: Tier, pieces: list[Stretch], stacked: Array) -> list[Deck]:
    """Into the part that takes the land's place, and the part over or under the land."""
    streets = [(piece, flag) for piece, flag in zip(pieces, stacked, strict=True) if piece.is_street]
    ramps, rest = (_runs([piece for piece, flag in streets if flag == wanted]) for wanted in (False, True))
    zone = merged([band(run.line, run.half_m + 2.0) for run in ramps])
    parts = shapely.get_parts(without(shape, zone))
    apart = ShapeIndex([run.line for run in rest]).reach(parts, 0.1) | (bool(rest) and not ramps)
    shapes = merged([shared(shape, zone), *parts[~apart]]), merged(parts[apart])
    sunk = pieces[0].points[:, 2].mean() < 0
    kinds = (Kind.CUTTING, Kind.TUNNEL) if sunk else (Kind.EMBANKMENT, Kind.SPAN)
    return [
        Deck(subdivided(part, _EDGE_M), kind, tier)
        for part, kind in zip(shapes, kinds, strict=True)
        if not part.is_empty
    ]
