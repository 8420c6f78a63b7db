"""A world on the GPU, and what each viewpoint sees of it."""

import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain

import numpy as np

from anywheel_renderer.geometry.arrays import Array
from anywheel_renderer.geometry.camera import Camera
from anywheel_renderer.geometry.mesh import Mesh
from anywheel_renderer.graphics.atmosphere import Atmosphere
from anywheel_renderer.graphics.chunks import Chunks, Selection, cut
from anywheel_renderer.graphics.even_shade import EvenShade
from anywheel_renderer.graphics.gpu import Call, Calls, Gpu
from anywheel_renderer.graphics.lamp_maps import in_tunnel
from anywheel_renderer.graphics.land import FURTHER, Land
from anywheel_renderer.graphics.models import Copies
from anywheel_renderer.world.paving.paint import has_lanes, is_painted
from anywheel_renderer.world.plants import species
from anywheel_renderer.world.world import LAYERS, Layer, World

_STALE_M = 7.0  # a viewpoint chooses its levels of detail again after moving this far
_STALE_TURN = math.radians(9)  # or turning this much
_PLANT_RADIUS_M = 14.0
_SORTED_M = 300.0


def _parts(
    world: World, shade: EvenShade | None, *, lit_tunnels: bool
) -> Iterator[tuple[Mesh, Layer, tuple[str, ...]]]:
    """Each layer's mesh and its shader's switches. Each part of the paving pays only for what it has."""
    for name, layer in LAYERS.items():
        mesh = world.layers[name]
        if layer.shader != "paving":
            yield mesh, layer, ()
            continue
        inside, painted, laned = in_tunnel(mesh) & lit_tunnels, is_painted(mesh), has_lanes(mesh)
        yield mesh.only(inside), layer, ("INSIDE",)
        even = shade.over_triangles(mesh) if shade else np.zeros(len(mesh), bool)
        for paint, switches in ((laned, ()), (painted & ~laned, ("NO_LANES",)), (~painted, ("UNPAINTED",))):
            yield mesh.only(~inside & paint & even), layer, (*switches, "EVEN")
            yield mesh.only(~inside & paint & ~even), layer, switches


class Scenery:
    def __init__(self, gpu: Gpu, world: World, atmosphere: Atmosphere | None = None) -> None:
        self.gpu, self.atmosphere = gpu, atmosphere
        # With a shadow map or street lamps, the light on the ground is nowhere even.
        is_plain = not gpu.quality.shadow_px and "WEATHER" not in gpu.switches
        shade = EvenShade(world.shade, world.side_m) if is_plain else None
        self.land = Land(gpu, world.levels, world.land_colours, world.paved_over, shade)
        self.layers: list[tuple[Chunks, Layer]] = []
        self.casters: list[Chunks] = []
        for whole, layer, switches in _parts(world, shade, lit_tunnels="TUNNELS" in gpu.switches):
            if len(whole):
                mesh, bounds = cut(whole, layer.cell_m * gpu.quality.reach**0.6)
                vertices = gpu.context.buffer(mesh.vertices.tobytes())
                chunks = Chunks(gpu.mesh_array(gpu.program(layer.shader, *switches), vertices), *bounds)
                self.layers.append((chunks, layer))
                if layer.casts_shadow and gpu.quality.shadow_px:
                    self.casters.append(
                        replace(chunks, array=gpu.mesh_array(gpu.program("caster"), vertices))
                    )
        self.plants = {
            name: (rows.astype("f4"), np.ascontiguousarray(rows[:, :3].T, "f4"))
            for name, rows in world.plants.items()
        }
        """For each species, its rows and the same positions by axis, which is faster to search."""


