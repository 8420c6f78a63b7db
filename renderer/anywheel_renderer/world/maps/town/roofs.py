"""Roofs for any outline: a ridge on a rectangle, slopes round a flat top on other shapes, or flat."""

import math

import numpy as np
import shapely
from shapely import Polygon

from anywheel_renderer.geometry.arrays import Array, raised
from anywheel_renderer.geometry.edges import Edges
from anywheel_renderer.geometry.mesh import Mesh, dimmed
from anywheel_renderer.geometry.polygons import triangles_of_each, without
from anywheel_renderer.geometry.shapes import box
from anywheel_renderer.world import palette
from anywheel_renderer.world.baking import CHART_BUILDING
from anywheel_renderer.world.maps.town.facades import PARAPET_M
from anywheel_renderer.world.maps.town.plots import Plot
from anywheel_renderer.world.site import Site

_OVERHANG_M = 0.35
_FASCIA_M = 0.45
_CHIMNEY = box((0.9, 0.7, 2.0), "#a4705a", bottom=False)
_PLANT_ROOM = box((1.0, 0.7, 2.4), palette.CONCRETE, (0, 0, 1.2), bottom=False)


def add_roofs(site: Site, plots: list[Plot]) -> None:
    neighbours = shapely.STRtree([plot.shape for plot in plots])
    plans, sloped = triangles_of_each([plot.shape for plot in plots]), []
    for plot, plan in zip(plots, plans, strict=True):
        style = plot.style
        if style.use == "canopy":
            _canopy(site, plot, plan)
        elif style.roof == "flat":
            _flat(site, plot, plan)
        elif plot.shape.area > 0.88 * (frame := shapely.oriented_envelope(plot.shape)).area and _fits(
            plot, frame
        ):
            _ridged(site, plot, frame, neighbours)
        else:
            sloped.append(plot)
    _sloped(site, sloped)
    site.chart_areas.append((CHART_BUILDING, np.concatenate([np.zeros((0, 3, 2)), *plans])))


def _fits(plot: Plot, frame: Polygon) -> bool:
    """Whether a rectangular roof would nowhere stand far out from the walls."""
    corners = shapely.points(shapely.get_coordinates(frame))
    return not plot.shape.interiors and shapely.distance(plot.shape, corners).max() < 1.3


def frame_corners(frame: Polygon) -> Array:
    """A rectangle's four corners, anticlockwise, with a long side first."""
    corners: Array = shapely.get_coordinates(shapely.orient_polygons(frame))[:4]
    return np.roll(corners, int(math.dist(*corners[:2]) < math.dist(*corners[1:3])), axis=0)


def _flat(site: Site, plot: Plot, plan: Array) -> None:
    style = plot.style
    z = style.eaves_m - (0 if style.use == "shed" else PARAPET_M)
    site.add("solids", Mesh.of(raised(plan, z), style.roof_colour))
    if plot.shape.area > 300 and style.use != "hall":
        (x, y), rim = shapely.get_coordinates(shapely.maximum_inscribed_circle(plot.shape, 2.0))
        size = min(math.dist((x, y), rim), 9.0)
        corners = frame_corners(shapely.oriented_envelope(plot.shape))
        yaw = math.atan2(*(corners[1] - corners[0])[::-1])
        site.add("solids", _PLANT_ROOM.scaled(size, size, 1).at(x, y, z, yaw))


