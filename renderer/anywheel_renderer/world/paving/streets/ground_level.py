"""Streets on the ground, with their kerbs, pavements, shoulders and lamps, a tile at a time."""

import math
from collections.abc import Iterator, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass

import numpy as np
import shapely
from shapely import Geometry

from anywheel_renderer.geometry.arrays import Array, raised
from anywheel_renderer.geometry.edges import Edges
from anywheel_renderer.geometry.mesh import Mesh
from anywheel_renderer.geometry.polygons import (
    NOTHING,
    ShapeIndex,
    band,
    mended,
    merged,
    shared,
    subdivided,
    triangles_of,
    without,
    without_crumbs,
    without_holes,
)
from anywheel_renderer.world import palette
from anywheel_renderer.world.furniture import street_lamp
from anywheel_renderer.world.ground import Surface
from anywheel_renderer.world.paving.design import KERB_M, SHOULDER_M, StreetDesign
from anywheel_renderer.world.paving.paint import Marking, marked
from anywheel_renderer.world.paving.streets.stretches import Stretch, halves_m, joints, lines_of, rounded
from anywheel_renderer.world.road import Pose, Road
from anywheel_renderer.world.site import Site

_TILE_M = 192.0
_MARGIN_M = 12.0  # of its neighbours that a tile looks at, so that both round a corner alike
_LAMP_GAP_M = 30.0


def _frame(tile: Geometry) -> Geometry:
    return tile.buffer(_MARGIN_M, join_style="mitre")


def outline_asphalt(
    stretches: Sequence[Stretch], circles: Sequence[Geometry], design: StreetDesign, workers: Executor
) -> Iterator[tuple[Geometry, Geometry]]:
    """Each tile that has streets, and the asphalt in it. The workers start on them at once."""
    hulls, corners = joints(stretches, design.corners)
    streets = [stretch.shape for stretch in stretches if stretch.is_street]
    tour = [piece for stretch in stretches if not stretch.is_street for piece in stretch.pieces(40.0)]
    shapes = [*streets, *hulls, *circles, *shapely.buffer(lines_of(tour), halves_m(tour), quad_segs=3)]
    rings = [stretch.line for stretch in stretches if stretch.is_street and stretch.road.roundabout]
    islands = ShapeIndex(shapely.get_parts(shapely.polygonize(rings)))
    paved, rounding = ShapeIndex(shapes), ShapeIndex([*corners, *shapely.buffer(circles, 4.0, quad_segs=3)])
    reach = shapely.bounds(shapes) + np.array([-1, -1, 1, 1]) * _MARGIN_M
    cells = {
        (i, j)
        for west, south, east, north in np.floor(reach / _TILE_M).astype(int).tolist()
        for i in range(west, east + 1)
        for j in range(south, north + 1)
    }
    tiles = [shapely.box(*np.array([i, j, i + 1, j + 1]) * _TILE_M) for i, j in sorted(cells)]
    if design.city:  # its lawns must be whole
        tiles = [_frame(shapely.box(*design.city))]

    def outline(tile: Geometry) -> tuple[Geometry, Geometry] | None:
        frame = _frame(tile)
        if (asphalt := paved.within(frame)).is_empty:
            return None
        return tile, shared(rounded(asphalt, rounding.near(frame), design.corners, islands.near(frame)), tile)

    return filter(None, workers.map(outline, tiles))


@dataclass
class Sides:
    """The outlines of a tile's roadsides."""

    pavement: Geometry
    gravel: Geometry
    covered: Geometry
    """These two, the asphalt and the ramps."""


