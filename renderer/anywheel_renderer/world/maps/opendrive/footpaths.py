"""The middles of a file's sidewalks, along which people walk."""

from collections.abc import Sequence

import numpy as np

from anywheel_renderer.geometry.arrays import Vec3
from anywheel_renderer.world.maps.opendrive.description import WALKED
from anywheel_renderer.world.maps.opendrive.stretches import Stretch
from anywheel_renderer.world.maps.track.lines import near_pairs

_STEP_M, _NARROWEST_M, _MEETING_M = 2.0, 0.9, 0.6


def trace_footpaths(stretches: Sequence[Stretch]) -> list[list[Vec3]]:
    """Paths that meet share the very same point."""
    lines = []
    for stretch in stretches:
        rows = np.unique(np.linspace(0, len(stretch.s) - 1, int(np.ptp(stretch.s) / _STEP_M) + 2).astype(int))
        for number, (inner, outer) in stretch.edges.items():
            wide = np.linalg.norm(outer - inner, axis=1).min() >= _NARROWEST_M
            if wide and stretch.section.lanes[number].kind in WALKED and np.ptp(stretch.s) > 2 * _MEETING_M:
                lines.append(((inner + outer) / 2)[rows])
    ends = np.array([line[end] for line in lines for end in (0, -1)]).reshape(-1, 3)
    first = np.arange(len(ends))
    np.minimum.at(first, *near_pairs(ends, ends, _MEETING_M)[:2])
    for line, meetings in zip(lines, first.reshape(-1, 2), strict=True):
        line[[0, -1]] = ends[meetings]
    return [[(x, y, z) for x, y, z in line.tolist()] for line in lines]
