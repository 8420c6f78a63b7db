"""Streets on the ground, with their kerbs, pavements, shoulders and lamps, a tile at a time."""

import math
from collections.abc import Sequence

import numpy as np
import shapely
from shapely import Geometry

from anywheel_renderer.geometry.arrays import Array
from anywheel_renderer.geometry.mesh import Mesh
from anywheel_renderer.world import palette
from anywheel_renderer.world.furniture import street_lamp
from anywheel_renderer.world.ground import Surface
from anywheel_renderer.world.maps.town.roadworks.figures import (
    NOTHING,
    Boundary,
    ShapeIndex,
    areas,
    band,
    mended,
    merged,
    subdivided,
    triangles,
    without_holes,
)
from anywheel_renderer.world.maps.town.roadworks.stretches import Stretch, joints, rounded
from anywheel_renderer.world.paving import SHOULDER_M, Marking, marked
from anywheel_renderer.world.road import Pose
from anywheel_renderer.world.site import Site

KERB_M = 0.12
PAVEMENT_M = 2.4
_TILE_M = 192.0
_MARGIN_M = 12.0  # of its neighbours that a tile looks at, so that both round a corner alike
_LAMP_GAP_M = 30.0


def _frame(tile: Geometry) -> Geometry:
    return tile.buffer(_MARGIN_M, join_style="mitre")


def outline_asphalt(
    stretches: Sequence[Stretch], circles: Sequence[Geometry]
) -> list[tuple[Geometry, Geometry]]:
    """Each tile that has streets, and the asphalt in it."""
    hulls, corners = joints(stretches)
    streets = [stretch.shape for stretch in stretches if stretch.street]
    tour = [p.shape for stretch in stretches if not stretch.street for p in stretch.pieces(40.0)]
    shapes = [*streets, *hulls, *circles, *tour]
    rings = [stretch.line for stretch in stretches if stretch.street and stretch.street.roundabout]
    islands = ShapeIndex(shapely.get_parts(shapely.polygonize(rings)))
    paved, rounding = ShapeIndex(shapes), ShapeIndex([*corners, *shapely.buffer(circles, 4.0, quad_segs=3)])
    reach = shapely.bounds(shapes) + np.array([-1, -1, 1, 1]) * _MARGIN_M
    cells = {
        (i, j)
        for west, south, east, north in np.floor(reach / _TILE_M).astype(int).tolist()
        for i in range(west, east + 1)
        for j in range(south, north + 1)
    }
    tiles = []
    for i, j in sorted(cells):
        tile = shapely.box(i * _TILE_M, j * _TILE_M, (i + 1) * _TILE_M, (j + 1) * _TILE_M)
        frame = _frame(tile)
        if not (asphalt := paved.within(frame)).is_empty:
            tiles.append((tile, areas(rounded(asphalt, rounding.near(frame), islands.near(frame)) & tile)))
    return tiles


