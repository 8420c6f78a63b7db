"""A world's roads as the traffic knows them: where each class may drive, and where it must take turns."""

import math
from collections import defaultdict

import numpy as np

from anywheel_renderer.drive.traffic.cells import HEAVY, LIGHT, Cells, Relation
from anywheel_renderer.drive.traffic.footprints import HALF_LENGTH, HALF_WIDTH, footprints_of, overlap
from anywheel_renderer.drive.traffic.parking import paving_at
from anywheel_renderer.drive.traffic.reach import endless, leading_to
from anywheel_renderer.drive.traffic.ways import Way, find_ways
from anywheel_renderer.geometry.arrays import Array
from anywheel_renderer.world.ground import Surface
from anywheel_renderer.world.network.signal_plan import SignalPlan
from anywheel_renderer.world.network.stop_lines import ZEBRA_M
from anywheel_renderer.world.world import World

_HEAVY_BEND_M, _HEAVY_LANE_M = 7.0, 2.95
_GUEST_BEND_M = 4.6
_SET_BACK = 5  # for a bus's swing, cars wait up to this many cells before the end of a lane
_MAIN_RANK = 3
_SHARP_M, _HALF_TRACK_M, _WHEELBASE_CELLS = 60.0, 0.9, 3
_BUSYNESS = (1.0, 1.0, 1.0, 1.0, 0.8, 0.3)  # by the road's rank
_BANKED_FROM_M, _ROLL_EVERY = 30.0, 8
_TURN = math.radians(35)
_BESIDE_ZEBRA_M = 0.5


