"""Trees, bushes and boulders, each at several levels of detail."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from anywheel_renderer.geometry.mesh import Mesh, dimmed
from anywheel_renderer.geometry.shapes import lathe, loft, lump, tube
from anywheel_renderer.world import palette

_TINTED = (1, 0, 0)
_TREE_FAR_M = (46.0, 150.0, 720.0)


@dataclass(frozen=True)
class Species:
    meshes: tuple[Mesh, ...]
    """From near to far. They reach below the ground, which is lower where it is drawn coarsely."""
    far_m: tuple[float, ...]
    """Where each mesh gives way to the next, at the lowest quality."""
    solid_radius_m: float
    """Of the post that a car hits; 0 for what it drives through."""


def _foliage(mesh: Mesh, low_m: float, high_m: float) -> Mesh:
    """Darker toward the bottom, as if shaded by itself."""
    rise = np.clip((mesh.positions[..., 2:] - low_m) / (high_m - low_m), 0, 1)
    colours = mesh.vertices["colour"].astype(float)
    colours[..., :3] *= 0.80 + 0.32 * rise
    return mesh.painted(np.minimum(colours, 255)).with_params(_TINTED)


def _conifer(height: float, radius: float, tiers: int, colour: str, *, snowy: bool = False) -> Species:
    skirt = height * 0.17

    def cone(wide: float, bottom: float, top: float, sides: int, start: float = 0.0) -> Mesh:
        if not snowy:
            return _foliage(lathe([(wide, bottom), (0, top)], sides, colour, start), skirt, height)
        hem = (wide * 0.72, bottom + (top - bottom) * 0.28)
        return lathe([(wide, bottom), hem], sides, colour, start) + lathe(
            [hem, (0, top)], sides, palette.SNOW, start
        )

    def crown(count: int, sides: int, underside: bool) -> Mesh:
        cones = []
        for tier in range(count):
            bottom = skirt + (height - skirt) * tier / (count + 0.7)
            top = skirt + (height - skirt) * (tier + 1.7) / (count + 0.7)
            wide = radius * (1 - tier / (count + 0.5))
            cones.append(cone(wide, bottom, top, sides, tier * 0.6))
            if underside and tier < 3:
                below = lathe([(0, bottom + 0.3), (wide, bottom)], sides, dimmed(colour, 0.8), tier * 0.6)
                cones.append(_foliage(below, skirt, height))
        return Mesh.join(cones)

    near = crown(tiers, 7, underside=True) + lathe([(0.36, -1.0), (0.22, skirt + 0.6)], 5, palette.BARK)
    middle = crown(2, 5, underside=False) + lathe([(0.45, -3.0), (0.25, skirt + 0.6)], 3, palette.BARK)
    far = cone(radius * 1.45, -1.0, height, 4)
    return Species((near, middle, far), _TREE_FAR_M, 0.3)


def _broadleaf(height: float, radius: float, colour: str, bark: str, seed: int) -> Species:
    random = np.random.default_rng(seed)
    tall = height * 0.33
    centre = height - tall
    crowns = [lump((radius * 0.86, radius * 0.86, tall), colour, random, 7, 3).moved(0, 0, centre)]
    trunk = [lathe([(0.34, -1.0), (0.17, centre)], 5, bark)]
    for bearing in (0.4, 2.6, 4.5):
        x, y, z = (
            radius * 0.58 * np.cos(bearing),
            radius * 0.58 * np.sin(bearing),
            centre - tall * random.uniform(0.3, 0.6),
        )
        crowns.append(lump((radius * 0.58, radius * 0.58, tall * 0.55), colour, random, 5, 2).moved(x, y, z))
        trunk.append(tube([(0, 0, centre - tall * 1.45), (x, y, z)], (0.13, 0.07), 3, bark))
    low = centre - tall
    near = _foliage(Mesh.join(crowns), low, height) + Mesh.join(trunk)
    middle = _foliage(
        lump((radius * 1.15, radius * 1.15, tall * 1.05), colour, random, 5, 2).moved(0, 0, centre),
        low,
        height,
    )
    middle += lathe([(0.45, -3.0), (0.22, centre)], 3, bark)
    far = lathe([(radius * 0.75, -1.0), (radius * 1.35, centre + tall * 0.25), (0, height)], 4, colour)
    return Species((near, middle, _foliage(far, low, height)), _TREE_FAR_M, 0.28)


def _palm(height: float) -> Species:
    lean = 0.14 * height

    def mesh(fronds: int, joints: int, sides: int) -> Mesh:
        up = out = np.linspace(0, 1, joints)
        path = np.column_stack([lean * up**2, 0 * up, (height + 1) * up - 1])
        trunk = tube(path, 0.34 - 0.16 * up, sides, "#a07d52", (0, 1, 0))
        half = 0.85 * np.sin(np.pi * (0.1 + 0.9 * out))
        spine = np.column_stack([4.2 * out, 0 * out, 3.4 * out - 4.6 * out**2])
        leaf = loft([spine + np.outer(half, (0, side, 0)) for side in (-1, 1)], "#3fae4a", closed=False)
        leaf += leaf.inside_out()
        crown = Mesh.join(
            leaf.turned("y", -0.45 * (i % 2)).at(lean, 0, height, i * 2 * np.pi / fronds)
            for i in range(fronds)
        )
        return trunk + crown.with_params((1, 0.3, 0))

    return Species((mesh(8, 5, 5), mesh(6, 3, 3)), (70.0, 420.0), 0.3)


def _cactus() -> Species:
    def mesh(sides: int) -> Mesh:
        stems = [lathe([(0.42, -1.0), (0.48, 5.2), (0, 5.8)], sides, "#4f9a55")]
        for side, low in ((1, 1.9), (-1, 2.8)):
            path = [
                (0, 0, low),
                (side * 1.2, 0, low + 0.3),
                (side * 1.4, 0, low + 1.9),
                (side * 1.4, 0, low + 2.2),
            ]
            stems.append(tube(path, (0.3, 0.34, 0.32, 0.0), sides, "#4f9a55", (0, 1, 0)))
        return _foliage(Mesh.join(stems), 0, 5)

    return Species((mesh(6), mesh(3)), (70.0, 300.0), 0.45)


@cache
def species() -> dict[str, Species]:
    random = np.random.default_rng(9)
    bush = lump((1.2, 1.2, 0.95), "#5f9c48", random, 6, 2) + lump(
        (0.8, 0.8, 0.6), "#74ad4e", random, 5, 2
    ).moved(1, 0.3, 0)
    boulder = lump((1.5, 1.2, 1.1), palette.ROCK, random, 5, 2).turned("x", 0.3)
    return {
        "pine": _conifer(11.0, 3.1, 4, "#3f8452"),
        "spruce": _conifer(15.0, 3.0, 5, "#2f7057"),
        "oak": _broadleaf(9.0, 3.9, "#62a043", palette.BARK, 1),
        "birch": _broadleaf(10.0, 2.5, "#a3c44f", "#e6e2d6", 2),
        "maple": _broadleaf(8.0, 3.2, "#de9538", palette.BARK, 3),
        "snowy fir": _conifer(12.0, 3.3, 4, "#27604f", snowy=True),
        "palm": _palm(8.5),
        "cactus": _cactus(),
        "bush": Species((_foliage(bush.moved(0, 0, 0.35), 0, 1.3),), (70.0,), 0.0),
        "boulder": Species((boulder.moved(0, 0, 0.2).with_params((0.3, 0, 0)),), (130.0,), 1.0),
    }
