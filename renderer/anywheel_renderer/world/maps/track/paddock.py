"""The grandstands and the pits, beside the straight that is nearest to the start."""

import math
from dataclasses import dataclass

import numpy as np

from anywheel_renderer.geometry.arrays import Array
from anywheel_renderer.geometry.mesh import Mesh, dimmed, rgba
from anywheel_renderer.geometry.shapes import box
from anywheel_renderer.world import palette
from anywheel_renderer.world.alignment import STEP_M
from anywheel_renderer.world.buildings import Windows, walls
from anywheel_renderer.world.furniture import beside
from anywheel_renderer.world.ground import Surface
from anywheel_renderer.world.maps.track.layout import Layout
from anywheel_renderer.world.maps.track.lines import widened, windows
from anywheel_renderer.world.paving.paint import marked
from anywheel_renderer.world.paving.strips import area
from anywheel_renderer.world.road import Pose, Road
from anywheel_renderer.world.site import Site

LENGTH_M = 72.0
WALL_GAP_M = 4.0
_DEPTH_M = 24.0
_ROWS, _BAYS = 9, 9
_SHIRTS = (
    palette.RED,
    palette.YELLOW,
    palette.WHITE,
    palette.SIGN_BLUE,
    palette.ORANGE,
    "#3f9a6a",
    palette.NIGHT,
)
_SQUARE = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)])
_SKINS = ("#f0c8a0", "#c98f62", "#8a5a3c")


@dataclass(frozen=True)
class Plot:
    s: float
    side: int
    pits: bool


def find_plots(layout: Layout) -> list[Plot]:
    """The pits inside the lap and a stand outside it, with a second stand, as far as there is room."""
    road, half = layout.road, round(LENGTH_M / 2 / STEP_M) + 2
    bend = np.abs(windows(road.curvatures(), half, closed=True)).mean(axis=1)
    rise = np.ptp(windows(road.points[:, 2], half, closed=True), axis=1)
    suits = (bend < 1 / 300) & (rise < 2.5) & ~widened(layout.bridged, 3 * half, closed=True)
    inside = 1 if road.headings[-1] > road.headings[0] else -1
    away_m = np.abs((road.stations - 30 + road.length / 2) % road.length - road.length / 2)
    plots: list[Plot] = []
    for side, pits in ((inside, True), (-inside, False), (-inside, False)):
        free = suits & (
            windows(layout.room_m[side], half, closed=True).min(axis=1) > _DEPTH_M + WALL_GAP_M + 2
        )
        for plot in plots:
            if plot.side == side:
                free &= np.hypot(*(road.points - road.to_world(plot.s))[:, :2].T) > LENGTH_M + 10
        if free.any():
            plots.append(Plot(float(road.stations[free][away_m[free].argmin()]), side, pits))
    return plots


def build(site: Site, road: Road, plots: list[Plot]) -> Array:
    """Returns each vertex's distance beyond the nearest plot."""
    x, y = site.terrain.grid()
    room_m = np.full(x.shape, 100.0)
    for plot in plots:
        spot = beside(road, plot.s, plot.side, WALL_GAP_M + 2.0)
        # Each is made with its front along the x axis, facing -y.
        pose = Pose(spot.x, spot.y, spot.z, spot.yaw + (math.pi if plot.side > 0 else 0))
        cos, sin = math.cos(pose.yaw), math.sin(pose.yaw)
        apron = area((-LENGTH_M / 2, 0), (LENGTH_M / 2, _DEPTH_M - 3), 0.05, marked("#73757c"))
        footing = box((LENGTH_M, _DEPTH_M - 3, 4), palette.CONCRETE, (0, _DEPTH_M / 2 - 1.5, -1.95))
        parts = _pits() if plot.pits else _stand(site.random)
        parts.append(("solids", footing.only(np.abs(footing.normals[:, 0, 2]) < 0.5)))
        site.pave(apron.at(pose.x, pose.y, pose.z, pose.yaw), Surface.ASPHALT)
        for layer, mesh in parts:
            site.add(layer, mesh.at(pose.x, pose.y, pose.z, pose.yaw))
        middle, depth = (14.5, 11.0) if plot.pits else (8.5, 13.0)
        site.block(
            (pose.x - sin * middle, pose.y + cos * middle, pose.z + 3), (LENGTH_M - 4, depth, 8), pose.yaw
        )
        along, back = (x - pose.x) * cos + (y - pose.y) * sin, (y - pose.y) * cos - (x - pose.x) * sin
        beyond = np.maximum(np.abs(along) - LENGTH_M / 2, np.abs(back - _DEPTH_M / 2) - _DEPTH_M / 2)
        room_m = np.minimum(room_m, beyond - 8)
    return room_m


