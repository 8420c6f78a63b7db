"""Turns the left half of a `Hull` into triangles, with its trim and its wheel arches."""

import numpy as np
import shapely

from anywheel_renderer.geometry.arrays import Array, unit
from anywheel_renderer.geometry.mesh import VERTEX, Mesh
from anywheel_renderer.geometry.shapes import fan
from anywheel_renderer.geometry.surfaces import facing, points, sheet
from anywheel_renderer.scenes.drive.car.finishes import HOLLOW
from anywheel_renderer.scenes.drive.vehicles.design import FAR, MIDDLE, NEAR, Design, Hull, Trim

# By level of detail:
_CORNER_FACETS = (0, 2, 4, 8)
_SIDE_FACETS = (1, 2, 3, 6)
_ARCH_FACETS = (0, 4, 6, 14)
_ROUND_FACETS = (0, 0, 1, 3)
_LIFT_M = (0.02, 0.008, 0.003, 0.002)  # of each layer of trim, which must show in a distant depth buffer

_VIEWS = {"side": ((0, 2), 1, 1), "front": ((1, 2), 0, 1), "rear": ((1, 2), 0, -1), "top": ((0, 1), 2, 1)}
"""The axes of an outline, then the axis and the sign of the direction from which it is seen."""
_CRUMB_M2 = 1e-5
_ARCH_GAP_M = 0.045
_WELL_M = 0.12  # behind the tyre


def half_hull(hull: Hull, design: Design, detail: int) -> Mesh:
    skin = _skin(hull, detail)
    parts = [_trim(skin, trim, detail) for trim in hull.trim if trim.detail <= detail]
    if hull.arches and detail > FAR:
        for end, tyre_m in zip((1, -1), design.tyre_m, strict=True):
            skin, well = _arch(skin, design, end * design.size.wheelbase_m / 2, tyre_m, detail)
            parts.append(well)
    return Mesh.join([skin, *parts])


def _skin(hull: Hull, detail: int) -> Mesh:
    z, rear, front, half = np.array([ring[:4] for ring in hull.rings if ring[4] <= detail]).T[:, :, None]
    if detail == FAR:
        x, y = np.hstack([rear, rear, front, front]), half * (0, 1, 1, 0)
    else:
        angle = np.linspace(0, np.pi / 2, _CORNER_FACETS[detail] + 1)
        out, along = (np.round(wave(angle), 9) ** (2 / hull.squareness) for wave in (np.sin, np.cos))
        side = np.linspace(0, 1, _SIDE_FACETS[detail] + 1 if hull.rise else 2)[1:-1]
        back_m, nose_m = hull.corners_m
        start, end = rear + back_m, front - nose_m
        x = np.hstack([start - back_m * along, start + (end - start) * side, end + nose_m * along[::-1]])
        y = half * np.concatenate([out, np.ones(len(side)), out[::-1]])
    rise = np.interp(x, *np.transpose(hull.rise)) if hull.rise else 1.0
    grid = points(x, y, z[0] + (z - z[0]) * rise)[:, ::-1]
    shade = np.interp(grid[..., 2], (0.15, 0.6), (0.72, 1))  # little light reaches the foot of a car
    skin = sheet(grid, hull.finish, normals=_weighted_normals(grid), shade=shade)
    skin = skin.only(np.abs(_areas(skin.positions)).sum(axis=1) > 1e-7)
    # So coarse a shape would look like a pillow if it were smooth.
    return skin if detail > FAR else Mesh.of(skin.positions, skin.vertices["colour"], hull.finish.params)


def _areas(triangles: Array) -> Array:
    """Each triangle's normal, twice as long as its area."""
    return np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])


def _weighted_normals(grid: Array) -> Array:
    """Large faces count for more, so that panels look flat and only their edges look round."""
    faces = np.cross(grid[1:, 1:] - grid[:-1, :-1], grid[1:, :-1] - grid[:-1, 1:])
    padded = np.pad(faces, ((1, 1), (1, 1), (0, 0)))
    total = padded[1:, 1:] + padded[1:, :-1] + padded[:-1, 1:] + padded[:-1, :-1]
    total[..., 1] *= grid[..., 1] > 0
    return unit(total)


