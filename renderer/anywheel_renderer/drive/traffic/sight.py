"""Whether a spot is out of the players' sight. It depends on where their cars are, and never on a camera."""

import numpy as np

from anywheel_renderer.geometry.arrays import Array
from anywheel_renderer.world.obstacles import Obstacles

FAR_M = 330.0
"""Beyond this, a vehicle is a speck."""
_EYE_M, _ROOF_M = 4.0, 3.5  # the chase camera is above the car
_ASIDE_M = (-7.0, 0.0, 7.0)  # half a bus, and the camera's place beside the line from the car
_MOVED_M = 30.0


class Sight:
    def __init__(self, obstacles: Obstacles) -> None:
        x, y, z, along, across, half_height, yaw = obstacles.boxes[obstacles.boxes[:, 5] > _EYE_M / 2].T
        half = np.where(along >= across, along, 1j * across) * np.exp(1j * yaw)
        self._walls = x + 1j * y - half, 2 * half, z + half_height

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
        starts, spans, tops_m = self._walls
        near = np.flatnonzero((np.abs(starts - eye) < np.abs(sights).max()) & (tops_m > above_m))
        starts, spans = starts[near] - eye, spans[near]
        rays = (
            (sights[:, None] * (1 + 1j * np.array(_ASIDE_M) / np.abs(sights)[:, None])).reshape(-1, 1).conj()
        )
        left_of_start = (rays * starts).imag
        across = (rays * spans).imag
        straddles = left_of_start * (left_of_start + across) < 0
        nearer = (starts.conj() * spans).imag
        blocked = straddles & (nearer * across > 0) & (np.abs(nearer) < np.abs(across))
        behind: Array = blocked.any(axis=1).reshape(len(sights), -1).all(axis=1)
        return behind
