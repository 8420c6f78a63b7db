"""The shapes of the crane, a crate and the marker, in metres. The crane faces +x."""

import math
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike

from anywheel_renderer.geometry.arrays import Array
from anywheel_renderer.geometry.mesh import Colour, Mesh, dimmed
from anywheel_renderer.geometry.shapes import box, fan, lathe, loft, tube
from anywheel_renderer.scenes.crane.crates import CRATE_M, HALF_CRATE_M
from anywheel_renderer.scenes.crane.joints import HALF_LENGTH_M, HALF_WIDTH_M, JIB_M, JIB_Z_M, TAIL_M
from anywheel_renderer.scenes.crane.load import SLING_M
from anywheel_renderer.world.palette import CONCRETE, IRON, NIGHT, RED, STEEL, WHITE

HOOK_BLOCK_M = 0.42
_YELLOW = "#ffb81f"
_PAINT, _GLASS, _LAMP = (0.35, 0, 0), (1, 0, 0), (0, 0.9, 0)
_DECK_M, _RING_M = 0.56, JIB_Z_M - 0.3
_SQUARE = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)])


def bar(start: ArrayLike, end: ArrayLike, radius: float, colour: Colour) -> Mesh:
    upright = np.allclose(np.asarray(start)[:2], np.asarray(end)[:2])
    return tube(np.array([start, end]), radius, 4, colour, (1, 0, 0) if upright else (0, 0, 1))


def _drum(radius: float, width: float, colour: Colour) -> Mesh:
    """Its axle lies along y."""
    half = width / 2
    return lathe([(0, -half), (radius, -half), (radius, half), (0, half)], 12, colour).turned(
        "x", math.pi / 2
    )


def _lattice(frames: Array, chord_m: float, colour: Colour) -> Mesh:
    """Chords through the corners of (frames, corners, 3), and a zigzag of braces on each face."""
    corners = frames.shape[1]
    bars = [bar(frames[0, i], frames[-1, i], chord_m, colour) for i in range(corners)]
    for bay, (near, far) in enumerate(pairwise(frames)):
        for i in range(corners):
            j = (i + 1) % corners
            a, b = (i, j) if bay % 2 else (j, i)
            bars += [bar(near[a], far[b], chord_m * 0.55, colour), bar(far[i], far[j], chord_m * 0.5, colour)]
    return Mesh.join(bars)


def _track() -> Mesh:
    radius, width, y = 0.2, 0.3, HALF_WIDTH_M - 0.15
    end = HALF_LENGTH_M - radius - 0.02
    curve = np.linspace(-math.pi / 2, math.pi / 2, 7)
    links = [(side * (end + radius * math.cos(a)), side * radius * math.sin(a), math.pi / 2 - a)
             for side in (1, -1) for a in curve]  # fmt: skip
    links += [(x, side * radius, 0) for side in (1, -1) for x in np.linspace(-end, end, 15)[1:-1]]
    parts = [box((0.09, width, 0.04), IRON).turned("y", tilt).moved(x, 0, z) for x, z, tilt in links]
    parts += [box((2 * end, width - 0.1, 2 * radius - 0.03), NIGHT), box((1.2, width - 0.02, 0.1), _YELLOW)]
    for x in (-end, end):
        parts += [
            _drum(0.175, width - 0.06, "#6d7785").moved(x, 0, 0),
            _drum(0.07, width, _YELLOW).moved(x, 0, 0),
        ]
    parts += [_drum(0.065, width - 0.05, STEEL).moved(x, 0, -0.11) for x in np.linspace(-0.46, 0.46, 5)]
    return Mesh.join(parts).moved(0, y, radius + 0.02)


