"""Streets, which meet and overlap, on the ground, above it and below it.

The asphalt is first outlined on the map, as one shape for each tile of the ground and for each tier above
or below it. Each shape is then cut into triangles once, so that nothing overlaps and nothing is missed.
"""

from concurrent.futures import Executor
from itertools import compress

import numpy as np
import shapely

from anywheel_renderer.geometry.arrays import Array
from anywheel_renderer.geometry.mesh import Mesh
from anywheel_renderer.geometry.polygons import ShapeIndex, band, mended, without
from anywheel_renderer.world.ground import Surface
from anywheel_renderer.world.network.road_network import RoadNetwork
from anywheel_renderer.world.paving.design import Footprint, StreetDesign
from anywheel_renderer.world.paving.paint import Lighting
from anywheel_renderer.world.paving.streets.centre_lines import CentreLines
from anywheel_renderer.world.paving.streets.decks import Kind, lay_out_decks
from anywheel_renderer.world.paving.streets.footpaths import outline_footpaths, trace_footpaths
from anywheel_renderer.world.paving.streets.ground_level import (
    Roadsides,
    Sides,
    bridge_edges,
    outline_asphalt,
)
from anywheel_renderer.world.paving.streets.markings import Asphalt, plan_paint
from anywheel_renderer.world.paving.streets.stretches import GROUND_M, Stretch, cut, lines_of
from anywheel_renderer.world.paving.streets.walls import DECK_M, Walls
from anywheel_renderer.world.road import Road
from anywheel_renderer.world.site import Site

_MARGIN_M = 0.6  # beside the asphalt, where nothing stands
_BUILT_UP_M = 30.0
_FASTEST_KERBED_KMH = 70.0
_LIGHTING = {
    Kind.EMBANKMENT: Lighting.SKY,
    Kind.SPAN: Lighting.SKY,
    Kind.CUTTING: Lighting.BAKED,
    Kind.TUNNEL: Lighting.LAMPS,
}


def pave_streets(site: Site, network: RoadNetwork, design: StreetDesign, workers: Executor) -> Footprint:
    streets = [road for road in network.roads if design.applies_to(road)]
    stretches = [stretch for street in streets for stretch in cut(street, is_street=True)]
    stretches += cut(design.tour, is_street=False) if design.tour else []
    level = [stretch for stretch in stretches if stretch.level]
    circles = [
        (shapely.Point(circle.centre[:2]).buffer(circle.radius_m, quad_segs=6), circle.centre[2])
        for circle in network.turning_circles
    ]
    discs = [disc for disc, z in circles if abs(z) <= GROUND_M]
    off_ground = [(disc, z) for disc, z in circles if abs(z) > GROUND_M]
    lines = _whole_lines(streets, stretches)
    outlined = outline_asphalt(level, discs, design, workers)
    buildings = ShapeIndex(design.buildings)
    kerbed = set(streets) if design.city else _kerbed(streets, buildings)
    paint = plan_paint(network, streets, lines, kerbed, design)
    painted, sides = Asphalt(level, paint), Roadsides(level, kerbed, discs, design)
    traffic = CentreLines([stretch.points for stretch in stretches])

    tiles = list(outlined)
    level_asphalt = [part for _, shape in tiles for part in shapely.get_parts(shape)]
    asphalt = ShapeIndex(level_asphalt)
    decks = lay_out_decks(stretches, off_ground, asphalt, traffic, design.corners)
    ramps = ShapeIndex([deck.shape for deck in decks if deck.replaces_land])

    def fill(
        tile: shapely.Geometry, shape: shapely.Geometry
    ) -> tuple[shapely.Geometry, shapely.Geometry, Mesh, Sides]:
        ramp = ramps.within(tile)
        flat = without(shape, ramp)
        return tile, flat, painted.fill(flat, Lighting.BAKED), sides.outline(tile, flat, ramp)

    filling = [workers.submit(fill, tile, shape) for tile, shape in tiles]
    carrying = [*(it.shape for it in level if it.road in kerbed or not it.is_street), *discs]
    walked = workers.submit(outline_footpaths, carrying, design)
    walls = Walls(site, decks, traffic, asphalt)
    for deck in decks:
        mesh = Asphalt(deck.tier.stretches, paint).fill(deck.shape, _LIGHTING[deck.kind], deck.tier.heights)
        site.pave(mesh, Surface.ASPHALT)
        walls.enclose(deck)

    pavements, covered = [], []
    for filled in filling:
        tile, flat, mesh, beside = filled.result()
        site.pave(mesh, Surface.ASPHALT)
        sides.lay(site, tile, flat, beside)
        pavements += shapely.get_parts(beside.pavement).tolist()
        covered += shapely.get_parts(beside.covered).tolist()
    covered += [deck.shape for deck in decks if deck.replaces_land]

    edges = bridge_edges(level, ShapeIndex(covered), design)
    walls.parapet(edges, np.zeros((len(edges), 2)), np.full((len(edges), 2), -DECK_M))
    structures = [_with_margin(deck.shape) for deck in decks if deck.kind is not Kind.TUNNEL]
    if design.buildings:
        sides.light(site, ShapeIndex(pavements), ShapeIndex([*structures, *level_asphalt]), buildings)
    network.footpaths = trace_footpaths(walked.result(), ShapeIndex(pavements), asphalt, buildings)
    passages = [
        band(stretch.line, stretch.half_m + _MARGIN_M + 0.3)
        for stretch in level
        if stretch.is_street and stretch.road.structure in ("passage", "tunnel")
    ]
    # Trees and the buildings of a narrow street may stand on the pavement.
    carriageways = [_with_margin(part) for part in level_asphalt]
    return Footprint(covered, carriageways + structures, passages)


def _whole_lines(streets: list[Road], stretches: list[Stretch]) -> Array:
    """Most streets are one stretch, whose line is drawn only once."""
    whole = {it.road: it for it in stretches if it.start_m == 0 and it.end_m == it.road.length}
    return lines_of([whole.get(it) or Stretch(it, 0.0, it.length, True, level=True) for it in streets])


def _kerbed(streets: list[Road], buildings: ShapeIndex) -> set[Road]:
    """The streets that have pavements: those near buildings, but for fast and service roads."""
    streets = [s for s in streets if not s.is_service and s.limits[0][1] <= _FASTEST_KERBED_KMH]
    lines = np.array([shapely.linestrings(street.points[:, :2]) for street in streets], object)
    near = buildings.reach(shapely.simplify(lines, 2.0), _BUILT_UP_M)
    # A street between two that have pavements has them too, or they would stop and start.
    nodes = {node for street in compress(streets, near) for node in street.nodes}
    return {street for street in streets if nodes.issuperset(street.nodes)}


def _with_margin(shape: shapely.Geometry) -> shapely.Geometry:
    return mended(shapely.simplify(shape, 0.15).buffer(_MARGIN_M, join_style="mitre", mitre_limit=1.5))
