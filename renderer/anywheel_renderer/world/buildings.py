"""Buildings: walls with windows, and roofs. Each is made about the origin with its front toward -y."""

import math
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from anywheel_renderer.geometry.arrays import Array
from anywheel_renderer.geometry.mesh import Colour, Mesh, dimmed, rgba
from anywheel_renderer.geometry.shapes import box, fan, lathe, loft
from anywheel_renderer.world import palette
from anywheel_renderer.world.road import Pose
from anywheel_renderer.world.site import Site

T = TypeVar("T")

STOREY_M = 3.2
SHOP_M = 4.0
_PLINTH_M = 0.5
PLASTER = ("#f0dfc0", "#e9b872", "#d9835f", "#b9604c", "#f3ede2", "#a9c4b0", "#9db8d2", "#e8b3a3", "#d8c9a3")
CLADDING = ("#e6e9ec", "#56697f", "#c9b79c", "#8fa3b3", "#3f4f63")
TILES = ("#b8573c", "#c96f47", "#9a4a3a", "#5a6473")
AWNINGS = ("#d9402f", "#2f8f6b", "#2d68b0", "#f0b232")
SHOPFRONTS = ("#3d4654", "#6b4a3a", "#2f5551", "#ddd6c8", "#7d3b38")
FLAT_ROOF = "#8d8f93"


@dataclass(frozen=True)
class Windows:
    bay_m: float
    width: int
    """In fifteenths of a bay."""
    height: int
    """In fifteenths of a storey."""


NO_WINDOWS = Windows(3.0, 0, 0)
SHOP_WINDOWS = Windows(4.2, 12, 10)
HOMES = (Windows(3.0, 6, 8), Windows(2.6, 6, 9), Windows(3.6, 8, 7), Windows(3.2, 5, 9))
OFFICES = (Windows(2.2, 13, 12), Windows(3.0, 15, 8), Windows(2.0, 9, 15), Windows(3.4, 12, 10))


def _outline(width: float, depth: float, z: float, margin: float = 0.0) -> Array:
    x, y = width / 2 + margin, depth / 2 + margin
    return np.array([(-x, -y, z), (x, -y, z), (x, y, z), (-x, y, z)])


def walls(
    outline: Array, height: float, storeys: int, colour: Colour, windows: Windows, glass: float
) -> Mesh:
    """Walls on an anticlockwise outline, each with whole bays. `glass` is the windows' brightness."""
    following, up = np.roll(outline, -1, axis=0), np.array([0, 0, height])
    bays = np.maximum(np.round(np.linalg.norm(following - outline, axis=1) / windows.bay_m), 1)
    params = np.zeros((len(outline), 4, 3))
    params[:, 1:3, 0], params[:, 2:, 1], params[..., 2] = bays[:, None], storeys, glass
    colours = np.array([dimmed(colour, shade) for shade in (0.92, 0.92, 1.03, 1.03)])
    colours[:, 3] = windows.width * 16 + windows.height
    return Mesh.quads(np.stack([outline, following, following + up, outline + up], axis=1), colours, params)


