"""The binnacle and its instruments, in the frame `layout.DIALS`."""

import math
from dataclasses import dataclass

import numpy as np

from anywheel_renderer.geometry.arrays import Array
from anywheel_renderer.geometry.mesh import Mesh
from anywheel_renderer.geometry.shapes import fan
from anywheel_renderer.geometry.surfaces import Finish, points, rounded_outline, sheet, spun
from anywheel_renderer.geometry.transforms import rotation, translation
from anywheel_renderer.graphics.glyphs import Lettering
from anywheel_renderer.physics.spec import CarSpec
from anywheel_renderer.scenes.drive.car import finishes

RADIUS_M = 0.062
_APART_M = 0.08
_SWEEP = math.radians(250)


@dataclass(frozen=True)
class Dial:
    x: float
    step: int
    """Between numbers."""
    steps: int
    caption: str
    red_from: float = math.inf

    def angle(self, value: float) -> float:
        """Anticlockwise from straight up."""
        return _SWEEP * (0.5 - min(max(value / (self.step * self.steps), 0.0), 1.0))

    def needle_pose(self, value: float) -> Array:
        pose = rotation("z", self.angle(value))
        pose[0, 3] = self.x
        return pose


def speedometer(spec: CarSpec) -> Dial:
    """In km/h, reaching the speed at the redline in top gear."""
    turns = spec.engine.redline_rpm / (spec.gearbox.ratios[-1] * spec.gearbox.final_drive)
    top = turns * math.tau * spec.rear.radius_m * 0.06
    step = next((step for step in (10, 20, 30, 40, 50) if top <= 8 * step), 60)
    return Dial(_APART_M, step, min(max(math.ceil(top / step), 4), 8), "km/h")


def tachometer(spec: CarSpec) -> Dial:
    """In thousands of rpm."""
    red = spec.engine.redline_rpm / 1000
    step = 1 if red < 10 else 2
    return Dial(-_APART_M, step, math.floor(red / step + 1.2), "x1000", red)


def face(dial: Dial, fine: bool) -> Mesh:
    sides, minor = (48, 4) if fine else (20, 2)
    parts = [
        spun([(RADIUS_M + 0.004, 0), (RADIUS_M + 0.002, 0.006), (RADIUS_M, 0.001)], sides, finishes.SATIN),
        spun([(RADIUS_M, 0.001), (0, 0.001)], sides, Finish("#1b2230", (0, 1, 0)), [[1.0], [0.5]]),
    ]
    index = np.arange(dial.steps * minor + 1)
    angle = np.array([dial.angle(i * dial.step / minor) for i in index])[:, None]
    major = (index % minor == 0)[:, None]
    across = np.where(major, 0.001, 0.0006) * (-1, 1, 1, -1)
    out = RADIUS_M - 0.002 - np.where(major, 0.008, 0.0045) * (1, 1, 0, 0)
    cos, sin = np.cos(angle), np.sin(angle)
    parts.append(
        Mesh.quads(points(across * cos - out * sin, across * sin + out * cos, 0.003), *finishes.MARKING)
    )
    if math.isfinite(dial.red_from):
        red = np.linspace(dial.angle(dial.red_from), -_SWEEP / 2, 6)
        radius = RADIUS_M - np.array([[0.008], [0.002]])
        parts.append(sheet(points(-radius * np.sin(red), radius * np.cos(red), 0.002), finishes.WARNING))
    return Mesh.join(parts).moved(dial.x, 0, 0)


def numbers(dial: Dial, lettering: Lettering) -> Mesh:
    wide = dial.step >= 10
    radius, height = (0.0405, 0.0076) if wide else (0.043, 0.0105)
    parts = [lettering.mesh(dial.caption, 0.006, "#9aa6b8").moved(0, -0.04, 0)]
    for value in range(0, dial.step * dial.steps + 1, dial.step):
        angle = dial.angle(value)
        text = lettering.mesh(str(value), height, finishes.MARKING.colour)
        parts.append(text.moved(-radius * math.sin(angle), radius * math.cos(angle), 0))
    return Mesh.join(parts).moved(dial.x, 0, 0.003)


def gear_letter(gear: int, lettering: Lettering) -> Mesh:
    text = lettering.mesh({-1: "R", 0: "N"}.get(gear, str(gear)), 0.02, finishes.MARKER.colour, "display")
    return text.transformed(translation(0, 0.046, 0.002))


def needle() -> Mesh:
    outline = [
        (-0.002, -0.012, 0.006),
        (0.002, -0.012, 0.006),
        (0.0009, 0.055, 0.006),
        (-0.0009, 0.055, 0.006),
    ]
    cap = spun([(0.008, 0.004), (0.007, 0.009), (0, 0.01)], 12, finishes.FASCIA)
    return finishes.sheltered(Mesh.quads(outline, *finishes.WARNING) + cap)


def binnacle(fine: bool) -> Mesh:
    """A pod whose brow reaches toward the driver, and whose back sinks into the dashboard."""
    outline = rounded_outline(0.32, 0.152, 0.066, 8 if fine else 3)
    brow = points(0, 0, np.interp(outline[:, 1], (-0.076, 0.076), (0.012, 0.055)))
    lip, edge = outline + brow, outline * (1.05, 1.1, 1) + brow
    back = [np.add(outline * (k, k, 1), (0, y, z)) for k, y, z in ((0.75, 0.0, -0.3), (1.06, 0.008, -0.1))]
    return Mesh.join(
        [
            sheet(np.stack([*back, edge]), finishes.FASCIA),
            sheet(np.stack([edge, lip]), finishes.SATIN),
            sheet(np.stack([lip, outline]), finishes.GRIP),
            fan(outline[:-1], finishes.DISPLAY.colour).with_params(finishes.DISPLAY.params),
        ]
    )
