"""Turns a file's points into a road that can be built."""

from dataclasses import dataclass

import numpy as np

from anywheel_protocol import UserError
from anywheel_renderer.geometry.arrays import Array, unit
from anywheel_renderer.phrases import say
from anywheel_renderer.world.alignment import STEP_M
from anywheel_renderer.world.maps.job import Job
from anywheel_renderer.world.maps.track import lines, self_crossings, turning
from anywheel_renderer.world.maps.track.glitches import impossible_heights
from anywheel_renderer.world.maps.track.heights import graded
from anywheel_renderer.world.maps.track.trace import Polyline
from anywheel_renderer.world.road import Road

MIN_RADIUS_M = 8.0
_MIN_LENGTH_M, _MAX_LENGTH_M = 80.0, 40_000.0
_MIN_WIDTH_M = 6.0
_MOST_ROOM_M = 40.0
_CIRCLE_GAP_M = 10.0  # for the shoulder and the bank round a turning circle
_SHOULDERS_M = 4.0  # an open line becomes a country road, whose passes need this much between them


@dataclass(frozen=True)
class Style:
    """How far a kind of file is trusted."""

    width_m: float
    """Where the file gives none."""
    stop_m: float
    """A smaller step is standing still."""
    blur_m: float
    height_blur_m: float
    closing_m: float
    """Ends that are nearer than this are joined."""
    gap_m: float
    """The least between the edges of two passes."""
    starts_anywhere: bool = False
    """Whether the file's first point says nothing of where a lap should start."""


@dataclass(frozen=True)
class Layout:
    road: Road
    bridged: Array
    """For each of the road's points."""
    room_m: dict[int, Array]
    """For the left (1) and right (-1) of each point: from the edge to half way to any other part."""

    def along(self, values: Array, s: Array) -> Array:
        """Values for the road's points, at other stations."""
        return np.interp(s, self.road.stations, values)


def lay_out(job: Job, piece: Polyline, style: Style, *, racing: bool) -> Layout:
    line, closed, repeated_m = _smoothed(job, piece.points, style)
    gap_m = style.gap_m if closed else max(style.gap_m, _SHOULDERS_M)
    for bridges in (True, False):
        plan, is_loop, bends, cut = _buildable(job, line, closed, gap_m, bridges)
        plan = _starting_straight(plan) if is_loop and style.starts_anywhere else plan
        crossings = [each for each in self_crossings.meetings(plan, is_loop, gap_m)[0] if each.crosses]
        plan[:, 2] = lines.blurred(plan[:, 2], style.height_blur_m / STEP_M, is_loop)
        level = graded(
            Road(plan[:, :3], plan[:, 3], closed=is_loop), crossings, turning.neck_m(plan[:, 3].max())
        )
        if level:
            break
    else:
        raise _too_many_crossings(job)
    plan[:, 2], bridged, too_steep_m = level
    plan[:, :2] -= (plan[:, :2].min(axis=0) + plan[:, :2].max(axis=0)) / 2
    road = Road(
        plan[:, :3],
        plan[:, 3],
        closed=is_loop,
        name=piece.name,
        one_way=racing and is_loop,
        left_hand=job.left_hand,
        nodes=() if is_loop else (0, 1),
    )
    job.note("course.lap" if is_loop else "course.open", metres=round(road.length))
    left_out_m = round(repeated_m + cut * (lines.stations_of(line)[-1] - road.length), -1)
    for phrase, count in (
        ("course.left_out", left_out_m),
        ("course.bends", bends),
        ("course.steep", too_steep_m),
        ("course.bridges", len(crossings)),
    ):
        if count > 0:
            job.note(phrase, count=round(count))
    bridged = np.append(bridged, bridged[0]) if is_loop else bridged
    return Layout(road, bridged, _room(road, bridged))


def _smoothed(job: Job, points: Array, style: Style) -> tuple[Array, bool, float]:
    """The middle of the road, whether it closes, and the metres of further laps that were dropped."""
    points = points.copy()
    if (wrong := impossible_heights(points)).any():
        points[wrong, 2] = np.nan
        job.note("course.bad_heights", count=int(wrong.sum()))
    stations, known = lines.stations_of(points), ~np.isnan(points[:, 2])
    if known.any():
        points[:, 2] = np.interp(stations, stations[known], points[known, 2])
    else:
        points[:, 2] = 0.0
        job.note("course.level")
    points[:, 3:] = np.where(np.isnan(points[:, 3:]), points[:, :2:-1], points[:, 3:])
    points[:, 3:] = np.nan_to_num(points[:, 3:], nan=style.width_m / 2)
    points = lines.without_stops(points, style.stop_m)
    stations = lines.stations_of(points)
    _check_length(job, points)
    gap_m = float(np.hypot(*(points[0, :2] - points[-1, :2])))
    usual_step_m = np.percentile(np.diff(stations), 75)
    share = gap_m / stations[-1]
    closed = bool((gap_m < style.closing_m and share < 0.1) or (gap_m < 1.5 * usual_step_m and share < 0.45))
    points = points[:-1] if gap_m < style.stop_m else points

    points = lines.cut_corners(points, closed)
    if stations[-1] > 10 * _MAX_LENGTH_M:
        points, closed = points[lines.stations_of(points) < 10 * _MAX_LENGTH_M], False
    points = lines.resampled(points, self_crossings.STEP_M, closed)
    kept, most = self_crossings.without_repeats(points), round(_MAX_LENGTH_M / self_crossings.STEP_M)
    repeated_m = (len(points) - len(kept)) * self_crossings.STEP_M
    if len(kept) > most:
        job.note("course.shortened", km=round(_MAX_LENGTH_M / 1000))
    points, closed = kept[:most], closed and len(kept[:most]) == len(points)
    points = lines.blurred(points, style.blur_m / self_crossings.STEP_M, closed)
    right, left = lines.blurred(points[:, 3:], 1.5, closed).T
    if (right + left).min() < _MIN_WIDTH_M - 0.01:
        job.note("course.widened", metres=round(_MIN_WIDTH_M))
    middle = points[:, :2] + lines.left_normals(points, closed) * ((left - right) / 2)[:, None]
    heights = np.median(lines.windows(points[:, 2], 3, closed), axis=1)
    return np.column_stack([middle, heights, np.maximum(right + left, _MIN_WIDTH_M)]), closed, repeated_m


