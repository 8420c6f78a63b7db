"""The walls of all a town's buildings at once: windows, shopfronts, cornices and solid boxes."""

from dataclasses import dataclass

import numpy as np
import shapely
from shapely import Geometry

from anywheel_renderer.geometry.arrays import Array, raised
from anywheel_renderer.geometry.edges import Edges
from anywheel_renderer.geometry.mesh import Mesh, rgba
from anywheel_renderer.geometry.polygons import polygons_in, triangles_of, without
from anywheel_renderer.world import palette
from anywheel_renderer.world.buildings import AWNINGS, SHOP_M, SHOP_WINDOWS
from anywheel_renderer.world.maps.town.plots import CEILING_M, Plot
from anywheel_renderer.world.site import Site

PARAPET_M = 0.5
_THICKNESS_M = 0.6
_THIN_M = 0.2
_AWNING_M = 1.2


@dataclass(frozen=True)
class Walls:
    """Those that can be seen."""

    edges: Edges
    plot: Array
    """The index of each one's plot."""
    low_m: Array
    high_m: Array
    on_street: Array


def find_walls(plots: list[Plot], streets: list[Geometry]) -> Walls:
    """A building over a passage has two tiers of them: beside the passage, and above it."""
    tiers: list[tuple[Geometry, int, float, float]] = []
    for index, plot in enumerate(plots):
        if plot.style.use == "canopy":
            continue
        if plot.passage is not None:
            beside = polygons_in(without(plot.shape, plot.passage), 1.0)
            tiers += [(piece, index, plot.base_m, CEILING_M) for piece in beside]
        tiers.append(
            (plot.shape, index, plot.base_m if plot.passage is None else CEILING_M, plot.style.eaves_m)
        )
    shapes = [tier[0] for tier in tiers]
    owner, low, high = np.array([tier[1:] for tier in tiers]).reshape(-1, 3).T
    edges = Edges.of(shapes)

    # A party wall is left out if a neighbour at least as high stands all along it.
    neighbours, hidden = shapely.STRtree(shapes), np.ones(len(edges), bool)
    for share in (0.5, 0.04, 0.27, 0.73, 0.96):
        asked = np.flatnonzero(hidden)
        spot, other = neighbours.query(shapely.points(edges.at(share, 0.3)[asked]), "within")
        own = edges.owner[asked[spot]]
        hidden[:] = False
        hidden[asked[spot[(high[other] >= high[own]) & (low[other] <= low[own])]]] = True
    edges = edges.only(~hidden)

    sight = shapely.linestrings(np.stack([edges.at(0.5, 0.3), edges.at(0.5, 14.0)], axis=1))
    on_street = np.zeros(len(sight), bool)
    on_street[shapely.STRtree(streets).query(sight, "intersects")[0]] = True
    on_street[neighbours.query(shapely.points(edges.at(0.5, 1.5)), "within")[0]] = False
    return Walls(edges, owner[edges.owner].astype(int), low[edges.owner], high[edges.owner], on_street)


