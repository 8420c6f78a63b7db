"""The left half of the painted shell below the windows, with its wheel arches and underside."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from anywheel_renderer.geometry.arrays import Array, unit
from anywheel_renderer.geometry.mesh import Mesh
from anywheel_renderer.geometry.surfaces import points, sheet, subdivided
from anywheel_renderer.scenes.drive.car import finishes
from anywheel_renderer.scenes.drive.car.cabin import Cabin
from anywheel_renderer.scenes.drive.car.skin import Skin

_HIGHEST_ARCH = 0.91  # of the wall, so that a wheel too big for the body does not cut it in two


class Arch(NamedTuple):
    x: float
    z: float
    half_length: float
    half_height: float
    inner_y: float
    """Of the back of the well."""


def shell(skin: Skin, cabin: Cabin, arches: Sequence[Arch], from_v: float = 0.0) -> Mesh:
    u, lowest = _columns(skin, arches)
    rows = subdivided([v for v, _ in skin.style.flank], 3 if skin.fine else 1)
    v = np.maximum(rows[rows >= from_v], lowest)
    grid, normals = skin.wall(u, v), skin.wall_normals(u, v)
    edge = grid[:, -1]
    normals[:, -1] = unit(normals[:, -1] + 2 * skin.deck_normals(edge[:, 0], edge[:, 1]))
    # Little light reaches the foot of a car, and the shade sets it on the road.
    shade = np.interp(v, (0, 0.6), (0.72, 1))
    parts = [sheet(grid, finishes.PAINT, normals=normals, shade=shade)]
    parts.append(_deck(skin, cabin, u[:, 0], edge, normals[:, -1]))
    if arches:
        parts.append(_underside(skin, grid[:, 0], min(arch.inner_y for arch in arches)))
        parts += [_lip(skin, arch) for arch in arches]
    return Mesh.join(parts)


def _rim(skin: Skin, arch: Arch, grow: float = 0.0) -> tuple[Array, Array]:
    """The u and v of an arch's edge, from the sill behind it to the sill ahead."""
    angle = np.linspace(np.pi, 0, 17 if skin.fine else 8)
    x = arch.x + (arch.half_length + grow) * np.array([-1.01, *np.cos(angle), 1.01])
    z = np.array([0, *(arch.z + (arch.half_height + grow) * np.sin(angle)), 0])
    u = skin.u_at(x)
    return u, np.clip(skin.v_at(u, z), 0, _HIGHEST_ARCH + grow)


def _columns(skin: Skin, arches: Sequence[Arch]) -> tuple[Array, Array]:
    """The u of each column of the wall, and the v at which it starts."""
    marks = (0, 0.2, 0.38, 0.52, 0.66, 0.82, 1, 1.3, 1.5, 1.7, 2, 2.18, 2.34, 2.5, 2.65, 2.82, 3)
    u = subdivided(marks, 3 if skin.fine else 1)
    lowest = np.zeros_like(u)
    for arch in arches:
        rim_u, rim_v = _rim(skin, arch)
        clear = (u < rim_u[0] - 0.01) | (u > rim_u[-1] + 0.01) | (u == 0) | (u == 3)
        u, lowest = np.append(u[clear], rim_u), np.append(lowest[clear], rim_v)
    order = np.argsort(u, kind="stable")
    return u[order, None], lowest[order, None]


def _deck(skin: Skin, cabin: Cabin, u: Array, edge: Array, edge_normals: Array) -> Mesh:
    """Bonnet, boot and shoulders: from the top of the wall in to just under the cabin."""
    beside = skin.u_at([x for x, _ in skin.style.cabin_foot[2:6]])
    foot = cabin.foot(np.interp(u, (0, 0.5, *beside, 2.4, 3), range(8))) * (0.975, 0.975, 1)
    share = subdivided((0, 0.3, 1), 3 if skin.fine else 1)[:, None]
    x, y, _ = np.moveaxis(edge[:, None] + (foot - edge)[:, None] * share, -1, 0)
    normals = skin.deck_normals(x, y)
    normals[:, 0] = edge_normals
    return sheet(points(x, y, skin.deck(x, y)), finishes.PAINT, normals=normals)


def _underside(skin: Skin, edge: Array, inner_y: float) -> Mesh:
    x, y, z = edge.T
    inner, sill = np.minimum(y, inner_y), skin.sill(x)
    steps = [points(x, 0, sill), points(x, inner, sill), points(x, inner, z), edge]
    return sheet(np.stack(steps, axis=1), finishes.HOLLOW)


def _lip(skin: Skin, arch: Arch) -> Mesh:
    """A flare round the arch: painted on the coupe, and black cladding on the hatch."""
    inner, outer = skin.wall(*_rim(skin, arch)), skin.wall(*_rim(skin, arch, 0.04))
    grid = np.stack([np.add(inner, (0, 0.012, 0)), np.add(outer, (0, 0.002, 0))], axis=1)
    # It dies away at the sill, under the skirt and the aprons.
    grid[[0, -1], :, 1] -= (0.012, 0.004)
    return sheet(grid, finishes.CARBON if skin.style.name == "hatch" else finishes.PAINT)


def deck(skin: Skin, cabin: Cabin) -> Mesh:
    """Only the top of the shell, which is all that shows from the driver's seat."""
    return shell(skin, cabin, (), from_v=0.9)
