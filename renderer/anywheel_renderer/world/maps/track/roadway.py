"""What race tracks and country roads both add to their paving: banks and bridges."""

import numpy as np

from anywheel_renderer.geometry.arrays import Array
from anywheel_renderer.geometry.mesh import dimmed
from anywheel_renderer.geometry.shapes import box
from anywheel_renderer.world import palette
from anywheel_renderer.world.furniture import ALOFT
from anywheel_renderer.world.maps.track.layout import Layout
from anywheel_renderer.world.maps.track.lines import runs
from anywheel_renderer.world.paving.open_roads import add_bank, on_land
from anywheel_renderer.world.paving.paint import marked
from anywheel_renderer.world.paving.strips import DROP_M, edge, stations, strip
from anywheel_renderer.world.site import Site

BANK_M = 5.0
_DECK_M = 1.0
TALL_M = 1.5
"""A taller bank would be missed from afar."""


def stations_on(layout: Layout, start: float, end: float) -> Array:
    """The stations at which everything along the road is cut, so that no crack opens between strips."""
    road = layout.road
    ends = road.stations[np.array(runs(layout.bridged), int).reshape(-1, 2)]
    extra = np.concatenate([ends.ravel(), (ends + np.array([-2.0, 2.0])).ravel()])
    if road.closed and np.ptp(road.points[:, 2]) > 0:  # paint at the start would sink into long flat pieces
        extra = np.concatenate([extra, [1.0], road.length - np.arange(1.0, 120.0, 5.0)])
    return np.union1d(stations(road, start, end), extra[(extra > start) & (extra < end)])


def add_banks(site: Site, layout: Layout, s: Array, side: int, gaps_m: tuple[Array | float, Array]) -> None:
    """Between two distances from the left (1) or right (-1) edge. A bridge has a concrete side there."""
    top, foot = (edge(layout.road, s, side, gap_m) for gap_m in gaps_m)
    aloft = layout.along(layout.bridged, s) > 0.99
    built = aloft[1:] | aloft[:-1]
    add_bank(site, top, foot, side, ~built, TALL_M)
    foot = np.where(aloft[:, None], top - (0, 0, _DECK_M), on_land(site, foot))
    site.add(ALOFT, strip(top, foot, side, marked(palette.CONCRETE), built))


def add_bridges(site: Site, layout: Layout, gap_m: float) -> None:
    """Each deck's underside, `gap_m` wider than the road on both sides, and an abutment at each end."""
    road = layout.road
    for first, last in runs(layout.bridged):
        s = road.stations[first : last + 1]
        left, right = (edge(road, s, side, gap_m, DROP_M + _DECK_M) for side in (1, -1))
        site.add("solids", strip(left, right, 1, dimmed(palette.CONCRETE, 0.8)).with_params((0, 0.25, 0)))
        for station in (s[0], s[-1]):
            x, y, z = road.to_world(station)
            height = z - site.height(x, y) + 5.0
            size, centre = (1.6, road.width(station) + 2 * gap_m + 0.3, height), (x, y, z - 0.5 - height / 2)
            site.add(ALOFT, box(size, marked(palette.CONCRETE)).at(*centre, road.heading(station)))
            site.block(centre, size, road.heading(station))
