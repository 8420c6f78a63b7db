"""What every circuit has: paving, kerbs, barriers, ramps, a grid, a gantry, a grandstand, flags and lamps."""

import math
from dataclasses import dataclass

import numpy as np

from anywheel_renderer.geometry.arrays import Array
from anywheel_renderer.geometry.mesh import Mesh, dimmed, rgba
from anywheel_renderer.geometry.shapes import fan, grid_quads, lathe
from anywheel_renderer.world import furniture, palette
from anywheel_renderer.world.circuits.layout import WIDTH_M, Layout
from anywheel_renderer.world.earthworks import grade, nearness
from anywheel_renderer.world.ground import Surface
from anywheel_renderer.world.maps.track import paddock
from anywheel_renderer.world.noise import Noise
from anywheel_renderer.world.paving.design import RoadDesign
from anywheel_renderer.world.paving.paint import marked
from anywheel_renderer.world.paving.paver import pave
from anywheel_renderer.world.paving.strips import edge, paint_patch, strip
from anywheel_renderer.world.road import Pose
from anywheel_renderer.world.site import Site
from anywheel_renderer.world.terrain import Terrain
from anywheel_renderer.world.world import World

_KERB_M = 1.2
WALL_M = WIDTH_M / 2 + _KERB_M
"""From the centre line to a barrier's face."""
_BARRIER_M, _BARRIER_HIGH_M = 0.7, 1.0
_NET_M, _NET_HIGH_M = 2.0, 24.0
_PIECE_M = 3.0
_RAMP_M, _RAMP_HIGH_M, _RAMP_BACK_M = 8.0, 0.7, 5.0
_BEND = 1 / 90  # the curvature from which the outer barrier has arrows
_POLES_M = 22.0  # from flag to flag, and from lamp to lamp
_ARCH_FOOT_M = 4.5
_BRIGHT = (0, 0.45, 0)
_SIDE_M = 900.0


@dataclass(frozen=True)
class Livery:
    asphalt: str
    kerb: str
    """Its stripes take turns with white."""
    barriers: tuple[str, ...]
    footing: str
    """Of the wall that carries the track where the land is lower."""
    accent: str
    """Of ramps and arrows."""
    flags: tuple[str, ...]


