"""Draws the signs, signals and arrows that a mode stands by the road."""

import math
from functools import lru_cache

import numpy as np

from anywheel_renderer.drive.display import Prop
from anywheel_renderer.drive.tasks.lane_change import LANES
from anywheel_renderer.geometry.mesh import Mesh
from anywheel_renderer.geometry.shapes import box, fan
from anywheel_renderer.geometry.transforms import rotation, translation
from anywheel_renderer.graphics.gpu import Gpu
from anywheel_renderer.graphics.models import Item, Model
from anywheel_renderer.world import palette

_FIELD_M, _SIGN_Z = 1.6, 2.7
_LIT = (0, 1, 0)


def _stroke(start: tuple[float, float], end: tuple[float, float], colour: str) -> Mesh:
    """Between two (y, z) on a sign, which faces -x."""
    bar = box((0.04, math.dist(start, end) + 0.2, 0.26), colour)
    slant = math.atan2(end[1] - start[1], end[0] - start[0])
    return bar.turned("x", slant).moved(-0.14, (start[0] + end[0]) / 2, (start[1] + end[1]) / 2)


def sign_pair(half_road_m: float, lane: int | None) -> Mesh:
    """An arrow for the lane to take and a cross for each of the others. With no lane it is blank."""
    width = LANES * _FIELD_M
    face = [box((0.06, width, 1.8), palette.WHITE, (-0.08, 0, 0))]
    for field in range(LANES) if lane is not None else ():
        if field == lane:
            ends = [((0.0, -0.6), (0.0, 0.5)), ((-0.45, 0.1), (0.0, 0.58)), ((0.45, 0.1), (0.0, 0.58))]
        else:
            ends = [((-0.36, -0.4), (0.36, 0.4)), ((0.36, -0.4), (-0.36, 0.4))]
        colour = palette.NIGHT if field == lane else palette.RED
        face += [_stroke(*pair, colour).moved(0, (field - 1) * _FIELD_M, 0) for pair in ends]
    frame = [box((0.12, width + 0.3, 2.1), palette.SIGN_BLUE)]
    frame += [box((0.14, 0.14, 3.0), palette.STEEL, (0.1, y, -1.7)) for y in (-1.7, 1.7)]
    sign = Mesh.join([Mesh.join(face).with_params(_LIT), *frame])
    return Mesh.join(sign.moved(0, side * (half_road_m + 1.6 + width / 2), _SIGN_Z) for side in (-1, 1))


def gantry(half_road_m: float, *, red: bool) -> Mesh:
    """Red is above green, and larger, so the change does not depend on seeing colour."""
    span = half_road_m + 2.2
    parts = [box((0.3, 2 * span, 0.3), palette.STEEL, (0.3, 0, 6.2))]
    parts += [box((0.3, 0.3, 6.9), palette.STEEL, (0.3, y, 2.9)) for y in (-span, span)]
    circle = [(math.cos(angle), -math.sin(angle)) for angle in np.arange(14) * math.tau / 14]
    for y, z in ((half_road_m / 2, 6.2), (-half_road_m / 2, 6.2), (span, 3.2), (-span, 3.2)):
        parts.append(box((0.3, 1.5, 2.5), palette.NIGHT, (0, y, z)))
        for lit, colour, rise, radius in ((red, "#ff2a1c", 0.5, 0.64), (not red, "#2df08a", -0.7, 0.42)):
            lamp = fan([(-0.2, y + radius * a, z + rise + radius * b) for a, b in circle], palette.IRON)
            parts.append(lamp.painted(colour).with_params(_LIT) if lit else lamp)
    return Mesh.join(parts)


def route_arrow() -> Mesh:
    """It lies just clear of the lane, even on a ramp."""
    arms = [box((1.3, 0.3, 0.02), palette.YELLOW, (-0.5, 0, 0)).turned("z", side * 0.7) for side in (-1, 1)]
    return Mesh.join(arms).with_params(_LIT).moved(0.5, 0, 0.09)


def _faces(kind: str, half_road_m: float) -> dict[int | None, Mesh]:
    if kind == "lane signs":
        return {lane: sign_pair(half_road_m, lane) for lane in (None, *range(LANES))}
    if kind == "signals":
        return {red: gantry(half_road_m, red=red) for red in (False, True)}
    return {None: route_arrow()}


class Props:
    """All faces of a prop are made when it is first seen, so that a signal's change costs no frame."""

    def __init__(self, gpu: Gpu) -> None:
        self._gpu = gpu
        self.items = lru_cache(1)(self._items)
        self._models: dict[tuple[str, float], dict[int | None, Model]] = {}

    def _items(self, props: tuple[Prop, ...]) -> list[Item]:
        return [Item(self._model(it), translation(*it.position) @ rotation("z", it.yaw)) for it in props]

    def _model(self, prop: Prop) -> Model:
        if (key := (prop.kind, prop.road_width_m / 2)) not in self._models:
            self._models[key] = {face: Model(self._gpu, mesh) for face, mesh in _faces(*key).items()}
        faces = self._models[key]
        return faces.get(prop.face) or next(iter(faces.values()))
