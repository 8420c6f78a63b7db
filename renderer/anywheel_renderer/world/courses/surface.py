"""Paves a course so that its painted lines lie exactly on the edges of the road model's lanes."""

import numpy as np

from anywheel_renderer.world import palette
from anywheel_renderer.world.ground import Surface
from anywheel_renderer.world.paving import SHOULDER_M, Marking, marked, stations, strip
from anywheel_renderer.world.road import Road
from anywheel_renderer.world.site import Site

_MARGIN_M = 0.5  # of asphalt outside the edge lines


def pave_lanes(site: Site, road: Road) -> None:
    """For a road of one width, with up to three lanes."""
    s, half = stations(road, 0, road.length), road.width(0) / 2
    divider = half / 3 if road.lanes == 3 else 0.0
    colour = marked(palette.ASPHALT, Marking.DASHED if road.lanes > 1 else Marking.NONE)
    for side in (-1, 1):  # the shader paints one dashed line, so each half has its own
        right, left = sorted((0.0, side * (half + _MARGIN_M)))
        params = [[(at - side * divider, along, half - divider) for at in (left, right)] for along in s]
        asphalt = strip((road.line(s, right), road.line(s, left)), colour, np.array(params))
        site.pave(asphalt.smoothed(), Surface.ASPHALT)
        edges = road.line(s, side * (half + _MARGIN_M)), road.line(s, side * (half + SHOULDER_M))
        shoulder = strip((edges[0], edges[1] - (0, 0, 0.04))[::side], marked(palette.GRAVEL))
        site.pave(shoulder.smoothed(), Surface.GRAVEL, "verges")
