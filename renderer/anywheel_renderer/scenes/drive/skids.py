"""The marks that sliding tyres leave: ribbons of quads in one ring buffer."""

import math
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from anywheel_renderer.geometry.arrays import Vec3
from anywheel_renderer.geometry.mesh import VERTEX, Mesh
from anywheel_renderer.geometry.transforms import IDENTITY
from anywheel_renderer.graphics.gpu import Gpu
from anywheel_renderer.graphics.models import Item, Material, Model
from anywheel_renderer.physics.spec import CarSpec
from anywheel_renderer.physics.state import CarState, WheelState
from anywheel_renderer.world.ground import Ground, Surface

# The colour of a hard slide. Marks are unlit, so even earth is dark, or it would glow in the shade.
_COLOURS: dict[int, tuple[int, int, int, int]] = {
    Surface.ASPHALT: (12, 12, 15, 130),
    Surface.PAVEMENT: (20, 20, 22, 115),
    Surface.GRAVEL: (72, 54, 36, 140),
    Surface.GRASS: (70, 48, 24, 185),
}
_LIFT_M = 0.015
_FAINTEST_SKID = 0.05
_SHORTEST_M = 0.3  # the tyre hides what is not yet laid
_LONGEST_M = 8.0  # no car goes further in a frame
_LEDGE_M = 0.08
_FADING_SHARE = 1 / 8


class _Edge(NamedTuple):
    left: Vec3
    right: Vec3
    colour: tuple[int, int, int, int]


class _Tip(NamedTuple):
    """Where a ribbon has got to. It has no heading or edge until its wheel has moved."""

    contact: Vec3
    heading: tuple[float, float] = (0.0, 0.0)
    edge: _Edge | None = None


class SkidMarks:
    def __init__(self, gpu: Gpu, ground: Ground, quads: int = 2048) -> None:
        self._gpu, self._ground = gpu, ground
        self._tips: dict[int, list[_Tip | None]] = {}
        self._quads = np.zeros((quads, 6), VERTEX)
        self._opacity = np.zeros((quads, 6))
        self._laid = 0
        self._model = Model(gpu, Mesh(self._quads.reshape(-1, 3)), Material.STAIN)

    def items(self) -> list[Item]:
        return [Item(self._model, IDENTITY)] if self._laid else []

    def clear(self) -> None:
        self._tips, self._laid = {}, 0

    def cut(self, car: int) -> None:
        """End a car's ribbons, because it has been lifted and put down elsewhere."""
        self._tips.pop(car, None)

    def follow(self, cars: Mapping[int, tuple[CarSpec, CarState]]) -> None:
        """Call it on every frame, with the cars by their ids."""
        before = self._laid
        earlier, self._tips = self._tips, {}
        for car, (spec, state) in cars.items():
            tips = self._tips[car] = earlier.get(car) or [None] * 4
            for i, wheel in enumerate(state.wheels):
                if tips[i] or wheel.skid > _FAINTEST_SKID:
                    tips[i] = self._extend(tips[i], wheel, (spec.front if i < 2 else spec.rear).width_m)
        if self._laid > before:
            self._upload(before, self._fade())
            self._model.triangles = 2 * min(self._laid, len(self._quads))

    def _extend(self, tip: _Tip | None, wheel: WheelState, width_m: float) -> _Tip | None:
        sliding = wheel.skid > _FAINTEST_SKID
        if wheel.load_n <= 0 or not (sliding or (tip and tip.edge)):
            return None
        if tip is None:
            return _Tip(wheel.contact)
        x, y, z = wheel.contact
        dx, dy, dz = x - tip.contact[0], y - tip.contact[1], z - tip.contact[2]
        length = math.hypot(dx, dy)
        if length < _SHORTEST_M:
            return tip
        _, east, north, up, _ = self._ground.under(x, y, z + _LEDGE_M)
        if length > _LONGEST_M or abs(dz + (east * dx + north * dy) / up) > _LEDGE_M:
            return _Tip(wheel.contact)

        dx, dy = dx / length, dy / length
        side_x, side_y = -dy * width_m / 2, dx * width_m / 2
        side = (side_x, side_y, -(east * side_x + north * side_y) / up)
        red, green, blue, alpha = _COLOURS[wheel.surface]
        edge = _edge(wheel.contact, side, (red, green, blue, round(alpha * wheel.skid) if sliding else 0))
        # A ribbon fades in, and starts afresh where a sharp turn would twist it.
        straight_on = dx * tip.heading[0] + dy * tip.heading[1] > 0.5
        self._lay(
            tip.edge if tip.edge and straight_on else _edge(tip.contact, side, (red, green, blue, 0)), edge
        )
        return _Tip(wheel.contact, (dx, dy), edge) if sliding else None

    def _lay(self, back: _Edge, front: _Edge) -> None:
        slot = self._laid % len(self._quads)
        self._quads["position"][slot] = (
            back.left,
            back.right,
            front.right,
            back.left,
            front.right,
            front.left,
        )
        colours = [edge.colour for edge in (back, back, front, back, front, front)]
        self._quads["colour"][slot] = colours
        self._opacity[slot] = [colour[3] for colour in colours]
        self._laid += 1

    def _fade(self) -> int:
        """Thin the quads that will be overwritten next, and return where they end."""
        size = len(self._quads)
        count = math.ceil(size * _FADING_SHARE)
        if self._laid + count <= size:
            return self._laid
        ahead = np.arange(count)
        slots = (self._laid + ahead) % size
        self._quads["colour"][slots, :, 3] = self._opacity[slots] * (ahead / count)[:, None]
        return self._laid + count

    def _upload(self, start: int, end: int) -> None:
        size = len(self._quads)
        with self._gpu.in_gl:
            while start < end:
                slot = start % size
                run = self._quads[slot : slot + end - start]
                self._model.buffer.write(run.tobytes(), slot * run[0].nbytes)
                start += len(run)


def _edge(middle: Vec3, side: Vec3, colour: tuple[int, int, int, int]) -> _Edge:
    x, y, z = middle[0], middle[1], middle[2] + _LIFT_M
    return _Edge((x + side[0], y + side[1], z + side[2]), (x - side[0], y - side[1], z - side[2]), colour)
