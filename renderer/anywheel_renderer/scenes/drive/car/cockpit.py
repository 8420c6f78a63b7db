"""The tub, the dashboard and the console, measured from the driver's eye."""

import math

import numpy as np

from anywheel_renderer.geometry.arrays import Array, Vec3
from anywheel_renderer.geometry.mesh import Mesh
from anywheel_renderer.geometry.shapes import box, fan
from anywheel_renderer.geometry.surfaces import (
    Finish,
    both_sides,
    facing,
    pebble,
    pipe,
    points,
    rounded_outline,
    sheet,
    spun,
)
from anywheel_renderer.scenes.drive.car import finishes, layout
from anywheel_renderer.scenes.drive.car.cabin import Cabin
from anywheel_renderer.scenes.drive.car.finishes import CARPET, FASCIA, GRIP, LEATHER, SATIN, SUEDE
from anywheel_renderer.scenes.drive.car.layout import FASCIA_X, FLOOR_Z, MIDDLE_Y


def _foot(cabin: Cabin, eye: Vec3, c: Array) -> Array:
    """The foot of the windows. Here and in the halves built on it, y is from the middle of the car."""
    return np.asarray(cabin.foot(c) - (eye[0], 0, eye[2]))


def _whole(halves: list[Mesh]) -> Mesh:
    return both_sides(Mesh.join(halves)).moved(0, MIDDLE_Y, 0)


def plain_tub(cabin: Cabin, eye: Vec3) -> Mesh:
    """As much as shows through the windows from outside."""
    foot = _foot(cabin, eye, cabin.columns)
    x, y, z = foot.T
    x = np.clip(x, layout.BULKHEAD_X, FASCIA_X)
    rings = [
        np.add(foot, (0, 0, 0.008)),
        points(x, y * 0.94, z + 0.01),
        points(x, y * 0.75, -0.7),
        points(x, 0, -0.7),
    ]
    return _whole([sheet(np.stack(rings, axis=1), SUEDE, shade=(1, 1, 0.5, 0.5))])


def tub(cabin: Cabin, eye: Vec3) -> Mesh:
    """Door cards, parcel shelf, bulkhead and floor, as one closed skin hung from the foot of the windows."""
    foot = _foot(cabin, eye, cabin.columns)
    x, y, z = foot.T
    x = np.maximum(x, layout.BULKHEAD_X)

    def ring(width: float, height: Array | float) -> Array:
        return points(x, y * width, height)

    def band(finish: Finish, shade: tuple[float, ...], *rings: Array) -> Mesh:
        return sheet(np.stack(rings, axis=1), finish, shade=shade)

    top, waist, stripe, knee = (
        ring(0.94, z + 0.004),
        ring(0.915, z - 0.085),
        ring(0.915, z - 0.1),
        ring(0.93, -0.6),
    )
    return _whole(
        [
            band(FASCIA, (0.8, 1, 1, 0.9), np.add(foot, (0, 0, 0.008)), top, ring(0.915, z - 0.025), waist),
            band(finishes.PAINT, (1, 1), waist, stripe),
            band(LEATHER, (0.75, 1, 0.85), stripe, ring(0.945, -0.47), knee),
            band(SUEDE, (1, 0.7), knee, ring(0.9, FLOOR_Z)),
            band(CARPET, (0.7, 1), ring(0.9, FLOOR_Z), ring(0, FLOOR_Z)),
        ]
    )


def _plaque(width: float, height: float, proud: float, finish: Finish, steps: int) -> Mesh:
    """A round-cornered slab that stands out of the xy plane."""
    outline = rounded_outline(width, height, 0.3 * height, steps)
    face = np.add(outline, (0, 0, proud))
    wall = sheet(np.stack([np.add(outline * 1.05, (0, 0, -0.025)), face]), finish, shade=0.75)
    return wall + fan(face[:-1], finish.colour).with_params(finish.params)


