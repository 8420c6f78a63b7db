"""Draws the yard as the camera sees it, or from straight above."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from anywheel_renderer.geometry.arrays import Array, Vec3
from anywheel_renderer.geometry.camera import Camera
from anywheel_renderer.geometry.daylight import TO_SUN
from anywheel_renderer.geometry.mesh import Mesh
from anywheel_renderer.geometry.shapes import box
from anywheel_renderer.geometry.transforms import IDENTITY, looking, rotation, scaling, translation
from anywheel_renderer.graphics.gpu import Gpu
from anywheel_renderer.graphics.hud import BAD, WHITE, Hud
from anywheel_renderer.graphics.models import Drawn, Item, Material, Model
from anywheel_renderer.graphics.stage import Stage
from anywheel_renderer.phrases import say
from anywheel_renderer.scenes.crane import instruments, meshes, yard
from anywheel_renderer.scenes.crane.crates import CRATE_M, FENCE_X_M, FENCE_Y_M, HALF_CRATE_M
from anywheel_renderer.scenes.crane.game import Crane, Refusal
from anywheel_renderer.scenes.crane.joints import JIB_Z_M
from anywheel_renderer.scenes.crane.levers import KEYS
from anywheel_renderer.scenes.crane.load import SLING_M
from anywheel_renderer.shell.join_card import JoinCard
from anywheel_renderer.shell.menu import Entry
from anywheel_renderer.shell.overlay import LEGEND_HEIGHT, MARGIN
from anywheel_renderer.shell.scene import Frame, View
from anywheel_renderer.shell.widgets import draw_notice

_CONTROLS = (
    ("left right up down", "crane.move"),
    ("mode", "crane.mode"),
    ("action", "crane.action"),
    ("c", "crane.top_view"),
    *((" ".join(KEYS[lever]), f"crane.{lever}") for lever in ("rope", "trolley", "slew", "turn", "drive")),
    *((" ".join(KEYS[lever]), f"crane.{lever}") for lever in KEYS if lever.startswith("camera")),
    ("r", "crane.recover"),
)

_ENLARGED = 4.0  # the stage's shadows are made for a street
_TURNED = rotation("z", 0.4)  # so that shadows fall across the first view, where they show depth
_TO_STAGE = _TURNED @ scaling(_ENLARGED, _ENLARGED, _ENLARGED)
_TOP_EYE_M = 90.0
_CARD_WIDTH = 170
_REFUSAL_S = 2.5
_WOODS = ((0.95, 0.7, 0.4), (0.86, 0.58, 0.32), (0.98, 0.79, 0.52))
_READY = (0.5, 1.0, 0.5)
_SHADE = "#16203a50"
_FLATTENED = np.array(
    [[1, 0, -TO_SUN[0] / TO_SUN[2], 0], [0, 1, -TO_SUN[1] / TO_SUN[2], 0], [0, 0, 0, 0.05], [0, 0, 0, 1]]
)


def _stretched(start: Array, end: Array, yaw: float) -> Array:
    """Places something 1 m tall so that it runs between two points."""
    matrix: Array = translation(*start) @ rotation("z", yaw)
    matrix[:3, 2] = end - start
    return matrix


class CraneView(View):
    def __init__(self, gpu: Gpu, crane: Crane) -> None:
        self._gpu, self._crane, self._stage, self._card = gpu, crane, Stage(gpu), JoinCard(gpu)
        self._from_top = False
        self._top_camera: Camera | None = None
        self._refusal: Refusal | None = None
        self._refusal_left_s = 0.0
        self._flat_shadows: dict[Drawn, Model] = {}
        self._land = Model(gpu, yard.ground() + yard.hills(), casts_shadow=False)
        self._dressing = self._solid(yard.dressing())
        self._undercarriage, self._jib = self._solid(meshes.undercarriage()), self._solid(meshes.jib())
        self._trolley, self._ropes = self._solid(meshes.trolley()), self._solid(meshes.ropes())
        self._hook, self._slings = self._solid(meshes.hook()), self._solid(meshes.slings())
        self._crate = self._solid(meshes.crate(), box((CRATE_M,) * 3, _SHADE, (0, 0, HALF_CRATE_M)))
        self._markers = [
            [Model(gpu, shape(colour), Material.STAIN) for shape in (meshes.marker, meshes.plumb_line)]
            for colour in ("#ffffff", "#3cf07c")
        ]

    def _solid(self, mesh: Mesh, outline: Mesh | None = None) -> Model:
        """With no shadow map, its shadow is the mesh pressed flat onto the ground."""
        model = Model(self._gpu, mesh)
        if not self._gpu.quality.shadow_px:
            self._flat_shadows[model] = Model(self._gpu, (outline or mesh).painted(_SHADE), Material.STAIN)
        return model

    def controls(self) -> Sequence[tuple[str, str]]:
        return _CONTROLS

    def next_camera(self) -> None:
        self._choose_view(not self._from_top)

    def _choose_view(self, from_top: bool) -> None:
        self._from_top, self._top_camera = from_top, None

    def menu(self) -> Sequence[Entry]:
        return [
            Entry(say("crane.top_view"), partial(self._choose_view, True)),
            Entry(say("crane.perspective"), partial(self._choose_view, False)),
        ]

    def click(self, x: float, y: float) -> None:
        if self._top_camera:
            left, right, bottom, top = self._top_camera.tangents
            east, north = left + (right - left) * x, top + (bottom - top) * y
            self._refusal = self._crane.place(east * _TOP_EYE_M, north * _TOP_EYE_M)
            self._refusal_left_s = _REFUSAL_S

    def draw(self, frame: Frame) -> None:
        before = np.array(self._crane.before)
        pose = before + (np.array(self._crane.pose()) - before) * frame.between
        joints, hook, eye, target = np.split(pose, (5, 8, 11))
        hud = frame.hud
        hud.begin(frame.target.size)
        if self._from_top:
            camera = self._top_camera = _above(hud)
        else:
            view = looking((eye * _ENLARGED).tolist(), (target * _ENLARGED).tolist())
            camera = Camera.centred(_TURNED @ view, 50, hud.width / hud.height, near_m=3.0)
        items = self._items(joints, hook)
        if shadow_m := self._gpu.quality.shadow_m:
            # The stage lays its shadows a third of their span ahead of a camera. This one finds the middle.
            self._stage.aim_shadows(Camera(translation(0, 0, shadow_m / 3), camera.tangents))
            self._stage.cast_shadows(items, ())
        else:
            items += [Item(self._flat_shadows[item.model], _FLATTENED @ item.to_world) for item in items]
        frame.target.begin()
        self._stage.draw(camera, [*items, Item(self._land, _TO_STAGE), *self._marker(hook)])
        self._draw_instruments(frame)

    def _items(self, joints: Array, hook: Array) -> list[Item]:
        x, y, yaw, slew, trolley_m = joints
        crane, white = self._crane, (1.0, 1.0, 1.0)
        base = translation(x, y, 0) @ rotation("z", yaw)
        jib = base @ translation(0, 0, JIB_Z_M) @ rotation("z", slew)
        trolley = jib @ translation(trolley_m, 0, 0)
        ropes = _stretched(hook + np.array([0, 0, meshes.HOOK_BLOCK_M - 0.08]), trolley[:3, 3], yaw + slew)
        parts: list[tuple[Model, Array, Vec3]] = [
            (self._undercarriage, base, white),
            (self._jib, jib, white),
            (self._trolley, trolley, white),
            (self._ropes, ropes, white),
            (self._hook, translation(*hook) @ rotation("z", yaw + slew), white),
        ]
        if held := crane.load.crate:
            at = translation(hook[0], hook[1], max(hook[2] - SLING_M - CRATE_M, crane.load.z - 0.02))
            parts.append((self._crate, at, _WOODS[held.wood % len(_WOODS)]))
            parts.append((self._slings, translation(*hook), white))
        ready = crane.load.pickable(crane.crates)
        for crate in crane.crates:
            at = translation(crate.x + crate.slide[0], crate.y + crate.slide[1], crate.z)
            parts.append((self._crate, at, _READY if crate is ready else _WOODS[crate.wood % len(_WOODS)]))
        parts.append((self._dressing, IDENTITY, white))
        return [Item(model, _TO_STAGE @ place, tint) for model, place, tint in parts]

    def _marker(self, hook: Array) -> list[Item]:
        """A ring where the load would land. It is green when the action button would pick or stack."""
        load, crates = self._crane.load, self._crane.crates
        x, y, z = load.landing(crates)
        ring, line = self._markers[bool(load.pickable(crates) or (load.crate and z))]
        spot = np.array([x, y, z + 0.02] if z else [hook[0], hook[1], 0.02])
        plumb = _stretched(np.array([hook[0], hook[1], z]), np.array([hook[0], hook[1], load.z]), 0)
        return [Item(ring, _TO_STAGE @ translation(*spot)), Item(line, _TO_STAGE @ plumb)]

    def _draw_instruments(self, frame: Frame) -> None:
        hud, crane, kind = frame.hud, self._crane, frame.reading.seat(0).kind
        instruments.draw_modes(hud, crane, kind, hud.width - MARGIN - instruments.WIDTH, MARGIN)
        self._card.update(frame.hub_info)
        if frame.help_open or not crane.begun:
            self._card.draw(
                hud, hud.width - MARGIN - _CARD_WIDTH, MARGIN + instruments.HEIGHT + 8, _CARD_WIDTH
            )
        self._refusal_left_s -= frame.elapsed_s
        words, ink = instruments.advice(crane, kind)
        if self._refusal and self._refusal_left_s > 0:
            words, ink = say(f"crane.{self._refusal}"), BAD
        elif self._from_top and ink == WHITE and kind in (None, "keyboard"):
            words = say("crane.click")
        draw_notice(hud, words, hud.height - LEGEND_HEIGHT - 20, ink, 20)


def _above(hud: Hud) -> Camera:
    """North is up. Its frustum is off centre, to fit the yard into what the panels leave free."""
    width, height = hud.width - instruments.WIDTH - 3 * MARGIN, hud.height - MARGIN - LEGEND_HEIGHT
    k = 2 * max((FENCE_X_M + 0.4) / width, (FENCE_Y_M + 0.4) / height) / _TOP_EYE_M
    x, y = (
        min(hud.width / 2, hud.width - instruments.WIDTH - 2 * MARGIN - FENCE_X_M / _TOP_EYE_M / k),
        MARGIN + height / 2,
    )
    tangents = (-x * k, (hud.width - x) * k, (y - hud.height) * k, y * k)
    return Camera(_TURNED @ translation(0, 0, _TOP_EYE_M * _ENLARGED), tangents, near_m=200.0)