def raise_walls(site: Site, plots: list[Plot], walls: Walls) -> None:
    styles = [plot.style for plot in plots]
    edges, low, high = walls.edges, walls.low_m, walls.high_m
    rows = [
        (s.eaves_m, s.storeys, s.windows.bay_m, s.windows.width * 16 + s.windows.height, s.glass)
        for s in styles
    ]
    eaves, storeys, bay_m, panes, glass = np.reshape(rows, (-1, 5))[walls.plot].T
    colours = np.reshape([style.colour for style in styles], (-1, 4))[walls.plot]
    fronts = np.reshape([np.zeros(4) if s.shopfront is None else s.shopfront for s in styles], (-1, 4))[
        walls.plot
    ]
    bridged = np.array([plot.passage is not None for plot in plots], bool)[walls.plot]

    # Rows of windows run from the top of the ground floor, if it is a shop or a passage, up to the parapet.
    ground_m = np.where(bridged, CEILING_M, np.where((fronts[:, 3] > 0) & (eaves > SHOP_M + 3), SHOP_M, 0.0))
    upper = np.maximum(storeys - (ground_m > 0), 1)
    storey_m = np.maximum((eaves - ground_m - 0.4) / upper, 2.0)
    shop = (fronts[:, 3] > 0) & walls.on_street & (low == 0) & (ground_m > 0) & (edges.lengths_m > 2.5)
    start = np.where(shop, ground_m, low)
    levels = (np.stack([start, high], axis=1) - ground_m[:, None]) / storey_m[:, None]
    levels[:, 0] = np.where(start < ground_m, np.maximum(levels[:, 0], -1.15), levels[:, 0])
    panes = np.where(high - start < 2.0, 0, panes)
    facing = _windows(edges, (start, high), levels, bay_m, colours, panes, glass)
    site.add("facades", facing)

    shops, panes = edges.only(shop), np.array(SHOP_WINDOWS.width * 16 + SHOP_WINDOWS.height)
    floor = (low[shop], ground_m[shop])
    site.add(
        "facades",
        _windows(shops, floor, np.array([[0, 1]]), SHOP_WINDOWS.bay_m, fronts[shop], panes, glass[shop]),
    )
    _add_cornices(site, shops, ground_m[shop], rgba(palette.KERB), 0.18)
    _add_signs(site, shops.only(~bridged[shop]))
    _add_awnings(site, shops.only(~bridged[shop]))
    crowned = np.array([style.use in ("block", "school", "church") for style in styles], bool)[walls.plot]
    crowned &= (high == eaves) & walls.on_street
    _add_cornices(site, edges.only(crowned), high[crowned] - 0.1, _lighter(colours[crowned]), 0.3)
    flat = np.array([s.roof == "flat" and s.use != "shed" for s in styles], bool)[walls.plot] & (
        high == eaves
    )
    inside = edges.only(flat).band((0, high[flat]), (-0.3, high[flat] - PARAPET_M))
    site.add("trim", Mesh.quads(inside, _lighter(colours[flat])))
    _add_ceilings(site, plots)
    _make_solid(site, plots, walls)


def _lighter(colours: Array) -> Array:
    lighter: Array = np.minimum(colours * 1.12, 255)[:, None]
    return lighter


def _windows(
    edges: Edges,
    span_m: tuple[Array, Array],
    levels: Array,
    bay_m: float | Array,
    colours: Array,
    panes: Array,
    glass: Array,
) -> Mesh:
    """`levels` has the storey at the foot and the top of each wall. A wall too short for a bay is blank."""
    bays = edges.lengths_m / bay_m
    params = np.zeros((len(bays), 4, 3))
    params[:, 1:3, 0] = np.maximum(np.round(bays), 1)[:, None]
    params[..., 1], params[..., 2] = levels[:, [0, 0, 1, 1]], glass[:, None]
    painted = np.minimum(colours[:, None] * np.array([0.92, 0.92, 1.03, 1.03])[:, None], 255)
    painted[..., 3] = np.where(bays < 0.6, 0, panes)[:, None]
    params[painted[..., 3] == 0] = 0  # or each bay would have a speck of window frame
    return Mesh.quads(edges.band((0, span_m[0]), (0, span_m[1])), painted, params)


def _add_cornices(site: Site, edges: Edges, z: Array, colour: Array, out_m: float) -> None:
    for low, high in (((0.0, z - 0.35), (out_m, z - 0.15)), ((out_m, z - 0.15), (out_m, z + 0.1))):
        site.add("trim", Mesh.quads(edges.band(low, high), colour))