def overhead(cabin: Cabin, eye: Vec3, steps: int) -> Mesh:
    """Sun visors and reading lamps, flat against the roof."""

    def hung(part: Mesh, x: float, y: float) -> Mesh:
        def height(ahead: float, left: float) -> float:
            return float(cabin.roof(np.array(eye[0] + x + ahead), np.array(y + left)))

        slope_x, slope_y = (height(0.05, 0) - height(0, 0)) / 0.05, (height(0, 0.05) - height(0, 0)) / 0.05
        part = part.turned("z", math.pi / 2).turned("x", math.pi + slope_y).turned("y", -slope_x)
        return part.moved(x, y, height(0, 0) - eye[2] - 0.01)

    visor = hung(_plaque(0.34, 0.14, 0.018, SUEDE, steps), 0.3, 0.32)
    lamp = _plaque(0.05, 0.05, 0.016, finishes.MARKING, steps).moved(0.035, 0, 0)
    lamps = _plaque(0.16, 0.12, 0.012, GRIP, steps) + lamp + lamp.moved(-0.07, 0, 0)
    return _whole([visor]) + hung(lamps, 0.26, 0).moved(0, MIDDLE_Y, 0)


def doors(cabin: Cabin, eye: Vec3, steps: int) -> Mesh:
    y = _foot(cabin, eye, np.array(4.5))[1] * 0.93
    recess = _plaque(0.15, 0.05, 0.008, GRIP, steps)
    lever = _plaque(0.11, 0.016, 0.02, SATIN, steps)
    speaker = spun([(0.075, -0.03), (0.07, 0.02), (0.062, 0.02)], 4 + 4 * steps, SATIN)
    speaker += spun([(0.062, 0.02), (0, 0.025)], 4 + 4 * steps, GRIP)
    return _whole(
        [
            pebble((0.6, 0.13, 0.065), FASCIA, (0.1, y, -0.54), max(steps, 2)),
            *(part.turned("x", math.pi / 2).moved(0.44, y, -0.43) for part in (recess, lever)),
            speaker.turned("x", math.pi / 2).moved(0.55, y - 0.01, -0.69),
        ]
    )


def dashboard(cabin: Cabin, eye: Vec3) -> Mesh:
    cowl = _foot(cabin, eye, cabin.columns[cabin.columns >= 5])
    cowl = np.concatenate([_foot(cabin, eye, np.array([4.7])), cowl])
    y = np.minimum.accumulate(cowl[:, 1])
    # The ends sweep back and down into the doors.
    end = np.clip((y - 0.55) / 0.19, 0, 1) ** 2

    def row(x: float, z: float) -> Array:
        return points(FASCIA_X + x - 0.03 * end, y, z - 0.022 * end)

    def band(finish: Finish, shade: tuple[float, ...], *rows: Array) -> Mesh:
        return sheet(np.stack(rows), finish, shade=np.array(shade)[:, None]).inside_out()

    crest = row(0.12, -0.238)
    crest[:, 0] = np.minimum(crest[:, 0], cowl[:, 0])
    brow, recess, stripe, belly = (
        row(-0.012, -0.285),
        row(0.012, -0.29),
        row(0.008, -0.365),
        row(-0.012, -0.378),
    )
    under = row(0.14, -0.55)
    top = [np.add(cowl, (0, 0, 0.01)), crest, row(0.02, -0.25), row(-0.012, -0.268), brow]
    return _whole(
        [
            band(FASCIA, (0.72, 0.95, 1, 1, 0.9), *top),
            band(GRIP, (0.6, 0.7, 1), brow, recess, stripe),
            band(finishes.PAINT, (1, 1), stripe, belly),
            band(LEATHER, (1, 1, 0.85, 0.55), belly, row(-0.035, -0.41), row(0, -0.49), under),
            band(CARPET, (0.6, 0.5), under, row(0.6, -0.55)),
        ]
    )


