"""Keeps the vehicles about the players: they appear and vanish out of sight."""

import random
from collections.abc import Iterator

import numpy as np

from anywheel_protocol.drive_spec import Density
from anywheel_renderer.drive.traffic.fleet import AHEAD, PATH
from anywheel_renderer.drive.traffic.flow import Flow
from anywheel_renderer.drive.traffic.following import EASY_MPS2, REST_GAP_M, STANDING_MPS, braking_m
from anywheel_renderer.drive.traffic.footprints import YAW
from anywheel_renderer.drive.traffic.outlook import NOBODY, SIGHT
from anywheel_renderer.drive.traffic.sight import FAR_M, Sight
from anywheel_renderer.geometry.arrays import Array
from anywheel_renderer.world.vehicle_kinds import BUS, LENGTH_M, LORRY, SALOON, SMALL_CAR, VAN

_DENSITIES: dict[Density, tuple[float, int]] = {"light": (170.0, 24), "busy": (48.0, 110)}
"""Metres of lane for each vehicle, and the most vehicles for one player."""
_SHARES = {SMALL_CAR: 36, SALOON: 40, VAN: 12, BUS: 6, LORRY: 6}
_A_MPS2 = {SMALL_CAR: 1.7, SALOON: 1.9, VAN: 1.5, BUS: 1.1, LORRY: 1.0}
_HASTE, _T_S, _B_MPS2 = (0.88, 1.0), (1.0, 1.4), 2.0
_HEAVY_TOP_MPS = 25.0
_NEAR_M = 155.0  # none appears or vanishes nearer to a player, even behind a house
_RING_M = 50.0  # beyond the furthest that they appear, they vanish
_CLOSEST_M = 28.0  # of lane for each of a given number of vehicles
_CLEAR_M = 14.0  # of a player, when a drive begins
_ROOM_M = 4.5
_SAMPLE = 9  # of so many cells, one is a place to appear
_QUEUE, _QUEUE_MPS = 7, 2.0
_SHYNESS = 1.0  # with so many standing ahead, a place is used e times less often
_MISSING_M = 85.0  # a vehicle whose path comes no nearer is of little use
_TRIES, _LEAVERS = 24, 12  # at each census
_OUTBOUND = 0.15  # how readily one appears that drives away from the players
_QUEUING_S, _JAMMED_S, _JAMMED_M = 12.0, 80.0, 60.0
_AT_END_M = 20.0  # from a player, for one that has reached the end of its road behind a house
_AT_END_S = 110.0  # then it goes even in sight, or those behind it would wait for ever
_DOOR_M = 60.0  # roads with no circuit would soon be empty, so their ends are used from this far
_SETTLED = 45  # cells beyond its tickets and its braking, in which a vehicle's path stays as it is
_SPREAD = 2, 30  # ways, at each census and when the streets fill


def most_vehicles(density: Density, players: int) -> int:
    return density if isinstance(density, int) else round(_DENSITIES[density][1] * players**0.5)


