"""The lines along which people walk: round each block, on its pavement and clear of its buildings."""

from collections.abc import Iterator, Sequence

import numpy as np
import shapely
from shapely import Geometry

from anywheel_renderer.geometry.arrays import Array, Vec3, numbered, raised, unit
from anywheel_renderer.geometry.polygons import ShapeIndex, mended, merged, polygons_in
from anywheel_renderer.world.paving.design import KERB_M, StreetDesign

_STEP_M = 2.0
_FURTHEST_M = 2.4  # from the kerb
_ELBOW_M = 0.45  # to a wall, or to the back of the pavement
_SWERVES_M = (0.0, 0.45, 0.9, 1.35)  # towards the kerb, where a building stands on the pavement
_LONGEST_DRIVEWAY, _SHORTEST = 4, 5  # in steps


def outline_footpaths(carriageways: Sequence[Geometry], design: StreetDesign) -> Array:
    """The rings round some carriageways, each with the road on its left."""
    out_m = min(design.pavement_m - _ELBOW_M, _FURTHEST_M)
    rounding_m = max(design.corners.radius_m - out_m, 0.0) / 2
    grown = merged(shapely.buffer(carriageways, out_m + rounding_m, quad_segs=2).tolist())
    outline = shapely.simplify(mended(grown).buffer(-rounding_m, quad_segs=3), 0.1)
    rings: Array = shapely.get_rings(shapely.orient_polygons(polygons_in(outline)))
    return rings


def trace_footpaths(
    outlines: Array, pavements: ShapeIndex, asphalt: ShapeIndex, buildings: ShapeIndex
) -> list[list[Vec3]]:
    """They follow the `outlines`, and cross the mouths of any `asphalt` that those do not go round."""
    rings = [_steps_round(ring) for ring in outlines]
    if not rings:
        return []
    sizes = np.array([len(ring) for ring in rings])
    points = _round_buildings(np.concatenate(rings), sizes, buildings)
    feet = shapely.points(points)
    free, paved = ~buildings.reach(feet, _ELBOW_M - 0.05), pavements.reach(feet, 0.0)
    on_asphalt, line = asphalt.reach(feet, 0.0), raised(points, KERB_M * paved).round(2)
    paths = []
    for ring in np.split(np.arange(len(points)), np.cumsum(sizes)[:-1]):
        usable = free[ring] & (paved[ring] | _in_short_gaps(paved[ring]) & on_asphalt[ring])
        paths += [
            [(x, y, z) for x, y, z in line[ring[run]].tolist()]
            for run in _runs(usable)
            if len(run) > _SHORTEST
        ]
    return paths


def _steps_round(ring: Geometry) -> Array:
    """Evenly spaced points. Shapely would walk the ring from its start for each of them."""
    corners = shapely.get_coordinates(ring)
    stations = np.concatenate([[0.0], np.linalg.norm(np.diff(corners, axis=0), axis=1).cumsum()])
    along = np.linspace(0.0, 1.0, int(ring.length / _STEP_M) + 3, endpoint=False) * stations[-1]
    return np.column_stack([np.interp(along, stations, axis) for axis in corners.T])


def _round_buildings(points: Array, sizes: Array, buildings: ShapeIndex) -> Array:
    """The points make rings of these sizes, each with the road on its left."""
    ring, place = numbered(sizes)
    before, after = (np.arange(len(points)) - place + (place + step) % sizes[ring] for step in (-1, 1))
    to_kerb = unit(points[after] - points[before])[:, ::-1] * (-1, 1)
    swerves, blocked = np.zeros(len(points)), np.arange(len(points))
    for swerve_m in _SWERVES_M:
        swerves[blocked] = swerve_m
        feet = shapely.points(points[blocked] + swerve_m * to_kerb[blocked])
        blocked = blocked[buildings.reach(feet, _ELBOW_M)]
    eased = np.maximum(swerves, np.maximum(swerves[before], swerves[after]) - _SWERVES_M[1])
    moved: Array = points + eased[:, None] * to_kerb
    return moved


def _in_short_gaps(paved: Array) -> Array:
    short = np.zeros(len(paved), bool)
    for run in _runs(~paved):
        short[run] = len(run) <= _LONGEST_DRIVEWAY
    return short


def _runs(chosen: Array) -> Iterator[Array]:
    """The indices of each unbroken part of a ring. A whole ring ends with its first again."""
    if chosen.all():
        yield np.arange(len(chosen) + 1) % len(chosen)
        return
    order = np.roll(np.arange(len(chosen)), -int(chosen.argmin()))
    for start, end in np.flatnonzero(np.diff(chosen[order], append=False)).reshape(-1, 2) + 1:
        yield order[start:end]
