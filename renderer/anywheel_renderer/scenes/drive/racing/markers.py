"""What shows the way in the world itself, so that a headset has it too: gates, and each driver's arrow."""

import math

import numpy as np

from anywheel_renderer.drive.racing.state import CourseMap, Gate
from anywheel_renderer.geometry.arrays import Array, Vec3
from anywheel_renderer.geometry.mesh import Mesh, dimmed
from anywheel_renderer.geometry.shapes import box, fan, loft
from anywheel_renderer.geometry.transforms import IDENTITY, rotation, translation
from anywheel_renderer.graphics.gpu import Gpu
from anywheel_renderer.graphics.models import Item, Model
from anywheel_renderer.scenes.drive.props import route_arrow
from anywheel_renderer.world import palette
from anywheel_renderer.world.road import Road

_LIT = (0, 0.7, 0)
_CLEAR_M, _BANNER_M = 4.4, 1.3
_TURN_RAD, _OFF_COURSE_RAD = 0.45, math.radians(40)
_CHEVRONS_APART_M, _SEEN_M = 12.0, 230.0
_ARROW_AHEAD_M, _ARROW_UP_M, _ARROW_TILT = 7.0, 2.5, math.radians(28)


def _gate(gate: Gate, *, chequered: bool) -> Mesh:
    """Nothing of it is solid. Its banner points the way that the course turns next."""
    span, middle = gate.width_m / 2 + 0.5, _CLEAR_M + _BANNER_M / 2
    parts = [box((0.3, 2 * span + 0.4, _BANNER_M), palette.NIGHT, (0, 0, middle))]
    parts += [
        box((0.34, 0.34, _CLEAR_M + 1), palette.YELLOW, (0, y, _CLEAR_M / 2 - 0.5)) for y in (-span, span)
    ]
    if chequered:
        side, count = _BANNER_M / 3, int(2 * span / (_BANNER_M / 3))
        spots = [
            (side * (i - (count - 1) / 2), side * (j - 1)) for i in range(count) for j in range(i % 2, 3, 2)
        ]
        parts += [box((0.34, side, side), palette.WHITE, (0, y, middle + z)) for y, z in spots]
    else:
        arms = Mesh.join(
            box((0.36, 0.72, 0.2), palette.YELLOW, (0, -0.26, 0)).turned("x", k * 0.75) for k in (-1, 1)
        )
        turn = math.pi / 2 if abs(gate.turn) < _TURN_RAD else 0.0 if gate.turn > 0 else math.pi
        chevron = arms.moved(0, 0.25, 0).turned("x", turn)
        parts += [
            chevron.moved(0, y, middle) for y in np.linspace(0.9 - span, span - 0.9, int(span * 1.3) + 1)
        ]
    return Mesh.join(parts).with_params(_LIT).at(*gate.position, gate.yaw)


def _arrow() -> Mesh:
    """Its paint is the tint."""
    paint, parts = np.array([255, 255, 255, 0]), []
    for outline in (
        [(0.1, -0.62), (0.95, 0), (0.1, 0.62)],
        [(-0.8, -0.24), (0.1, -0.24), (0.1, 0.24), (-0.8, 0.24)],
    ):
        rings = [[(x, y, z) for x, y in outline] for z in (-0.11, 0.11)]
        parts += [fan(rings[1], paint), fan(rings[0][::-1], paint), loft(rings, dimmed(palette.WHITE, 0.95))]
    return Mesh.join(parts).with_params((0.2, 0.6, 0))


class Markers:
    def __init__(self, gpu: Gpu, course: CourseMap | None, *, has_start_line: bool) -> None:
        """A world that is a circuit already `has_start_line`, and needs no gates."""
        self._arrow = Model(gpu, _arrow(), casts_shadow=False)
        self._always = bool(course and course.in_streets)
        self._gates: list[tuple[Vec3, Item]] = []
        if course is None or has_start_line:
            return
        line, last = Road(np.array(course.line), 1.0, closed=course.closed), len(course.gates) - 1
        first_s = line.from_world(*course.gates[0].position[:2])[0] if not course.closed else 0.0
        for k, gate in enumerate(course.gates):
            chequered = k == 0 or (k == last and not course.closed)
            parts = [_gate(gate, chequered=chequered)]
            end_m = course.gates[k + 1].along_m if k < last else course.length_m
            for s in np.arange(first_s + gate.along_m, first_s + end_m - 4, _CHEVRONS_APART_M).tolist():
                parts += [
                    route_arrow().scaled(1.5, 1.5, 1).at(*line.to_world(s), line.heading(s))
                ] * self._always
            if chequered or self._always:
                self._gates.append(
                    (gate.position, Item(Model(gpu, Mesh.join(parts), casts_shadow=False), IDENTITY))
                )

    def gates(self, eye: Array) -> list[Item]:
        spot = eye.tolist()
        return [item for position, item in self._gates if math.dist(position, spot) < _SEEN_M]

    def arrow(self, to_world: Array, target: Vec3, paint: Vec3, *, wanted: bool) -> list[Item]:
        """It floats ahead of a car that is in streets, is far off its way, or has `wanted` it."""
        x, y, z = to_world[:3, 3].tolist()
        yaw = math.atan2(to_world[1, 0], to_world[0, 0])
        bearing = math.remainder(math.atan2(target[1] - y, target[0] - x) - yaw, math.tau)
        if not (wanted or self._always or abs(bearing) > _OFF_COURSE_RAD):
            return []
        ahead = translation(x, y, z + _ARROW_UP_M) @ rotation("z", yaw) @ translation(_ARROW_AHEAD_M, 0, 0)
        return [Item(self._arrow, ahead @ rotation("y", -_ARROW_TILT) @ rotation("z", bearing), paint)]