class Building:
    """Stacks parts on a plot, from the ground up."""

    def __init__(self, site: Site, pose: Pose, width: float, depth: float) -> None:
        self._site, self._pose, self._random = site, pose, site.random
        self._width, self._depth, self._top = width, depth, 0.0
        self._parts: dict[str, list[Mesh]] = {"facades": [], "solids": [], "trim": []}

    def house(self) -> None:
        colour = self._pick(PLASTER)
        self._parts["facades"].append(
            walls(self._ring(-2.5), 2.5 + _PLINTH_M, 1, dimmed(colour, 0.8), NO_WINDOWS, 0)
        )
        self._top = _PLINTH_M
        self._storeys(int(self._random.integers(1, 3)), colour, self._pick(HOMES))
        self._parts["trim"].append(box((1.3, 0.3, 2.4), self._pick(AWNINGS), (0, -self._depth / 2, 1.2)))
        self._pitched_roof(colour, hipped=self._random.random() < 0.4)
        self._finish()

    def terrace(self, storeys: int) -> None:
        colour = self._pick(PLASTER)
        self._shops()
        self._storeys(storeys - 1, colour, self._pick(HOMES))
        if self._random.random() < 0.6:
            self._cornice(dimmed(colour, 1.12), 0.3)
            self._pitched_roof(colour, hipped=self._random.random() < 0.5)
        else:
            self._flat_roof(colour)
        self._finish()

    def tower(self, storeys: int) -> None:
        colour, windows = self._pick(CLADDING), self._pick(OFFICES)
        self._shops()
        upper = int(storeys * self._random.choice([0, 0.3, 0.5]))
        self._storeys(storeys - upper - 1, colour, windows)
        self._solid()
        if upper:
            self._parts["solids"].append(fan(self._ring(self._top), FLAT_ROOF))
            self._width, self._depth = self._width - 5, self._depth - 5
            self._storeys(upper, colour, windows)
        self._flat_roof(colour)
        if storeys > 14:
            self._parts["solids"].append(lathe([(0.35, self._top), (0.08, self._top + 12)], 3, palette.WHITE))
        self._finish()

    def clock_tower(self) -> None:
        stone = PLASTER[0]
        self._storeys(7, stone, Windows(self._width, 3, 8))
        self._cornice(palette.WHITE, 0.4)
        hour = self._top + 2.8
        self._parts["facades"].append(walls(self._ring(self._top), 5.6, 1, stone, NO_WINDOWS, 0))
        dial = lathe([(2.2, 0.1), (0, 0.1)], 14, palette.NIGHT) + lathe(
            [(1.95, 0.16), (0, 0.16)], 14, palette.WHITE
        )
        dial += box((0.2, 1.6, 0.1), palette.NIGHT, (0, 0.7, 0.2)) + box(
            (1.2, 0.24, 0.1), palette.NIGHT, (0.5, 0, 0.2)
        )
        face = dial.with_params((0, 0.4, 0)).turned("x", math.pi / 2).moved(0, -self._depth / 2, hour)
        self._parts["solids"] += [face.turned("z", side * math.pi / 2) for side in range(4)]
        self._top += 5.6
        spire = [self._ring(self._top), self._ring(self._top, 0.6), _outline(0, 0, self._top + 11)]
        self._parts["solids"].append(loft(spire, "#4f9a86"))
        self._finish()

    def _pick(self, choices: tuple[T, ...]) -> T:
        return choices[self._random.integers(len(choices))]

    def _ring(self, z: float, margin: float = 0.0) -> Array:
        return _outline(self._width, self._depth, z, margin)

    def _storeys(self, count: int, colour: Colour, windows: Windows, each_m: float = STOREY_M) -> None:
        glass = self._random.random() ** 2 if windows not in OFFICES else self._random.uniform(0.5, 1)
        self._parts["facades"].append(
            walls(self._ring(self._top), count * each_m, count, colour, windows, glass)
        )
        self._top += count * each_m

    def _shops(self) -> None:
        self._storeys(1, self._pick(SHOPFRONTS), SHOP_WINDOWS, SHOP_M)
        self._cornice(palette.KERB, 0.18)
        if self._random.random() < 0.55:
            colour, front = self._pick(AWNINGS), -self._depth / 2
            edges = np.linspace(-0.4, 0.4, 8) * self._width
            rows = [[(x, front - out, z) for x in edges] for out, z in ((1.5, 2.65), (1.5, 2.95), (0, 3.6))]
            awning = loft(rows, colour, closed=False)
            stripes = np.where(
                (np.arange(len(awning)) // 2 % 7 % 2)[:, None, None], rgba(palette.WHITE), rgba(colour)
            )
            awning = awning.painted(stripes).with_params((0, 0.25, 0))
            self._parts["trim"] += [awning, awning.inside_out()]

    def _cornice(self, colour: Colour, out_m: float) -> None:
        rings = [
            self._ring(self._top - 0.35),
            self._ring(self._top - 0.15, out_m),
            self._ring(self._top + 0.1, out_m),
        ]
        self._parts["trim"].append(loft(rings, colour))

    def _flat_roof(self, colour: Colour) -> None:
        cap = [self._ring(self._top, 0.0), self._ring(self._top + 0.9, 0.35)]
        self._parts["solids"] += [loft(cap, dimmed(colour, 1.1)), fan(cap[1], FLAT_ROOF)]
        x, y = self._random.uniform(-0.2, 0.2, 2) * (self._width, self._depth)
        plant_room = box(
            (self._width * 0.3, self._depth * 0.3, 2.6),
            palette.CONCRETE,
            (x, y, self._top + 2.2),
            bottom=False,
        )
        self._parts["solids"].append(plant_room)

    def _pitched_roof(self, wall: Colour, *, hipped: bool) -> None:
        rise = min(self._depth, self._width) * self._random.uniform(0.26, 0.36)
        eaves = self._ring(self._top + 0.1, 0.5)
        ridge = _outline(
            max(self._width - self._depth, 0) if hipped else self._width + 1, 0, self._top + rise
        )
        roof = loft([eaves, ridge], self._pick(TILES))
        gable = np.abs(roof.normals[:, :1, 2:]) < 0.01
        self._parts["solids"] += [roof.painted(np.where(gable, rgba(wall), roof.vertices["colour"]))]
        self._parts["solids"].append(fan(eaves[::-1], palette.WHITE))
        chimney = (
            self._width * self._random.uniform(-0.25, 0.25),
            -self._depth * 0.12,
            self._top + rise * 0.6,
        )
        self._parts["trim"].append(box((1.1, 0.8, rise * 0.9 + 1), "#a4705a", chimney, bottom=False))

    def _solid(self) -> None:
        pose = self._pose
        self._site.block(
            (pose.x, pose.y, pose.z + self._top / 2 - 1), (self._width, self._depth, self._top + 2), pose.yaw
        )

    def _finish(self) -> None:
        self._solid()
        pose = self._pose
        for layer, parts in self._parts.items():
            self._site.add(layer, Mesh.join(parts).at(pose.x, pose.y, pose.z, pose.yaw))