class Streets:
    """Arrays by cell have one more, `nowhere`, which follows a dead end and fills what is unused."""

    def __init__(self, world: World, plan: SignalPlan, parked: Array) -> None:
        self.world, self.network = world, world.network
        self.ways = find_ways(world)
        self.cells = cells = Cells(self.ways)
        self.nowhere = cells.count
        self.way_of_lane = {way.lanes[0]: i for i, way in enumerate(self.ways) if way.source is None}
        self.open, self.heavy = self._admit(parked)
        """By way: whether cars use it, and whether buses and lorries do."""
        half_widths_m = self._half_widths_m(self.open, self.heavy)
        self.footprints = cells.footprints(half_widths_m)
        self.reach_m = float(np.hypot(*self.footprints[:, HALF_LENGTH:].T).max(initial=0))
        a, b, fork = cells.overlaps(self.footprints)
        used = self.open[cells.way[a]] & self.open[cells.way[b]]
        a, b, fork = (
            np.concatenate([a[used], b[used]]),
            np.concatenate([b[used], a[used]]),
            np.tile(fork[used], 2),
        )
        own = np.arange(cells.count)
        self.touching = Relation(np.concatenate([own, a]), np.concatenate([own, b]), cells.count + 1)
        """The cells that a vehicle in a cell is in the way on, that one included."""
        self.crossing = Relation(a[~fork], b[~fork], cells.count + 1)
        """Those of them that belong to another stream."""
        self.line, self.line_m = self._stop_lines(plan)
        """By cell: the index of a stop line in it or -1, and how far into the cell that lies."""
        self.stop_sign: Array = np.array([*(line.kind == "stop" for line in plan.lines), False])[self.line]
        self.lit: Array = np.array([*(line.kind == "lights" for line in plan.lines), False])[self.line]
        self.zebras = self._zebras()
        """Pairs of a crossing and a cell that lies on it."""
        self.contested = self._contested(a[~fork])
        """By cell: no vehicle enters it without leave, or stops on it."""
        rivalled = [bool(found.conflicts) for found in plan.installations for _ in found.entries]
        self.queues = np.array([*rivalled, *[True] * (len(plan.lines) - len(rivalled)), False])[self.line]
        """By cell: a queue can build up before it. Lone lights and crossings hold cars up only briefly."""
        self.queues[a[~fork]] = True
        lit = {node for found in plan.installations for node in found.nodes}
        self.yields = self._by_cell([self._yields(way, lit) for way in self.ways])
        self.indicator = self._indicators()
        self.wait_m = self.line_m * (self.lit | self.stop_sign)
        """By cell: how far into it a vehicle may wait."""
        self.wait_m[a[~fork]] = self.wait_m[self.zebras[1]] = 0.0
        self.points = np.vstack([np.column_stack([cells.start, self._rolls()]), np.zeros(4)])
        """Where each cell begins: x, y, z, and the road's roll."""
        self.direction = np.append(np.exp(1j * cells.middles[:, 3]), 1.0)
        self.limit_mps, self.bend = np.append(cells.limit_mps, 0.0), np.append(cells.bend, 0.0)
        self.neighbours = [self._neighbours(way) for way in self.ways]
        """By way: the lanes beside it, each with 1 for left or -1 for right."""
        self.has_neighbour = self._by_cell([bool(it) for it in self.neighbours])
        roads = (self.network.roads[self.network.lanes[way.lanes[-1]].road] for way in self.ways)
        self.busyness = np.array([_BUSYNESS[road.rank] for road in roads])
        roomy = self.open.copy()
        roomy[cells.way[cells.bend > 1 / _GUEST_BEND_M]] = False
        self.for_guests = endless(self.ways, roomy) if self.endless.any() else roomy
        """By way: whether the autopilot uses it. A real car cannot turn as tightly as the traffic."""
        entered = {j for i in np.flatnonzero(self.open) for j in self.ways[i].exits}
        starts = [i for i in self.way_of_lane.values() if self.open[i] and i not in entered]
        self.entries: Array = cells.first[[i for i in starts if self._enters_world(self.ways[i])]]
        """The cells in which roads come into the world."""
        ends = [i for i in np.flatnonzero(self.open) if not self.ways[i].exits]
        self.ends: Array = cells.first[1:][ends] - 1
        """The cells in which they leave it."""

    def under(self, boxes: Array) -> tuple[Array, Array]:
        """The pairs of a box and a cell that overlap."""
        return self.cells.under(boxes, self.footprints, self.reach_m)

    def _by_cell(self, by_way: list[bool] | list[int]) -> Array:
        values: Array = np.array([*by_way, False])[np.append(self.cells.way, -1)]
        return values

    def _admit(self, parked: Array) -> tuple[Array, Array]:
        cells, ways, obstacles = self.cells, self.ways, self.world.obstacles
        clear = np.ones(len(ways), bool)
        light_m = cells.half_widths_m(LIGHT, clear)
        clear[cells.way[cells.obstructed(obstacles, light_m - 0.1, LIGHT.height_m)]] = False
        clear &= ~self._over_kerbs()
        self.endless = endless(ways, clear)
        """By way: whether a car on it need never leave the world."""
        edges = [i for i in np.flatnonzero(clear).tolist() if self._leaves_world(ways[i])]
        used = self.endless | leading_to(ways, clear, edges)

        heavy = used & np.array([self._takes_heavy(way) for way in ways], bool)
        heavy[cells.way[cells.bend > 1 / _HEAVY_BEND_M]] = False
        heavy_m = self._half_widths_m(used, heavy)
        wide, narrow = cells.footprints(heavy_m), cells.footprints(cells.half_widths_m(LIGHT, used))
        heavy[cells.way[cells.obstructed(obstacles, heavy_m, HEAVY.height_m)]] = False
        heavy[cells.way[cells.under(footprints_of(parked), wide, heavy_m.max(initial=0) + 1)[1]]] = False
        # They may swing wide in a junction, but not over a lane that cars could otherwise wait in.
        a, b, fork = cells.overlaps(wide)
        gained = ~fork & used[cells.way[a]] & used[cells.way[b]] & ~overlap(narrow[a], narrow[b])
        number = np.arange(cells.count)
        from_end = np.minimum(number - cells.first[cells.way], cells.first[cells.way + 1] - 1 - number)
        in_lane = ~cells.in_movement & (from_end >= _SET_BACK)
        spoilt = gained & (in_lane[a] | in_lane[b])
        for own, other in ((a[spoilt], b[spoilt]), (b[spoilt], a[spoilt])):
            wider = wide[own, HALF_WIDTH] >= wide[other, HALF_WIDTH]
            heavy[cells.way[own[wider | overlap(wide[own], narrow[other])]]] = False
        return used, endless(ways, heavy) | leading_to(ways, heavy, edges)

    def _over_kerbs(self) -> Array:
        """By way: whether two wheels would be on the pavement at once, as in some very sharp turns."""
        cells = self.cells
        turning = np.flatnonzero(cells.in_movement & (cells.bend > 1 / _SHARP_M))
        x, y, z, yaw = np.tile(cells.middles[turning], (2, 1)).T
        left_m = np.repeat((_HALF_TRACK_M, -_HALF_TRACK_M), len(turning))
        spots = np.column_stack([x - left_m * np.sin(yaw), y + left_m * np.cos(yaw)])
        mounted = paving_at(self.world.ground, spots, z)[1] == Surface.PAVEMENT
        counts: Array = np.bincount(np.tile(cells.way[turning], 2)[mounted], minlength=len(self.ways))
        return counts >= _WHEELBASE_CELLS

    def _leaves_world(self, way: Way) -> bool:
        """A main road or a one-way street that just ends was cut off by the edge of the map.

        A lane that ends beside one that goes on was not.
        """
        if way.exits or any(self.endless[it] for _, it in self._neighbours(way)):
            return False
        road = self.network.roads[self.network.lanes[way.lanes[0]].road]
        return not self.endless.any() or (
            self._peters_out(way.lanes[0]) and (road.one_way or road.rank <= _MAIN_RANK)
        )

    def _enters_world(self, way: Way) -> bool:
        lane = self.network.lanes[way.lanes[0]]
        road = self.network.roads[lane.road]
        if not (road.nodes and self.endless.any()):
            return True
        junction = self.network.junction_at[road.nodes[not lane.forward]]
        return len(junction.roads) == 1 and (road.one_way or road.rank <= _MAIN_RANK)

    def _peters_out(self, lane: int) -> bool:
        junction = self.network.junction_ahead(lane)
        return bool(junction and not any(it.has_room and it.source == lane for it in junction.connections))

    def _neighbours(self, way: Way) -> list[tuple[int, int]]:
        lane = self.network.lanes[way.lanes[0]]
        beside = ((1, lane.left), (-1, lane.right)) if way.source is None else ()
        return [(side, self.way_of_lane[it]) for side, it in beside if it in self.way_of_lane]

    def _rolls(self) -> Array:
        """By cell, how far the road leans to the right. Streets are level, but an open road may be banked."""
        cells, ground = self.cells, self.world.ground
        rolls = np.zeros(cells.count)
        for i, way in enumerate(self.ways):
            if way.length_m > _BANKED_FROM_M and (
                self.world.timed or self.network.lanes[way.lanes[0]].survey
            ):
                own = np.arange(cells.first[i], cells.first[i + 1])
                some = cells.middles[own[::_ROLL_EVERY]].tolist()
                normals = [(ground.under(x, y, z + 1.0), yaw) for x, y, z, yaw in some]
                leans = [
                    math.asin(nx * math.sin(yaw) - ny * math.cos(yaw)) for (_, nx, ny, _, _), yaw in normals
                ]
                rolls[own] = np.interp(own, own[::_ROLL_EVERY], leans)
        return rolls

    def _half_widths_m(self, used: Array, heavy: Array) -> Array:
        cells = self.cells
        light_m = cells.half_widths_m(LIGHT, used)
        return np.where(heavy[cells.way], np.maximum(cells.half_widths_m(HEAVY, heavy), light_m), light_m)

    def _takes_heavy(self, way: Way) -> bool:
        roads = (self.network.roads[self.network.lanes[lane].road] for lane in way.lanes)
        return all(
            road.widths.max() / road.lanes >= _HEAVY_LANE_M and road.structure != "passage" for road in roads
        )

    def _stop_lines(self, plan: SignalPlan) -> tuple[Array, Array]:
        cells, network = self.cells, self.network
        ways_over = defaultdict(list)
        for i, way in enumerate(self.ways):
            for lane in way.lanes if way.source is None else way.lanes[:-1]:
                ways_over[lane].append(i)
        numbers, into_m = np.full(cells.count + 1, -1), np.zeros(cells.count + 1)
        for number, line in reversed(list(enumerate(plan.lines))):  # of two in one cell, lights win
            for lane in network.lanes_of(line.road, line.forward):
                pose = network.lane_pose(lane, line.s_m)
                for i in ways_over[lane]:
                    x, y, _, yaw = cells.middles[cells.first[i] : cells.first[i + 1]].T
                    gaps = (complex(pose.x, pose.y) - x - 1j * y) * np.exp(-1j * yaw)
                    cell = cells.first[i] + (nearest := np.abs(gaps).argmin())
                    numbers[cell], half_m = number, cells.length_m[cell] / 2
                    into_m[cell] = half_m + min(max(gaps[nearest].real, -half_m), half_m)
        return numbers, into_m

    def _zebras(self) -> tuple[Array, Array]:
        boxes = []
        for crossing in self.network.crossings:
            road, s = self.network.roads[crossing.road], crossing.s_m
            boxes.append(
                (*road.to_world(s), road.heading(s), ZEBRA_M / 2 + _BESIDE_ZEBRA_M, road.width(s) / 2)
            )
        cars_m = np.full(self.cells.count, LIGHT.half_width_m)
        return self.cells.under(np.reshape(boxes, (-1, 6)), self.cells.footprints(cars_m), self.reach_m)

    def _contested(self, crossed: Array) -> Array:
        """A car waits before a movement that meets another stream, or else at the light that guards it."""
        cells = self.cells
        contested: Array = self.lit | self.stop_sign
        contested[crossed] = contested[self.zebras[1]] = True
        crossed = np.unique(crossed[cells.in_movement[crossed]])
        ways, firsts = np.unique(cells.way[crossed], return_index=True)
        for way, first in zip(ways.tolist(), crossed[firsts].tolist(), strict=True):
            start = cells.first[way]
            start += np.flatnonzero(self.lit[start : first + 1]).max(initial=0)
            contested[start : cells.first[way + 1]] = True
        return contested

    def _yields(self, way: Way, lit: set[int]) -> bool:
        """Lights never let crossing streams go together, so there it yields to none."""
        roads, lanes = self.network.roads, self.network.lanes
        return any(
            rival.has_room
            and not any(roads[lanes[it].road].is_service for it in (rival.source, rival.target))
            for junction, connection in way.links
            if junction.node not in lit
            for rival in map(junction.connections.__getitem__, connection.yields_to)
        )

    def _indicators(self) -> Array:
        """By cell. A vehicle indicates shortly before such a cell too."""
        shown = self._by_cell([self._indicator(way) for way in self.ways])
        for i, way in enumerate(self.ways):
            if self._leaves_roundabout(way):
                shown[self.cells.first[i] : self.cells.first[i + 1] - 1] = 0
        return shown

    def _leaves_roundabout(self, way: Way) -> bool:
        lanes = way.lanes if way.source is None else (way.source, *way.lanes)
        *before, after = (self.network.roads[self.network.lanes[it].road].roundabout for it in lanes)
        return any(before) and not after

    def _indicator(self, way: Way) -> int:
        """On a roundabout, only for leaving it."""
        road = self.network.roads[self.network.lanes[way.lanes[-1]].road]
        if road.roundabout or all(len(junction.roads) == 2 for junction, _ in way.links):
            return 0
        if self._leaves_roundabout(way):
            return 1 if road.left_hand else -1
        if any(connection.circle for _, connection in way.links):
            return -1 if road.left_hand else 1
        angle = sum(connection.angle for _, connection in way.links)
        return (angle > _TURN) - (angle < -_TURN)
