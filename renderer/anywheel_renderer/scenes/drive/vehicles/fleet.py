"""Draws any number of vehicles, with one call for each shape at each level of detail that is in sight."""

import math
from bisect import bisect_left
from collections.abc import Iterable, Sequence

import numpy as np

from anywheel_renderer.geometry.arrays import Array
from anywheel_renderer.geometry.camera import Camera, boxes_in_view
from anywheel_renderer.geometry.mesh import VERTEX
from anywheel_renderer.geometry.transforms import IDENTITY
from anywheel_renderer.graphics.gpu import Gpu
from anywheel_renderer.graphics.instanced import CORNERS, SQUARE, Batch, Instanced
from anywheel_renderer.graphics.models import Item, Material
from anywheel_renderer.scenes.drive.vehicles.design import FAR, FINE, MIDDLE, NEAR
from anywheel_renderer.scenes.drive.vehicles.instances import INSTANCE, SHAPES, ActorRow, joined
from anywheel_renderer.scenes.drive.vehicles.meshes import vehicle_mesh

_LEVELS = FINE + 1
_LEVEL_M = np.array([8.0, 13.0, 32.0, 190.0])
"""How far a car of ordinary size is drawn at FINE, NEAR, MIDDLE and FAR, at the lowest quality."""
_PARKED_FAR_M = 90.0
_ORDINARY_HALF_M = 2.2
_FLAT_VERTEX = np.dtype([*VERTEX.descr, ("hub", "f4", 3)])


class Fleet:
    def __init__(self, gpu: Gpu, far_m: float = 0.0) -> None:
        """With `far_m`, moving vehicles are drawn at least so far, whatever the quality."""
        self._gpu = gpu
        self._rich = gpu.quality.shadow_px > 0
        self._level_m = _LEVEL_M * gpu.quality.reach**0.9 * (self._rich, 1, 1, 1)
        self._level_m[-1] = max(self._level_m[-1], far_m)
        self._levels_m: list[float] = self._level_m.tolist()
        self._parked_far_m = _PARKED_FAR_M * gpu.quality.reach**0.9
        self._bodies: dict[int, Instanced] = {}
        self._casters: dict[int, Instanced] = {}
        self._shades = Instanced(gpu, gpu.program("vehicle_shade"), SQUARE, INSTANCE)
        corners = np.array([(*it, end, side) for end in (1, -1) for side in (1, -1) for it in CORNERS], "f4")
        self._halos = Instanced(
            gpu, gpu.program("vehicle_halos"), corners.view([("corner", "f4", 4)]), INSTANCE
        )
        self.park(np.zeros(0, INSTANCE))

    def prepare(self, shapes: Iterable[int]) -> None:
        """Make their meshes, unless that is done. Each takes a tenth of a second."""
        for shape in shapes:
            if shape * _LEVELS not in self._bodies:
                for detail in range(FAR, (FINE if self._rich else NEAR) + 1):
                    self._bodies[shape * _LEVELS + detail] = self._body(shape, detail)
                if self._rich:
                    self._casters[shape] = self._body(shape, MIDDLE, "CASTER")

    def park(self, rows: Array) -> None:
        """These rows of `INSTANCE` stay until the next call."""
        self._parked, self._parked_at = rows, np.ascontiguousarray(rows["place"][:, :3].T)

    def items(self, camera: Camera, moving: Array, detail: float = 1.0) -> list[Item]:
        """What a camera sees of the parked vehicles and of these: bodies, then shade and lamps."""
        detail *= magnification(camera)
        rows = self._with_parked(moving, camera.position, self._parked_far_m * detail)
        places, half_m = rows["place"][:, :3], rows["shade"][:, 0]
        metres = np.sqrt(np.square(places - camera.position).sum(axis=1))
        seeming_m = metres / detail * np.sqrt(_ORDINARY_HALF_M / half_m)  # a bus seems nearer than a car
        details = FINE - self._level_m.searchsorted(seeming_m)
        in_view = boxes_in_view(camera.matrix(), places, (half_m + 0.6)[:, None].repeat(3, axis=1))
        (seen,) = (in_view & (details >= FAR)).nonzero()
        if not len(seen):
            return []
        seen = seen[metres[seen].argsort()]
        rows, details = rows.take(seen), details[seen]
        bodies = _grouped(rows, rows["shape"] * _LEVELS + details, self._bodies)
        glowing = rows.compress(rows["lamps"][:, 0] * rows["head_lamp"][:, 0] > 0)[::-1]
        over = [(self._shades, rows), *([(self._halos, glowing)] if len(glowing) else [])]
        return [Item(Batch(Material.SOLID, bodies), IDENTITY), Item(Batch(Material.STAIN, over), IDENTITY)]

    def actor_items(
        self, camera: Camera, seen: Sequence[tuple[float, ActorRow, bytes]], detail: float
    ) -> list[Item]:
        """The same for a few actors in view, the nearest first, each with its distance and its row."""
        detail *= magnification(camera)
        groups: dict[int, bytes] = {}
        for metres, actor, row in seen:
            seeming_m = metres / detail * math.sqrt(_ORDINARY_HALF_M / actor.half_length_m)
            if (level := FINE - bisect_left(self._levels_m, seeming_m)) >= FAR:
                key = actor.shape * _LEVELS + level
                groups[key] = groups.get(key, b"") + row
        if not groups:
            return []
        bodies = [(self._bodies[key], rows) for key, rows in groups.items()]
        shades = [(self._shades, b"".join(groups.values()))]
        return [Item(Batch(Material.SOLID, bodies), IDENTITY), Item(Batch(Material.STAIN, shades), IDENTITY)]

    def shadow_items(self, camera: Camera, moving: Array) -> list[Item]:
        """Those that may lie in the shadow map that is laid before a camera."""
        reach_m = 0.75 * self._gpu.quality.shadow_m
        centre = camera.position + camera.forward * reach_m / 2
        rows = self._with_parked(moving, centre, reach_m)
        rows = rows.compress(np.linalg.norm(rows["place"][:, :3] - centre, axis=1) < reach_m)
        return [Item(Batch(Material.SOLID, _grouped(rows, rows["shape"], self._casters)), IDENTITY)]

    def _with_parked(self, moving: Array, centre: Array, reach_m: float) -> Array:
        if not len(self._parked):
            return moving
        offsets = self._parked_at - centre.astype("f4")[:, None]
        parked = self._parked.compress(np.square(offsets).sum(axis=0) < reach_m**2)
        return joined(moving, parked)

    def _body(self, shape: int, detail: int, *switches: str) -> Instanced:
        vertices, indices = vehicle_mesh(SHAPES[shape], detail)
        return Instanced(
            self._gpu, self._gpu.program("vehicle", *switches), vertices.view(_FLAT_VERTEX), INSTANCE, indices
        )


def magnification(camera: Camera) -> float:
    """How much larger than an ordinary lens this one shows things."""
    return 2 / min(camera.tangents[1] - camera.tangents[0], 2.0)


def _grouped(rows: Array, keys: Array, meshes: dict[int, Instanced]) -> list[tuple[Instanced, Array]]:
    """In the order in which the keys first come."""
    return [(meshes[key], rows.compress(keys == key)) for key in dict.fromkeys(keys.tolist())]
