"""The seats and the driver, measured from the driver's eye."""

import numpy as np

from anywheel_renderer.geometry.arrays import smoothstep
from anywheel_renderer.geometry.mesh import Mesh
from anywheel_renderer.geometry.surfaces import Finish, pebble, pipe, points, sheet
from anywheel_renderer.scenes.drive.car import finishes, layout

_SUIT = Finish("#2f5fa8")
_HELMET = Finish("#ffffff", (0.8, 0.7, 0))
_RECLINE = -0.27


def seats(steps: int, bolsters: bool) -> Mesh:
    leather = finishes.LEATHER
    back = [
        pebble((0.12, 0.46, 0.62), leather, (0, 0, 0.28), steps),
        pebble((0.1, 0.22, 0.2), leather, (0.015, 0, 0.655), steps, 0.7),
    ]
    base = []
    if bolsters:
        back.append(pebble((0.05, 0.22, 0.5), finishes.SUEDE, (0.045, 0, 0.29), steps))
        base.append(pebble((0.54, 0.46, 0.16), leather, (0.14, 0, -0.77), steps))
        base.append(pebble((0.44, 0.22, 0.05), finishes.SUEDE, (0.16, 0, -0.705), steps))
        along = smoothstep(0, 1, smoothstep(0, 1, np.linspace(0, 1, 2 * steps)))
        girth = 0.055 * (4 * along * (1 - along)) ** 0.3
        for y in (-0.185, 0.185):
            back.append(pipe(points(0.055, y, along * 0.5), girth, 3 * steps, leather, (0, 1, 0)))
            base.append(pipe(points(along * 0.5 - 0.08, y, -0.7), girth, 3 * steps, leather))
    seat = Mesh.join([Mesh.join(back).turned("y", _RECLINE).moved(-0.11, 0, -0.72), *base])
    return seat + seat.moved(0, 2 * layout.MIDDLE_Y, 0)


def driver(fine: bool) -> Mesh:
    steps, sides = (5, 8) if fine else (2, 3)
    centre = (-0.06, 0, -0.035)
    around = np.linspace(-1.25, 1.25, 2 * steps + 1)
    up = np.linspace(-0.25, 0.35, 3)[:, None]
    visor = points(np.cos(up) * np.cos(around), np.cos(up) * np.sin(around), np.sin(up)) * (
        0.143,
        0.128,
        0.13,
    )
    parts = [
        pebble((0.27, 0.24, 0.25), _HELMET, centre, steps + (not fine), 1),
        sheet(visor + centre, finishes.GLOSS_BLACK),
        pebble((0.22, 0.42, 0.5), _SUIT, (-0.08, 0, -0.4), steps, 0.6),
    ]
    for side in (-1, 1):
        arm = [(-0.08, 0.17 * side, -0.23), (0.17, 0.23 * side, -0.35), (0.44, 0.18 * side, -0.26)]
        parts.append(pipe(arm, [0.055, 0.047, 0.035], sides, _SUIT))
    return Mesh.join(parts)