class Track:
    """Shape `site.terrain`, call `lay`, colour the land and add what stands on it, and `finish`."""

    def __init__(self, name: str, layout: Layout, livery: Livery, seed: int) -> None:
        self._layout, self._livery = layout, livery
        self.road = road = layout.road(name)
        self.site = site = Site(name, Terrain.flat(2048, 8), np.random.default_rng(seed), _SIDE_M)
        self.noise = Noise(site.random)
        site.lay_road(road)
        x, y = site.terrain.grid()
        near_m, self.road_z = nearness(site.terrain, road.points[::4], 400)
        self.road_m: Array = np.where(near_m < 399, near_m, np.maximum(np.hypot(x, y) - 200, 400))
        """For each vertex of the land, as is `road_z`: its distance from the centre line."""
        self.room_m: Array = np.minimum(
            self.road_m - WALL_M - 5, _SIDE_M / 2 - 20 - np.maximum(abs(x), abs(y))
        )
        """Nothing may grow where this is negative."""
        self._s = np.linspace(0, road.length, 2 * round(road.length / _PIECE_M / 2) + 1)

    def lay(self, stand_side: int) -> None:
        """The grandstand is on the left (1) or right (-1) of the start."""
        site, road, s = self.site, self.road, self._s
        left, right = (edge(road, s, side, _KERB_M) for side in (1, -1))
        floor = np.column_stack([road.line(s)[:, :2], np.minimum(left[:, 2], right[:, 2])])
        stand = road.line(np.arange(-50.0, 20.0, 4.0), stand_side * 24.0)
        grade(site.terrain, np.vstack([floor, stand]), WALL_M + 6, 16)
        design = RoadDesign(shoulders=False, stations=s, colour=self._livery.asphalt)
        pave(site, site.network, design)
        for side in (-1, 1):
            self._kerb(side)
            self._barrier(side)
            self._arrows(side)
        for lip_m in self._layout.jumps:
            self._ramp(lip_m)
        self._grid()
        self._flags()
        self._lamps()
        furniture.start_gantry(site, road, _KERB_M + _BARRIER_M + 0.4)
        plot = paddock.Plot(road.length - 15, stand_side, pits=False)
        self.room_m = np.minimum(self.room_m, paddock.build(site, road, [plot]))

    def put(self, mesh: Mesh, x: float, y: float, yaw: float = 0.0, *, clear_m: float = 0.0) -> None:
        """Stand something on the land, or on the water, and keep plants this far from it."""
        site = self.site
        site.add("solids", mesh.at(x, y, max(site.height(x, y), site.water_z), yaw))
        if clear_m:
            east, north = site.terrain.grid()
            self.room_m = np.minimum(self.room_m, np.hypot(east - x, north - y) - clear_m)

    def put_beside(self, mesh: Mesh, s: float, offset: float, *, clear_m: float = 0.0) -> None:
        """Its x axis points at the oncoming cars."""
        x, y, _ = self.road.to_world(s, offset)
        self.put(mesh, x, y, self.road.heading(s) + math.pi, clear_m=clear_m)

    def span(self, mesh: Mesh, s: float) -> None:
        """Stand an arch over the track, with its x axis along it."""
        centre, yaw = self.road.to_world(s), self.road.heading(s)
        self.site.add("solids", mesh.at(*centre, yaw))
        points = mesh.positions.reshape(-1, 3)
        foot = points[(points[:, 1] > 0) & (points[:, 2] < _ARCH_FOOT_M)]
        (long_m, wide_m, _), out_m = np.ptp(foot, axis=0).tolist(), float(foot[:, 1].max())
        for side in (-1, 1):  # no car can reach them, but its camera can
            spot = self.road.to_world(s, side * (out_m - wide_m / 2))
            self.site.block(spot, (long_m, wide_m, 2 * _ARCH_FOOT_M), yaw)

    def spots(self, chosen: Array, count: int) -> list[list[float]]:
        """The x and y of some of the chosen vertices of the land, at random."""
        points = np.stack(self.site.terrain.grid(), axis=-1)[chosen]
        found: list[list[float]] = self.site.random.permutation(points)[:count].tolist()
        return found

    def finish(self) -> World:
        return self.site.finish({"start": self.road.length - 8, "halfway": self.road.length / 2})

    def _kerb(self, side: int) -> None:
        road, s = self.road, self._s
        odd = np.arange(len(s) - 1)[:, None, None] % 2
        stripes = np.where(odd, marked(self._livery.kerb), marked(palette.WHITE))
        lines = (edge(road, s, side, gap_m, drop_m=0) for gap_m in (0.0, _KERB_M + _BARRIER_M / 2))
        self.site.pave(strip(next(lines), next(lines), side, stripes), Surface.PAVEMENT)

    def _barrier(self, side: int) -> None:
        """A low wall with no gap. What a car meets is the net in its face, which it cannot climb or clear."""
        site, road, s, up = self.site, self.road, self._s, np.array([0, 0, _BARRIER_HIGH_M])
        face = road.line(s, side * WALL_M)

        def behind(metres: float) -> Array:
            return np.column_stack([road.line(s, side * (WALL_M + metres))[:, :2], face[:, 2]])

        back, foot = behind(_BARRIER_M), behind(_BARRIER_M + 1.5)
        foot[:, 2] = np.minimum(site.terrain.height(foot[:, 0], foot[:, 1]), face[:, 2]) - 2.5
        rings = np.stack([face - up / 4, face + up, back + up, foot][::-side], axis=1)
        colours = np.array([rgba(colour) for colour in self._livery.barriers])
        boards = colours[np.arange(len(s) - 1) // 4 % len(colours)]
        tones = np.stack(
            [boards, boards, np.broadcast_to(rgba(self._livery.footing), boards.shape)][::-side], 1
        )
        site.add("solids", Mesh.quads(grid_quads(rings), tones.reshape(-1, 1, 4), (0, 0.3, 0)))
        furniture.block_along(site, behind(_BARRIER_M * 0.75), _BARRIER_M / 2, 2 * _BARRIER_HIGH_M)
        furniture.block_along(site, behind(_NET_M / 2), _NET_M, _NET_HIGH_M, nets=True)

    def _arrows(self, side: int) -> None:
        """Boards along the top of the barrier on the outside of each bend, which point the way round."""
        road = self.road
        s = np.arange(0.0, road.length, 9.0)
        board = fan([(-1.6, 0, 0), (1.6, 0, 0), (1.6, 0, 1.5), (-1.6, 0, 1.5)], palette.NIGHT)
        wing = fan(
            [(0.1, -0.04, 0.75), (1.0, -0.04, 0.75), (0, -0.04, 1.35), (-0.9, -0.04, 1.35)],
            self._livery.accent,
        )
        arrow = wing + wing.scaled(1, 1, -1).moved(0, 0, 1.5)
        sign = (board + board.inside_out() + arrow.with_params((0, 0.9, 0))).scaled(1, side, 1)
        for station in s[np.interp(s - 6, road.stations, road.curvatures()) * side < -_BEND].tolist():
            x, y, z = road.to_world(station, side * (WALL_M + _BARRIER_M / 2))
            yaw = road.heading(station) - side * 0.2
            self.site.add("solids", sign.at(x, y, z + _BARRIER_HIGH_M - 0.15, yaw))

    def _ramp(self, lip_m: float) -> None:
        """From wall to wall, with a slope on its back too. The route's own heights leave it out."""
        along = np.append(np.linspace(-_RAMP_M, 0, 9), _RAMP_BACK_M)
        lift = np.append(np.linspace(0, 1, 9) ** 1.3, 0) * _RAMP_HIGH_M + 0.005
        across = np.linspace(WALL_M + 0.2, -WALL_M - 0.2, 9)
        grid = np.stack(
            [self.road.line(lip_m + along, it) + np.outer(lift, (0, 0, 1)) for it in across], axis=1
        )
        row, column = np.mgrid[:9, :8]
        white = ((row + np.abs(column - 3.5) + 0.5) // 2 % 2).reshape(-1, 1, 1)
        colours = np.where(white, marked(palette.WHITE), marked(self._livery.accent))
        self.site.pave(Mesh.quads(grid_quads(grid), colours), Surface.ASPHALT)
        for side in (-1, 1):
            x, y, z = self.road.to_world(lip_m, side * (WALL_M + _BARRIER_M + 0.5))
            bands = [
                lathe([(0.8 - 0.13 * i, 1.4 * i - 1), (0.67 - 0.13 * i, 1.4 * i + 0.4)], 6, colour)
                for i, colour in enumerate((self._livery.accent, palette.NIGHT) * 2 + (self._livery.accent,))
            ]
            self.site.add("solids", Mesh.join(bands).with_params(_BRIGHT).moved(x, y, z))

    def _grid(self) -> None:
        for place in range(8):
            front, middle = self.road.length - 5.4 - 4 * place, 3.5 * (-1) ** place
            paint_patch(
                self.site, self.road, (front, front + 0.25), (middle - 1.4, middle + 1.4), palette.WHITE
            )
            for offset in (middle - 1.4, middle + 1.2):
                paint_patch(self.site, self.road, (front - 1.6, front), (offset, offset + 0.2), palette.WHITE)

    def _flags(self) -> None:
        road, colours = self.road, self._livery.flags
        pole = lathe([(0.08, 0), (0.05, 6.5)], 3, palette.WHITE)
        for i, s in enumerate(np.arange(_POLES_M, road.length - 10, _POLES_M).tolist()):
            side = (-1) ** i
            cloth = fan([(0, 0, 2.9), (0, 1.2, 3.4), (0, 1.3, 6.1), (0, 0, 6.5)], colours[i % len(colours)])
            flag = pole + cloth + cloth.inside_out().painted(dimmed(colours[i % len(colours)], 0.95))
            spot = road.to_world(s, side * (WALL_M + _BARRIER_M - 0.1))
            self.site.add("solids", flag.with_params(_BRIGHT).scaled(1, side, 1).at(*spot, road.heading(s)))

    def _lamps(self) -> None:
        road = self.road
        for i, s in enumerate(np.arange(_POLES_M / 2, road.length - 10, _POLES_M).tolist()):
            side = (-1) ** i
            spot = road.to_world(s, side * (WALL_M + _BARRIER_M - 0.15))
            furniture.street_lamp(self.site, Pose(*spot, road.heading(s) - side * math.pi / 2))
