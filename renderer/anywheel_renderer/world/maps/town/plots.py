"""Where buildings may stand: off the streets, over passages, and out of each other."""

from dataclasses import dataclass

import numpy as np
import shapely
from shapely import Geometry, Polygon

from anywheel_renderer.geometry.arrays import Array
from anywheel_renderer.geometry.polygons import NOTHING, ShapeIndex, merged, polygons_in, shared, without
from anywheel_renderer.world.maps.town.styles import DOWNTOWN, Style, choose_style
from anywheel_renderer.world.maps.town.town_map import Outline
from anywheel_renderer.world.paving.design import HEADROOM_M, Footprint

_DETAIL_M = 0.35
_THINNEST_M = 1.2
_SMALLEST_M2 = 4.0
_CELL_M = 50.0
CEILING_M = HEADROOM_M + 0.1


@dataclass
class Plot:
    """One connected piece of a building."""

    outline: Outline
    style: Style
    shape: Polygon
    base_m: float
    passage: Geometry | None = None
    """The part of it that is open up to `CEILING_M`."""


def built_shares(outlines: list[Outline]) -> Array:
    """For each building, how much of the land within about 100 m is built on."""
    shapes = np.array([outline.shape for outline in outlines], object)
    if not outlines:
        return np.zeros(0)
    cells = (shapely.get_coordinates(shapely.centroid(shapes)) // _CELL_M).astype(int)
    cells += 2 - cells.min(axis=0)
    built = np.zeros(cells.max(axis=0) + 3)
    # A single large building, such as a factory, does not make a town centre.
    np.add.at(built, tuple(cells.T), np.minimum(shapely.area(shapes), 4000))
    weights = (0.5, 1, 1, 1, 0.5)
    near = [
        built[tuple((cells + np.array([i - 2, j - 2])).T)] * a * b
        for i, a in enumerate(weights)
        for j, b in enumerate(weights)
    ]
    shares: Array = np.sum(near, axis=0) / (sum(weights) * _CELL_M) ** 2
    return shares


def yards_round(outlines: list[Outline], shares: Array) -> list[Geometry]:
    """Where the ground is paved: all over a town's centre, and close round large buildings elsewhere."""
    shapes = np.array([outline.shape for outline in outlines], object)
    areas = shapely.area(shapes)
    margins = np.where((shares > DOWNTOWN * 0.85) & (areas > 120), 22.0, np.where(areas > 450, 5.0, 0.0))
    hulls = shapely.simplify(shapely.convex_hull(shapes[margins > 0]), 2.0)
    return list(shapely.buffer(hulls, margins[margins > 0], join_style="mitre", mitre_limit=1.5))


def lay_out_plots(
    outlines: list[Outline], shares: Array, footprint: Footprint, random: np.random.Generator
) -> list[Plot]:
    """Where outlines overlap the taller keeps the ground, so that no two walls or roofs share a plane."""
    styles = [choose_style(outline, share, random) for outline, share in zip(outlines, shares, strict=True)]
    shapes = shapely.simplify(np.array([outline.shape for outline in outlines], object), _DETAIL_M)
    order = sorted(range(len(outlines)), key=lambda i: (styles[i].use == "canopy", -styles[i].eaves_m))
    rank = np.argsort(order)
    others = shapely.STRtree(shapes)
    clear, passages = ShapeIndex(footprint.kept_clear), ShapeIndex(footprint.passages)
    by_a_street = clear.reach(shapes, 0.1) | passages.reach(shapes, 0.1)
    asked, met = others.query(shapes, "intersects")
    touching = np.split(met, np.searchsorted(asked, np.arange(1, len(shapes))))
    plots = []
    for index in order:
        outline, style, shape = outlines[index], styles[index], shapes[index]
        base_m = outline.base_m if style.use != "canopy" else 0.0
        if base_m:  # it may stand on or in a lower part, whose walls it must not share
            if style.use == "church":  # a dome or a turret, for which the tower stands
                continue
            shape = shape.buffer(-0.15, join_style="mitre")
            below = [other for other in others.query(shape, "within") if not outlines[other].base_m]
            base_m = min([base_m, *(styles[other].eaves_m - 1 for other in below)])
            touching[index] = others.query(shape, "intersects")
        taller = [
            shapes[other]
            for other in sorted(touching[index].tolist())
            if rank[other] < rank[index] and outlines[other].base_m <= base_m
        ]
        over = street = NOTHING
        if by_a_street[index]:
            over, street = passages.near(shape), clear.near(shape.buffer(0.05, quad_segs=1))
        shape = _beside(shape, merged(taller))
        if not street.is_empty:
            shape = _trimmed(shape, without(street, over.buffer(0.05, join_style="mitre")))
        for piece in polygons_in(shape, _SMALLEST_M2):
            plot = Plot(outline, style, piece, base_m)
            if base_m < CEILING_M and shared(piece, over).area > 0.1:
                plot.passage = without(piece, _trimmed(piece, merged([over, street])))
                style.eaves_m = max(style.eaves_m, CEILING_M + 1.0)
            plots.append(plot)
    return plots


def _beside(shape: Geometry, other: Geometry) -> Geometry:
    return shape if other.is_empty or shared(shape, other).area < 0.01 else _solid(without(shape, other))


def _trimmed(shape: Geometry, street: Geometry) -> Geometry:
    """Set back a little further than it must be, so that its new walls can be few and straight."""
    near = shared(street, shape.buffer(1.0, join_style="mitre"))
    if shared(shape, near).area < 1e-4:
        return shape
    return _solid(without(shape, near.buffer(0.3, join_style="mitre", mitre_limit=2).simplify(0.22)))


def _solid(shape: Geometry) -> Geometry:
    """Without slivers."""
    core = shape.buffer(-_THINNEST_M / 2, join_style="mitre")
    return shared(core.buffer(_THINNEST_M / 2 - 0.01, join_style="mitre"), shape).simplify(0.04)
