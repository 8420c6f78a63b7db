"""What is fixed to the left half of the shell: lamps, grilles, diffuser, exhausts and spoiler."""

import math

import numpy as np

from anywheel_renderer.geometry.arrays import Array
from anywheel_renderer.geometry.mesh import Mesh
from anywheel_renderer.geometry.shapes import box, fan, loft
from anywheel_renderer.geometry.surfaces import Finish, points, sheet, spun
from anywheel_renderer.scenes.drive.car import finishes
from anywheel_renderer.scenes.drive.car.cabin import Cabin
from anywheel_renderer.scenes.drive.car.finishes import CARBON, GLOSS_BLACK, HOLLOW
from anywheel_renderer.scenes.drive.car.skin import Skin

_PLATE_V = 0.52


def _band(us: tuple[float, ...], low: float, high: float) -> list[tuple[float, float, float]]:
    return [(u, low, high) for u in us]


def tail_lamps(skin: Skin, cabin: Cabin) -> Mesh:
    """A bar from corner to corner that swells toward each end, and a third lamp in the rear window."""
    if skin.style.name == "coupe":
        bar = [*_band((0, 0.2), 0.825, 0.865), *_band((0.27, 0.38, 0.52), 0.735, 0.865), (0.66, 0.79, 0.865)]
        bar.append((0.76, 0.85, 0.865))
    else:
        bar = [
            *_band((0, 0.2, 0.3), 0.845, 0.87),
            *_band((0.33, 0.38, 0.52), 0.735, 0.87),
            (0.66, 0.76, 0.87),
        ]
    high = cabin.wall(np.array([[0], [0.35]]), (0.82, 0.9)) + np.array([-0.006, 0, 0.008])
    core = [(u, max(low, top - 0.055), top) for u, low, top in bar]
    lens = [(u, low, max(low, top - 0.055)) for u, low, top in bar]
    return Mesh.join(
        [
            skin.patch(lens, finishes.TAIL_LAMP, 2),
            skin.patch(core, finishes.TAIL_LAMP_CORE, 2),
            sheet(high, finishes.TAIL_LAMP),
        ]
    )


def reversing_lamps(skin: Skin) -> Mesh:
    return skin.patch(_band((0.09, 0.2), 0.725, 0.785), finishes.REVERSING_LAMP, 2)


def plate_centre(skin: Skin) -> Array:
    return np.asarray(skin.wall(0, _PLATE_V) - (0.022, 0, 0))


def tail(skin: Skin) -> Mesh:
    panel = [*_band((0, 0.2, 0.38, 0.52), 0.68, 0.91), (0.66, 0.72, 0.91), (0.82, 0.85, 0.9)]
    apron = [*_band((0, 0.2, 0.38), 0, 0.36), (0.52, 0, 0.32), (0.66, 0, 0.15), (0.76, 0, 0.1)]
    x, _, z = plate_centre(skin)
    parts = [
        skin.patch(panel, GLOSS_BLACK),
        skin.patch(apron, CARBON, rows=2),
        skin.patch([(0.4, 0.44, 0.46), (0.44, 0.44, 0.54), (0.52, 0.42, 0.56), (0.6, 0.4, 0.57)], HOLLOW),
        box((0.04, 0.21, 0.11), finishes.PLATE.colour, (x + 0.02, 0.105, z)).with_params(
            finishes.PLATE.params
        ),
    ]
    foot = skin.wall(0, 0)
    parts += [box((0.17, 0.016, 0.11), "#3c4048", (foot[0] - 0.02, y, foot[2] + 0.055)) for y in (0.08, 0.24)]
    sides = 16 if skin.fine else 7
    exhaust = spun([(0.047, -0.12), (0.05, 0.05), (0.038, 0.05)], sides, finishes.ALLOY)
    exhaust = (exhaust + spun([(0.039, 0.048), (0, 0.04)], sides, HOLLOW)).turned("y", -math.pi / 2)
    at = skin.wall(0.35, 0.19)
    offsets = (-0.055, 0.055) if skin.style.name == "coupe" else (0.0,)
    return Mesh.join([*parts, *(exhaust.moved(at[0], at[1] + y, at[2]) for y in offsets)])


