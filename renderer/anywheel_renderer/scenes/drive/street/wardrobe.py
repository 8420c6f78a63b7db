"""What people look like. A person's id picks a row of `LOOKS`."""

from collections.abc import Sequence

import numpy as np

from anywheel_renderer.geometry.arrays import Array
from anywheel_renderer.geometry.mesh import rgba
from anywheel_renderer.scenes.drive.street.figure import Extra

FIGURE = np.dtype(
    [
        *((name, "f4", 4) for name in ("place", "gait", "build")),
        *((name, "u1", 4) for name in ("skin", "hair", "top", "bottom", "accent")),
    ]
)
"""`person.glsl` says what each field means."""

_SKINS = "f6d3bb eec0a0 e0ac85 c98f66 a96f4b 875438 60392a"
_HAIRS = "17151a 2a1e19 43291b 6b4426 a8793f d6b36a 93421f b9b7b4"
_DARK_HAIRS = 3
_TOPS = "d8433b 2f6fc0 f0c13a 3f9a62 eeeae0 22304d e9803a 8a58b0 e58aa8 38a9b5 7a2a36 8b9099 b9976a 5a6b3c"
_BOTTOMS = "2d4470 1d222e 46648f 555a63 b5a37f 5b4132 27344f 6d2f3c"
_CHILDREN = 0.14
_SHARES = {
    Extra.LONG_HAIR: 0.45,
    Extra.RUCKSACK: 0.2,
    Extra.UMBRELLA: 0.6,
    Extra.SHORT_SLEEVES: 0.35,
    Extra.SHORTS: 0.12,
}


def _colours(names: str) -> Sequence[Array]:
    return [rgba(f"#{name}") for name in names.split()]


def _looks(count: int) -> Array:
    random, looks = np.random.default_rng(17), np.zeros(count, FIGURE)
    for part, names in (("top", _TOPS), ("bottom", _BOTTOMS), ("accent", _TOPS)):
        looks[part] = random.choice(_colours(names), count)
    skins = random.integers(len(_colours(_SKINS)), size=count)
    child = random.random(count) < _CHILDREN
    hairs = random.integers(np.where(skins > 2, _DARK_HAIRS, len(_colours(_HAIRS)) - child))
    looks["skin"], looks["hair"] = np.take(_colours(_SKINS), skins, 0), np.take(_colours(_HAIRS), hairs, 0)
    extras = sum(extra * (random.random(count) < share) for extra, share in _SHARES.items())
    long_hair = np.bitwise_and(extras, Extra.LONG_HAIR) > 0
    extras |= Extra.SKIRT * (long_hair & (random.random(count) < 0.45)) | Extra.RUCKSACK * child
    size = np.where(
        child, random.uniform(0.66, 0.8, count), random.uniform(0.95, 1.07, count) - 0.05 * long_hair
    )
    girth = np.where(child, 1.05, random.triangular(0.9, 1.0, 1.35, count))
    looks["build"] = np.column_stack([size, girth, size**-0.65, extras])
    return looks


LOOKS = _looks(251)
