"""A world on the GPU, and what each viewpoint sees of it."""

import math
from collections.abc import Iterator
from functools import cached_property

import numpy as np

from anywheel_renderer.geometry.arrays import Array, Vec3
from anywheel_renderer.geometry.camera import Camera
from anywheel_renderer.geometry.mesh import Mesh
from anywheel_renderer.geometry.workers import meanwhile
from anywheel_renderer.graphics.atmosphere import Atmosphere
from anywheel_renderer.graphics.chunks import Chunks, Selection, Switches
from anywheel_renderer.graphics.even_shade import EvenShade
from anywheel_renderer.graphics.fences import is_llvmpipe
from anywheel_renderer.graphics.gpu import Call, Calls, Gpu
from anywheel_renderer.graphics.horizon import Horizon
from anywheel_renderer.graphics.lamp_maps import in_tunnel
from anywheel_renderer.graphics.land import FURTHER, Land
from anywheel_renderer.graphics.land_tiles import cut_tiles
from anywheel_renderer.graphics.models import Copies
from anywheel_renderer.graphics.near_shade import NearShade
from anywheel_renderer.graphics.occluders import Occluders
from anywheel_renderer.graphics.outlook import STALE_M, Outlook
from anywheel_renderer.graphics.plants import LEVELS, Plants
from anywheel_renderer.world.paving.paint import has_lanes, is_painted
from anywheel_renderer.world.world import LAYERS, Layer, World


def _parts(
    world: World, shade: EvenShade | None, *, lit_tunnels: bool, near: bool
) -> Iterator[tuple[Mesh, Layer, list[Switches]]]:
    """Each layer's mesh and its shader's switches. Each part of the paving pays only for what it has."""
    for name, layer in LAYERS.items():
        mesh = world.layers[name]
        if layer.shader != "paving":
            yield mesh, layer, [()]
            continue
        inside, painted, laned = in_tunnel(mesh) & lit_tunnels, is_painted(mesh), has_lanes(mesh)
        yield mesh.only(inside), layer, [("INSIDE",)]
        even = shade.over_triangles(mesh) if shade else np.zeros(len(mesh), bool)
        for paint, switches in ((laned, ()), (painted & ~laned, ("NO_LANES",)), (~painted, ("UNPAINTED",))):
            yield mesh.only(~inside & paint & even), layer, [(*switches, "EVEN")]
            yield mesh.only(~inside & paint & ~even), layer, [switches, *[(*switches, "NEAR")] * near]


class Scenery:
    def __init__(self, gpu: Gpu, world: World, atmosphere: Atmosphere | None = None) -> None:
        self.gpu, self.atmosphere = gpu, atmosphere
        # With a shadow map or street lamps, the light on the ground is nowhere even.
        is_plain = not gpu.quality.shadow_px and "WEATHER" not in gpu.switches
        shade = EvenShade(world.shade, world.side_m) if is_plain else None
        self._world, is_near = world, is_plain and is_llvmpipe(gpu.context)
        self._short_cuts = {switch for switch, used in (("EVEN", is_plain), ("NEAR", is_near)) if used}
        self._tiles = meanwhile(lambda: cut_tiles(world.levels, world.land_colours, world.paved_over, shade))
        parts = _parts(world, shade, lit_tunnels="TUNNELS" in gpu.switches, near=is_near)
        self.chunks = Chunks(gpu, [part for part in parts if len(part[0])])
        self.plants = Plants(world.plants)
        self.occluders = None if gpu.quality.shadow_px else Occluders(world)
        """Only at the lowest quality, since a graphics card skips hidden pixels by itself."""

    @cached_property
    def land(self) -> Land:
        """Its tiles are cut while the rest of a scene loads, until the first viewpoint needs them."""
        tiles = self._tiles.result()
        del self._tiles  # GL keeps a copy of the vertices
        return Land(self.gpu, self._world.levels, tiles, self._short_cuts)

    def near_shade(self) -> NearShade | None:
        """A new one, for a viewpoint."""
        world = self._world
        return NearShade(self.gpu, world.shade, world.side_m) if "NEAR" in self._short_cuts else None