def _pieces(skin: Mesh, view: str, shape: shapely.Geometry, *, inside: bool = True) -> Mesh:
    """What lies inside or outside a shape, as seen from one side."""
    axes, axis, sign = _VIEWS[view]
    flat = skin.positions[..., axes].astype(float)
    areas = _areas(skin.positions)
    faces = shapely.polygons(flat)
    touched = (sign * unit(areas)[:, axis] > 0.03) & shapely.intersects(faces, shape)
    cut = (shapely.intersection if inside else shapely.difference)(faces[touched], shape)
    triangles, owner = shapely.get_parts(shapely.constrained_delaunay_triangles(cut), return_index=True)
    owner = np.flatnonzero(touched)[owner]
    corners = shapely.get_coordinates(triangles).reshape(-1, 4, 2)[:, :3]
    weights = np.insert(corners, 2, 1, axis=2) @ np.linalg.inv(np.insert(flat[owner], 2, 1, axis=2))
    vertices = np.zeros(corners.shape[:2], VERTEX)
    for name in ("position", "normal", "colour", "params"):
        vertices[name] = weights @ skin.vertices[name][owner] + 0.5 * (name == "colour")
    facing_out = (_areas(vertices["position"]) * unit(areas[owner])).sum(axis=1)
    vertices[facing_out < 0] = vertices[facing_out < 0, ::-1]
    pieces = Mesh(vertices[np.abs(facing_out) > _CRUMB_M2])
    return pieces if inside else skin.only(~touched) + pieces


def _trim(skin: Mesh, trim: Trim, detail: int) -> Mesh:
    shape = shapely.Polygon(trim.outline)
    if trim.round_m and _ROUND_FACETS[detail]:
        if trim.view != "side":  # it may go on across the middle, where it has no corners
            across = (1, -1) if trim.view == "top" else (-1, 1)
            shape = shape.union(shapely.Polygon(np.multiply(trim.outline, across)))
        shape = shape.buffer(-trim.round_m * 0.98).buffer(trim.round_m, quad_segs=_ROUND_FACETS[detail])
    vertices = (
        _pieces(skin, trim.view, shape).painted(trim.finish.colour).with_params(trim.finish.params).vertices
    )
    vertices["position"] += vertices["normal"] * _LIFT_M[detail] * trim.layer
    return Mesh(vertices)


def _arch(skin: Mesh, design: Design, x: float, tyre_m: float, detail: int) -> tuple[Mesh, Mesh]:
    """The skin with an arch cut from it, and the dark well behind. From afar the arch is only painted."""
    hub_z = design.size.wheel_radius_m
    angle = np.linspace(0, np.pi, _ARCH_FACETS[detail] + 1)
    radius_m = (hub_z + _ARCH_GAP_M) / np.cos(angle[1] / 2) ** 0.5
    rim = [(x + radius_m * np.cos(a), hub_z + radius_m * np.sin(a)) for a in angle.tolist()]
    outline = [(x + radius_m, 0.0), *rim, (x - radius_m, 0.0)]
    if detail == MIDDLE:
        return skin, _trim(skin, Trim("side", outline, HOLLOW, NEAR), detail)
    shape = shapely.Polygon(outline)
    edge = np.unique(_pieces(skin, "side", shape).positions.reshape(-1, 3).round(4), axis=0)
    edge = edge[shapely.dwithin(shape.exterior, shapely.points(edge[:, ::2]), 1e-3)]
    if not len(edge):
        return skin, Mesh.join([])
    edge = edge[np.argsort(np.arctan2(edge[:, 2], edge[:, 0] - x))]
    back = edge * (1, 0, 1) + (0, design.size.width_m / 2 - tyre_m - _WELL_M, 0)
    well = facing(sheet(np.stack([edge, back]), HOLLOW), (0, 0, -1)) + facing(
        fan(back, HOLLOW.colour), (0, 1, 0)
    )
    return _pieces(skin, "side", shape, inside=False), well
