"""The signs and signals that a task stands by the road. They change, so they are no part of its world."""

import math

import numpy as np

from anywheel_renderer.geometry.arrays import Array
from anywheel_renderer.geometry.mesh import Mesh
from anywheel_renderer.geometry.shapes import box, fan
from anywheel_renderer.geometry.transforms import rotation, translation
from anywheel_renderer.graphics.gpu import Gpu
from anywheel_renderer.graphics.models import Item, Model
from anywheel_renderer.scenes.drive.tasks.braking import Braking
from anywheel_renderer.scenes.drive.tasks.lane_change import LANES, LaneChange
from anywheel_renderer.scenes.drive.tasks.task import Task
from anywheel_renderer.world import palette

_BEHIND_M, _AHEAD_M = 60.0, 330.0
_GANTRY_EVERY_M = 40
_ARROW_EVERY_M, _ARROWS_AHEAD_M = 9, 70.0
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


class Props:
    def __init__(self, gpu: Gpu, task: Task) -> None:
        self._task, course = task, task.course
        half_m = course.road.width(course.start_m) / 2
        self._models: dict[int | None, Model] = {}
        self._ahead_m = _AHEAD_M
        places: list[float] = []
        if isinstance(course, LaneChange):
            self._models = {lane: Model(gpu, sign_pair(half_m, lane)) for lane in (None, *range(LANES))}
            places = [sign.s_m for sign in course.signs]
        elif isinstance(course, Braking):
            self._models = {red: Model(gpu, gantry(half_m, red=red)) for red in (False, True)}
            places = [*range(_GANTRY_EVERY_M // 2, int(course.road.length - course.start_m), _GANTRY_EVERY_M)]
        elif course.signposted:
            self._models, self._ahead_m = {False: Model(gpu, route_arrow())}, _ARROWS_AHEAD_M
            places = [
                *range(0, int(course.time_limit_s * course.speed_mps + _ARROWS_AHEAD_M), _ARROW_EVERY_M)
            ]
        self._places = [(s_m, self._pose(s_m)) for s_m in places]

    def _pose(self, s_m: float) -> Array:
        course = self._task.course
        heading = course.road.heading(course.start_m + s_m)
        pose: Array = translation(*course.to_world(s_m, 0.0)) @ rotation("z", heading)
        return pose

    def items(self) -> list[Item]:
        here_m = self._task.now.s_m
        return [
            Item(self._models[self._showing(index)], pose)
            for index, (s_m, pose) in enumerate(self._places)
            if -min(_BEHIND_M, self._ahead_m / 6) < s_m - here_m < self._ahead_m
        ]

    def _showing(self, index: int) -> int | None:
        course = self._task.course
        if isinstance(course, LaneChange):
            return course.signs[index].to_lane if index < course.shown else None
        return course.stop_wanted