class Sides:
    """What lies beside the asphalt: pavements in built-up streets, and gravel along the other roads."""

    def __init__(
        self,
        stretches: Sequence[Stretch],
        kerbed: set[int],
        circles: Sequence[Geometry],
        buildings: ShapeIndex,
    ) -> None:
        streets = [stretch for stretch in stretches if stretch.street]
        self._kerbed = [stretch for stretch in streets if id(stretch.street) in kerbed]
        open_road = [s for s in streets if s.street and s.street.rank < 5 and id(s.street) not in kerbed]
        pavements = [shapely.buffer(s.line, s.half_m + PAVEMENT_M, quad_segs=3) for s in self._kerbed]
        discs = np.array(circles, object)
        discs = discs[ShapeIndex([stretch.line for stretch in self._kerbed]).reach(discs, 0.0)]
        self._pavements = ShapeIndex([*pavements, *shapely.buffer(discs, PAVEMENT_M, join_style="mitre")])
        self._shoulders = ShapeIndex(
            [shapely.buffer(s.line, s.half_m + SHOULDER_M, quad_segs=2) for s in open_road]
        )
        self._buildings = buildings

    def lay(
        self, site: Site, tile: Geometry, asphalt: Geometry, ramps: Geometry
    ) -> tuple[Geometry, Geometry]:
        """Returns the tile's pavements, and all that it now covers."""
        taken = merged([asphalt, ramps])
        wanted = mended(shapely.simplify(self._pavements.within(_frame(tile)), 0.25))
        wanted = without_holes(merged([areas(wanted & tile), taken]), 30.0)
        pavement = areas(wanted - taken, 1.0)
        covered = merged([taken, pavement])
        gravel = areas(self._shoulders.within(tile) - covered, 0.5)
        site.pave(Mesh.of(triangles(gravel), marked(palette.GRAVEL)), Surface.GRAVEL)
        slabs = triangles(pavement) + np.array([0, 0, KERB_M])
        site.pave(
            Mesh.of(slabs, marked(palette.PAVEMENT, Marking.SLABS), slabs * (1, 1, 0)), Surface.PAVEMENT
        )
        edges = Boundary.of(pavement)
        shapely.prepare(asphalt)
        edges = edges.only(shapely.contains_xy(tile, *edges.beyond(1e-3).T))
        kerb = shapely.contains_xy(asphalt, *edges.beyond(0.02).T)
        stones = edges.only(kerb).swept([(0.0, KERB_M), (0.2, KERB_M), (0.25, -0.01)])
        site.pave(Mesh.quads(stones, marked(palette.KERB)), Surface.PAVEMENT, "verges")
        backs = edges.only(~kerb).swept([(0.0, KERB_M), (0.03, -0.01)])
        site.add("trim", Mesh.quads(backs, palette.PAVEMENT))
        return pavement, merged([covered, gravel])

    def light(self, site: Site, pavements: ShapeIndex, in_the_way: ShapeIndex) -> None:
        """Lamps stand on the pavements, on alternate sides."""
        rows: list[Array] = [np.zeros((0, 3))]
        for number, stretch in enumerate(self._kerbed):
            count = round((stretch.end_m - stretch.start_m) / _LAMP_GAP_M)
            s = np.linspace(stretch.start_m, stretch.end_m, 2 * count + 1)[1::2]
            sides = 1 - 2 * ((np.arange(count) + number) % 2)
            yaws = np.interp(s, stretch.road.stations, stretch.road.headings) - sides * math.pi / 2
            rows.append(np.column_stack([stretch.road.line(s, sides * (stretch.half_m + 1.0))[:, :2], yaws]))
        lamps = np.concatenate(rows)
        feet = shapely.points(lamps[:, :2])
        fits = pavements.reach(feet, 0.0) & ~in_the_way.reach(feet, 0.7) & ~self._buildings.reach(feet, 0.4)
        feet, lamps = feet[fits], lamps[fits]
        later, earlier = shapely.STRtree(feet).query(feet, "dwithin", 8.0)
        for x, y, yaw in np.delete(lamps, later[earlier < later], axis=0).tolist():
            street_lamp(site, Pose(x, y, KERB_M, yaw))


def bridge_edges(stretches: Sequence[Stretch], covered: ShapeIndex) -> Boundary:
    """The outer edges of the bridges that stay level."""
    bridges = [s for s in stretches if s.street and s.street.structure == "bridge"]
    zone = merged([band(bridge.line, bridge.half_m + PAVEMENT_M + 1.0) for bridge in bridges])
    found = [Boundary.of(NOTHING)]
    for part in shapely.get_parts(zone):
        paved = covered.within(part.envelope.buffer(1.0, join_style="mitre")).buffer(0.01, join_style="mitre")
        edges = Boundary.of(subdivided(areas(shapely.simplify(mended(paved) & part, 0.02)), 12.0))
        found.append(edges.only(~shapely.contains_xy(paved, *edges.beyond(0.1).T)))
    return Boundary(np.concatenate([e.ends for e in found]), np.concatenate([e.mitres for e in found]))
