"""A world's trees, bushes and boulders, and the level of detail at which a view draws each."""

from collections.abc import Mapping
from itertools import pairwise

import numpy as np

from anywheel_renderer.geometry.arrays import Array
from anywheel_renderer.graphics.outlook import Boxes, Outlook
from anywheel_renderer.world.plants import Species, species

LEVELS = 3


class Plants:
    def __init__(self, plants: Mapping[str, Array]) -> None:
        self.species = [species()[name] for name in plants]
        self.rows = np.concatenate([np.zeros((0, 9)), *plants.values()], dtype="f4")
        self.kinds = np.arange(len(plants), dtype="u1").repeat([len(rows) for rows in plants.values()])
        halves = np.reshape([_halves(kind) for kind in self.species], (-1, 3)).astype("f4").T
        self.boxes = Boxes(np.ascontiguousarray(self.rows[:, :3].T), halves[:, self.kinds] * self.rows[:, 7])
        limits = [kind.far_m + kind.far_m[-1:] * (LEVELS - len(kind.far_m)) for kind in self.species]
        self._limits_m = np.reshape(limits, (-1, LEVELS)).astype("f4").T[:, self.kinds].copy()

    def seen(self, outlook: Outlook, reach: float, far_m: float) -> list[Array]:
        """The rows of each species at each of `LEVELS`, the nearest first."""
        offsets = self.boxes.centres - outlook.camera.position.astype("f4")[:, None]
        metres = np.sqrt(np.einsum("ij,ij->j", offsets, offsets))
        (near,) = ((metres < self._limits_m[-1] * reach) & (metres < far_m)).nonzero()
        near = near[outlook.among(self.boxes.only(near))]
        near = near[metres[near].argsort()]
        levels = (metres[near] >= self._limits_m[:-1].take(near, axis=1) * reach).sum(axis=0, dtype="u1")
        groups = self.kinds[near] * LEVELS + levels
        rows = self.rows.take(near[groups.argsort(kind="stable")], axis=0)
        ends = np.bincount(groups, minlength=len(self.species) * LEVELS).cumsum().tolist()
        return [rows[start:end] for start, end in pairwise([0, *ends])]


def _halves(kind: Species) -> tuple[float, float, float]:
    """Of a box about a plant's foot that holds it, however it is turned."""
    x, y, z = np.concatenate([mesh.positions.reshape(-1, 3) for mesh in kind.meshes]).T
    radius = np.hypot(x, y).max()
    return radius, radius, np.abs(z).max()