def _vent(y: float, fine: bool) -> Mesh:
    sides = 24 if fine else 8
    parts = [
        spun([(0.036, -0.03), (0.035, 0.012), (0.029, 0.012)], sides, SATIN),
        spun([(0.029, 0.012), (0, 0.002)], sides, finishes.HOLLOW),
    ]
    for at, half in ((-0.014, 0.024), (0, 0.029), (0.014, 0.024)):
        corners = points(np.array([-1, 1, 1, -1]) * half, at + np.array([-1, -1, 1, 1]) * 0.002, 0.012)
        parts.append(Mesh.quads(corners, *finishes.STEEL))
    return (
        Mesh.join(parts).turned("z", math.pi / 2).turned("y", -math.pi / 2).moved(FASCIA_X - 0.008, y, -0.33)
    )


def fittings(fine: bool) -> Mesh:
    """Vents, display, steering column, console and pedals."""
    steps = 5 if fine else 2
    width, height = layout.SCREEN_SIZE_M
    glass = rounded_outline(width + 0.012, height + 0.012, 0.008, steps)
    edge = rounded_outline(width + 0.022, height + 0.022, 0.013, steps)
    back = [np.add(edge * k, (0, 0, z)) for k, z in ((0.5, -0.13), (1, -0.015))]
    screen = [
        sheet(np.stack([*back, edge]), GRIP),
        sheet(np.stack([edge, glass]), SATIN),
        fan(glass[:-1], finishes.DISPLAY.colour).with_params(finishes.DISPLAY.params),
    ]
    column = [spun([(0.055, -0.36), (0.045, -0.1), (0.03, -0.03)], 4 * steps, GRIP).moved(0, -0.012, 0)]
    for side in (-1, 1):
        stalk = [(0.03 * side, 0, -0.1), (0.14 * side, 0.01, -0.075), (0.143 * side, 0.01, -0.075)]
        column.append(pipe(stalk, [0.006, 0.009, 0], 2 * steps, GRIP))
    pedals = [
        box((0.015, w, h), SATIN.colour).turned("y", 0.5).moved(0.98, y, FLOOR_Z + 0.14)
        for y, w, h in ((0.17, 0.07, 0.2), (0.01, 0.1, 0.08), (-0.13, 0.05, 0.16))
    ]
    arms = [box((0.015, 0.015, 0.2), GRIP.colour, (1.02, y, FLOOR_Z + 0.25)) for y in (0.01, -0.13)]
    return Mesh.join(
        [
            Mesh.join(screen).transformed(layout.SCREEN),
            Mesh.join(column).transformed(layout.WHEEL),
            *(_vent(MIDDLE_Y + y, fine) for y in (0.63, -0.36, -0.63)),
            _console(steps),
            *pedals,
            *arms,
        ]
    )


def _console(steps: int) -> Mesh:
    x = np.array([[layout.BULKHEAD_X], [0.35], [0.55], [0.68], [FASCIA_X]])
    z = np.array([[-0.6], [-0.6], [-0.55], [-0.46], [-0.38]])
    top = sheet(points(x, (0.075, -0.075), z), GRIP)
    beading = sheet(points(x, (0.095, 0.075), z - (0.012, 0)), SATIN)
    wall = points(np.append(x, 1.3)[:, None], (0.11, 0.095), np.append(z, -0.38)[:, None] - 0.012)
    wall[:, 0, 2] = FLOOR_Z
    side = facing(sheet(wall, LEATHER, shade=(0.55, 0.95)), (0, 1, 0))
    knob = spun([(0.017, -0.01), (0.015, 0.018), (0, 0.018)], 4 * steps, SATIN).turned("y", -0.9)
    parts = [
        top,
        both_sides(beading + side),
        pebble((0.4, 0.16, 0.08), LEATHER, (-0.1, 0, -0.58), steps),
        pipe(
            [(0.36, 0, -0.6), (0.35, 0, -0.57), (0.34, 0, -0.52)], [0.04, 0.012, 0.008], 8, SUEDE, (0, 1, 0)
        ),
        pebble((0.055, 0.045, 0.05), SATIN, (0.338, 0, -0.505), steps, 0.9),
        *(knob.moved(0.705, y, -0.428) for y in (-0.046, 0, 0.046)),
    ]
    return Mesh.join(parts).moved(0, MIDDLE_Y, 0)