def undercarriage() -> Mesh:
    """With the tower, which does not slew."""
    levels = np.linspace(_DECK_M, _RING_M, 9)
    tower = np.array([[(x, y, z) for x, y in _SQUARE * 0.21] for z in levels])
    painted = [
        _lattice(tower, 0.036, _YELLOW),
        box((1.8, 1.2, 0.11), _YELLOW, (0, 0, _DECK_M - 0.055)),
        box((0.5, 1.0, 0.36), RED, (-0.62, 0, _DECK_M + 0.18)),
        box((0.54, 1.04, 0.04), WHITE, (-0.62, 0, _DECK_M + 0.38)),
        *(
            bar((x * 0.32, y * 0.54, _DECK_M), (x * 0.21, y * 0.21, levels[2]), 0.03, _YELLOW)
            for x, y in _SQUARE
        ),
    ]
    arrow = [(0.42, -0.3), (0.84, 0), (0.42, 0.3)]
    plain = [
        _track().mirrored(),
        box((1.5, 0.95, 0.3), IRON, (0, 0, 0.3)),
        box((0.6, 0.6, 0.06), IRON, (0, 0, _DECK_M + 0.03)),
        box((0.52, 0.52, 0.05), IRON, (0, 0, _RING_M)),
        fan([(x, y, _DECK_M + 0.01) for x, y in arrow], NIGHT),
        bar((-0.75, 0.35, _DECK_M), (-0.75, 0.35, 1.3), 0.035, STEEL),
        *(box((0.34, 1.02, 0.025), NIGHT, (-0.62, 0, _DECK_M + z)) for z in (0.1, 0.17, 0.24)),
        *(box((0.1, 1.21, 0.1), NIGHT, (x, 0, _DECK_M - 0.06)) for x in np.linspace(-0.8, 0.8, 8)),
    ]
    lamps = box((0.06, 0.16, 0.08), "#fff6d0", (0.9, 0.42, _DECK_M - 0.05)).mirrored().with_params(_LAMP)
    return Mesh.join([Mesh.join(painted).with_params(_PAINT), *plain, lamps])


def _cab() -> Mesh:
    def ring(front: float, z: float) -> list[tuple[float, float, float]]:
        return [(front if x > 0 else -0.25, y * 0.21, z) for x, y in _SQUARE]

    sill, roof = ring(0.42, 0.2), ring(0.32, 0.55)
    return Mesh.join(
        [
            loft([ring(0.3, 0), sill], WHITE) + fan(ring(0.3, 0)[::-1], IRON),
            loft([sill, roof], "#3d7fb8").with_params(_GLASS),
            *(bar(low, high, 0.022, WHITE) for low, high in zip(sill, roof, strict=True)),
            box((0.2, 0.44, 0.36), WHITE, (-0.16, 0, 0.37)),
            box((0.68, 0.48, 0.05), RED, (0.05, 0, 0.57)),
        ]
    )


def jib() -> Mesh:
    """All that slews, with z = 0 at the trolley's rails."""
    section = ((-0.16, 0), (0.16, 0), (0, 0.34))
    frames = np.array([[(x, y, z) for y, z in section] for x in np.linspace(0.2, JIB_M, 15)])
    peak = np.array([[(x, y, z) for x, y in _SQUARE * (0.2 - 0.15 * z)] for z in np.linspace(0, 1.1, 4)])
    painted = [
        _lattice(frames[:13], 0.03, _YELLOW),
        _lattice(frames[12:], 0.03, RED),
        _lattice(peak, 0.028, _YELLOW),
        box((0.5, 0.5, 0.16), _YELLOW, (0, 0, -0.06)),
        box((TAIL_M, 0.05, 0.09), _YELLOW, (-TAIL_M / 2, 0.2, 0)).mirrored(),
        bar((-0.25, 0.21, 0.28), (-1.35, 0.21, 0.28), 0.012, WHITE).mirrored(),
        *(bar((x, 0.21, 0), (x, 0.21, 0.28), 0.012, WHITE).mirrored() for x in np.linspace(-1.35, -0.25, 4)),
        _drum(0.16, 0.04, RED).moved(-0.9, 0.13, 0.18).mirrored(),
    ]
    plain = [
        lathe([(0.3, -0.28), (0.3, -0.14)], 14, IRON),
        box((TAIL_M - 0.1, 0.36, 0.02), "#6d7785", (-TAIL_M / 2, 0, 0.02)),
        _drum(0.11, 0.24, IRON).moved(-0.9, 0, 0.18),
        *(box((0.14, 0.52, 0.7), dimmed(CONCRETE, k), (0.08 - TAIL_M + i * 0.155, 0, -0.05))
          for i, k in enumerate((0.9, 1.0, 0.84))),
        *(bar((0, 0, 1.08), end, 0.012, IRON) for end in ((1.7, 0, 0.34), (3.6, 0, 0.34), (-1.6, 0, 0.3))),
        _cab().moved(0.12, -0.48, -0.55),
        box((0.1, 0.1, 0.12), "#ff4a38", (0, 0, 1.15)).with_params(_LAMP),
    ]  # fmt: skip
    return Mesh.join([Mesh.join(painted).with_params(_PAINT), *plain])