def _ridged(site: Site, plot: Plot, frame: Polygon, neighbours: shapely.STRtree) -> None:
    """The ridge runs the long way, or along the row in a terrace."""
    style, corners = plot.style, frame_corners(frame)
    middles = (corners + np.roll(corners, -1, axis=0)) / 2
    outward = middles - corners.mean(axis=0)
    outward /= np.linalg.norm(outward, axis=1, keepdims=True)
    joined = np.isin(range(4), neighbours.query(shapely.points(middles + outward * 0.6), "within")[0])
    if joined[::2].sum() > joined[1::2].sum() and math.dist(*corners[:2]) < 16:
        corners, middles, outward, joined = (
            np.roll(a, 1, axis=0) for a in (corners, middles, outward, joined)
        )
    length_m, width_m = math.dist(*corners[:2]), math.dist(*corners[1:3])
    hips = np.where(joined[[3, 1]] | (style.roof == "gabled"), 0.0, min(width_m, length_m * 0.9) / 2)
    out = outward * np.where(joined, 0.0, _OVERHANG_M)[:, None]
    a, b, c, d = raised(corners + out + np.roll(out, 1, axis=0), style.eaves_m)
    ends = middles[[3, 1]] + out[[3, 1]] - outward[[3, 1]] * hips[:, None]
    e, f = raised(ends, style.eaves_m + style.rise_m)
    hipped = [face for face, hip in zip(((d, a, e), (b, c, f)), hips, strict=True) if hip]
    slopes = Mesh.of(np.array([(a, b, f), (a, f, e), (c, d, e), (c, e, f), *hipped]), style.roof_colour)
    site.add("solids", slopes)
    site.add("trim", slopes.inside_out().painted(palette.WHITE))
    heads = raised(middles[[3, 1]], style.eaves_m + style.rise_m)
    feet = raised(corners + np.repeat(out[[0, 2]], 2, axis=0), style.eaves_m)
    gables = np.array([(feet[3], feet[0], heads[0]), (feet[1], feet[2], heads[1])])[hips == 0]
    site.add("solids", Mesh.of(gables, dimmed(style.colour, 1.03)))
    site.add("solids", Mesh.quads(feet[::-1], palette.WHITE))
    if style.use == "house":
        x, y, z = e + (f - e) * site.random.uniform(0.2, 0.8)
        site.add("trim", _CHIMNEY.at(x, y, z, math.atan2(*outward[1, ::-1])))


def _sloped(site: Site, plots: list[Plot]) -> None:
    """Slopes from every wall up to the outline shrunk, which on a narrow wing is nearly a ridge."""
    shapes = np.array([plot.shape for plot in plots], object)
    runs_m = np.minimum(0.95 * shapely.area(shapes) / shapely.length(shapes), 6.0)
    tops = shapely.simplify(shapely.buffer(shapes, -runs_m, join_style="mitre"), 0.2)
    rims = triangles_of_each([without(shape, top) for shape, top in zip(shapes, tops, strict=True)])
    for plot, run_m, slopes, top in zip(plots, runs_m, rims, triangles_of_each(tops), strict=True):
        style = plot.style
        top_z = style.eaves_m + min(style.rise_m, run_m * 0.85)
        inner = shapely.distance(plot.shape.boundary, shapely.points(slopes)) > 0.01
        site.add("solids", Mesh.of(raised(slopes, np.where(inner, top_z, style.eaves_m)), style.roof_colour))
        site.add("solids", Mesh.of(raised(top, top_z), dimmed(style.roof_colour, 0.94)))
        if style.use == "house":
            edges, eaves = Edges.of([plot.shape]), (_OVERHANG_M, style.eaves_m - 0.15)
            site.add("trim", Mesh.quads(edges.band(eaves, (0, style.eaves_m)), style.roof_colour))
            site.add("trim", Mesh.quads(edges.band((0, style.eaves_m - 0.3), eaves), palette.WHITE))


def _canopy(site: Site, plot: Plot, plan: Array) -> None:
    """A slab on posts, none of which stands in a passage."""
    top_z = plot.style.eaves_m
    low_z = top_z - _FASCIA_M
    fascia = Edges.of([plot.shape]).band((0, low_z), (0, top_z))
    site.add("solids", Mesh.of(raised(plan, top_z), plot.style.roof_colour))
    site.add("solids", Mesh.of(raised(plan[:, ::-1], low_z), palette.WHITE, (0, 0.25, 0)))
    site.add("solids", Mesh.quads(fascia, plot.style.colour))
    standing = plot.shape if plot.passage is None else without(plot.shape, plot.passage)
    inner = standing.buffer(-0.45, join_style="mitre").simplify(1.0)
    feet = np.unique(shapely.get_coordinates(inner.segmentize(12.0)), axis=0)
    post = box((0.22, 0.22, low_z), palette.STEEL, (0, 0, low_z / 2), bottom=False)
    for x, y in feet.tolist():
        site.add("trim", post.moved(x, y, 0))
        site.post((x, y, 0.0), 0.13, low_z)
