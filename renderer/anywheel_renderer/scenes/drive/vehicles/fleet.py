"""Draws any number of vehicles, with one call for each shape at each level of detail that is in sight."""

import math
from bisect import bisect_left
from collections.abc import Iterable, Sequence

import numpy as np

from anywheel_renderer.geometry.arrays import Array
from anywheel_renderer.geometry.camera import Camera
from anywheel_renderer.geometry.mesh import VERTEX
from anywheel_renderer.geometry.transforms import IDENTITY
from anywheel_renderer.graphics.choices import Choices, soon_in_view
from anywheel_renderer.graphics.gpu import Gpu
from anywheel_renderer.graphics.instanced import CORNERS, SQUARE, Batch, Gliding, Instanced, glided
from anywheel_renderer.graphics.models import Item, Material
from anywheel_renderer.scenes.drive.vehicles.design import FAR, FINE, MIDDLE, NEAR
from anywheel_renderer.scenes.drive.vehicles.instances import GLIDING, INSTANCE, SHAPES, ActorRow, joined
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
        self._choices = Choices(self._choose)
        self.share = 0.0
        """How far the moving vehicles are through their step."""
        self.park(np.zeros(0, INSTANCE))
        self.move(np.zeros(0, INSTANCE))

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
        self._choices.forget()

    def move(self, rows: Array, changes: Array | None = None) -> None:
        """The moving vehicles at the start of a step, and what `instances.changes_of` says of that step."""
        self._moving = rows
        self._changes = np.zeros((len(rows), GLIDING), "f4") if changes is None else changes
        self._choices.forget()

    def items(self, camera: Camera, detail: float = 1.0) -> list[Item]:
        """What a camera sees of the parked and the moving vehicles: bodies, then shade and lamps."""
        return self._choices.of(camera, detail).items(self.share)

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

    def shadow_items(self, camera: Camera, actors: bytes = b"") -> list[Item]:
        """Of its vehicles and these rows, those that may lie in the shadow map before a camera."""
        reach_m = 0.75 * self._gpu.quality.shadow_m
        centre = camera.position + camera.forward * reach_m / 2
        moving = joined(glided(self._moving, self._changes, self.share), np.frombuffer(actors, INSTANCE))
        rows = self._with_parked(moving, centre, reach_m)
        rows = rows.compress(np.linalg.norm(rows["place"][:, :3] - centre, axis=1) < reach_m)
        return [Item(Batch(Material.SOLID, _grouped(rows, rows["shape"], self._casters)), IDENTITY)]

    def _choose(self, camera: Camera, detail: float) -> Gliding:
        detail *= magnification(camera)
        rows = self._with_parked(self._moving, camera.position, self._parked_far_m * detail)
        changes = np.zeros((len(rows), GLIDING), "f4")
        changes[: len(self._changes)] = self._changes
        half_moves, half_m = changes[:, :3] / 2, rows["shade"][:, 0]
        places = rows["place"][:, :3] + half_moves
        metres = np.sqrt(np.square(places - camera.position).sum(axis=1))
        seeming_m = metres / detail * np.sqrt(_ORDINARY_HALF_M / half_m)  # a bus seems nearer than a car
        details = FINE - self._level_m.searchsorted(seeming_m)
        in_view = soon_in_view(camera, places, np.abs(half_moves) + (half_m + 0.6)[:, None])
        (seen,) = (in_view & (details >= FAR)).nonzero()
        nearest: list[int] = seen[metres[seen].argsort()].tolist()
        keys: list[int] = (rows["shape"] * _LEVELS + details).tolist()
        groups: dict[int, list[int]] = {}
        for row in nearest:
            groups.setdefault(keys[row], []).append(row)
        order: list[int] = []
        bodies = []
        for key, group in groups.items():
            bodies.append((self._bodies[key], len(order), len(order) + len(group)))
            order += group
        over = [(self._shades, 0, len(order))]
        is_lit = (rows["lamps"][:, 0] * rows["head_lamp"][:, 0] > 0).tolist()
        if glowing := [row for row in reversed(nearest) if is_lit[row]]:
            over.append((self._halos, len(order), len(order) + len(glowing)))
            order += glowing
        batches = {Material.SOLID: bodies, Material.STAIN: over} if order else {}
        return Gliding(rows.take(order), changes.take(order, axis=0), batches)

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