def trolley() -> Mesh:
    wheels = [_drum(0.05, 0.05, IRON).moved(x, 0.21, 0.02).mirrored() for x in (-0.14, 0.14)]
    body = box((0.4, 0.44, 0.08), RED, (0, 0, -0.07)).with_params(_PAINT)
    return Mesh.join([body, *wheels, _drum(0.08, 0.08, STEEL).moved(0, 0, -0.13)])


def ropes() -> Mesh:
    """Two falls, 1 m long."""
    return Mesh.join(bar((x, 0, 0), (x, 0, 1), 0.013, NIGHT) for x in (-0.07, 0.07))


def hook() -> Mesh:
    angles = np.radians(np.linspace(150, 430, 9))
    path = [*((0.07 * math.cos(a), 0, 0.09 + 0.07 * math.sin(a)) for a in angles), (0, 0, 0.19), (0, 0, 0.26)]
    block = _drum(0.125, 0.12, RED).with_params(_PAINT) + _drum(0.05, 0.14, WHITE)
    return tube(path, np.linspace(0.012, 0.032, 11), 6, IRON, (0, 1, 0)) + block.moved(0, 0, 0.34)


def slings() -> Mesh:
    """From the hook to the corners of a crate's lid."""
    return Mesh.join(bar((0, 0, 0.03), (x, y, -SLING_M), 0.011, NIGHT) for x, y in _SQUARE * 0.22)


def crate() -> Mesh:
    """White and without alpha, to take the tint of its wood."""

    def plank(size: tuple[float, float, float], shade: float, centre: tuple[float, float, float]) -> Mesh:
        return box(size, dimmed("#ffffff00", shade), centre, bottom=False)

    half, edge = HALF_CRATE_M, HALF_CRATE_M - 0.03
    rows = tuple(zip(np.linspace(-0.147, 0.147, 4), (0.98, 0.9, 1.0, 0.93), strict=True))
    side = Mesh.join(
        [
            *(plank((0.01, 0.4, 0.084), shade, (half - 0.025, 0, z)) for z, shade in rows),
            *(plank((0.06, 0.38, 0.06), 0.82, (edge, 0, z)) for z in (-edge, edge)),
            plank((0.06, 0.06, CRATE_M), 0.76, (edge, edge, 0)),
            plank((0.016, 0.54, 0.055), 0.82, (half - 0.014, 0, 0)).turned("x", math.pi / 4),
        ]
    )
    lid = [plank((0.084, 0.4, 0.01), shade, (x, 0, half - 0.015)) for x, shade in rows]
    sides = [side.turned("z", i * math.pi / 2) for i in range(4)]
    return Mesh.join([*sides, *lid, box((0.44, 0.44, 0.45), "#4a3422")]).moved(0, 0, half)


def marker(colour: Colour) -> Mesh:
    ring = lathe([(0.43, 0), (0.37, 0)], 32, colour) + lathe([(0.06, 0), (0, 0)], 12, colour)
    return ring + lathe([(0.37, 0), (0.06, 0)], 32, f"{colour}48")


def plumb_line(colour: Colour) -> Mesh:
    """Dashed, and 1 m long."""
    return Mesh.join(bar((0, 0, z), (0, 0, z + 0.06), 0.012, colour) for z in np.arange(0, 1, 0.125))
