"""Draws a route as one smooth line in the middle of the kerbside lanes. Points are east + i north."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from anywheel_renderer.geometry.arrays import Array
from anywheel_renderer.world.network.links import Link
from anywheel_renderer.world.network.parts import TurningCircle
from anywheel_renderer.world.network.road_network import circle_poses
from anywheel_renderer.world.network.route import Route

STEP_M = 1.5
_RADIUS_M, _TIGHTEST_M = 6.3, 5.3
_STRAY_M = 1.6  # how far beyond a street's edge the line may cut a corner, which the paving rounds too
_KERB_M = 1.5  # the least from the line to the street's edge
_SWING = 0.45  # the share of a correction that swings wide of a corner instead of cutting it
_TURNING_KMH = 20.0
_RUN_ON_M = 45.0


@dataclass
class RouteLine:
    points: Array
    z: Array
    width_m: Array
    limit_kmh: Array
    place: Array
    """The index in the route of the link that each point is on, plus the share of that link behind it."""
    faulty: Array
    """Where it is too tight, or too far from the street."""

    def route(
        self, order: Array, path: tuple[int, ...], *, left_hand: bool, leads_to: Route | None = None
    ) -> Route:
        """Through the points with these indices. It is closed unless it leads to another."""
        points = np.column_stack([self.points.real, self.points.imag, self.z])[order]
        route = Route(
            points, self.width_m[order], closed=not leads_to, lanes=1, one_way=True, left_hand=left_hand
        )
        limits = self.limit_kmh[order]
        signs = np.flatnonzero(np.diff(limits, prepend=0.0))
        route.limits = np.column_stack([route.stations[signs], limits[signs]]).tolist()
        route.path, route.leads_to = path, leads_to
        return route


def draw_line(
    links: Sequence[Link], circles: Sequence[TurningCircle | None], *, left_hand: bool, closed: bool = True
) -> RouteLine:
    """`circles` has the turning circle after each link, if there is one."""
    centre, rows = _centre_line(links, circles, left_hand)
    if not closed:  # it is smoothed as a ring that runs on straight at both ends, and is cut open afterwards
        ends = centre[0] - _RUN_ON_M * links[0].entry, centre[-1] + _RUN_ON_M * links[-1].exit
        centre, rows = np.array([ends[0], *centre, ends[1]]), np.pad(rows, ((1, 1), (0, 0)), "edge")
    stations = _stations(centre)
    points, s = _relaxed(centre, stations[:-1], stations[-1])

    def column(k: int) -> Array:
        values: Array = np.interp(s, stations[:-1], rows[:, k], period=stations[-1])
        return values

    width, count = column(1), column(2)
    offset = np.clip(np.minimum(width / 2 * (1 - 1 / count), width / 2 - _KERB_M), 0.0, _TIGHTEST_M)
    # The car moves over before the street narrows and after it widens, but keeps its lane up to a corner.
    turning = _nearby(np.abs(curvatures(points)), 3).max(axis=0) > 0.7 / _RADIUS_M
    offset = _blurred(np.where(turning, offset, _nearby(offset, 4).min(axis=0)), 12)
    along = np.exp(1j * np.angle(np.roll(points, -1) - np.roll(points, 1)))
    points, s = _relaxed(_blurred(points + along * offset * (1j if left_hand else -1j), 2), s, stations[-1])
    points = _blurred(points, 1)

    nearby = np.interp(s[:, None] + np.arange(-9.0, 10.0), stations[:-1], centre, period=stations[-1])
    gaps = np.abs(nearby - points[:, None])
    width = column(1)
    faulty = np.abs(curvatures(points)) > 1 / _TIGHTEST_M
    faulty |= gaps.min(axis=1) > _nearby(width, 5).max(axis=0) / 2 + _STRAY_M
    row = np.searchsorted(stations, s % stations[-1], "right") - 1
    lane_m = np.clip(width / column(2), 2 * _KERB_M, 3.75)
    place = np.interp(s % stations[-1], stations[:-1], rows[:, 4])
    columns = points, column(0), _blurred(lane_m, 8), rows[row % len(rows), 3], place, faulty
    kept = slice(None) if closed else (s >= stations[1]) & (s <= stations[-3])
    return RouteLine(*(values[kept] for values in columns))


def curvatures(points: Array) -> Array:
    before, after = points - np.roll(points, 1), np.roll(points, -1) - points
    bends: Array = 2 * np.angle(after * before.conj()) / (np.abs(before) + np.abs(after) + 1e-9)
    return bends


def _centre_line(
    links: Sequence[Link], circles: Sequence[TurningCircle | None], left_hand: bool
) -> tuple[Array, Array]:
    """The streets' centre lines end to end, and for each point its link's facts and its place."""
    points, rows = [], []
    for k, link in enumerate(links):
        behind, ahead = circles[k - 1], circles[k]
        first = min(behind.lead_in_m, link.length_m * 0.49) if behind else 0.0
        last = max(link.length_m - ahead.lead_in_m, first + 0.01) if ahead else link.length_m
        s = np.array([first, *link.stations[(link.stations > first) & (link.stations < last)], last])
        facts = [np.interp(s, link.stations, fact) for fact in link.facts.T]
        facts[3] = link.facts[np.searchsorted(link.stations, s, "right") - 1, 3]
        points.append(link.at(s))
        rows.append(np.column_stack([*facts, k + 0.999 * s / link.length_m]))
        if ahead:
            points.append(np.array([complex(pose.x, pose.y) for pose in circle_poses(ahead, left_hand, 19)]))
            rows.append(np.tile([0.0, 3.5, 1.0, _TURNING_KMH, k + 0.999], (len(points[-1]), 1)))
    return np.concatenate(points), np.vstack(rows)


def _stations(ring: Array) -> Array:
    return np.concatenate([[0.0], np.cumsum(np.abs(np.roll(ring, -1) - ring))])


def _relaxed(points: Array, s: Array, period_m: float) -> tuple[Array, Array]:
    """Open out the bends that are too tight. Each point keeps its `s`, a station on the centre line."""
    for _ in range(12):
        stations = _stations(points)
        even = np.linspace(0.0, stations[-1], max(round(stations[-1] / STEP_M), 8), endpoint=False)
        s = np.interp(even, stations, np.append(s, s[0] + period_m))
        points = np.interp(even, stations, np.append(points, points[0]))
        tight = np.abs(curvatures(points)) > 1.02 / _RADIUS_M
        if not tight.any():
            break
        near = np.flatnonzero(_nearby(tight, 8).any(axis=0))
        before, after = near - 1, (near + 1) % len(points)
        for _ in range(20):
            chord = points[after] - points[before]
            across = 1j * chord / (np.abs(chord) + 1e-9)
            sag = ((points[before] + chord / 2 - points[near]) * across.conj()).real
            most = np.abs(chord) ** 2 / 8 / _RADIUS_M
            push = 0.42 * (sag - np.clip(sag, -most, most)) * across
            points[near] += push
            points[before] -= _SWING * push
            points[after] -= _SWING * push
    return points, s


def _nearby(ring: Array, steps: int) -> Array:
    """A column for each value, of those within so many steps of it."""
    return np.array([np.roll(ring, k) for k in range(-steps, steps + 1)])


def _blurred(ring: Array, passes: int) -> Array:
    for _ in range(passes):
        ring = (np.roll(ring, 1) + 2 * ring + np.roll(ring, -1)) / 4
    return ring
