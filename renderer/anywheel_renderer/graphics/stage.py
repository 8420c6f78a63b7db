"""Draws a 3D picture: shadows once a frame, then any number of views."""

import struct
from collections.abc import Sequence
from typing import Protocol

import moderngl
import numpy as np

from anywheel_renderer.geometry.arrays import Array
from anywheel_renderer.geometry.camera import Camera
from anywheel_renderer.geometry.daylight import TO_SUN
from anywheel_renderer.geometry.transforms import IDENTITY, looking, rigid_inverse, scaling
from anywheel_renderer.graphics.atmosphere import Atmosphere
from anywheel_renderer.graphics.glyphs import Lettering
from anywheel_renderer.graphics.gpu import Draw, Gpu
from anywheel_renderer.graphics.mipmaps import add_mipmaps
from anywheel_renderer.graphics.models import OPAQUE, Item, Model
from anywheel_renderer.graphics.sky import Sky

_SHADOW_DEPTH_M = 260.0  # each way along the sun's rays
_TO_CLIP, _EYE = struct.Struct("16f"), struct.Struct("4f")
_EYE_AT = 128  # bytes into the block `View`


class Drawable(Protocol):
    def draw(self) -> None: ...


class Caster(Protocol):
    def cast(self) -> None: ...


class Stage:
    def __init__(self, gpu: Gpu, atmosphere: Atmosphere | None = None) -> None:
        """With no atmosphere, it is a clear day."""
        self.gpu, self.atmosphere = gpu, atmosphere
        gpu.switches = atmosphere.switches if atmosphere else ()
        self.lettering = Lettering(gpu)
        self.time_s = 0.0
        self._sky = Sky(gpu)
        self._view = gpu.context.buffer(reserve=176, dynamic=True)
        self._block = bytearray(176)
        self._values = np.frombuffer(self._block, "f4")
        self._to_shadow = IDENTITY
        self._from_sun = rigid_inverse(looking(TO_SUN.tolist(), (0, 0, 0)))
        self._values[36:39] = TO_SUN
        self.set_shade(np.full((2, 2), 255, np.uint8), 1000.0)
        quality = gpu.quality
        if quality.shadow_px:
            self._shadow_map = gpu.context.depth_texture((quality.shadow_px, quality.shadow_px))
            self._shadow_map.compare_func = "<="
            self._shadow_map.filter = (moderngl.LINEAR, moderngl.LINEAR)
            self._shadow_target = gpu.context.framebuffer(depth_attachment=self._shadow_map)
            self._values[40:42] = quality.shadow_m / quality.shadow_px, 1 / quality.shadow_px

    def set_shade(self, shade: Array, side_m: float) -> None:
        """Give the ground its baked shade: bytes from 0 (shadow) to 255 (sun), centred on the origin."""
        self._shade = self.gpu.context.texture(
            shade.shape[:2], np.atleast_3d(shade).shape[2], np.ascontiguousarray(shade).data
        )
        self._shade.repeat_x = self._shade.repeat_y = False
        add_mipmaps(self.gpu, self._shade, 4, shade)
        self._shade.filter = (moderngl.LINEAR_MIPMAP_NEAREST, moderngl.LINEAR)
        self._values[39] = 1 / side_m

    def aim_shadows(self, camera: Camera) -> Array:
        """Lay the shadow map over what lies just ahead of a camera, and return its clip matrix."""
        quality = self.gpu.quality
        texel = quality.shadow_m / quality.shadow_px
        centre = camera.position + camera.forward * quality.shadow_m * 0.33
        view = self._from_sun.copy()
        # Moving by whole texels keeps the shadows' edges from crawling.
        view[:3, 3] = -np.round(view[:3, :3] @ centre / texel) * texel
        self._to_shadow = scaling(2 / quality.shadow_m, 2 / quality.shadow_m, -1 / _SHADOW_DEPTH_M) @ view
        self._values[16:32] = self._to_shadow.T.ravel()
        return self._to_shadow

    def cast_shadows(self, items: Sequence[Item], casters: Sequence[Caster]) -> None:
        """Fill the shadow map. It leaves another framebuffer in use."""
        context = self.gpu.context
        with self.gpu.in_gl:
            self.gpu.use(self._shadow_target)
            self._shadow_target.clear()
        self._look(self._to_shadow.T.ravel().tolist())
        context.enable_only(moderngl.DEPTH_TEST)
        context.polygon_offset = (1.5, 2.0)
        self.gpu.draw_each([draw for item in items for draw in item.model.casts(item)])
        for caster in casters:
            caster.cast()
        self.gpu.warm_up.draw("shadow")
        context.polygon_offset = (0.0, 0.0)

    def draw(
        self,
        camera: Camera,
        items: Sequence[Item],
        scenery: Sequence[Drawable] = (),
        horizon_dip: float = 1.0,
    ) -> None:
        """One view, into the framebuffer and viewport in use. See-through items keep their order.

        The scenery hides the sky below the angle whose sine is `horizon_dip`.
        """
        with self.gpu.view_pass():
            self._draw(camera, items, scenery, horizon_dip)

    def _draw(
        self, camera: Camera, items: Sequence[Item], scenery: Sequence[Drawable], horizon_dip: float
    ) -> None:
        context = self.gpu.context
        models: list[Draw] = []
        batches: list[Draw] = []
        blended: list[Draw] = []
        for item in items:
            opaque = models if isinstance(item.model, Model) else batches
            (opaque if item.model.material in OPAQUE else blended).extend(item.draws)
        _EYE.pack_into(self._block, _EYE_AT, *camera.eye, self.time_s % 3600)
        self._look(camera.clip_columns)
        self._shade.use(1)
        if atmosphere := self.atmosphere:
            atmosphere.look(camera)
        if self.gpu.quality.shadow_px:
            self._shadow_map.use(2)
        context.enable_only(moderngl.DEPTH_TEST | moderngl.CULL_FACE)
        self.gpu.draw_each(models)
        self.gpu.start_filling()
        self.gpu.draw_each(batches)
        for part in scenery:
            part.draw()
        self.gpu.warm_up.draw("opaque")
        overcast = bool(atmosphere and atmosphere.overcast)
        self._sky.draw(overcast=overcast, horizon_dip=horizon_dip)

        context.enable(moderngl.BLEND)
        context.polygon_offset = (-1.0, -2.0)
        framebuffer = context.fbo
        framebuffer.depth_mask = False
        if not overcast:
            self._sky.draw_stars()
        self.lettering.use()
        self.gpu.draw_each(blended)
        if atmosphere:
            atmosphere.draw(camera)
        self.gpu.warm_up.draw("blended")
        framebuffer.depth_mask = True
        context.polygon_offset = (0.0, 0.0)

    def _look(self, clip_columns: Sequence[float]) -> None:
        _TO_CLIP.pack_into(self._block, 0, *clip_columns)
        self.gpu.refill(self._view, bytes(self._block))
        self._view.bind_to_uniform_block(0)
