"""The shapes of the yard and of what stands round it, in metres."""

import math
from itertools import pairwise, product

import numpy as np

from anywheel_renderer.geometry.mesh import Mesh, dimmed
from anywheel_renderer.geometry.shapes import box, fan, lathe, loft, lump, patch
from anywheel_renderer.scenes.crane.crates import FENCE_X_M, FENCE_Y_M
from anywheel_renderer.scenes.crane.joints import HALF_LENGTH_M, RANGE_X_M, RANGE_Y_M
from anywheel_renderer.scenes.crane.meshes import bar
from anywheel_renderer.world import palette
from anywheel_renderer.world.furniture import cone
from anywheel_renderer.world.plants import species

_AROUND = ((-1, -1), (1, -1), (1, 1), (-1, 1))
_APRON_M = 4.5
_BLUE, _TEAL, _RUST = "#2f6fb8", "#2c9c8c", "#c8502f"


def _outline(half_x: float, half_y: float, pitch_m: float) -> list[tuple[float, float, float, float]]:
    """A rectangle cut into pieces: the x, y, heading and length of each."""
    pieces = []
    for start, end in pairwise(np.array([*_AROUND, _AROUND[0]]) * (half_x, half_y)):
        length, heading = math.dist(start, end), math.atan2(*(end - start)[::-1])
        count = round(length / pitch_m)
        pieces += [(x, y, heading, length / count) for x, y in np.linspace(start, end, count, endpoint=False)]
    return pieces


def ground() -> Mesh:
    """The top layers come first, to hide those under them. The dashes show how far the crane may drive."""
    random = np.random.default_rng(2)
    dashes = _outline(RANGE_X_M + HALF_LENGTH_M, RANGE_Y_M + HALF_LENGTH_M, 0.7)
    parts = [patch(0.2, 0, 0.2, 0.04, 0.005, palette.YELLOW).at(x, y, 0, yaw) for x, y, yaw, _ in dashes]
    half_x, half_y = FENCE_X_M / 10, FENCE_Y_M / 8
    for i, j in product(range(-9, 10, 2), range(-7, 8, 2)):
        shade = dimmed("#a9a7a4", random.uniform(0.95, 1.03))
        parts.append(patch(i * half_x, j * half_y, half_x - 0.012, half_y - 0.012, 0, shade))
    parts.append(patch(0, 0, FENCE_X_M, FENCE_Y_M, -0.005, "#8a8886"))
    parts.append(patch(0, 0, FENCE_X_M + _APRON_M, FENCE_Y_M + _APRON_M, -0.015, palette.GRAVEL))
    rings = [(radius, -0.04) for radius in (700, 300, 120, 60, 30, 0)]
    return Mesh.join([*parts, lathe(rings, 16, palette.MEADOW)])


def _fence() -> Mesh:
    parts = []
    for number, (x, y, yaw, length) in enumerate(_outline(FENCE_X_M + 0.15, FENCE_Y_M + 0.15, 1.3)):
        section = ((-0.15, 0), (0.15, 0), (0.07, 0.16), (0.06, 0.45), (-0.06, 0.45), (-0.07, 0.16))
        rings = [[(along, *point) for point in section] for along in (0.03, length - 0.03)]
        colour = palette.RED if number % 2 else palette.WHITE
        barrier = loft(rings, colour) + fan(rings[0][::-1], colour) + fan(rings[1], colour)
        parts.append(barrier.at(x, y, 0, yaw))
    return Mesh.join(parts)


def _container(colour: str) -> Mesh:
    frame = dimmed(colour, 0.8)
    return Mesh.join(
        [
            box((3.9, 1.5, 1.56), dimmed(colour, 0.9), (0, 0, 0.79)),
            *(box((0.13, 1.57, 1.58), colour, (x, 0, 0.8)) for x in np.linspace(-1.7, 1.7, 14)),
            *(box((0.12, 0.12, 1.62), frame, (i * 1.94, j * 0.75, 0.81)) for i, j in _AROUND),
            *(box((3.8, 0.08, 0.1), frame, (0, 0.76, z)).mirrored() for z in (0.05, 1.56)),
            *(box((3.96, 0.03, 1.4), palette.STEEL, (0, y, 0.8)).mirrored() for y in (0.14, 0.46)),
        ]
    )


def _shed(length: float, colour: str) -> Mesh:
    """Its doors face -y."""
    gable = ((-3, 0), (3, 0), (3, 3), (0, 4.2), (-3, 3))
    ends = [[(x, *point) for point in gable] for x in (-length / 2, length / 2)]
    roof = box((length + 0.5, 3.6, 0.1), "#56677f", (0, 1.78, 0)).turned("x", -0.38).moved(0, 0, 4.28)
    parts = [loft(ends, colour), fan(ends[0][::-1], colour), fan(ends[1], colour), roof.mirrored()]
    parts.append(box((length + 0.06, 6.06, 0.4), palette.CONCRETE, (0, 0, 0.2)))
    for bay, x in enumerate(np.arange(1.5 - length / 2, length / 2, 3.0)):
        if bay % 2:
            parts.append(box((2.2, 6.1, 2.3), palette.WHITE, (x, 0, 1.15)))
            parts += [box((1.9, 6.16, 0.3), _BLUE, (x, 0, z)) for z in np.linspace(0.2, 1.95, 6)]
        else:
            parts.append(box((1.9, 6.1, 0.95), palette.WHITE, (x, 0, 1.85)))
            parts += [box((0.52, 6.14, 0.8), "#4e86b8", (x + dx, 0, 1.85)) for dx in (-0.6, 0, 0.6)]
    return Mesh.join(parts)


