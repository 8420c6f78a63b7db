"""Parapets, retaining walls, piers, portals and the insides of tunnels."""

from collections.abc import Sequence

import numpy as np
import shapely

from anywheel_renderer.geometry.arrays import Array, raised
from anywheel_renderer.geometry.edges import Edges
from anywheel_renderer.geometry.mesh import Mesh, dimmed, rgba
from anywheel_renderer.geometry.polygons import ShapeIndex, triangles_of
from anywheel_renderer.geometry.shapes import box
from anywheel_renderer.world import palette
from anywheel_renderer.world.paving.design import HEADROOM_M
from anywheel_renderer.world.paving.paint import Lighting, marked
from anywheel_renderer.world.paving.streets.centre_lines import CentreLines
from anywheel_renderer.world.paving.streets.decks import ROOF_M, Deck, Kind
from anywheel_renderer.world.site import Site

DECK_M = 0.8
_PARAPET_M = 0.95
_THICK_M = 0.35
_FOOTING_M = 0.4
_CAR_HALF_M, _CAR_HEIGHT_M = 1.35, 1.7
_PIER_GAP_M = 24.0
_LAMP_GAP_M = 11.0
_GLOW = (0, 0.2, 0)  # concrete is never as dark as a wall that nothing lights
_TILES, _DADO, _CEILING, _LAMP = "#ece6d6", "#4f7f92", "#26211c", "#fff3cf"


def _panels(colour: str, count: int, contrast: float = 0.05) -> Array:
    """A colour for each edge. Every other one is darker, which shows a driver's speed."""
    colours = np.tile(rgba(colour), (count, 1, 1))
    colours[::2, :, :3] *= 1 - contrast
    return colours


def _ceiling(floor: Array) -> Array:
    height: Array = np.minimum(floor + HEADROOM_M, -ROOF_M)
    return height