def nose(skin: Skin) -> Mesh:
    low, high = (0.76, 0.97) if skin.style.name == "coupe" else (0.72, 0.92)
    housing = [(2.26, high - 0.03, high), (2.38, low + 0.04, high), (2.5, low, high), (2.66, low, low + 0.07)]
    lamp = [(u, a + 0.3 * (b - a), b - 0.2 * (b - a)) for u, a, b in housing]
    lamp[0], lamp[-1] = (2.31, high - 0.045, high - 0.025), (2.62, low + 0.03, low + 0.07)
    mouth = [(2.64, 0.1, 0.14), (2.72, 0.1, 0.52), *_band((2.82, 3), 0.1, 0.55)]
    parts = [
        skin.patch(housing, GLOSS_BLACK, rows=2),
        skin.patch(lamp, finishes.HEAD_LAMP, 2),
        skin.patch(mouth, HOLLOW, rows=2),
        skin.patch([(2.38, 0.14, 0.55), (2.5, 0.14, 0.48), (2.58, 0.14, 0.2)], HOLLOW, rows=2),
        *(skin.patch(_band((2.72, 2.82, 3), v, v + 0.025), finishes.STEEL, 2) for v in (0.24, 0.38)),
    ]
    if skin.style.name == "hatch":
        parts.append(skin.patch([(2.64, low, low + 0.08), *_band((2.82, 3), low - 0.02, 0.84)], GLOSS_BLACK))
    else:
        parts.append(skin.deck_patch([(1.3, 0.3, 0.44), (1.45, 0.26, 0.4), (1.6, 0.25, 0.28)], CARBON))
    u = np.linspace(2.3, 3, 15 if skin.fine else 6)[:, None]
    lip = skin.wall(u, (0, 0, 0.07)) + np.array([[0.03, 0, -0.012], [0.04, 0, 0.01], [0, 0, 0]])
    return Mesh.join([*parts, sheet(lip * (1, 1.012, 1), CARBON)])


def flank(skin: Skin, from_x: float, to_x: float) -> Mesh:
    """Skirt, intake and door, between the arches."""
    back, front = skin.u_at([from_x, to_x])

    def along(*rows: tuple[float, float, float]) -> list[tuple[float, float, float]]:
        return [(back + (front - back) * share, low, high) for share, low, high in rows]

    parts = [
        skin.patch(along((0, 0, 0.17), (0.3, 0, 0.1), (0.65, 0, 0.09), (1, 0, 0.11)), CARBON, 2),
        skin.patch(along((0.27, 0.78, 0.81), (0.36, 0.78, 0.81)), GLOSS_BLACK),
    ]
    if skin.style.name == "coupe":
        parts.append(skin.patch(along((0.05, 0.3, 0.7), (0.11, 0.36, 0.68), (0.2, 0.63, 0.65)), HOLLOW))
    if skin.fine:
        lines = [along((at, 0.1, 0.99), (at + 0.004, 0.1, 0.99)) for at in (0.23, 0.9)]
        parts += [skin.patch(line, finishes.SHUT_LINE, rows=4) for line in lines]
    return Mesh.join(parts)


def _blade(y: Array, x: Array, z: Array, chord: float, finish: Finish) -> Mesh:
    """An aerofoil whose leading edge runs through x, y and z."""
    section = [(0, 0), (-0.25, 0.075), (-1, 0.14), (-1, 0.09), (-0.3, -0.05), (0, 0)]
    along, up = np.transpose(section) * chord
    return sheet(points(x[:, None] + along, y[:, None], z[:, None] + up), finish).inside_out()


def _end_plate(x: float, y: float, z: float) -> Mesh:
    along, up = np.transpose([(0.03, -0.005), (-0.08, -0.04), (-0.25, -0.03), (-0.29, 0.065), (-0.1, 0.04)])
    inner, outer = (points(x + along, y + side, z + up) for side in (-0.006, 0.006))
    colour, params = GLOSS_BLACK
    return Mesh.join(
        [loft([inner, outer], colour), fan(outer, colour), fan(inner[::-1], colour)]
    ).with_params(params)


def spoiler(skin: Skin, cabin: Cabin) -> Mesh:
    share = np.linspace(0, 1, 9 if skin.fine else 4)

    if skin.style.name == "hatch":
        y = 0.54 * share
        x = skin.style.cabin_head[0][0] + 0.06 + 0.07 * share**2
        z = cabin.roof(x, y) - 0.012
        blade = _blade(y, x, z, 0.27, GLOSS_BLACK)
        return blade + _end_plate(x[-1], y[-1], z[-1] - 0.015)
    y, x, z = 0.76 * share, -1.93 + 0.07 * share**2, 1.05 - 0.015 * share**2
    post = points([[-1.84, -1.9, -1.98, -1.9, -1.84]], 0.42 + np.array([0, 0.014, 0, -0.014, 0]), 0.9)
    return Mesh.join(
        [
            _blade(y, x, z, 0.25, GLOSS_BLACK),
            sheet(np.concatenate([post, np.add(post, (-0.1, 0, 0.15))]), CARBON),
            _end_plate(x[-1], y[-1], z[-1]),
        ]
    )