def _pits() -> list[tuple[str, Mesh]]:
    length = LENGTH_M - 4
    outline = np.array(
        [(-length / 2, 9, 4.6), (length / 2, 9, 4.6), (length / 2, 20, 4.6), (-length / 2, 20, 4.6)]
    )
    parts = [
        box((length, 11, 4.6), palette.WHITE, (0, 14.5, 2.3), bottom=False),
        box((length + 1, 13.5, 0.35), palette.RED, (0, 13.6, 4.6)),
        box((length + 2, 14, 0.4), palette.WHITE, (0, 14, 8.2)),
        box((8.6, 8.6, 0.4), palette.RED, (length / 2 - 6, 14.5, 15.0)),
    ]
    for bay, x in enumerate(((np.arange(_BAYS) + 0.5) / _BAYS - 0.5) * length):
        parts.append(box((5.8, 0.2, 3.2), palette.IRON, (x, 9, 1.6), bottom=False))
        parts.append(box((5.8, 0.3, 0.7), _SHIRTS[bay % 2 * 3 + bay % 4 // 2], (x, 9, 3.6)))
    tower = np.array([(length / 2 - 6 + x, 14.5 + y, 8.4) for x, y in _SQUARE * 3.5])
    glass = Windows(2.4, 13, 11)
    offices = walls(outline, 3.4, 1, "#e6e9ec", glass, 0.7) + walls(tower, 6.4, 2, "#e6e9ec", glass, 0.8)
    return [("solids", Mesh.join(parts).with_params((0, 0.2, 0))), ("facades", offices)]


def _stand(random: np.random.Generator) -> list[tuple[str, Mesh]]:
    length, back = LENGTH_M - 4, 2 + 1.4 * _ROWS
    parts = [
        box((length, 0.4, 11.5), palette.CONCRETE, (0, back + 0.2, 5.75), bottom=False),
        box((length + 2, 15, 0.3), palette.WHITE).turned("x", -0.1).moved(0, back - 6.5, 12.2),
        box((length + 2, 0.3, 0.9), palette.RED, (0, back - 14, 12.9)),
        *(box((0.3, 0.3, 12.6), palette.STEEL, (x, 5, 6.3)) for x in np.linspace(-0.497, 0.497, 6) * length),
    ]
    spots = []
    for row in range(_ROWS):
        y, top = 2.7 + 1.4 * row, 1.8 + 0.7 * row
        colour = dimmed(palette.SIGN_BLUE, 1.25 - 0.15 * (row % 2)) if row else palette.WHITE
        parts.append(box((length, 1.4, top), colour, (0, y, top / 2), bottom=False))
        seats = np.arange(1 - length / 2, length / 2 - 1, 1.1)
        spots += [(x, y, top) for x in seats[random.random(len(seats)) < 0.42]]
    # A spectator is two cards, a shirt and a face, set at an angle so that they show from along the track.
    crowd = []
    for colours, half, low, high in ((_SHIRTS, 0.3, 0.0, 0.8), (_SKINS, 0.15, 0.82, 1.15)):
        tones = np.array([rgba(colour) for colour in colours])[random.integers(len(colours), size=len(spots))]
        for a, b in (((-half, half), (0, -half)), ((0, -half), (half, half))):
            card = np.array([(*a, low), (*b, low), (*b, high), (*a, high)])
            crowd.append(Mesh.quads(np.array(spots)[:, None] + card, tones[:, None], (0, 0.5, 0)))
    return [("solids", Mesh.join(parts).with_params((0, 0.3, 0))), ("trim", Mesh.join(crowd))]