def _buildable(
    job: Job, line: Array, closed: bool, gap_m: float, bridges: bool
) -> tuple[Array, bool, int, bool]:
    """The line, whether it closes, how many bends were eased and whether any of it was left out."""
    bends, any_cut = 0, False
    for attempt in range(12):  # easing a bend can bring it too near another part
        opened = lines.with_open_hairpins(line, MIN_RADIUS_M, closed)
        straightened, closed, cut = self_crossings.without_overlaps(opened, closed, gap_m, bridges=bridges)
        if attempt and not cut:
            break
        _check_length(job, straightened)
        line, eased = lines.rounded(straightened, MIN_RADIUS_M, closed)
        bends, any_cut = bends + eased, any_cut or cut
    else:
        raise _too_many_crossings(job)
    line = lines.blurred(lines.resampled(line, STEP_M, closed), 1.6, closed)
    _check_length(job, line)
    if not closed:
        line = _with_neck(job, _with_neck(job, line)[::-1])[::-1]
    return lines.resampled(line, STEP_M, closed), closed, bends, any_cut


def _starting_straight(line: Array) -> Array:
    """A recording may start in a yard, so the start moves on to the straightest part near by."""
    bends = np.abs(Road(line[:, :3], line[:, 3], closed=True).curvatures()[:-1])
    cost = lines.windows(bends, 30, closed=True).mean(axis=1) + np.arange(len(line)) * STEP_M / 40_000
    i, j, _ = lines.near_pairs(line, line[::4], 40.0)
    apart = np.abs(i - 4 * j)
    cost[i[np.minimum(apart, len(line) - apart) * STEP_M > 100]] += 1.0
    return np.roll(line, -int(cost.argmin()), axis=0)


def _with_neck(job: Job, line: Array) -> Array:
    """Ends the line with a straight into a turning circle, as late as there is room for one."""
    for end in range(len(line), round(_MIN_LENGTH_M / STEP_M / 2), -2):
        last, width_m = line[end - 1], line[end - 1, 3]
        step = np.array([*unit(last[:2] - line[end - 2, :2]), 0, 0]) * turning.neck_m(width_m)
        rest = line[: max(end - round(width_m + _CIRCLE_GAP_M), 1)]
        clear_m = turning.radius_m(width_m) + rest[:, 3] / 2 + _CIRCLE_GAP_M
        if all((np.hypot(*(rest - last - step * share)[:, :2].T) > clear_m).all() for share in (0.5, 1)):
            return np.vstack([line[:end], last + step])
    raise _too_many_crossings(job)


def _room(road: Road, bridged: Array) -> dict[int, Array]:
    """The radius of the largest circle that touches an edge here and no edge anywhere else."""
    points, half = road.points, road.widths / 2
    i, j, gaps = lines.near_pairs(points, points[::2], 2 * (_MOST_ROOM_M + half.max()))
    j = j * 2
    counts = (gaps > 1.0) & ~((bridged[i] | bridged[j]) & (np.abs(points[i, 2] - points[j, 2]) > 4))
    i, j, gaps = i[counts], j[counts], gaps[counts]
    east, north = (points[j, :2] - points[i, :2]).T
    leftward = north * np.cos(road.headings)[i] - east * np.sin(road.headings)[i]
    wider = (half[j] - half[i]) * (gaps > half[i] + half[j])
    room = {}
    for side in (-1, 1):
        room[side] = np.full(len(points), _MOST_ROOM_M)
        radii = (gaps**2 - wider**2) / np.maximum(2 * (side * leftward + wider), 1e-9)
        np.minimum.at(room[side], i, np.maximum(radii - half[i], 0.0))
    return room


def _check_length(job: Job, line: Array) -> None:
    if (length_m := lines.stations_of(line)[-1]) < _MIN_LENGTH_M:
        raise UserError(say("map_error.too_short", name=job.path, metres=length_m, least=_MIN_LENGTH_M))


def _too_many_crossings(job: Job) -> UserError:
    return UserError(say("map_error.too_tight", name=job.path))