def _add_signs(site: Site, shops: Edges) -> None:
    """A coloured fascia over every few windows, so that a long front reads as a row of shops."""
    counts = np.round(shops.lengths_m / SHOP_WINDOWS.bay_m).astype(int) // 2
    wall = np.repeat(np.arange(len(counts)), counts)
    place = np.arange(len(wall)) - np.searchsorted(wall, wall)
    edges = shops.only(wall)
    bays = np.round(edges.lengths_m / SHOP_WINDOWS.bay_m)
    left, right = (edges.at((2 * place + share) / bays, 0.05) for share in (0.1, 1.9))
    corners = [raised(left, 3.05), raised(right, 3.05), raised(right, 3.62), raised(left, 3.62)]
    paints = np.array([rgba(colour) for colour in (*AWNINGS, palette.WHITE, palette.NIGHT)])
    signs = Mesh.quads(np.stack(corners, axis=1), site.random.choice(paints, len(wall))[:, None], (0, 0.2, 0))
    site.add("trim", signs)


def _add_awnings(site: Site, shops: Edges) -> None:
    """Striped, over one or two windows of some shops."""
    shops = shops.only((shops.lengths_m > 7) & (site.random.random(len(shops)) < 0.5))
    count, stripes = len(shops), 7
    bays = np.round(shops.lengths_m / SHOP_WINDOWS.bay_m)
    wide = np.minimum(bays - 1, 2)
    first = np.floor(site.random.random(count) * (bays - wide + 1))
    colours = np.array([rgba(colour) for colour in AWNINGS])[site.random.integers(len(AWNINGS), size=count)]
    for stripe in range(stripes):
        left, right = ((first + 0.05 + (wide - 0.1) * (stripe + i) / stripes) / bays for i in (0, 1))
        hem, edge, root = (
            np.stack([raised(shops.at(share, out_m), z) for share in (left, right)], axis=1)
            for out_m, z in ((_AWNING_M, 2.75), (_AWNING_M, 3.0), (0.0, 3.6))
        )
        colour = palette.WHITE if stripe % 2 else colours[:, None]
        valance, cloth = (
            Mesh.quads(np.concatenate([a, b[:, ::-1]], axis=1), colour, (0, 0.25, 0))
            for a, b in ((hem, edge), (edge, root))
        )
        site.add("trim", Mesh.join([valance, cloth, cloth.inside_out()]))


def _add_ceilings(site: Site, plots: list[Plot]) -> None:
    for plot in plots:
        if plot.style.use != "canopy":
            for shape, z in ((plot.passage, CEILING_M), (plot.shape if plot.base_m else None, plot.base_m)):
                if shape is not None:
                    site.add("solids", Mesh.of(raised(triangles_of(shape)[:, ::-1], z), palette.CONCRETE))


def _make_solid(site: Site, plots: list[Plot], walls: Walls) -> None:
    """A box just inside each wall. Where it would stick out, it stops short of a corner or is thinner."""
    edges = walls.edges
    short = _THICKNESS_M * np.tan(np.clip(edges.turns - np.pi / 2, 0, 1.5))
    lengths = edges.lengths_m - short.sum(axis=1)
    shapes = np.array([plot.shape for plot in plots], object)[walls.plot]
    thickness = np.full(len(lengths), _THICKNESS_M)
    for along_m in (short[:, 0] + 0.1, short[:, 0] + lengths - 0.1):
        backs = edges.at(along_m / edges.lengths_m, -_THICKNESS_M)
        thickness[~shapely.intersects_xy(shapes, *backs.T)] = _THIN_M
    middles = edges.at((short[:, 0] + lengths / 2) / edges.lengths_m) - edges.outward * thickness[:, None] / 2
    centres = raised(middles, (walls.low_m + walls.high_m) / 2)
    sizes = np.column_stack([lengths, thickness, walls.high_m - walls.low_m])
    yaws = np.arctan2(edges.outward[:, 0], -edges.outward[:, 1])
    kept = (lengths > 0.3) & (walls.low_m < 12)
    site.block_all(centres[kept], sizes[kept], yaws[kept])
