"""Where a line meets itself. A clean crossing stays, for a bridge; of anything else one pass goes."""

from dataclasses import dataclass

import numpy as np
import shapely

from anywheel_renderer.geometry.arrays import Array
from anywheel_renderer.world.maps.track.lines import left_normals, near_pairs, resampled, runs, stations_of

STEP_M = 4.0
_SAME_WAY_M = 28.0  # two recordings of one road can be this far apart
_LEAST_LOOP_M = 180.0  # room to climb over the other pass
_LEAST_SINE = 0.3  # of the angle at which a bridge can cross
_END_M = 70.0  # an open road has no bridge this near its ends
_LOOP_WORTH = 1.6  # a lap is preferred to an open road up to this many times as long


@dataclass(frozen=True)
class Meeting:
    """Indices of a stretch that comes too near an earlier one."""

    first: int
    last: int
    earlier: Array
    """The nearest earlier point for each of its points."""
    crosses: bool


def without_repeats(line: Array) -> Array:
    """Drops further laps from the end of a line, cheaply, before anything compares pairs of points."""
    seen: dict[tuple[int, int], int] = {}
    last_new, recent = 0, round(200 / STEP_M)
    for index, (x, y) in enumerate((line[:, :2] // 20).astype(int).tolist()):
        if (x, y) not in seen:
            around = (seen.get((x + i, y + j), index) for i in (-1, 0, 1) for j in (-1, 0, 1))
            last_new = index if index - min(around) < recent else last_new
            seen[x, y] = index
    return line[: last_new + 3 * recent]


def meetings(line: Array, closed: bool, gap_m: float) -> tuple[list[Meeting], Array]:
    """Where the edges of an evenly spaced line come within a gap, and which points repeat earlier ones."""
    count, step_m = len(line), stations_of(line)[-1] / (len(line) - 1)
    later, earlier, gaps = near_pairs(line, line, max(_SAME_WAY_M, line[:, 3].max() + gap_m))
    apart_m = (later - earlier) * step_m
    if closed:
        apart_m = np.minimum(apart_m, count * step_m - apart_m)
    repeats = np.zeros(count, bool)
    repeats[later[apart_m > 4 * _SAME_WAY_M]] = True
    needed_m = (line[later, 3] + line[earlier, 3]) / 2 + gap_m
    close = np.flatnonzero((gaps < needed_m) & (apart_m > 2 * needed_m))
    close = close[np.argsort(-gaps[close])]
    nearest = np.full(count, -1)
    nearest[later[close]] = earlier[close]

    found, normals = [], left_normals(line, closed)
    for first, last in runs(nearest >= 0):
        others = nearest[first : last + 1]
        low, high = int(others.min()), int(others.max())
        ours, theirs = line[max(first - 1, 0) : last + 2, :2], line[max(low - 2, 0) : high + 3, :2]
        a, b = normals[(first + last) // 2], normals[(low + high) // 2]
        around_m = (count - last + low) * step_m if closed else min(low, count - last) * step_m
        crosses = (
            min((first - high) * step_m / _LEAST_LOOP_M, around_m / (_LEAST_LOOP_M if closed else _END_M)) > 1
            and max(last - first, high - low) * step_m < 2 * (line[first, 3] + gap_m) / _LEAST_SINE
            and abs(a[0] * b[1] - a[1] * b[0]) > _LEAST_SINE
            and shapely.LineString(ours).intersection(shapely.LineString(theirs)).geom_type == "Point"
        )
        found.append(Meeting(first, last, others, bool(crosses)))
    return found, repeats


def without_overlaps(line: Array, closed: bool, gap_m: float, *, bridges: bool) -> tuple[Array, bool, bool]:
    """The most of a line that can be paved, whether that is closed, and whether anything was cut."""
    cut = False
    while True:
        line = resampled(line, STEP_M, closed)
        line = _starting_clear(line, gap_m) if closed else line
        found, repeats = meetings(line, closed, gap_m)
        meeting = next((each for each in found if not (bridges and each.crosses)), None)
        if meeting is None:
            return line, closed, cut
        kept, closed = _best_way(meeting, repeats, closed)
        line, cut = line[kept], True


def _starting_clear(line: Array, gap_m: float) -> Array:
    """Moves the start of a closed line on, if it lies on a crossing."""
    head = line[: round(200 / STEP_M)]
    i, j, _ = near_pairs(head, line, line[:, 3].max() + gap_m + 12)
    apart = np.abs(i - j)
    taken = set(i[np.minimum(apart, len(line) - apart) * STEP_M > _LEAST_LOOP_M].tolist())
    if 0 not in taken:
        return line
    start = next((k for k in range(len(head) - 12) if taken.isdisjoint(range(k - 12, k + 12))), 0)
    return np.roll(line, -start, axis=0)


def _best_way(meeting: Meeting, repeats: Array, closed: bool) -> tuple[Array, bool]:
    every = np.arange(len(repeats))
    first, last, earlier = meeting.first, meeting.last, meeting.earlier
    ways = [
        (every[:first], False),  # stop here
        (every[earlier[0] : first], True),  # close the loop that ends here
        (np.concatenate([every[: earlier[-1] + 1], every[last:]]), closed),  # take the short cut
        (every[min(int(earlier.max()) + 1, first) :], False),  # start after the first pass
    ]

    def worth(way: tuple[Array, bool]) -> float:
        kept, is_loop = way
        again = float(repeats[kept].mean())
        lap = is_loop and again < 0.25 and len(kept) * STEP_M > _LEAST_LOOP_M
        return len(kept) * (1 - 1.05 * again) * (_LOOP_WORTH if lap else 1.0)

    return max((way for way in ways if 1 < len(way[0]) < len(every)), key=worth)