class Visible:
    """The part of the scenery that one viewpoint draws. Both eyes of a headset share one."""

    def __init__(self, scenery: Scenery, reach: float, far_m: float = math.inf) -> None:
        self._scenery = scenery
        self._reach = self._full_reach = reach
        self._far_m = self._clear_far_m = far_m
        self._copies = {
            name: [Copies(scenery.gpu, mesh) for mesh in species()[name].meshes] for name in scenery.plants
        }
        self._chosen_for: Camera | None = None
        self._near = Selection([])
        self._near_plants: list[Call] = []
        self._far_plants: list[Call] = []
        self._seen: list[list[Call]] = []
        self._near_calls = self._far_calls = Calls()
        self.horizon_dip = 1.0
        """The sine of the angle below which the land hides the sky."""

    def set_reach(self, reach: float) -> None:
        self._full_reach = reach

    def look(self, camera: Camera) -> None:
        air = self._scenery.atmosphere
        if (reach := self._full_reach * self._scenery.gpu.detail) != self._reach:
            self._reach, self._chosen_for = reach, None
        far_m = min(self._clear_far_m, air.hidden_m + _STALE_M if air else math.inf)
        if self._stale(camera) or far_m > 1.1 * self._far_m:
            self._chosen_for, self._far_m = camera, far_m
            self._choose_chunks(camera.position)
            self._choose_plants(camera)
            land_m = min(far_m * FURTHER, camera.far_m)
            self.horizon_dip = self._scenery.land.horizon_dip(camera.position, land_m, _STALE_M)
        if (seen := self._near.seen_by(camera)) is not self._seen:
            # Upright things go first and the land last, so that hidden pixels are seldom shaded.
            *layers, even_land, land = self._seen = seen
            self._near_calls = Calls(chain(self._near_plants, *layers))
            self._far_calls = Calls(chain(self._far_plants, even_land, land))

    def draw(self) -> None:
        gpu = self._scenery.gpu
        gpu.draw_all(self._near_calls)
        gpu.start_filling()
        gpu.draw_all(self._far_calls)

    def _stale(self, camera: Camera) -> bool:
        old = self._chosen_for
        return (
            old is None
            or math.dist(old.eye, camera.eye) > _STALE_M
            or camera.turn_from(old) + camera.half_angle > old.half_angle + _STALE_TURN
        )

    def _choose_chunks(self, point: Array) -> None:
        chosen = []
        for chunks, layer in self._scenery.layers:
            distances = chunks.distances(point)
            near = np.flatnonzero(distances < min(layer.far_m * self._reach, self._far_m))
            if layer.near_first:  # the far ones keep their order, in which neighbours share a draw call
                near = near[np.argsort(np.minimum(distances[near], _SORTED_M * self._reach), kind="stable")]
            chosen.append((chunks, near))
        land = self._scenery.land.choose(point, self._reach, self._far_m * FURTHER)
        self._near = Selection([*chosen, *land])

    def _choose_plants(self, camera: Camera) -> None:
        self._near_plants, self._far_plants = [], []
        widest = min(camera.half_angle + _STALE_TURN, 1.5)
        forward = camera.forward.astype("f4")
        # A cone whose tip is moved back holds every plant whose crown reaches into the true one.
        setback = (_PLANT_RADIUS_M + _STALE_M) / math.sin(widest)
        for name, (rows, by_axis) in self._scenery.plants.items():
            limits = np.minimum(np.array(species()[name].far_m) * self._reach, self._far_m) ** 2
            offsets = by_axis - camera.position.astype("f4")[:, None]
            squared, ahead = np.einsum("ij,ij->j", offsets, offsets), forward @ offsets + setback
            from_tip = squared + 2 * setback * ahead - setback**2
            seen = np.flatnonzero(
                (squared < limits[-1]) & (ahead * np.abs(ahead) > from_tip * math.cos(widest) ** 2)
            )
            seen = seen[np.argsort(squared[seen])]
            levels = np.split(rows.take(seen, axis=0), np.searchsorted(squared[seen], limits[:-1]))
            for level, (copies, chosen) in enumerate(zip(self._copies[name], levels, strict=True)):
                copies.place(chosen)
                (self._far_plants if level else self._near_plants).extend(copies.calls())


class ShadowCasters:
    """The part of the scenery that is drawn into the shadow map."""

    def __init__(self, scenery: Scenery) -> None:
        self._scenery = scenery
        self._copies = {name: Copies(scenery.gpu, species()[name].meshes[0]) for name in scenery.plants}
        self._all = Selection([(chunks, np.arange(len(chunks.firsts))) for chunks in scenery.casters])
        self._shift = np.full(2, np.inf)
        self._calls = Calls()

    def look(self, to_shadow: Array) -> None:
        if np.abs(to_shadow[:2, 3] - self._shift).max() < 0.1:
            return
        self._shift = to_shadow[:2, 3]
        wider = to_shadow * np.array([[0.8], [0.8], [1.0], [1.0]])
        calls = list(chain.from_iterable(self._all.in_view(wider)))
        for name, (rows, by_axis) in self._scenery.plants.items():
            across = np.abs(wider[:2, :3].astype("f4") @ by_axis + wider[:2, 3:].astype("f4"))
            self._copies[name].place(rows[np.maximum(across[0], across[1]) < 1])
            calls += self._copies[name].calls(casting=True)
        self._calls = Calls(calls)

    def cast(self) -> None:
        self._scenery.gpu.draw_all(self._calls)
