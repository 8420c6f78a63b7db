"""The left half of the body as a smooth surface, which panels and trim are both cut from.

On the wall, `u` runs from the middle of the tail (0) round its corner (1) and along the side (2) to the
middle of the nose (3), and `v` runs from the sill (0) to the shoulder (1).
The deck is a height over the plan.
"""

import numpy as np
from numpy.typing import ArrayLike

from anywheel_renderer.geometry.arrays import Array, smoothstep, unit
from anywheel_renderer.geometry.mesh import Mesh
from anywheel_renderer.geometry.surfaces import Curve, Finish, points, sheet, subdivided
from anywheel_renderer.scenes.drive.car.styles import Style

_SQUARENESS = (3.4, 2.7)  # exponents of the superellipses that round the tail and the nose
_TUCK_M = 0.11
_STEP = 0.012  # of the differences that give normals


class Skin:
    def __init__(self, style: Style, fine: bool) -> None:
        self.style, self.fine = style, fine
        self.sill = Curve(style.sill)
        self._half_width, self._shoulder = Curve(style.half_width), Curve(style.shoulder)
        self._spine = Curve(style.spine)
        self._tail, self._flank, self._nose = Curve(style.tail), Curve(style.flank), Curve(style.nose)
        # Coarse facets stray further from the true surface, and trim must clear them.
        self._lift = 0.003 if fine else 0.007
        self._us = np.linspace(0, 3, 301)
        self._xs = self.wall(self._us, 0.55)[:, 0]

    def u_at(self, x: ArrayLike) -> Array:
        return np.asarray(np.interp(np.asarray(x), self._xs, self._us))

    def v_at(self, u: Array, z: Array) -> Array:
        low, high = self.wall(u, 0)[..., 2], self.wall(u, 1)[..., 2]
        return np.asarray((z - low) / (high - low))

    def deck(self, x: Array, y: Array) -> Array:
        spine = self._spine(x)
        return np.asarray(spine + (self._shoulder(x) - spine) * smoothstep(0.15, 0.74, np.abs(y)))

    def deck_normals(self, x: Array, y: Array) -> Array:
        along = self.deck(x - _STEP, y) - self.deck(x + _STEP, y)
        return unit(points(along, self.deck(x, y - _STEP) - self.deck(x, y + _STEP), 2 * _STEP))

    def wall(self, u: ArrayLike, v: ArrayLike) -> Array:
        u, v = np.asarray(u, dtype=float), np.asarray(v, dtype=float)
        half, (tail_m, nose_m) = self.style.size[0] / 2, self.style.corners
        rear = u < 1.5
        angle = np.minimum(np.where(rear, u, 3 - u), 1) * np.pi / 2
        cos, sin, power = np.cos(angle), np.sin(angle), np.where(rear, *_SQUARENESS)
        reach = (np.abs(cos) ** power + np.abs(sin) ** power) ** (-1 / power)
        depth = np.where(rear, self._tail(v) - tail_m, nose_m - self._nose(v))
        x = np.interp(u, (1, 2), (tail_m - half, half - nose_m)) + depth * cos * reach
        # The bumper tucks in behind the rear tyres, so that they show to a camera that follows.
        tuck = _TUCK_M * smoothstep(0.55, 0, v) * smoothstep(1.15, 0.85, u)
        y = (self._half_width(x) - self._flank(v) - tuck) * sin * reach
        sill = self.sill(x)
        return points(x, y, sill + v * (self.deck(x, y) - sill))

    def wall_normals(self, u: Array, v: Array) -> Array:
        along = self.wall(u + _STEP, v) - self.wall(u - _STEP, v)
        up = self.wall(u, np.minimum(v + _STEP, 1)) - self.wall(u, np.maximum(v - _STEP, 0))
        return unit(np.cross(up, along))

    def patch(self, outline: ArrayLike, finish: Finish, layer: int = 1, rows: int = 1) -> Mesh:
        """Trim that lies on the wall. Each row of the outline is a u, and the lowest and highest v there."""
        u, low, high = (subdivided(part, 3 if self.fine else 1)[:, None] for part in np.transpose(outline))
        v = low + (high - low) * np.linspace(0, 1, rows * (3 if self.fine else 1) + 1)
        normals = self.wall_normals(u, v)
        return sheet(self.wall(u, v) + normals * self._lift * layer, finish, normals=normals)

    def deck_patch(self, outline: ArrayLike, finish: Finish, layer: int = 1) -> Mesh:
        """Trim that lies on the deck. Each row of the outline is an x, and the least and greatest y there."""
        x, low, high = (subdivided(part, 3 if self.fine else 1)[:, None] for part in np.transpose(outline))
        y = high + (low - high) * np.linspace(0, 1, 5 if self.fine else 2)
        lifted = points(x, y, self.deck(x, y) + self._lift * layer)
        return sheet(lifted, finish, normals=self.deck_normals(x, y))
