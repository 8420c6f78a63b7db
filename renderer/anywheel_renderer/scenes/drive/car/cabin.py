"""The left half of the roof, the pillars and the windows.

`c` runs round it through the eight places of `Style.cabin_foot`, and `t` from the deck (0) to the roof (1).
"""

import numpy as np
from numpy.typing import ArrayLike

from anywheel_renderer.geometry.arrays import Array, unit
from anywheel_renderer.geometry.mesh import Mesh
from anywheel_renderer.geometry.surfaces import Curve, Finish, grid_normals, pipe, points, sheet
from anywheel_renderer.scenes.drive.car import finishes
from anywheel_renderer.scenes.drive.car.skin import Skin
from anywheel_renderer.scenes.drive.car.styles import Table

_FACETS = (2, 2, 1, 1, 2, 1, 3)  # between each place and the next
_WINDOWS = (0, 2, 4, 6)
_MIDDLE_PILLAR = 3
_GLASS_FROM, _GLASS_TO = 0.06, 0.9
_AIRY_ROOF_M, _AIRY_BROW_M = 0.31, 0.49  # above the eye, and ahead of it


class _Outline:
    """A curve through places in plan that meets its mirror image smoothly."""

    def __init__(self, places: Table) -> None:
        ring = np.array([(places[1][0], -places[1][1]), *places, (places[-2][0], -places[-2][1])])
        self._along = np.cumsum([0, *np.linalg.norm(np.diff(ring, axis=0), axis=1) ** 0.5])
        self._x, self._y = (Curve(np.stack([self._along, part], axis=1)) for part in ring.T)

    def __call__(self, c: Array) -> tuple[Array, Array]:
        along = np.interp(c + 1, range(len(self._along)), self._along)
        return self._x(along), self._y(along) * ((c > 0) & (c < 7))


class Cabin:
    def __init__(self, skin: Skin, *, airy: bool = False) -> None:
        """An `airy` cabin is for the driver's view, where a true roof would hide a third of the screen."""
        style = skin.style
        self._skin, self._height = skin, style.eye[2] + _AIRY_ROOF_M if airy else style.size[2]
        head = style.cabin_head
        if airy:
            brow = style.eye[0] + _AIRY_BROW_M - head[-1][0]
            head = tuple((x + brow * (i > 4), y * 1.12) for i, (x, y) in enumerate(head))
        self._foot, self._head = _Outline(style.cabin_foot), _Outline(head)
        parts = 3 if skin.fine else 1
        self.columns = np.append(
            np.concatenate([i + np.arange(n * parts) / (n * parts) for i, n in enumerate(_FACETS)]), 7
        )
        c = self.columns[:, None]
        glass = np.linspace(_GLASS_FROM, _GLASS_TO, 6 if skin.fine else 3)
        t = np.array([-0.04, *glass, *((0.94, 0.97, 1) if skin.fine else (1,))])
        share = np.array([0.93, 0.8, 0.6, 0.3, 0] if skin.fine else [0.7, 0])
        (x, y), crown = self._head(c), skin.style.roof[0]
        x, y = crown + (x - crown) * share, y * share
        self._grid = np.concatenate([self.wall(c, t), points(x, y, self.roof(x, y))], axis=1)
        self._normals = grid_normals(self._grid)
        self._normals[:, -1] = (0, 0, 1)
        self._top, self._roof_row = len(glass), len(t) - 1
        self._panel = np.floor(c[:-1])
        self._row = np.arange(self._grid.shape[1] - 1)
        self._glazed = (self._row >= 1) & (self._row < self._top)
        self._glass = np.isin(self._panel, _WINDOWS) & self._glazed

    def foot(self, c: Array) -> Array:
        x, y = self._foot(c)
        return points(x, y, self._skin.deck(x, y))

    def roof(self, x: Array, y: Array) -> Array:
        crown, along, across = self._skin.style.roof
        return np.asarray(self._height - along * (x - crown) ** 2 - across * y**2)

    def wall(self, c: ArrayLike, t: ArrayLike) -> Array:
        c, share = np.asarray(c, dtype=float), np.asarray(t, dtype=float)[..., None]
        foot, (x, y) = self.foot(c), self._head(c)
        head = points(x, y, self.roof(x, y))
        outward = unit((foot - head) * (1, 2, 0))
        return np.asarray(foot + (head - foot) * share + outward * 0.085 * share * (1 - share**5))

    def _cut(self, finish: Finish, where: Array) -> Mesh:
        return sheet(self._grid, finish, normals=self._normals, where=where)

    def glass(self) -> Mesh:
        return self._cut(finishes.GLASS, self._glass)

    def frame(self) -> Mesh:
        black = (self._panel == _MIDDLE_PILLAR) & self._glazed
        black |= (self._row == 0) & np.isin(self._panel, (*_WINDOWS, _MIDDLE_PILLAR))
        black |= (self._row >= self._top) & ((self._panel >= 5) | (self._panel == 0))
        black |= (self._panel == 5) | (self._row >= self._roof_row)
        if self._skin.style.name == "hatch":
            black |= self._row >= self._top
        return self._cut(finishes.PAINT, ~self._glass & ~black) + self._cut(finishes.GLOSS_BLACK, black)

    def lining(self, finish: Finish) -> Mesh:
        upper = self._cut(finish, ~self._glass & (self._row > 0))
        return (upper + self._cut(finishes.SUEDE, self._row == 0)).inside_out()

    def seals(self, radius_m: float, finish: Finish) -> Mesh:
        """A bead round each window, which gives the pillars and the roof a thickness."""
        sides, beads = 6 if self._skin.fine else 3, []
        for window in _WINDOWS:
            pane = self._grid[(self.columns >= window) & (self.columns <= window + 1), 1 : self._top + 1]
            beads += [pipe(pane[:, row], radius_m, sides, finish) for row in (0, -1)]
            uprights = [pane[end] for end in (0, -1) if pane[end, 0, 1] > 0]
            beads += [pipe(edge, radius_m, sides, finish, (0, 1, 0)) for edge in uprights]
        return Mesh.join(beads)
