"""From a town's streets to the paving that is drawn and driven on.

The asphalt is first outlined on the map, as one shape for each tile of the ground and for each sheet above
or below it. Each shape is then cut into triangles once, so that nothing overlaps and nothing is missed.
"""

import numpy as np
import shapely

from anywheel_renderer.world.ground import Surface
from anywheel_renderer.world.maps.town.footprint import Footprint
from anywheel_renderer.world.maps.town.roadworks.decks import Kind, lay_out_decks
from anywheel_renderer.world.maps.town.roadworks.figures import Lines, ShapeIndex, areas, band, mended
from anywheel_renderer.world.maps.town.roadworks.ground_level import Sides, bridge_edges, outline_asphalt
from anywheel_renderer.world.maps.town.roadworks.markings import Ribbons, plan_paint
from anywheel_renderer.world.maps.town.roadworks.stretches import GROUND_M, cut
from anywheel_renderer.world.maps.town.roadworks.walls import DECK_M, Walls
from anywheel_renderer.world.maps.town.town_map import TownMap
from anywheel_renderer.world.network.road_network import RoadNetwork
from anywheel_renderer.world.paving import Lighting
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


def pave_streets(site: Site, town: TownMap) -> Footprint:
    network = site.network
    stretches = [stretch for street in network.roads for stretch in cut(street, street)]
    stretches += cut(site.route, None)
    level = [stretch for stretch in stretches if stretch.level]
    circles = [
        (shapely.Point(c.centre[:2]).buffer(c.radius_m, quad_segs=6), c.centre[2])
        for c in network.turning_circles
    ]
    discs = [disc for disc, z in circles if abs(z) <= GROUND_M]
    buildings = ShapeIndex([building.shape for building in town.buildings if building.base_m < 2])
    kerbed = _kerbed(network, buildings)
    paint = plan_paint(network, kerbed)
    traffic = Lines([stretch.points for stretch in stretches])

    tiles = outline_asphalt(level, discs)
    flats = [part for _, shape in tiles for part in shapely.get_parts(shape)]
    asphalt = ShapeIndex(flats)
    decks = lay_out_decks(stretches, [c for c in circles if abs(c[1]) > GROUND_M], asphalt, traffic)
    walls = Walls(site, decks, traffic, asphalt)
    for deck in decks:
        mesh = Ribbons(deck.sheet.stretches, paint).asphalt(
            deck.shape, _LIGHTING[deck.kind], deck.sheet.heights
        )
        site.pave(mesh, Surface.ASPHALT)
        walls.enclose(deck)

    ramps = ShapeIndex([deck.shape for deck in decks if deck.replaces_land])
    ribbons, sides = Ribbons(level, paint), Sides(level, kerbed, discs, buildings)
    pavements, covered = [], []
    for tile, shape in tiles:
        ramp = ramps.within(tile)
        flat = areas(shape - ramp)
        site.pave(ribbons.asphalt(flat, Lighting.BAKED), Surface.ASPHALT)
        pavement, paved = sides.lay(site, tile, flat, ramp)
        pavements += shapely.get_parts(pavement).tolist()
        covered += shapely.get_parts(paved).tolist()
    covered += [deck.shape for deck in decks if deck.replaces_land]

    edges = bridge_edges(level, ShapeIndex(covered))
    walls.parapet(edges, np.zeros((len(edges), 2)), np.full((len(edges), 2), -DECK_M))
    structures = [_with_margin(deck.shape) for deck in decks if deck.kind is not Kind.TUNNEL]
    sides.light(site, ShapeIndex(pavements), ShapeIndex([*structures, *flats]))
    passages = [
        band(stretch.line, stretch.half_m + _MARGIN_M + 0.3)
        for stretch in level
        if stretch.street and stretch.street.structure in ("passage", "tunnel")
    ]
    # Trees and the buildings of a narrow street may stand on the pavement.
    carriageways = [_with_margin(part) for part in flats]
    return Footprint(covered, carriageways + structures, passages)


def _kerbed(network: RoadNetwork, buildings: ShapeIndex) -> set[int]:
    """The `id` of each street that has pavements: those near buildings, but for fast and service roads."""
    streets = [s for s in network.roads if s.rank < 5 and s.limits[0][1] <= _FASTEST_KERBED_KMH]
    lines = np.array([shapely.linestrings(street.points[:, :2]) for street in streets], object)
    near = buildings.reach(shapely.simplify(lines, 2.0), _BUILT_UP_M)
    # A street between two that have pavements has them too, or they would stop and start.
    nodes = {
        node
        for street, built in zip(streets, near, strict=True)
        if built
        for node in (street.nodes[0], street.nodes[1])
    }
    return {id(street) for street in streets if street.nodes[0] in nodes and street.nodes[1] in nodes}


def _with_margin(shape: shapely.Geometry) -> shapely.Geometry:
    return mended(shapely.simplify(shape, 0.15).buffer(_MARGIN_M, join_style="mitre", mitre_limit=1.5))
