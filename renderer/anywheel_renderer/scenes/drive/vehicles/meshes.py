"""A `Design` as one indexed mesh at a level of detail, whose wheels the shader turns."""

import math
from functools import cache
from typing import NamedTuple

import numpy as np

from anywheel_renderer.geometry.arrays import Array
from anywheel_renderer.geometry.mesh import VERTEX, Mesh
from anywheel_renderer.geometry.shapes import box, fan, lathe
from anywheel_renderer.geometry.surfaces import Finish, both_sides, pebble, points, spun
from anywheel_renderer.graphics.instanced import indexed
from anywheel_renderer.scenes.drive.car.finishes import HOLLOW, RUBBER, STEEL
from anywheel_renderer.scenes.drive.vehicles import cars, heavy
from anywheel_renderer.scenes.drive.vehicles.design import (
    CHROME,
    FAR,
    FINE,
    MIDDLE,
    NEAR,
    Block,
    Design,
    Lamp,
)

DESIGNS = {
    "small_car": cars.SMALL_CAR,
    "saloon": cars.SALOON,
    "van": cars.VAN,
    "bus": heavy.BUS,
    "lorry": heavy.LORRY,
    "coupe": cars.COUPE,
    "hatch": cars.HATCH,
}
"""In the order of `vehicle_kinds.KINDS`, and then the styles of a car file."""

WHEELED_VERTEX = np.dtype([("corner", VERTEX), ("hub", "f4", 3)])
"""`hub` is the middle of the wheel that a corner belongs to, or zero."""

_WHEEL_SIDES = (0, 8, 12, 24)


class VehicleMesh(NamedTuple):
    vertices: Array
    indices: Array

    def lamp_centre(self, lamp: Lamp) -> Array:
        """Of the left one."""
        corners = self.vertices["corner"]
        lit = corners["position"][(corners["params"][:, 1] == lamp) & (corners["position"][:, 1] > 0.3)]
        return np.asarray((lit.min(axis=0) + lit.max(axis=0)) / 2)


@cache
def vehicle_mesh(name: str, detail: int) -> VehicleMesh:
    design = DESIGNS[name]
    from anywheel_renderer.scenes.drive.vehicles.hulls import half_hull  # a lone car needs no shapely

    halves = [half_hull(hull, design, detail) for hull in design.hulls if hull.detail <= detail]
    blocks = [_blocks(block, detail) for block in design.blocks if block.detail <= detail]
    parts = [(Mesh.join([both_sides(Mesh.join(halves)), *blocks]), (0.0, 0.0, 0.0))]
    size = design.size
    for end, tyre_m in zip((1, -1), design.tyre_m, strict=True):
        proud_m = 0.02 if detail <= MIDDLE else -0.005  # with no arch cut for it, it must stand outside
        x, y = end * size.wheelbase_m / 2, size.width_m / 2 - tyre_m / 2 + proud_m
        wheel = _wheel(design, detail).scaled(size.wheel_radius_m, size.wheel_radius_m, tyre_m / 2)
        wheel = wheel.turned("x", -math.pi / 2).moved(x, y, size.wheel_radius_m)
        hub_z = size.wheel_radius_m * (detail > FAR)
        parts += [(wheel.scaled(1, side, 1), (x, side * y, hub_z)) for side in (1, -1)]

    rows = np.zeros(sum(3 * len(mesh) for mesh, _ in parts), WHEELED_VERTEX)
    rows["corner"] = Mesh.join(mesh for mesh, _ in parts).vertices.ravel()
    rows["hub"] = np.repeat([hub for _, hub in parts], [3 * len(mesh) for mesh, _ in parts], axis=0)
    for field, digits in (("position", 4), ("normal", 2), ("params", 2)):
        rows["corner"][field] = rows["corner"][field].round(digits) + 0.0
    # Software GL lights a corner once for all the triangles that share it.
    return VehicleMesh(*indexed(rows))


def _blocks(block: Block, detail: int) -> Mesh:
    if block.rounded and detail >= NEAR:
        left = pebble(block.size, block.finish, block.centre, 3 if detail == FINE else 2, 0.55)
    else:
        left = box(block.size, block.finish.colour, block.centre, bottom=False).with_params(
            block.finish.params
        )
    return left.mirrored() if block.centre[1] else left


def _disc(radius: float, z: float, sides: int, finish: Finish) -> Mesh:
    angle = np.arange(sides) * math.tau / sides
    return fan(points(radius * np.cos(angle), radius * np.sin(angle), z), finish.colour).with_params(
        finish.params
    )


def _wheel(design: Design, detail: int) -> Mesh:
    """Of radius 1, from z = -1 to its face at z = 1."""
    if detail == FAR:
        tread = lathe([(1.1, -1), (1.1, 1)], 6, RUBBER.colour)
        lower = (tread.normals[:, 0, 1] > 0.1) & (tread.normals[:, 0, 1] < 0.9)
        return tread.only(lower) + _disc(1.1, 1, 6, RUBBER)
    sides, rim = _WHEEL_SIDES[detail], 0.7 if design.spoked else 0.6
    if detail == MIDDLE:
        tyre = spun([(1.04, -1), (1.04, 1)], sides, RUBBER) + _disc(1.04, 1, sides, RUBBER)
        return tyre + _disc(rim, 1.1, 6, Finish("#9aa0aa"))
    shoulder = [(1, 0.6), (0.96, 0.9), (0.86, 1)] if detail == FINE else [(1, 0.8)]
    ground, marks = (HOLLOW, CHROME) if design.spoked else (CHROME, HOLLOW)
    parts = [
        spun([(1, -1), *shoulder, (rim, 0.95)], sides, RUBBER),
        _disc(1, -1, sides // 2, HOLLOW).inside_out(),
        _disc(rim + 0.01, 0.86, sides, ground),
        _disc(0.2, 0.98, sides // 2, CHROME if design.spoked else STEEL),
    ]
    if design.spoked or detail == FINE:
        parts.append(spun([(rim, 0.95), (rim - 0.07, 0.97)], sides, CHROME))
    inner, outer, count = (0.1, rim - 0.05, 5) if design.spoked else (0.33, 0.47, 6)
    mark = fan(
        [(inner, -0.1, 0.95), (outer, -0.085, 0.95), (outer, 0.085, 0.95), (inner, 0.1, 0.95)], marks.colour
    )
    parts += [mark.with_params(marks.params).turned("z", math.tau * i / count) for i in range(count)]
    return Mesh.join(parts)