def _barrels(colour: str) -> Mesh:
    profile = [(0.22, 0), (0.22, 0.2), (0.24, 0.22), (0.22, 0.24), (0.22, 0.42), (0.24, 0.44), (0.22, 0.46)]
    barrel = lathe([*profile, (0.22, 0.66), (0, 0.66)], 9, colour)
    return Mesh.join(barrel.moved(x, y, 0) for x, y in ((0, 0), (0.52, 0.08), (0.22, 0.5), (1.06, 0.2)))


def _pipes() -> Mesh:
    pipe = lathe([(0.22, -1.2), (0.29, -1.2), (0.29, 1.2), (0.22, 1.2), (0.22, -1.2)], 10, palette.CONCRETE)
    places = ((-0.6, 0.29), (0, 0.29), (0.6, 0.29), (-0.3, 0.79), (0.3, 0.79))
    return Mesh.join(pipe.turned("x", math.pi / 2).moved(x, 0, z) for x, z in places)


def _floodlight() -> Mesh:
    lamps = box((0.12, 0.26, 0.18), "#fff6d0", (0.08, 0.2, 4.0)).mirrored().with_params((0, 0.7, 0))
    mast = bar((0, 0, 0), (0, 0, 4), 0.06, palette.IRON) + box((0.1, 0.76, 0.24), palette.IRON, (0, 0, 4))
    return mast + lamps


def _trees() -> Mesh:
    random, kinds, parts = np.random.default_rng(5), species(), []
    for bearing in np.linspace(0, math.tau, 110, endpoint=False):
        away, size = random.uniform(25, 46), random.uniform(0.45, 0.7)
        kind = kinds[random.choice(("oak", "oak", "birch", "maple", "pine", "spruce"))]
        tree = kind.meshes[away > 36].with_params((0, 0, 0)).scaled(size, size, size)
        parts.append(tree.at(away * math.cos(bearing), away * math.sin(bearing), 0, bearing * 7))
    return Mesh.join(parts)


def hills() -> Mesh:
    random = np.random.default_rng(8)
    return Mesh.join(
        lump((70, 110, random.uniform(10, 24)), random.choice((palette.PASTURE, "#5f9a62")), random, 9, 5)
        .moved(random.uniform(260, 420), 0, -2)
        .turned("z", bearing)
        for bearing in np.linspace(0, math.tau, 18, endpoint=False)
    )


def dressing() -> Mesh:
    """The decoration round the yard. It is all beyond the crane's reach, so none of it is solid."""
    north, east, quarter = FENCE_Y_M + 1.9, FENCE_X_M + 1.9, math.pi / 2
    containers = (
        *((_RUST, -6.4, north, 0, 0), (_TEAL, -2.2, north + 0.2, 0, 0), (_BLUE, -4.6, north + 0.1, 1.62, 0)),
        *((_BLUE, east, 4.6, 0, quarter), (palette.YELLOW, east + 0.2, 0.4, 0, quarter)),
        *(
            (_RUST, east + 0.1, 4.2, 1.62, quarter),
            (_TEAL, -east, -3, 0, quarter),
            (_RUST, -east, 1.4, 0, quarter),
        ),
    )
    parts = [_fence(), _trees(), *(_container(colour).at(*place) for colour, *place in containers)]
    parts += [
        _shed(15, "#e9dcc0").moved(7.5, north + 5.2, 0),
        _shed(9, "#c9694a").at(-east - 5.6, 3, 0, quarter),
    ]
    parts += [
        _pipes().at(8.2, north, 0, 0.5),
        _pipes().at(east, -5, 0, 0.1),
        _pipes().at(3, -north, 0, quarter),
    ]
    for colour, x, y in ((_BLUE, 1.2, north - 0.8), (palette.RED, 5, north - 0.6), (_TEAL, -5, -north)):
        parts.append(_barrels(colour).moved(x, y, 0))
    parts += [cone().moved(x, north - 1.1, 0) for x in (3.1, 3.9, -9.2)]
    parts += [lathe([(1.5, 0), (0.3, 0.95), (0, 1)], 9, palette.SAND).moved(x, -north, 0) for x in (-1.5, 8)]
    for i, j in _AROUND:
        parts.append(_floodlight().at(i * (FENCE_X_M + 0.8), j * (FENCE_Y_M + 0.8), 0, math.atan2(-j, -i)))
    return Mesh.join(parts)
