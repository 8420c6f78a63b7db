"""How high the hills and walls rise round a moving eye, so that what lies behind them is not drawn.

Software GL pays for each triangle's edges, seen or not. A horizon holds for a few metres of travel, and it
errs one way only: what it hides is hidden from every point of that stretch. Spots on the map are x + iy.
"""

import cmath
import math
from collections.abc import Sequence

import numpy as np

from anywheel_renderer.geometry.arrays import Array, Vec3
from anywheel_renderer.geometry.camera import Camera
from anywheel_renderer.graphics.occluders import Occluders

_HALF_LENGTH_M, _HALF_WIDTH_M, _RISE_M = 3.8, 1.2, 1.0  # of the stretch
_RADIUS_M = math.hypot(_HALF_LENGTH_M, _HALF_WIDTH_M)
_OTHER_EYE_M = 0.15
_CORNERS = np.array(
    [[complex(a * _HALF_LENGTH_M, b * _HALF_WIDTH_M)] for a in (-1, 1) for b in (-1, 1)], "c8"
)

_SECTORS = 192  # over the half circle that the camera faces
_SECTOR = math.pi / _SECTORS
_EDGES = np.exp(1j * (np.arange(_SECTORS + 1) * _SECTOR - math.pi / 2)).astype("c8")
_RINGS_M = np.geomspace(12, 2400, 36, dtype="f4")
_SPOTS = _RINGS_M[:, None] * (_EDGES[:-1] * cmath.exp(0.5j * _SECTOR))
_STEEPEST = 1.0  # how fast the land may fall between the middle of a sector and its edge
_SPANS = _SECTORS.bit_length()
_SPAN_OF = np.log2(np.arange(_SECTORS + 3).clip(1)).astype(int)
_WALLS_M = 220.0
_OPEN = -1e3


class Horizon:
    def __init__(
        self, occluders: Occluders, camera: Camera, came_from: Vec3, levels_m: Sequence[float], far_m: float
    ) -> None:
        """Each coarser level of the land begins at one of `levels_m`, and nothing is drawn beyond `far_m`."""
        (x, y, z), (east, north, _) = camera.eye, camera.forward.tolist()
        self._facing = cmath.rect(1, math.atan2(north, east))
        moved = complex(x - came_from[0], y - came_from[1])
        self._heading = moved / abs(moved) if moved else self._facing
        self._centre = complex(x, y) + self._heading * 0.85 * _HALF_LENGTH_M
        self._z = z + _RISE_M
        # By how many sectors are taken together, then ring and sector: the slope that is hidden beyond that
        # ring in all of them. An open ring comes first, and an open sector on each side.
        self._slopes = np.full((_SPANS, len(_RINGS_M) + 1, _SECTORS + 2), _OPEN, "f4")
        rings = self._slopes[0, 1:, 1:-1]
        self._add_land(rings, occluders, levels_m, far_m)
        self._add_walls(occluders, min(_WALLS_M, far_m - 2 * _RADIUS_M))
        np.maximum.accumulate(rings, out=rings)
        for span, (halves, wholes) in enumerate(zip(self._slopes, self._slopes[1:], strict=False)):
            np.minimum(halves[:, : -(2**span)], halves[:, 2**span :], out=wholes[:, : -(2**span)])

    def holds_for(self, eye: Vec3) -> bool:
        offset = (complex(eye[0], eye[1]) - self._centre) / self._heading
        return (
            abs(offset.real) < _HALF_LENGTH_M - _OTHER_EYE_M
            and abs(offset.imag) < _HALF_WIDTH_M - _OTHER_EYE_M
            and eye[2] < self._z - _OTHER_EYE_M
        )

    def hides(self, centres: Array, halves: Array) -> Array:
        """Which of some axis-aligned boxes are wholly out of sight. Both arrays are (3, boxes)."""
        x, y = centres[0] - self._centre.real, centres[1] - self._centre.imag
        metres = np.sqrt(x * x + y * y) + 1e-3
        east, north = np.abs(x) / metres, np.abs(y) / metres
        deep = east * halves[0] + north * halves[1] + _RADIUS_M
        wide = north * halves[0] + east * halves[1] + _RADIUS_M
        nearest = np.maximum(metres - deep, 1e-3)
        rise = centres[2] + halves[2] - self._z
        slopes = rise / np.where(rise > 0, nearest, metres + deep + wide)
        bearing, spread = np.angle((x + 1j * y) / self._facing), np.arctan2(wide, nearest)
        first, last = (
            ((bearing + side) / _SECTOR + (_SECTORS / 2 + 1)).clip(0, _SECTORS + 1).astype(int)
            for side in (-spread, spread)
        )
        span, ring = _SPAN_OF[last - first + 1], _RINGS_M.searchsorted(nearest)
        lowest = np.minimum(self._slopes[span, ring, first], self._slopes[span, ring, last + 1 - 2**span])
        hidden: Array = (slopes < lowest) & (ring > 0)
        return hidden

    def _add_land(self, rings: Array, occluders: Occluders, levels_m: Sequence[float], far_m: float) -> None:
        count = _RINGS_M.searchsorted(far_m - 2 * _RADIUS_M)
        metres = _RINGS_M[:count, None]
        levels = np.searchsorted(levels_m, metres + 2 * _RADIUS_M)
        heights = occluders.floor(_SPOTS[:count] * self._facing + self._centre, levels)
        rings[:count] = (heights - self._z) / metres - _STEEPEST * _SECTOR / 2

    def _add_walls(self, occluders: Occluders, far_m: float) -> None:
        (near,) = (np.abs(occluders.wall_ends[0] - self._centre) < far_m).nonzero()
        if not len(near):
            return
        ends = (occluders.wall_ends[:, near] - self._centre) / self._facing
        along, rise = ends[1] - ends[0], occluders.wall_tops[near] - self._z
        inward = 1j * along / np.abs(along)
        # From each corner of the stretch: where the ends are, and how far off the wall's line is.
        left, right = ends[:, None] - _CORNERS * (self._heading / self._facing)
        off_m = (left / inward).real
        middle = np.angle(inward)
        low, high = (
            middle + np.angle(right / inward).max(axis=0),
            middle + np.angle(left / inward).min(axis=0),
        )
        first = np.ceil(low / _SECTOR + _SECTORS / 2).clip(0).astype(int)
        counts = np.floor(high / _SECTOR + _SECTORS / 2).clip(max=_SECTORS).astype(int) - first
        counts = np.where((off_m.min(axis=0) > 0.5) & (rise > 0), counts.clip(0), 0)
        wall = np.arange(len(counts)).repeat(counts)
        sector = np.arange(len(wall)) + (first + counts - counts.cumsum())[wall]
        squareness = np.minimum(*((_EDGES[sector + side] / inward[wall]).real for side in (0, 1)))
        furthest_m = np.maximum(np.abs(left), np.abs(right)).max(axis=0)
        metres = np.minimum(off_m.max(axis=0)[wall] / np.maximum(squareness, 1e-3), furthest_m[wall])
        ring = _RINGS_M.searchsorted(metres).clip(max=len(_RINGS_M) - 1)
        np.maximum.at(self._slopes.reshape(-1), (ring + 1) * (_SECTORS + 2) + sector + 1, rise[wall] / metres)
