"""Draws the traffic lights and signs: a call for the poles of each block, and one for all lit lamps."""

import math
from collections import defaultdict

import numpy as np

from anywheel_renderer.drive.signal_posts import Post, signal_posts
from anywheel_renderer.geometry.arrays import Array
from anywheel_renderer.geometry.camera import Camera
from anywheel_renderer.geometry.mesh import Mesh
from anywheel_renderer.geometry.transforms import IDENTITY
from anywheel_renderer.graphics.choices import Choices, soon_in_view
from anywheel_renderer.graphics.glows import GLOW
from anywheel_renderer.graphics.gpu import Gpu
from anywheel_renderer.graphics.instanced import SQUARE, Batch, Instanced
from anywheel_renderer.graphics.models import Item, Material
from anywheel_renderer.scenes.drive.street.posts import LENSES, lens_centres, post_mesh
from anywheel_renderer.world.network.signal_plan import Aspect, SignalPlan
from anywheel_renderer.world.world import World

_CELL_M, _FAR_M = 84.0, 150.0
_COLOURS = ((0.1, 1.0, 0.62), (1.0, 0.68, 0.08), (1.0, 0.16, 0.1))
_LAMP = np.dtype([("place", "f4", 4), ("colour", "f4", 3), ("lens", "f4", 2)])
"""`signal_lamp.glsl` says what each field means."""
_UNMOVED = np.array(
    [(0, (1, 0, 0, 0), (1, 0))], [("place", "f4", 3), ("turn", "f4", 4), ("size_tint", "f4", 2)]
)


class Signals:
    def __init__(self, gpu: Gpu, world: World) -> None:
        self._plan, self._far_m = SignalPlan(world.network), _FAR_M * gpu.quality.reach**0.5
        posts = signal_posts(world, self._plan)
        cells: dict[tuple[float, float], list[Post]] = defaultdict(list)
        for post in posts:
            cells[post.foot[0] // _CELL_M, post.foot[1] // _CELL_M].append(post)
        meshes = [Mesh.join(map(post_mesh, cell)) for cell in cells.values()]
        self._cells = {
            shader: [
                Instanced(gpu, gpu.program(shader, "INSTANCED"), mesh.vertices.ravel(), _UNMOVED.dtype)
                for mesh in meshes
            ]
            for shader in ("matte", "caster")[: 2 if gpu.quality.shadow_px else 1]
        }
        bounds = [(mesh.positions.min(axis=(0, 1)), mesh.positions.max(axis=(0, 1))) for mesh in meshes]
        low, high = np.reshape(bounds, (-1, 2, 3)).transpose(1, 0, 2)
        self._centres, self._halves = (low + high) / 2, (high - low) / 2

        heads = [(post, it) for post in posts for it in post.fittings if it.kind in LENSES]
        self._shows = np.array(
            [it.index + len(self._plan.lines) * (it.kind == "walk") for _, it in heads], int
        )
        self._lamps, self._glows = np.zeros((len(heads), 3), _LAMP), np.zeros((len(heads), 3), GLOW)
        """For each head: green, amber and red."""
        for lamps, glows, (post, head) in zip(self._lamps, self._glows, heads, strict=True):
            lamps["place"][:, :3] = glows["place"] = lens_centres(head)
            lamps["place"][:, 3], glows["facing"] = head.yaw, (math.cos(head.yaw), math.sin(head.yaw))
            lamps["lens"] = [(LENSES[head.kind][0], figure * (head.kind == "walk")) for figure in (2, 0, 1)]
            glows["ground_z"], glows["strength"] = post.foot[2], 0.8 * (head.kind == "lights")
        self._lamps["colour"] = self._glows["colour"] = _COLOURS
        self._glows["radius_m"] = 0.5
        self._mesh = Instanced(gpu, gpu.program("signal_lamp"), SQUARE, _LAMP)
        self._choices = Choices(self._choose)
        self._steady_s = math.inf, math.inf
        self.show(0.0)

    def show(self, time_s: float) -> None:
        if self._steady_s[0] <= time_s < self._steady_s[1]:
            return
        self._steady_s = time_s, self._plan.next_change_s(time_s)
        self._choices.forget()
        lights = self._plan.at(time_s)
        aspects = np.concatenate([lights.lines, lights.crossings])[self._shows]
        self._chosen = 3 * np.arange(len(aspects)) + aspects - Aspect.GREEN
        self._lit = self._lamps.take(self._chosen)

    def glows(self, darkness: float) -> Array:
        """The lit lamps as rows of `GLOW`, for their streaks on a wet road."""
        glows: Array = self._glows.take(self._chosen)
        glows["strength"] *= 0.35 + 0.65 * darkness
        return glows.compress(glows["strength"] > 0)

    def items(self, camera: Camera, detail: float = 1.0) -> list[Item]:
        """What a camera sees. A small picture needs less `detail`."""
        return self._choices.of(camera, detail)

    def _choose(self, camera: Camera, detail: float) -> list[Item]:
        far_m = self._far_m * detail**0.5
        seen = self._within(camera, far_m) & soon_in_view(camera, self._centres, self._halves)
        if not seen.any():
            return []
        near = self._lit.compress(np.hypot(*(self._lit["place"][:, :2] - camera.position[:2]).T) < far_m)
        lamps = Item(Batch(Material.STAIN, [(self._mesh, near)] if len(near) else []), IDENTITY)
        return [self._poles("matte", seen), lamps]

    def shadow_items(self, camera: Camera) -> list[Item]:
        return [self._poles("caster", self._within(camera, _FAR_M))]

    def _within(self, camera: Camera, far_m: float) -> Array:
        outside = np.maximum(np.abs(self._centres - camera.position) - self._halves, 0.0)
        near: Array = np.hypot(outside[:, 0], outside[:, 1]) < far_m
        return near

    def _poles(self, shader: str, cells: Array) -> Item:
        parts = [(self._cells[shader][i], _UNMOVED) for i in np.flatnonzero(cells).tolist()]
        return Item(Batch(Material.SOLID, parts), IDENTITY)
