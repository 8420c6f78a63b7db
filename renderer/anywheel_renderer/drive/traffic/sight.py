"""Whether a spot is out of the players' sight. It depends on where their cars are, and never on a camera."""

import numpy as np

from anywheel_renderer.geometry.arrays import Array
from anywheel_renderer.world.obstacles import Obstacles

FAR_M = 330.0
"""Beyond this, a vehicle is a speck."""
_EYE_M, _ROOF_M = 4.0, 3.5  # the chase camera is above the car
_ASIDE_M = 1.5, 7.0
"""All is covered so far to each side: at the car for its camera, and at the spot for half a bus."""
_SEAM_M = 0.1  # walls that meet leave no chink


class Sight:
    def __init__(self, obstacles: Obstacles) -> None:
        x, y, z, along, across, half_height, yaw = obstacles.boxes[obstacles.boxes[:, 5] > _EYE_M / 2].T
        half = np.where(along >= across, along + _SEAM_M, 1j * (across + _SEAM_M)) * np.exp(1j * yaw)
        self._walls = x + 1j * y, half, z + half_height

    def hidden(self, spots: Array, players: Array, least_m: float) -> Array:
        """Both are rows that begin with x, y and z. Nothing is hidden within `least_m` of a player."""
        hidden = np.ones(len(spots), bool)
        for x, y, z in players[:, :3].tolist():
            sights = spots[:, 0] + 1j * spots[:, 1] - complex(x, y)
            hidden &= np.abs(sights) > least_m
            if len(near := np.flatnonzero(hidden & (np.abs(sights) < FAR_M))):
                above_m = max(z + _EYE_M, spots[near, 2].max() + _ROOF_M)
                hidden[near] = self._behind_walls(complex(x, y), sights[near], above_m)
        return hidden

    def _behind_walls(self, eye: complex, sights: Array, above_m: float) -> Array:
        """Whether walls cover the whole width of each line of sight."""
        middles, halves, tops_m = self._walls
        lengths_m = np.abs(sights)
        near = np.flatnonzero((np.abs(middles - eye) < lengths_m.max()) & (tops_m > above_m))
        middles, halves, back = middles[near] - eye, halves[near], sights.conj() / lengths_m
        sight, wall = np.nonzero(np.abs(np.outer(back, middles).imag) < np.abs(halves) + _ASIDE_M[1])
        ends = (middles[wall] + np.outer((-1, 1), halves[wall])) * back[sight]
        between = ((ends.real > 0) & (ends.real < lengths_m[sight] - _ASIDE_M[1])).all(axis=0)
        sight, ends = sight[between], ends[:, between]
        across = ends.imag / np.interp(ends.real / lengths_m[sight], (0, 1), _ASIDE_M)
        order = across.min(axis=0).argsort()
        covered = [-1.0] * len(sights)
        for i, (right, left) in zip(sight[order].tolist(), np.sort(across.T[order]).tolist(), strict=True):
            if right <= covered[i] < left:
                covered[i] = left
        return np.array(covered) >= 1.0
