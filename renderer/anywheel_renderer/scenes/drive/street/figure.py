"""The one mesh from which every person is drawn. It faces +x, and `person.glsl` bends and dresses it."""

from collections.abc import Sequence
from enum import IntEnum

import numpy as np

from anywheel_renderer.geometry.mesh import Mesh
from anywheel_renderer.geometry.shapes import fan, loft


class Bone(IntEnum):
    TRUNK = 0
    HEAD = 1
    THIGH = 2
    SHIN = 3
    UPPER_ARM = 4
    FOREARM = 5


class Cloth(IntEnum):
    """Which of a person's colours a part takes."""

    SKIN = 0
    HAIR = 1
    TOP = 2
    SLEEVE = 3
    BOTTOM = 4
    THIGH = 5
    SHIN = 6
    DARK = 7
    ACCENT = 8


class Extra(IntEnum):
    """A part that only some have, as a bit of their `extras`."""

    NONE = 0
    LONG_HAIR = 1
    SKIRT = 2
    RUCKSACK = 4
    UMBRELLA = 8
    SHORT_SLEEVES = 16
    SHORTS = 32


Ring = tuple[float, float, float, float]
"""Its height, its half depth and half width, and how far forward its middle is."""


def _part(
    rings: Sequence[Ring],
    sides: int,
    bone: Bone,
    cloth: Cloth,
    extra: Extra = Extra.NONE,
    *,
    left_m: float = 0.0,
    tilt: float = 0.0,
) -> Mesh:
    """The rings go upward. With `tilt`, the first is higher in front."""
    z, depth, width, ahead = np.array(rings).T[:, :, None]
    angle = (np.arange(sides) + 0.5) * 2 * np.pi / sides
    z = z + np.outer(np.arange(len(rings)) == 0, tilt * np.cos(angle))
    points = np.stack([ahead + depth * np.cos(angle), left_m + width * np.sin(angle), z], axis=-1)
    return loft(points, "#ffffff").smoothed(100).with_params((bone, cloth, extra))


def _limbs() -> Mesh:
    """Those on the left."""
    leg_m, arm_m = 0.088, 0.222
    thigh = [(0.48, 0.066, 0.062, 0.005), (0.95, 0.098, 0.092, 0)]
    shin = [(0.07, 0.046, 0.042, -0.01), (0.53, 0.066, 0.06, 0)]
    shoe = [(0.0, 0.17, 0.068, 0.045), (0.1, 0.075, 0.055, 0), (0.1, 0, 0, 0)]
    upper_arm = [(1.13, 0.048, 0.044, 0), (1.395, 0.066, 0.056, 0), (1.42, 0, 0, 0)]
    forearm = [(0.89, 0.038, 0.034, 0), (1.17, 0.05, 0.046, 0)]
    hand = [(0.77, 0, 0, 0.005), (0.84, 0.052, 0.036, 0.005), (0.91, 0.028, 0.026, 0)]
    return Mesh.join(
        [
            _part(thigh, 5, Bone.THIGH, Cloth.THIGH, left_m=leg_m),
            _part(shin, 5, Bone.SHIN, Cloth.SHIN, left_m=leg_m),
            _part(shoe, 4, Bone.SHIN, Cloth.DARK, left_m=leg_m),
            _part(upper_arm, 4, Bone.UPPER_ARM, Cloth.TOP, left_m=arm_m - 0.015),
            _part(forearm, 4, Bone.FOREARM, Cloth.SLEEVE, left_m=arm_m),
            _part(hand, 3, Bone.FOREARM, Cloth.SKIN, left_m=arm_m),
        ]
    )


def _head() -> Mesh:
    face = [
        (1.46, 0.05, 0.05, 0),
        (1.535, 0.07, 0.06, 0.02),
        (1.6, 0.108, 0.092, 0.012),
        (1.71, 0.1, 0.088, 0.01),
    ]
    hair = [(1.635, 0.124, 0.105, 0), (1.748, 0.098, 0.086, 0.005), (1.772, 0, 0, 0)]
    long_hair = [(1.38, 0.035, 0.09, -0.115), (1.53, 0.075, 0.118, -0.065), (1.69, 0.08, 0.1, -0.035)]
    eye = fan(
        [(0.107, y, z) for y, z in ((0.024, 1.632), (0.044, 1.632), (0.044, 1.655), (0.024, 1.655))],
        "#ffffff",
    )
    return Mesh.join(
        [
            _part(face, 6, Bone.HEAD, Cloth.SKIN),
            _part(hair, 6, Bone.HEAD, Cloth.HAIR, tilt=0.07),
            _part(long_hair, 5, Bone.HEAD, Cloth.HAIR, Extra.LONG_HAIR),
            eye.with_params((Bone.HEAD, Cloth.DARK, Extra.NONE)).mirrored(),
        ]
    )


def _umbrella() -> Mesh:
    canopy = _part([(1.86, 0.52, 0.52, 0.1), (2.08, 0, 0, 0.1)], 8, Bone.TRUNK, Cloth.ACCENT, Extra.UMBRELLA)
    stick = _part(
        [(1.2, 0.012, 0.012, 0.32), (2.05, 0.012, 0.012, 0.1)], 3, Bone.TRUNK, Cloth.DARK, Extra.UMBRELLA
    )
    return (canopy + canopy.inside_out() + stick).moved(0, -0.19, 0)


def figure() -> Mesh:
    """1.77 m tall. Its params are a `Bone`, a `Cloth` and an `Extra`."""
    hips = [(0.84, 0.1, 0.17, 0), (1.0, 0.112, 0.168, 0)]
    chest = [
        (0.94, 0.128, 0.188, 0),
        (1.13, 0.115, 0.16, 0.005),
        (1.41, 0.128, 0.215, 0),
        (1.49, 0.04, 0.05, 0),
    ]
    skirt = [(0.56, 0.25, 0.25, 0.01), (0.98, 0.125, 0.183, 0)]
    rucksack = [
        (1.02, 0, 0, -0.16),
        (1.03, 0.11, 0.19, -0.18),
        (1.39, 0.08, 0.16, -0.16),
        (1.42, 0, 0, -0.13),
    ]
    return Mesh.join(
        [
            _part(hips, 6, Bone.TRUNK, Cloth.BOTTOM),
            _part(chest, 6, Bone.TRUNK, Cloth.TOP),
            _part(skirt, 6, Bone.TRUNK, Cloth.BOTTOM, Extra.SKIRT),
            _part(rucksack, 4, Bone.TRUNK, Cloth.ACCENT, Extra.RUCKSACK),
            _head(),
            _limbs().mirrored(),
            _umbrella(),
        ]
    )