class Visible:
    """The part of the scenery that one viewpoint draws. Both eyes of a headset share one."""

    def __init__(self, scenery: Scenery, reach: float, far_m: float = math.inf) -> None:
        self._scenery, gpu = scenery, scenery.gpu
        self._reach = self._full_reach = reach
        self._far_m = self._clear_far_m = far_m
        self._chunks, self._land = Selection(gpu, scenery.chunks.parts), Selection(gpu, scenery.land.parts)
        self._plants = [[Copies(gpu, mesh) for mesh in kind.meshes] for kind in scenery.plants.species]
        self._near_shade = scenery.near_shade()
        self._outlook: Outlook | None = None
        self._last_eye: Vec3 | None = None
        self._near_calls = self._far_calls = Calls()
        self.horizon_dip = 1.0
        """The sine of the angle below which the land hides the sky."""

    def set_reach(self, reach: float) -> None:
        self._full_reach = reach

    def look(self, camera: Camera) -> Outlook:
        air, outlook = self._scenery.atmosphere, self._outlook
        reach = self._full_reach * self._scenery.gpu.detail
        far_m = min(self._clear_far_m, air.hidden_m + STALE_M if air else math.inf)
        if not (
            outlook and reach == self._reach and far_m <= 1.1 * self._far_m and outlook.holds_for(camera)
        ):
            self._reach, self._far_m = reach, far_m
            self._outlook = outlook = Outlook(camera, self._horizon(camera))
            self._choose(outlook)
        self._last_eye = camera.eye
        return outlook

    def draw(self) -> None:
        gpu = self._scenery.gpu
        if self._near_shade:
            self._near_shade.use()
        gpu.draw_all(self._near_calls)
        gpu.start_filling()
        gpu.draw_all(self._far_calls)

    def _horizon(self, camera: Camera) -> Horizon | None:
        if not (occluders := self._scenery.occluders):
            return None
        levels_m, far_m = self._scenery.land.levels_m(self._reach), min(self._far_m, camera.far_m)
        return Horizon(occluders, camera, self._last_eye or camera.eye, levels_m, far_m)

    def _choose(self, outlook: Outlook) -> None:
        """Upright things go first and the land last, so that hidden pixels are seldom shaded."""
        scenery, camera, reach, far_m = self._scenery, outlook.camera, self._reach, self._far_m
        near: list[Call] = []
        far: list[Call] = []
        rows = scenery.plants.seen(outlook, reach, far_m)
        for kind, levels in enumerate(self._plants):
            for level, copies in enumerate(levels):
                copies.place(rows[kind * LEVELS + level])
                (far if level else near).extend(copies.calls())
        if shade := self._near_shade:
            shade.follow(camera)
        near += self._chunks.calls(*scenery.chunks.listed(outlook, reach, far_m, shade))
        far += self._land.calls(*scenery.land.listed(outlook, reach, far_m * FURTHER, shade))
        self._near_calls, self._far_calls = Calls(near), Calls(far)
        land_m = min(far_m * FURTHER, camera.far_m)
        self.horizon_dip = scenery.land.horizon_dip(camera.position, land_m, STALE_M)


class ShadowCasters:
    """The part of the scenery that is drawn into the shadow map."""

    def __init__(self, scenery: Scenery) -> None:
        self._scenery, gpu = scenery, scenery.gpu
        self._plants = [Copies(gpu, kind.meshes[0]) for kind in scenery.plants.species]
        self._chunks = Selection(
            gpu, [(gpu.program("caster"), vertices) for _, vertices in scenery.chunks.parts]
        )
        self._shift = np.full(2, np.inf)
        self._calls = Calls()

    def look(self, to_shadow: Array) -> None:
        if np.abs(to_shadow[:2, 3] - self._shift).max() < 0.1:
            return
        self._shift = to_shadow[:2, 3]
        chunks, plants = self._scenery.chunks, self._scenery.plants
        wider = to_shadow * np.array([[0.8], [0.8], [1.0], [1.0]])
        calls = self._chunks.calls(*chunks.casting(wider))
        across = np.abs(wider[:2, :3].astype("f4") @ plants.boxes.centres + wider[:2, 3:].astype("f4"))
        (near,) = (np.maximum(across[0], across[1]) < 1).nonzero()
        for kind, copies in enumerate(self._plants):
            copies.place(plants.rows[near[plants.kinds[near] == kind]])
            calls += copies.calls(casting=True)
        self._calls = Calls(calls)

    def cast(self) -> None:
        self._scenery.gpu.draw_all(self._calls)