class Walls:
    """Builds along edges, but never across a line that cars follow."""

    def __init__(self, site: Site, decks: Sequence[Deck], traffic: CentreLines, asphalt: ShapeIndex) -> None:
        self._site, self._decks, self._traffic, self._asphalt = site, decks, traffic, asphalt
        self._tree = shapely.STRtree([deck.shape for deck in decks])

    def enclose(self, deck: Deck) -> None:
        edges = Edges.of(deck.shape)
        z = deck.tier.heights(edges.ends)
        beyond = self._neighbours(edges.at(0.5, 0.15), z.mean(axis=1))
        free = ~np.logical_or.reduce(list(beyond.values()))
        if deck.kind is Kind.TUNNEL:
            self._line_tunnel(edges.only(free), z[free])
            self._roof(deck)
        elif deck.kind is Kind.SPAN:
            self.parapet(edges.only(free), z[free], z[free] - DECK_M)
            plan = triangles_of(deck.shape)[:, ::-1]
            underside = raised(plan, deck.tier.heights(plan) - DECK_M)
            self._site.add("solids", Mesh.of(underside, dimmed(palette.CONCRETE, 0.85)))
            self._piers(deck)
        else:
            low = np.abs(z).max(axis=1) < 0.2
            self._ledge(edges.only(free & low), z[free & low])
            walled = free & ~low
            rising = np.minimum(1.2 * np.abs(z[walled]) + 0.1, _PARAPET_M)
            upper, lower = np.maximum(z[walled], 0), np.minimum(z[walled], 0)
            self.parapet(edges.only(walled), upper, lower - _FOOTING_M, rising)
            portal, abutment = beyond[Kind.TUNNEL], beyond[Kind.SPAN] & (z.min(axis=1) > DECK_M + 0.5)
            self.parapet(edges.only(portal), 0 * z[portal], _ceiling(z[portal]) - 0.1)
            self._wall(edges.only(abutment), 0 * z[abutment] - _FOOTING_M, z[abutment] - DECK_M + 0.1)

    def parapet(
        self, edges: Edges, floor: Array, bottom: Array, height_m: float | Array = _PARAPET_M
    ) -> None:
        """Where a street passes at the upper level, only the wall below that level is built."""
        top = floor + height_m
        clear = self._clear(edges.ends + edges.mitres * _THICK_M / 2, bottom, top)
        self._wall(edges, bottom, np.where(clear[:, None], top, floor - 0.05))

    def _neighbours(self, points: Array, z: Array) -> dict[Kind, Array]:
        """For each kind of deck, the points that are on one at about their own height."""
        found = {kind: np.zeros(len(points), bool) for kind in Kind}
        point, deck = self._tree.query(shapely.points(points), "intersects")
        for number in np.unique(deck).tolist():
            other, on = self._decks[number], point[deck == number]
            found[other.kind][on[np.abs(other.tier.heights(points[on]) - z[on]) < 1.0]] = True
        low = np.flatnonzero(np.abs(z) < 0.05)
        found[Kind.EMBANKMENT][low[self._asphalt.reach(shapely.points(points[low]), 0.01)]] = True
        return found

    def _clear(self, ends: Array, bottom: Array, top: Array, half_m: float = _CAR_HALF_M) -> Array:
        edge, z = self._traffic.passing(ends, half_m)
        blocked = (z < top.min(axis=1)[edge] - 0.25) & (z + _CAR_HEIGHT_M > bottom.min(axis=1)[edge])
        return ~np.isin(np.arange(len(ends)), edge[blocked])

    def _ledge(self, edges: Edges, z: Array) -> None:
        quads = edges.band((_THICK_M, -0.01), (0.0, np.maximum(z, 0) + 0.02), (0.0, z))
        self._site.add("verges", Mesh.quads(quads, marked(palette.CONCRETE)))

    def _wall(self, edges: Edges, bottom: Array, top: Array) -> None:
        clear = self._clear(edges.ends + edges.mitres * _THICK_M / 2, bottom, top)
        edges, bottom, top = edges.only(clear), bottom[clear], top[clear]
        sides = edges.band((_THICK_M, bottom), (_THICK_M, top), (0.0, top), (0.0, bottom))
        count = len(edges)
        outer, inner = sides[:count], sides[2 * count :]
        keys = edges.ends @ (1, 1j)
        first, last = ~np.isin(keys[:, 0], keys[:, 1]), ~np.isin(keys[:, 1], keys[:, 0])
        caps = [
            np.hstack([inner[first][:, [0, 3]], outer[first][:, [0, 3]]]),
            np.hstack([inner[last][:, [2, 1]], outer[last][:, [2, 1]]]),
        ]
        soffit = edges.band((0.0, bottom), (_THICK_M, bottom))
        panels = np.concatenate([_panels(palette.CONCRETE, count), _panels(palette.KERB, count, 0.0)])
        self._site.add("solids", Mesh.quads(sides, np.concatenate([panels, panels[:count]]), _GLOW))
        self._site.add("trim", Mesh.quads(np.concatenate(caps), palette.CONCRETE, _GLOW))
        self._site.add("trim", Mesh.quads(soffit, palette.CONCRETE))
        self._block(edges, bottom, top)

    def _block(self, edges: Edges, bottom: Array, top: Array) -> None:
        steps, low, high = edges.ends[:, 1] - edges.ends[:, 0], bottom.mean(axis=1), top.mean(axis=1)
        centres = np.column_stack([edges.at(0.5, 0.25), (low + high) / 2])
        sizes = np.column_stack([edges.lengths_m, np.full(len(edges), 0.5), high - low])
        solid = (sizes[:, 0] > 0.3) & (sizes[:, 2] > 0.1)
        self._site.block_all(centres[solid], sizes[solid], np.arctan2(*steps.T[::-1])[solid])

    def _line_tunnel(self, edges: Edges, floor: Array) -> None:
        clear = self._clear(edges.ends, floor, _ceiling(floor))
        edges, floor = edges.only(clear), floor[clear]
        bottom, top = floor - _FOOTING_M, _ceiling(floor) + 0.1
        # In a layer that casts no shade: the baked picture would show it on the ground above.
        for low, high, colour in ((bottom, floor + 1.0, _DADO), (floor + 1.0, top, _TILES)):
            tone = _panels(colour, len(edges))
            tone[..., 3] = Lighting.LAMPS
            self._site.add("verges", Mesh.quads(edges.band((0.0, high), (0.0, low)), tone))
        self._block(edges, bottom, top - 0.1)

    def _roof(self, deck: Deck) -> None:
        plan = triangles_of(deck.shape)[:, ::-1]
        roof = raised(plan, _ceiling(deck.tier.heights(plan)))
        self._site.add("solids", Mesh.of(roof, _CEILING, (0, 0.8, 0)))
        for stretch in deck.tier.stretches:
            s = stretch.spaced(_LAMP_GAP_M)
            corners = ((-1.0, -0.16), (-1.0, 0.16), (1.0, 0.16), (1.0, -0.16))
            lamps = np.stack([stretch.road.line(s + along, across) for along, across in corners], axis=1)
            lamps = lamps[shapely.contains_xy(deck.shape, lamps[..., 0], lamps[..., 1]).all(axis=1)]
            lamps[..., 2] = _ceiling(lamps[..., 2]) - 0.15
            self._site.add("solids", Mesh.quads(lamps, _LAMP, (0, 1, 0)))

    def _piers(self, deck: Deck) -> None:
        for stretch in deck.tier.stretches:
            s = stretch.spaced(_PIER_GAP_M / 6)
            tops = stretch.road.line(s) - (0, 0, DECK_M - 0.1)
            half = max(stretch.half_m - 2.2, 0.6)
            ends = np.stack([stretch.road.line(s, side * half)[:, :2] for side in (-1, 1)], axis=1)
            heights = np.repeat(tops[:, 2:], 2, axis=1)
            lines = shapely.linestrings(ends)
            fits = shapely.contains_xy(deck.shape, *tops.T[:2]) & ~self._asphalt.reach(lines, 1.2)
            fits &= self._clear(ends, 0 * heights - HEADROOM_M, heights - 1.0, 6.0) & (tops[:, 2] > 1.5)
            last = -np.inf
            for station, (x, y, z) in zip(s[fits].tolist(), tops[fits].tolist(), strict=True):
                if station - last >= _PIER_GAP_M:
                    # It reaches below the land, to stand in water.
                    last, yaw, size = station, stretch.road.heading(station), (0.9, 2 * half, z + 3.0)
                    self._site.add(
                        "solids", box(size, palette.CONCRETE, bottom=False).at(x, y, (z - 3.0) / 2, yaw)
                    )
                    self._site.block((x, y, z / 2), (0.9, 2 * half, z), yaw)
