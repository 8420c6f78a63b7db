"""Smooth random fields, for hills and for patches of colour."""

import numpy as np

from anywheel_renderer.geometry.arrays import Array, smoothstep

_SIDE = 64


class Noise:
    """Value noise from about -1 to 1. The same generator state gives the same field."""

    def __init__(self, random: np.random.Generator) -> None:
        self._lattice = np.pad(random.uniform(-1, 1, (_SIDE, _SIDE)), (0, 1), mode="wrap")

    def __call__(self, x: Array, y: Array, size_m: float, octaves: int = 1) -> Array:
        total = np.zeros(np.shape(x))
        u, v = x / size_m + size_m, y / size_m
        for octave in range(octaves):
            u, v = 0.8 * u + 0.6 * v + 7.3, 0.8 * v - 0.6 * u + 3.1  # turned, to hide the lattice
            i, j = np.floor(u).astype(int) % _SIDE, np.floor(v).astype(int) % _SIDE
            a, b = smoothstep(0, 1, u % 1), smoothstep(0, 1, v % 1)
            south = self._lattice[j, i] * (1 - a) + self._lattice[j, i + 1] * a
            north = self._lattice[j + 1, i] * (1 - a) + self._lattice[j + 1, i + 1] * a
            total += (south * (1 - b) + north * b) * 0.5**octave
            u, v = 2 * u, 2 * v
        return total
