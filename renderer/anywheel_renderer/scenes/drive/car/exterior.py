"""The car as others see it, stretched from its style's size to its own."""

import math
import struct

import numpy as np

from anywheel_renderer.geometry.arrays import Array, Vec3
from anywheel_renderer.geometry.mesh import Mesh
from anywheel_renderer.geometry.surfaces import both_sides
from anywheel_renderer.graphics.models import Item, Material, Model
from anywheel_renderer.graphics.stage import Stage
from anywheel_renderer.physics.axle import AxleSpec
from anywheel_renderer.physics.spec import CarSpec
from anywheel_renderer.physics.state import CarState
from anywheel_renderer.scenes.drive.car import finishes, layout, trim
from anywheel_renderer.scenes.drive.car.body import Arch, shell
from anywheel_renderer.scenes.drive.car.cabin import Cabin
from anywheel_renderer.scenes.drive.car.cockpit import plain_tub
from anywheel_renderer.scenes.drive.car.mirrors import door_mirror
from anywheel_renderer.scenes.drive.car.seats import driver, seats
from anywheel_renderer.scenes.drive.car.skin import Skin
from anywheel_renderer.scenes.drive.car.steering_wheel import plain_steering_wheel
from anywheel_renderer.scenes.drive.car.styles import STYLES
from anywheel_renderer.scenes.drive.car.wheels import wheel

_ARCH_GAP_M = 0.04
_LAMP_ON, _TAIL_LAMP_IDLE = 2.6, 0.9
_JOINTS = struct.Struct("24f")  # as in item.glsl


def stretch(spec: CarSpec) -> Vec3:
    length, width, height = STYLES[spec.body.style].size
    return spec.body.length_m / length, spec.body.width_m / width, spec.body.height_m / height


def _arch(spec: CarSpec, axle: AxleSpec, x: float) -> Arch:
    along, across, up = stretch(spec)
    radius = axle.radius_m + _ARCH_GAP_M
    inner_y = max(axle.track_m / 2 - axle.width_m / 2 - 0.08, 0.1)
    return Arch(x / along, axle.radius_m / up, radius / along, radius / up, inner_y / across)


def bodywork(spec: CarSpec, skin: Skin, cabin: Cabin) -> Mesh:
    rear, front = _arch(spec, spec.rear, -spec.wheelbase_m / 2), _arch(spec, spec.front, spec.wheelbase_m / 2)
    housing, glass = door_mirror(cabin, skin.fine)
    left = [
        shell(skin, cabin, (rear, front)),
        cabin.frame(),
        cabin.lining(finishes.HOLLOW),
        trim.tail(skin),
        trim.nose(skin),
        trim.flank(skin, rear.x + rear.half_length + 0.005, front.x - front.half_length - 0.005),
        trim.spoiler(skin, cabin),
        housing,
    ]
    if skin.fine:
        left.append(cabin.seals(0.008, finishes.GLOSS_BLACK))
    eye = skin.style.eye
    within = [
        plain_tub(cabin, eye),
        seats(3 if skin.fine else 2, bolsters=False),
        driver(skin.fine),
        plain_steering_wheel().transformed(layout.WHEEL),
    ]
    return Mesh.join(
        [
            both_sides(Mesh.join(left)),
            glass.painted("#9db4c8").with_params((1, 0.3, 0)),
            finishes.sheltered(Mesh.join(within)).moved(*eye),
        ]
    ).scaled(*stretch(spec))


def silhouette(spec: CarSpec) -> Mesh:
    """The outside alone, with its wheels at rest, in one mesh."""
    skin = Skin(STYLES[spec.body.style], fine=False)
    cabin, axles = Cabin(skin), ((spec.rear, -spec.wheelbase_m / 2), (spec.front, spec.wheelbase_m / 2))
    arches = [_arch(spec, axle, x) for axle, x in axles]
    left = Mesh.join([shell(skin, cabin, arches), cabin.frame(), cabin.glass(), trim.spoiler(skin, cabin)])
    wheels = Mesh.join(wheel(axle, False).moved(x, axle.track_m / 2, axle.radius_m) for axle, x in axles)
    return both_sides(left.scaled(*stretch(spec)) + wheels)


class Exterior:
    def __init__(self, stage: Stage, spec: CarSpec, skin: Skin) -> None:
        gpu, cabin, size = stage.gpu, Cabin(skin), stretch(spec)

        front, rear = (wheel(axle, skin.fine) for axle in (spec.front, spec.rear))
        lamps = [
            both_sides(it).scaled(*size) for it in (trim.tail_lamps(skin, cabin), trim.reversing_lamps(skin))
        ]
        parts = [bodywork(spec, skin, cabin), front, front, rear, rear, *lamps]
        numbers = np.arange(len(parts)).repeat([len(part) for part in parts])
        self._solid = Model(gpu, Mesh.join(parts), Material.CAR, parts=numbers)
        self._glass = Model(gpu, both_sides(cabin.glass()).scaled(*size), Material.GLASS)
        text = stage.lettering.mesh("ANYWHEEL", 0.052, "#1c2230").turned("x", math.pi / 2)
        text = text.turned("z", -math.pi / 2).moved(*np.add(trim.plate_centre(skin), (-0.002, 0, 0)))
        self._plate = Model(gpu, text.scaled(*size), Material.LETTERS)
        # The springs travel further than the arches allow. A tyre that sinks into the road for a moment
        # shows less than one that comes through the wing.
        self._highest_z = [
            axle.radius_m + _ARCH_GAP_M for axle in (spec.front, spec.front, spec.rear, spec.rear)
        ]

    def items(self, to_world: Array, state: CarState, paint: Vec3) -> list[Item]:
        """Only the first casts a shadow."""
        joints: list[float] = []
        for it, highest_z in zip(state.wheels, self._highest_z, strict=True):
            x, y, z = it.centre
            joints += x, y, min(z, highest_z), it.spin % math.tau
        joints += [it.steer for it in state.wheels]
        joints += (
            _LAMP_ON if state.braking else _TAIL_LAMP_IDLE,
            _LAMP_ON if state.gear < 0 else 0.0,
            0.0,
            0.0,
        )
        return [
            Item(self._solid, to_world, paint, joints=_JOINTS.pack(*joints)),
            Item(self._plate, to_world),
            Item(self._glass, to_world),
        ]
