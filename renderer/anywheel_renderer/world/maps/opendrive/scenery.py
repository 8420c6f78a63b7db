"""What stands beside a file's roads: its own signs, rails, trees and buildings, and then ours."""

import math
from collections.abc import Sequence

import numpy as np
import shapely

from anywheel_renderer.geometry.arrays import Array
from anywheel_renderer.world import furniture
from anywheel_renderer.world.buildings import STOREY_M, Building
from anywheel_renderer.world.maps.opendrive.description import WALKED, FileRoad, Thing
from anywheel_renderer.world.maps.opendrive.stretches import Stretch
from anywheel_renderer.world.maps.opendrive.surroundings import Paved
from anywheel_renderer.world.paving.design import SHOULDER_M
from anywheel_renderer.world.road import Pose, Road
from anywheel_renderer.world.site import Site

_MOST_BUILDINGS, _MOST_THINGS = 700, 5000
_FARM_EVERY_M, _LAMP_EVERY_M = 230.0, 32.0


class Scenery:
    def __init__(self, site: Site, paved: Paved) -> None:
        self._site, self._paved = site, paved
        self.plots: list[shapely.Polygon] = []

    def add(self, stretches: Sequence[Stretch]) -> None:
        roads = list({stretch.road.id: stretch.road for stretch in stretches}.values())
        things = [(road, thing) for road in roads for thing in road.things]
        for road, thing in things[:_MOST_THINGS]:
            self._thing(road, thing)
        has_own_town = bool(self.plots)
        for stretch in stretches:
            self._limit_signs(stretch)
            if not stretch.is_passage:
                footway = any(lane.kind in WALKED for lane in stretch.section.lanes.values())
                for side in (-1, 1):
                    if footway:
                        self._lamps(stretch, side)
                    if not has_own_town:
                        self._houses(stretch, side, terraced=footway)

    def _thing(self, road: FileRoad, thing: Thing) -> None:
        length_m, width_m, height_m = thing.size_m
        s = np.array([thing.s])
        if thing.kind == "rail":
            first, last = np.clip((thing.s, thing.s + length_m), *road.reference[[0, -1], 0]).tolist()
            side = 1 if thing.t > 0 else -1
            if last - first > 8:
                s = np.linspace(first, last, int((last - first) / 2))
                line = Road(road.point(s, thing.t - side * (SHOULDER_M - 0.1)), 0.0)
                furniture.guard_rail(self._site, line, 0.0, line.length, side)
        elif thing.kind == "tree":
            spot = road.point(s, thing.t)
            spot[0, 2] = max(spot[0, 2] - 0.3, self._site.height(*spot[0, :2]))
            self._site.plant("oak" if height_m > 2.5 else "bush", spot)
        elif len(self.plots) < _MOST_BUILDINGS:
            x, y, _ = road.point(s, thing.t)[0].tolist()
            pose = Pose(x, y, self._site.height(x, y), float(road.heading(s)[0]) + thing.heading)
            self.plots.append(_plot(pose, length_m, width_m))
            Building(self._site, pose, length_m, width_m).terrace(max(round(height_m / STOREY_M), 2))

    def _limit_signs(self, stretch: Stretch) -> None:
        """Their poles are solid, so none stands nearer to the road than the file's lanes allow."""
        for sign in stretch.road.signs:
            if sign.kind == "limit" and stretch.s[0] <= sign.s <= stretch.s[-1] and stretch.strands:
                s, side = np.array([sign.s]), 1 if sign.t > 0 else -1
                outermost = max(stretch.strands, key=lambda number: side * number)
                edge = stretch.road.lane_edges(stretch.section, s)[outermost][outermost * side > 0]
                leftward = stretch.road.leftward(s, level=True)[0]
                gap_m = max(side * (stretch.road.point(s, sign.t) - edge)[0] @ leftward, 1.0)
                x, y, z = (edge[0] + side * gap_m * leftward).tolist()
                yaw = float(stretch.road.heading(s)[0]) + math.pi * sign.along
                furniture.speed_sign(self._site, Pose(x, y, z, yaw), round(sign.limit_kmh))

    def _beside(self, stretch: Stretch, s: float, side: int, gap_m: float) -> Pose:
        """Beyond its last lane, facing the road."""
        row = int(np.abs(stretch.s - s).argmin())
        outward = side * stretch.road.leftward(stretch.s[row : row + 1], level=True)[0]
        x, y, z = (stretch.border(side)[row] + gap_m * outward).tolist()
        return Pose(x, y, z, math.atan2(-outward[1], -outward[0]))

    def _lamps(self, stretch: Stretch, side: int) -> None:
        for s in np.arange(stretch.s[0] + _LAMP_EVERY_M * (0.5 + side / 4), stretch.s[-1] - 4, _LAMP_EVERY_M):
            beyond = self._beside(stretch, s, side, 3.0)
            if self._paved.gaps_m(np.array([[beyond.x, beyond.y]]), 3.0)[0] > 2.5:
                furniture.street_lamp(self._site, self._beside(stretch, s, side, 0.25))

    def _houses(self, stretch: Stretch, side: int, *, terraced: bool) -> None:
        site, random = self._site, self._site.random
        s = stretch.s[0] + (2.0 if terraced else random.uniform(40, _FARM_EVERY_M))
        while s < stretch.s[-1] - 8 and len(self.plots) < _MOST_BUILDINGS:
            width_m, depth_m = random.uniform(11, 17), 10.0 if terraced else 8.5
            village = stretch.road.kind_at(s)[0].startswith("town")
            spot = self._beside(stretch, s + width_m / 2, side, depth_m / 2 + (2.5 if terraced else 12.0))
            pose = Pose(spot.x, spot.y, site.height(spot.x, spot.y) + 0.25, spot.yaw + math.pi / 2)
            plot = _plot(pose, width_m, depth_m)
            if abs(pose.z - spot.z) < 2 and self._has_room(plot):
                self.plots.append(plot)
                building = Building(site, pose, width_m, depth_m)
                building.terrace(int(random.integers(2, 5))) if terraced else building.house()
            gap_m = 0.3 + 7 * (random.random() < 0.25) if terraced else random.uniform(12, 40)
            s += width_m + (gap_m if terraced or village else _FARM_EVERY_M * random.uniform(1, 3))

    def _has_room(self, plot: shapely.Polygon) -> bool:
        on_paving = len(self._paved.tree.query(plot, "dwithin", 2.0))
        return not on_paving and not shapely.intersects(plot, self.plots).any()

    def room_m(self, road_m: Array) -> Array:
        """How far each vertex of the land is beyond the banks and the gardens."""
        x, y = self._site.terrain.grid()
        near = np.flatnonzero(road_m < 90)
        spots = np.column_stack([x.flat[near], y.flat[near]])
        room_m = road_m.copy()
        room_m.flat[near] = self._paved.gaps_m(spots, 90.0) - 6.0
        if self.plots:
            (found, _), gaps = shapely.STRtree(self.plots).query_nearest(
                shapely.points(spots), 30.0, True, all_matches=False
            )
            room_m.flat[near[found]] = np.minimum(room_m.flat[near[found]], gaps - 4.0)
        return room_m


def _plot(pose: Pose, width_m: float, depth_m: float) -> shapely.Polygon:
    corners = np.array([-1 - 1j, 1 - 1j, 1 + 1j, -1 + 1j])
    points = (corners.real * width_m + 1j * corners.imag * depth_m) / 2 * np.exp(1j * pose.yaw)
    return shapely.Polygon(np.column_stack([points.real + pose.x, points.imag + pose.y]))
