"""Picks the one line of a file to drive, in metres, within the limits."""

import numpy as np

from anywheel_protocol import UserError
from anywheel_renderer.geometry.arrays import Array
from anywheel_renderer.phrases import say
from anywheel_renderer.world.maps.job import Job
from anywheel_renderer.world.maps.projection import Projection
from anywheel_renderer.world.maps.track.glitches import without_strays
from anywheel_renderer.world.maps.track.lines import rows_at, runs, stations_of
from anywheel_renderer.world.maps.track.trace import Polyline, Trace

MAX_EXTENT_M = 8000.0
_RADIUS_M = 3000.0
_JOIN_M = 300.0


def choose(job: Job, trace: Trace) -> Polyline:
    """Pieces that follow on from each other are joined, and the longest line wins."""
    if trace.empty_tracks:
        job.note("course.empty", count=trace.empty_tracks)
    cropping = job.centre is not None or job.radius_m is not None
    if not trace.in_degrees:
        if cropping:
            job.note("course.not_cropped")
        check_extent(job, trace.pieces[0].points, say("map_error.in_metres"))
        return trace.pieces[0]

    chains = _chains(job, trace)
    best = max(chains, key=lambda chain: stations_of(_in_metres(chain.points))[-1])
    middle = _middle(best.points)
    cure = say("map_error.drive_part", latitude=middle[0], longitude=middle[1], radius=_RADIUS_M)
    if cropping:
        centre, radius_m = job.centre or middle, job.radius_m or _RADIUS_M
        parts = [
            Polyline(part, chain.name)
            for chain in chains
            for part in _within(_in_metres(chain.points, centre), radius_m)
        ]
        if not parts:
            raise UserError(say("map_error.no_line", name=job.path, radius=radius_m, cure=cure))
        best = max(parts, key=lambda part: stations_of(part.points)[-1])
        job.note("course.cropped", radius=round(radius_m))
    else:
        best = Polyline(_in_metres(best.points, middle), best.name)
    check_extent(job, best.points, cure)
    if len(chains) > 1:
        job.note("course.apart", count=len(chains) - 1)
    return best


def check_extent(job: Job, points: Array, cure: str) -> None:
    extent_m = np.ptp(points[:, :2], axis=0).max()
    if extent_m > MAX_EXTENT_M:
        raise UserError(
            say("map_error.too_wide", name=job.path, km=extent_m / 1000, limit=MAX_EXTENT_M / 1000, cure=cure)
        )


def _in_metres(points: Array, origin: tuple[float, float] | None = None) -> Array:
    projection = Projection(*(origin or points[0, :2].tolist()))
    return np.column_stack([projection.to_metres(points[:, :2]), points[:, 2:]])


def _middle(points: Array) -> tuple[float, float]:
    """The recorded point that is nearest to half way."""
    stations = stations_of(_in_metres(points))
    latitude, longitude = points[np.abs(stations - stations[-1] / 2).argmin(), :2].tolist()
    return latitude, longitude


def _chains(job: Job, trace: Trace) -> list[Polyline]:
    """The joined lines. A stray at the end of a piece would keep it from the next, so it goes first."""

    def cleaned(pieces: list[Polyline]) -> list[Polyline]:
        return [Polyline(without_strays(piece.points), piece.name) for piece in pieces]

    chains = cleaned(_joined(cleaned(trace.pieces)))
    strays = sum(len(piece.points) for piece in trace.pieces) - sum(len(chain.points) for chain in chains)
    for phrase, count in (("course.no_fix", trace.lost_points), ("course.strays", strays)):
        if count:
            job.note(phrase, count=count)
    return chains


def _joined(pieces: list[Polyline]) -> list[Polyline]:
    chains = [[pieces[0]]]
    for piece in pieces[1:]:
        gap = _in_metres(np.array([chains[-1][-1].points[-1], piece.points[0]]))
        if stations_of(gap)[-1] < _JOIN_M:
            chains[-1].append(piece)
        else:
            chains.append([piece])
    return [Polyline(np.vstack([piece.points for piece in chain]), chain[0].name) for chain in chains]


def _within(points: Array, radius_m: float) -> list[Array]:
    stations = stations_of(points)
    dense = rows_at(points, np.union1d(stations, np.arange(0, stations[-1], max(40, stations[-1] / 1e5))))
    inside = np.hypot(dense[:, 0], dense[:, 1]) <= radius_m
    return [dense[first : last + 1] for first, last in runs(inside) if last > first]
