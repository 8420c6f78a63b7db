"""A road's heights: never too steep, and with room under each bridge."""

import numpy as np

from anywheel_renderer.geometry.arrays import Array
from anywheel_renderer.world.maps.track.lines import blurred, near_pairs, windows
from anywheel_renderer.world.maps.track.self_crossings import Meeting
from anywheel_renderer.world.road import Road

MAX_GRADE = 0.12
_RAMP_GRADE = 0.05
_OVERHEAD_M = 6.6
_ABUTMENT_M = 11.0  # from the lower road's edge


def graded(road: Road, crossings: list[Meeting], level_ends_m: float) -> tuple[Array, Array, float] | None:
    """Heights, which points are on a bridge, and the metres that were too steep.

    None if the crossings are too close together for bridges.
    """
    count, closed = len(road.points) - road.closed, road.closed
    s, z, step_m = road.stations[:count], road.points[:count, 2], road.length / (len(road.points) - 1)
    # The inner lane of a bend is shorter, and so steeper, than the centre line.
    bend = windows(np.abs(road.curvatures() * road.widths / 4)[:count], 12, closed).max(axis=1)
    rises = 0.98 * MAX_GRADE * step_m * (1 - np.minimum(bend, 0.5))
    too_steep_m = float((np.abs(np.diff(z)) > MAX_GRADE * step_m).sum() * step_m)
    if not closed:
        rises[np.minimum(s, road.length - s) < level_ends_m + 16] = 0.0
    z = (_filled(z, rises, closed) - _filled(-z, rises, closed)) / 2

    passes = [_passes(road, z, meeting) for meeting in crossings]
    for ramp_grade in (_RAMP_GRADE, MAX_GRADE):
        lifted = z
        for _ in range(len(passes) + 1):
            for upper, lower in passes:
                deck = np.full(count, -1e6)
                deck[np.add.outer(upper, (-5, 0, 5)) % count] = lifted[lower].max() + _OVERHEAD_M
                lifted = np.maximum(lifted, _filled(deck, np.minimum(rises, ramp_grade * step_m), closed))
        lifted = blurred(lifted, 7 / step_m, closed)
        if all(lifted[upper].min() - lifted[lower].max() > _OVERHEAD_M - 0.6 for upper, lower in passes):
            bridged = np.zeros(count, bool)
            for upper, _ in passes:
                bridged[upper] = True
            return lifted - lifted.min(), bridged, too_steep_m
    return None


def _filled(z: Array, rises: Array, closed: bool) -> Array:
    """The lowest heights at or above `z` that change by no more than `rises` from point to point."""
    count = len(z)
    z, climb = np.tile(z, 3 if closed else 1), np.cumsum(np.tile(rises, 3 if closed else 1))
    onward = np.maximum.accumulate(z + climb) - climb
    back = np.maximum.accumulate((z - climb)[::-1])[::-1] + climb
    filled: Array = np.maximum(onward, back)
    return filled[count : 2 * count] if closed else filled


def _passes(road: Road, z: Array, meeting: Meeting) -> tuple[Array, Array]:
    """The points of the upper and of the lower road. The later goes over, unless it is the lower already."""
    middles = (meeting.first + meeting.last) // 2, int(np.median(meeting.earlier))
    ours, theirs = (np.arange(middle - 45, middle + 46) for middle in middles)
    ours, theirs = (each % len(z) if road.closed else np.clip(each, 0, len(z) - 1) for each in (ours, theirs))
    reach_m = road.widths[list(middles)].mean() + _ABUTMENT_M
    i, j, _ = near_pairs(road.points[ours], road.points[theirs], reach_m)
    later, earlier = np.unique(ours[i]), np.unique(theirs[j])
    return (earlier, later) if z[middles[1]] > z[middles[0]] + 1.0 else (later, earlier)