class Population:
    def __init__(self, flow: Flow, density: Density, most: int, chance: random.Random) -> None:
        self._flow, self._fleet, self._density, self._most, self._chance = (
            flow,
            flow.fleet,
            density,
            most,
            chance,
        )
        streets = self._streets = flow.fleet.streets
        self.sight = Sight(streets.world.obstacles)
        cells = streets.cells
        lanes = np.flatnonzero(streets.open[cells.way] & ~cells.in_movement)
        self._places = lanes[::_SAMPLE]
        self._spots = cells.middles[self._places, 0] + 1j * cells.middles[self._places, 1]
        self._courses = streets.direction[self._places]
        self._lane_m = _SAMPLE * cells.length_m[self._places] * streets.busyness[cells.way[self._places]]
        self.next_id = 0

    def fill(self, players: Array, watching: Array) -> None:
        """All round the players, but out of the sight of those who watch. Both are footprints."""
        gaps_m = self._gaps_m(self._spots, players)
        wanted, reach_m = self._wanted(gaps_m)
        self._retire(players, reach_m, crowded=False)
        self._count_queues(players, _SPREAD[1])
        weights = (
            self._lane_m
            * ((gaps_m > _CLEAR_M) & (gaps_m < reach_m))
            * np.minimum(_NEAR_M / (gaps_m + 1), 1) ** 2
        )
        cells = np.array(list(self._draw(weights, 8 * (wanted - self._count()))), int)
        for cell in cells[self.sight.hidden(self._streets.points[cells], watching, _NEAR_M)].tolist():
            if self._count() >= wanted:
                break
            self._try_at(cell)

    def clear_about(self, spots: Array) -> None:
        """Make room for cars that have been put down."""
        cars = self._fleet.cars
        rows = np.flatnonzero(cars["present"] & ~cars["guest"])
        x, y, _, yaw, _, _ = self._fleet.poses(rows)
        to_spots = ((spots[:, :2] @ (1, 1j))[:, None] - x - 1j * y) * np.exp(-1j * yaw)
        reach_m = cars["length_m"][rows] / 2 + _ROOM_M
        ahead_m = reach_m + braking_m(cars["speed_mps"][rows])
        in_way = (
            (np.abs(to_spots.imag) < _ROOM_M * 0.6) & (to_spots.real > -reach_m) & (to_spots.real < ahead_m)
        )
        for row in rows[in_way.any(axis=0)].tolist():
            self._fleet.remove(row)

    def renew(self, players: Array) -> None:
        gaps_m = self._gaps_m(self._spots, players)
        wanted, reach_m = self._wanted(gaps_m)
        if self._density == "busy":
            wanted = min(wanted + self._queuing_afar(players), self._most)
        self._retire(players, reach_m, crowded=self._count() >= 0.85 * wanted)
        self._count_queues(players, _SPREAD[0])
        if (lacking := wanted - self._count()) <= 0:
            return
        # Most appear as near as they can do so unseen, since that is where they are wanted.
        weights = self._lane_m * ((gaps_m > _NEAR_M) & (gaps_m < reach_m)) * (_NEAR_M / (gaps_m + 1)) ** 4
        weights *= np.where(self._gaps_m(self._spots + 10 * self._courses, players) < gaps_m, 1.0, _OUTBOUND)
        weights *= self._readiness(self._places)
        cells = np.array(list(self._draw(weights, _TRIES + lacking // 2)), int)
        cells = cells[self.sight.hidden(self._streets.points[cells], players, _NEAR_M)]
        entries = self._streets.entries
        spots = self._streets.points[entries]
        near = self._gaps_m(spots[:, :2] @ (1, 1j), players) < reach_m
        entries = entries[near][self._is_door(spots[near], players, _NEAR_M)].tolist()
        entering = self._chance.sample(entries, min(len(entries), 1 + len(entries) // 4))
        entering = [it for it in entering if self._chance.random() < self._readiness(it)]
        far = self._gaps_m(self._streets.points[cells, :2] @ (1, 1j), players) > FAR_M
        for cell, anywhere in [*zip(cells.tolist(), far, strict=True), *((it, True) for it in entering)]:
            if self._count() < wanted:
                self._try_at(cell, None if anywhere else players)

    def _readiness(self, cells: Array | int) -> Array:
        """One that appeared before a queue would only make it longer."""
        queues = self._fleet.router.queues.ahead[self._streets.cells.way[cells]]
        shares: Array = np.exp(-np.minimum(queues / _SHYNESS, 20.0))
        return shares

    def _count_queues(self, players: Array, spread: int) -> None:
        """Nobody should head for the end of a road while it is in sight."""
        fleet, ends = self._fleet, self._streets.ends
        standing = fleet.cell[fleet.cars["head"][fleet.cars["speed_mps"] < STANDING_MPS]]
        seen = ends[~self._is_door(self._streets.points[ends], players, _JAMMED_M)]
        fleet.router.queues.count(standing[standing != self._streets.nowhere], seen, spread)
        if len(seen):
            self._turn_away(seen, players)

    def _turn_away(self, ends: Array, players: Array) -> None:
        """Those that are bound for these ends take another way, or else go while they are still hidden."""
        fleet, streets, cars = self._fleet, self._streets, self._fleet.cars
        rows = np.flatnonzero((cars["end_m"] < np.inf) & ~cars["guest"])
        rows = rows[np.isin(fleet.cell[fleet.odometer_m.searchsorted(cars["end_m"][rows]) - 1], ends)]
        for row in rows.tolist():
            car = cars[row]
            head = int(car["head"])
            entry = max(head + int(braking_m(car["speed_mps"])), int(car["granted"])) + _SETTLED
            cell = int(fleet.cell[min(entry, (row + 1) * PATH - 1)])
            if (
                entry < head + AHEAD - 2
                and cell != streets.nowhere
                and streets.endless[streets.cells.way[cell]]
            ):
                if car["astride_until"] <= head:
                    fleet.plan(row, entry, cell, keep=1)
                    fleet.measure(row, head)
            elif self.sight.hidden(fleet.point[[head]], players, _NEAR_M)[0]:
                fleet.remove(row)

    def _queuing_afar(self, players: Array) -> int:
        """Those in sight cannot go, and would keep others from coming where they are wanted."""
        cars = self._fleet.cars
        spots = self._fleet.point[cars["head"][cars["present"] & (cars["speed_mps"] < _QUEUE_MPS)]]
        return int(np.count_nonzero(self._gaps_m(spots[:, :2] @ (1, 1j), players) > _NEAR_M))

    def _is_door(self, spots: Array, players: Array, least_m: float) -> Array:
        """Whether vehicles may come or go at these ends of roads."""
        if not len(spots):
            return np.zeros(0, bool)
        if self._streets.endless.any():
            return self.sight.hidden(spots, players, least_m)
        return self._gaps_m(spots[:, :2] @ (1, 1j), players) > _DOOR_M

    def _count(self) -> int:
        cars = self._fleet.cars
        return int(np.count_nonzero(cars["present"] & ~cars["guest"]))

    def _gaps_m(self, spots: Array, players: Array) -> Array:
        gaps_m: Array = np.abs(spots - (players[:, :2] @ (1, 1j))[:, None]).min(axis=0)
        return gaps_m

    def _wanted(self, gaps_m: Array) -> tuple[int, float]:
        """How many vehicles, and within what distance of the players."""
        reach_m = FAR_M + _RING_M
        if not isinstance(self._density, int):
            lane_m = self._lane_m[gaps_m < reach_m].sum()
            return min(int(np.ceil(lane_m / _DENSITIES[self._density][0])), self._most), reach_m
        while self._lane_m[gaps_m < reach_m].sum() < _CLOSEST_M * self._most and (gaps_m >= reach_m).any():
            reach_m *= 1.25
        return self._most, reach_m

    def _retire(self, players: Array, reach_m: float, *, crowded: bool) -> None:
        fleet, cars = self._fleet, self._fleet.cars
        rows = np.flatnonzero(cars["present"] & ~cars["guest"])
        spots, car = fleet.point[cars["head"][rows]], cars.take(rows)
        gaps_m = self._gaps_m(spots[:, :2] @ (1, 1j), players)
        to_end_m = car["end_m"] - car["front_m"]
        ending = np.flatnonzero(to_end_m < braking_m(car["speed_mps"], EASY_MPS2) / 2 + 5.0)
        gone = gaps_m > reach_m + _RING_M
        gone[ending] |= self._is_door(spots[ending], players, _AT_END_M) | (
            car["stood_s"][ending] > _AT_END_S
        )
        gone[ending] |= gaps_m[ending] > _NEAR_M  # or a main road would back up into the town
        if len(jammed := np.flatnonzero(car["stood_s"] > _JAMMED_S)):
            gone[jammed] |= self.sight.hidden(spots[jammed], players, _JAMMED_M)
        if crowded and not isinstance(
            self._density, int
        ):  # those that are leaving make room for some that come
            misses = self._closest_m(car["head"], players) > _MISSING_M + 15.0
            idle = np.flatnonzero(
                (gaps_m > _NEAR_M) & (gaps_m < FAR_M) & (misses | (car["stood_s"] > _QUEUING_S))
            )
            leaving = self._chance.sample(idle.tolist(), min(len(idle), _LEAVERS))
            gone[leaving] |= self.sight.hidden(spots[leaving], players, _NEAR_M)
        for row in rows[gone].tolist():
            fleet.remove(row)

    def _closest_m(self, heads: Array, players: Array) -> Array:
        """How near these paths come to a player, or to the road just ahead of one."""
        path = self._fleet.point[heads[:, None] + np.arange(0, AHEAD, 16)]
        at = players[:, 0] + 1j * players[:, 1]
        places = np.concatenate([at, at + _MISSING_M * np.exp(1j * players[:, YAW])])
        gaps_m: Array = np.abs((path[..., 0] + 1j * path[..., 1])[..., None] - places).min(axis=(1, 2))
        return gaps_m

    def _draw(self, weights: Array, count: int) -> Iterator[int]:
        if weights.any():
            total = weights.cumsum()
            for _ in range(count):
                yield int(self._places[total.searchsorted(total[-1] * (1 - self._chance.random()))])

    def _flows(self, row: int) -> bool:
        """Whether few stand on its path, and none for lack of room. More would only jam the town."""
        fleet, cars = self._fleet, self._fleet.cars
        owners = self._flow.outlook.body[fleet.cell[row * PATH : (row + 1) * PATH - SIGHT]]
        owners = np.unique(owners[(owners != NOBODY) & (owners < len(cars))])
        queue = owners[cars["speed_mps"][owners] < _QUEUE_MPS]
        return bool(len(queue) <= _QUEUE and (cars["wants_room"][queue] == self._streets.nowhere).all())

    def _try_at(self, cell: int, meeting: Array | None = None) -> None:
        """With its tail in this cell, if it has room there and nobody need brake for it.

        With `meeting`, it stays only if its path leads near those players.
        """
        fleet, streets, cars, chance = self._fleet, self._streets, self._fleet.cars, self._chance
        kind = chance.choices(list(_SHARES), list(_SHARES.values()))[0]
        way = streets.cells.way[cell]
        if kind in (BUS, LORRY) and not streets.heavy[way]:
            kind = SALOON
        end = cell + int((LENGTH_M[kind] + REST_GAP_M) / streets.cells.length_m[cell]) + 2
        if end > streets.cells.first[way + 1] or streets.contested[cell:end].any():
            return
        outlook = self._flow.outlook
        if (outlook.body[cell:end] != NOBODY).any():
            return
        rows, gaps_m = outlook.passes_over(cell, end)
        speeds_mps = cars["speed_mps"][rows]
        counts_on_room = cars["granted"][rows] > cars["head"][rows]
        if (
            gaps_m < 2 * REST_GAP_M + speeds_mps + braking_m(speeds_mps, EASY_MPS2) + 25 * counts_on_room
        ).any():
            return
        if not len(free := fleet.free_rows):
            return
        row, haste = int(free[0]), chance.uniform(*_HASTE)
        if kind in (BUS, LORRY):
            haste = min(haste, _HEAVY_TOP_MPS / streets.limit_mps[cell])
        driver = {"T_s": chance.uniform(*_T_S), "a_mps2": _A_MPS2[kind], "b_mps2": _B_MPS2, "haste": haste}
        fleet.add(row, cell, kind, id=self.next_id, colour=chance.randrange(256), **driver)
        car = cars[row]
        misses = meeting is not None and self._closest_m(cars["head"][[row]], meeting)[0] > _MISSING_M
        if not isinstance(self._density, int) and (misses or not self._flows(row)):
            fleet.remove(row)
            return
        self.next_id += 1
        outlook.note(row)
        taken = outlook.body[fleet.cell[car["head"] + 1 : car["head"] + SIGHT]] != NOBODY
        free_m = fleet.odometer_m[car["head"] + (taken.argmax() if taken.any() else SIGHT)] - car["front_m"]
        free_m = max(min(free_m - 2 * REST_GAP_M, car["gate_m"] - car["front_m"]), 0.0)
        car["speed_mps"] = min(fleet.top_mps[car["head"]], np.sqrt(EASY_MPS2 * free_m), free_m / 2)
