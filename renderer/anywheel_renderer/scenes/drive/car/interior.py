"""The car as its driver sees it, measured from the eye.

People come in one size, so this is never stretched: every car of a style has the same cockpit.
"""

import math

import moderngl
import numpy as np

from anywheel_renderer.geometry.arrays import Array, Vec3
from anywheel_renderer.geometry.mesh import Mesh
from anywheel_renderer.geometry.surfaces import both_sides, pipe
from anywheel_renderer.geometry.transforms import rotation
from anywheel_renderer.graphics.models import Item, Material, Model
from anywheel_renderer.graphics.stage import Stage
from anywheel_renderer.physics.spec import CarSpec
from anywheel_renderer.physics.state import CarState
from anywheel_renderer.scenes.drive.car import cockpit, dials, finishes, layout, mirrors, trim
from anywheel_renderer.scenes.drive.car.body import deck
from anywheel_renderer.scenes.drive.car.cabin import Cabin
from anywheel_renderer.scenes.drive.car.seats import seats
from anywheel_renderer.scenes.drive.car.skin import Skin
from anywheel_renderer.scenes.drive.car.steering_wheel import steering_wheel


def _surroundings(skin: Skin, cabin: Cabin) -> tuple[Mesh, Mesh]:
    """What is built on the body's own shape, and the glass of the door mirrors."""
    housing, glass = mirrors.door_mirror(cabin, skin.fine)
    overhead = [cabin.lining(finishes.LINING), cabin.seals(0.007, finishes.GRIP)]
    t = np.linspace(-0.05, 1, 12 if skin.fine else 4)
    radius = np.interp(t, (0.8, 1), (0.022, 0))
    for c in (3.5, 5.5):
        overhead.append(pipe(cabin.wall(c, t), radius, 12 if skin.fine else 4, finishes.LINING, (0, 1, 0)))
    left = [deck(skin, cabin), housing, finishes.sheltered(Mesh.join(overhead))]
    if skin.style.name == "coupe" and skin.fine:
        left.append(trim.spoiler(skin, cabin))
    x, y, z = skin.style.eye
    return both_sides(Mesh.join(left)).moved(-x, -y, -z), glass.moved(-x, -y, -z)


class Interior:
    def __init__(self, stage: Stage, spec: CarSpec, skin: Skin, mirror: moderngl.Texture) -> None:
        gpu, fine, eye = stage.gpu, skin.fine, skin.style.eye
        cabin = Cabin(skin, airy=True)
        self._speedometer, self._tachometer = pair = dials.speedometer(spec), dials.tachometer(spec)
        surroundings, door_glass = _surroundings(skin, cabin)
        housing, glass = mirrors.rear_view(fine)
        instruments = Mesh.join([dials.binnacle(fine), *(dials.face(dial, fine) for dial in pair)])
        # Near things come first, so that what they hide fails the depth test and is never shaded.
        furniture = [
            instruments.transformed(layout.DIALS),
            housing.transformed(layout.MIRROR),
            cockpit.fittings(fine),
            cockpit.dashboard(cabin, eye),
            seats(4 if fine else 2, bolsters=True),
            cockpit.doors(cabin, eye, 4 if fine else 1),
            cockpit.overhead(cabin, eye, 4 if fine else 1),
            cockpit.tub(cabin, eye),
        ]
        self._cockpit = Model(
            gpu, finishes.sheltered(Mesh.join(furniture)) + surroundings, casts_shadow=False
        )
        self._wheel = Model(gpu, steering_wheel(fine), casts_shadow=False)
        self._needle = Model(gpu, dials.needle(), casts_shadow=False)
        glass = glass.transformed(layout.MIRROR) + door_glass
        self._mirrors = Model(gpu, glass, Material.PICTURE, texture=mirror)
        numbers = Mesh.join(dials.numbers(dial, stage.lettering) for dial in pair)
        self._numbers = Model(gpu, numbers, Material.LETTERS)
        self._gears = {
            gear: Model(gpu, dials.gear_letter(gear, stage.lettering), Material.LETTERS)
            for gear in range(-1, len(spec.gearbox.ratios) + 1)
        }

    def items(self, from_eye: Array, state: CarState, paint: Vec3, wheel_deg: float) -> list[Item]:
        panel, turn = from_eye.dot(layout.DIALS), rotation("z", -math.radians(wheel_deg))
        return [
            Item(self._wheel, from_eye.dot(layout.WHEEL).dot(turn), paint),
            Item(self._needle, panel.dot(self._speedometer.needle_pose(abs(state.speed_mps) * 3.6))),
            Item(self._needle, panel.dot(self._tachometer.needle_pose(state.rpm / 1000))),
            Item(self._mirrors, from_eye),
            Item(self._cockpit, from_eye, paint),
            Item(self._numbers, panel),
            Item(self._gears[state.gear], panel),
        ]