class Roadsides:
    """What lies beside the asphalt: pavements in built-up streets, and gravel along the other roads."""

    def __init__(
        self, stretches: list[Stretch], kerbed: set[Road], circles: list[Geometry], design: StreetDesign
    ) -> None:
        streets = [stretch for stretch in stretches if stretch.is_street]
        self._kerbed = [stretch for stretch in streets if stretch.road in kerbed]
        open_road = [s for s in streets if not s.road.is_service and s.road not in kerbed]
        lines = lines_of(self._kerbed)
        pavements = list(shapely.buffer(lines, halves_m(self._kerbed) + design.pavement_m, quad_segs=3))
        discs = np.array(circles, object)
        discs = discs[ShapeIndex(lines).reach(discs, 0.0)]
        pavements += shapely.buffer(discs, design.pavement_m, join_style="mitre").tolist()
        self._pavements = ShapeIndex([shapely.box(*design.city)] if design.city else pavements)
        self._shoulders = ShapeIndex(
            shapely.buffer(lines_of(open_road), halves_m(open_road) + SHOULDER_M, quad_segs=2)
        )
        self._design = design

    def outline(self, tile: Geometry, asphalt: Geometry, ramps: Geometry) -> Sides:
        taken = merged([asphalt, ramps])
        wanted = mended(shapely.simplify(self._pavements.within(_frame(tile)), 0.25))
        wanted = without_holes(merged([shared(wanted, tile), taken]), 30.0)
        pavement = without_crumbs(without(wanted, taken), 1.0)
        covered = merged([taken, pavement])
        gravel = without_crumbs(without(self._shoulders.within(tile), covered), 0.5)
        return Sides(pavement, gravel, merged([covered, gravel]))

    def lay(self, site: Site, tile: Geometry, asphalt: Geometry, sides: Sides) -> None:
        pavement, gravel = sides.pavement, sides.gravel
        top_m, foot_m = self._design.kerbstone_m
        lawns = NOTHING
        if self._design.city:
            lawns = pavement.buffer(top_m - self._design.pavement_m, join_style="mitre")
        for shape, z, colour, surface in (
            (gravel, 0.0, marked(palette.GRAVEL), Surface.GRAVEL),
            (without(pavement, lawns), KERB_M, marked(palette.PAVEMENT, Marking.SLABS), Surface.PAVEMENT),
            (lawns, KERB_M, marked(palette.PASTURE), Surface.GRASS),
        ):
            if shape.is_empty:
                continue
            triangles = raised(triangles_of(shape), z)
            site.pave(Mesh.of(triangles, colour, triangles * (1, 1, 0)), surface)
        edges = Edges.of(pavement)
        shapely.prepare(asphalt)
        edges = edges.only(shapely.contains_xy(tile, *edges.at(0.5, 1e-3).T))
        kerb = shapely.contains_xy(asphalt, *edges.at(0.5, 0.02).T)
        stones = edges.only(kerb).band((foot_m, -0.01), (top_m, KERB_M), (0.0, KERB_M))
        site.pave(Mesh.quads(stones, marked(palette.KERB)), Surface.PAVEMENT, "verges")
        backs = edges.only(~kerb).band((0.1, -0.3), (0.0, KERB_M))
        site.add("trim", Mesh.quads(backs, palette.PAVEMENT))

    def light(self, site: Site, pavements: ShapeIndex, in_the_way: ShapeIndex, buildings: ShapeIndex) -> None:
        """Lamps stand on the pavements, on alternate sides."""
        rows: list[Array] = [np.zeros((0, 3))]
        for number, stretch in enumerate(self._kerbed):
            if not len(s := stretch.spaced(_LAMP_GAP_M)):
                continue
            sides = 1 - 2 * ((np.arange(len(s)) + number) % 2)
            yaws = np.interp(s, stretch.road.stations, stretch.road.headings) - sides * math.pi / 2
            rows.append(np.column_stack([stretch.road.line(s, sides * (stretch.half_m + 1.0))[:, :2], yaws]))
        lamps = np.concatenate(rows)
        feet = shapely.points(lamps[:, :2])
        fits = pavements.reach(feet, 0.0) & ~in_the_way.reach(feet, 0.7) & ~buildings.reach(feet, 0.4)
        feet, lamps = feet[fits], lamps[fits]
        later, earlier = shapely.STRtree(feet).query(feet, "dwithin", 8.0)
        for x, y, yaw in np.delete(lamps, later[earlier < later], axis=0).tolist():
            street_lamp(site, Pose(x, y, KERB_M, yaw))


def bridge_edges(stretches: Sequence[Stretch], covered: ShapeIndex, design: StreetDesign) -> Edges:
    """The outer edges of the bridges that stay level."""
    bridges = [s for s in stretches if s.is_street and s.road.structure == "bridge"]
    zone = merged([band(bridge.line, bridge.half_m + design.pavement_m + 1.0) for bridge in bridges])
    outlines = []
    for part in shapely.get_parts(zone):
        paved = covered.within(part.envelope.buffer(1.0, join_style="mitre")).buffer(0.01, join_style="mitre")
        outlines.append(subdivided(shapely.simplify(shared(mended(paved), part), 0.02), 12.0))
    edges = Edges.of(outlines)
    return edges.only(~covered.reach(shapely.points(edges.at(0.5, 0.1)), 0.01))
