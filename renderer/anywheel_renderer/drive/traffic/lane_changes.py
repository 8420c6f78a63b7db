"""Changing lanes, by Kesting's MOBIL, and passing what stands in the way."""

import numpy as np

from anywheel_renderer.drive.traffic.fleet import PATH, Fleet
from anywheel_renderer.drive.traffic.following import LOOK_STEPS, REST_GAP_M, idm
from anywheel_renderer.drive.traffic.outlook import NOBODY, SIGHT, Outlook
from anywheel_renderer.drive.traffic.right_of_way import RightOfWay
from anywheel_renderer.drive.traffic.state import TRAFFIC_HZ
from anywheel_renderer.geometry.arrays import Array, smoothstep

_POLITENESS, _THRESHOLD_MPS2, _SAFE_MPS2, _KEEP_TO_KERB_MPS2 = 0.3, 0.25, 2.0, 0.3
_FOR_THE_TURN_MPS2 = 3.0
_THINK_LOOKS = 2 * TRAFFIC_HZ // LOOK_STEPS
_SPARE_M = 0.5  # between the end of a change and the vehicle that it leaves behind
_ABREAST, _DRIFT = 1.0, 0.05  # in cells, and for each cell of a change, as in a bend
_CHANGE_S = 2.8
_SETTLE = 30  # entries from one change to the next
_PASS_AFTER_S, _AT_JUNCTION_AFTER_S = 4.0, 15.0
_LONGEST_PASSED = 24
_LANE_M = (2.6, 5.6)  # how far to the side the next lane may lie


def pulling_out_m(length_m: Array) -> Array:
    """The room that a vehicle needs to steer round something, and so leaves behind a player."""
    room_m: Array = np.maximum(1.8 * length_m, 8.0)
    return room_m


class LaneChanges:
    def __init__(self, fleet: Fleet, outlook: Outlook, right_of_way: RightOfWay) -> None:
        self._fleet, self._streets, self._outlook, self._right_of_way = (
            fleet,
            fleet.streets,
            outlook,
            right_of_way,
        )
        self._turns = np.arange(len(fleet.cars)) % _THINK_LOOKS
        self._looks = 0

    def step(self, time_s: float) -> None:
        """After each look."""
        fleet, outlook, cars = self._fleet, self._outlook, self._fleet.cars
        thinks = (self._turns == self._looks % _THINK_LOOKS) | (cars["guest"] & (self._looks % 2 == 0))
        self._looks += 1
        thinks &= cars["present"] & (cars["tail"] >= cars["astride_until"])
        held_up = (outlook.leader >= len(cars)) & (cars["stood_s"] > 0)
        beside = self._streets.has_neighbour[fleet.cell[cars["head"]]]
        for row in np.flatnonzero(thinks & (held_up | beside)).tolist():
            if (beside[row] and self._change(row)) or (held_up[row] and self._pass(row, time_s)):
                outlook.look_again()

    def _change(self, row: int) -> bool:
        fleet, streets, outlook, car = self._fleet, self._streets, self._outlook, self._fleet.cars[row]
        head, tail, cells = int(car["head"]), int(car["tail"]), streets.cells
        cell = int(fleet.cell[head])
        way = int(cells.way[cell])
        length_m = max(_CHANGE_S * float(car["speed_mps"]), float(pulling_out_m(car["length_m"])) - 1.0)
        count = int(length_m / cells.length_m[cell])
        leaves_m = outlook.gap_m[row] + _CHANGE_S * outlook.leader_mps[row] / 2
        if (
            cells.way[fleet.cell[tail]] != way
            or cell + count + 2 >= cells.first[way + 1]
            or leaves_m < length_m + _SPARE_M
        ):
            return False
        if car["astride_until"] % PATH and head < car["astride_until"] + _SETTLE and car["speed_mps"] > 1:
            return False
        if fleet.contested(tail, head + count + 2).any():
            return False
        if car["granted"] > head and self._right_of_way.unused_from(row) is None:
            return False
        allowed, abreast_m = fleet.allowed(row), _ABREAST * cells.length_m[cell]
        for side, other in streets.neighbours[way]:
            first, end = cells.first[other : other + 2].tolist()
            target = first + int(np.abs(self._places(cell, slice(first, end))).argmin())
            behind, beyond = target - (head - tail), target + count + 2
            if (
                not allowed[other]
                or behind < first
                or beyond >= end
                or streets.contested[behind:beyond].any()
                or abs(self._places(cell, target).real) > abreast_m
                or abs(self._places(cell + count, target + count).real) > abreast_m * (1 + _DRIFT * count)
            ):
                continue
            if (outlook.body[behind : target + 2] != NOBODY).any():
                continue
            bias_mps2 = _KEEP_TO_KERB_MPS2 * (1 if other < way else -1) * (streets.limit_mps[cell] > 15)
            if car["guest"]:
                bias_mps2 += _FOR_THE_TURN_MPS2 * (
                    fleet.router.strays(row, way) - fleet.router.strays(row, other)
                )
            if self._gain_mps2(row, behind, target, end, length_m) + bias_mps2 > _THRESHOLD_MPS2:
                self._move_over(row, target, count, side)
                return True
        return False

    def _places(self, cell: int, others: slice | int) -> Array:
        """Ahead + i left of a cell. Lanes side by side need not begin or end together."""
        points, direction = self._streets.points, self._streets.direction[cell]
        places: Array = (points[others, :2] - points[cell, :2]) @ (1, 1j) * direction.conjugate()
        return places

    def _gain_mps2(self, row: int, behind: int, target: int, end: int, length_m: float) -> float:
        """What it gains, less what the new follower loses. Minus infinity if the change is not safe."""
        fleet, outlook, streets, cars = self._fleet, self._outlook, self._streets, self._fleet.cars
        car, rows = cars[row], np.array([row])
        ahead = np.arange(target, target + SIGHT)
        ahead[ahead >= end] = streets.nowhere
        _, gap_m, leader_mps, _ = outlook.first_body(rows, ahead[None])
        wanted_mps = fleet.top_mps[car["head"]]
        there = float(idm(car, wanted_mps, gap_m, leader_mps)[0])
        if there < -_SAFE_MPS2 or gap_m[0] + _CHANGE_S * leader_mps[0] < length_m + car["length_m"]:
            return -np.inf
        # Beyond the end of this lane it cannot see what is in the other, so that counts for neither.
        in_view = outlook.gap_m[row] < (end - target) * streets.cells.length_m[target]
        gain = there - float(
            idm(car, wanted_mps, outlook.gap_m[row] if in_view else np.inf, outlook.leader_mps[row])
        )
        followers, entries = np.nonzero(outlook.ahead == behind)
        if len(followers):
            follower, others = cars[followers], fleet.cars["head"][followers]
            gaps_m = fleet.odometer_m[others + entries] - follower["front_m"]
            after = idm(follower, fleet.top_mps[others], gaps_m, car["speed_mps"])
            needs_room = (follower["granted"] > others) & (follower["granted"] <= others + entries)
            crowded = (needs_room | (follower["granted_before"] > others)).any() and car["speed_mps"] < 5
            if after.min() < -_SAFE_MPS2 or gaps_m.min() < REST_GAP_M or crowded:
                return -np.inf
            gain += _POLITENESS * min(float((after - follower["acceleration_mps2"]).min()), 0.0)
        return -np.inf if self._player_behind(row, target) else gain

    def _player_behind(self, row: int, target: int) -> bool:
        strangers, streets, car = self._outlook.strangers, self._streets, self._fleet.cars[row]
        back = streets.direction[target].conjugate()
        place = (strangers.boxes[:, :2] - streets.points[target, :2]) @ (1, 1j) * back
        speed_mps = (strangers.velocity * back).real
        needs_m = car["length_m"] + 5 + 0.6 * speed_mps + 3.0 * np.maximum(speed_mps - car["speed_mps"], 0)
        return bool(((np.abs(place.imag) < 2.5) & (place.real < 0) & (-place.real < needs_m)).any())

    def _move_over(self, row: int, target: int, count: int, side: int) -> None:
        fleet, car = self._fleet, self._fleet.cars[row]
        head, tail = int(car["head"]), int(car["tail"])
        across = slice(head + 1, head + 1 + count)
        cells, points = fleet.cell[across].copy(), fleet.point[across].copy()
        fleet.plan(row, head + 1, target + 1)
        fleet.beside[tail : head + 1] = np.arange(target - (head - tail), target + 1)
        fleet.beside[across], fleet.indicator[head : across.stop] = cells, side
        fleet.point[across] += (points - fleet.point[across]) * smoothstep(count, 0, np.arange(count))[
            :, None
        ]
        car["granted"] = car["granted_before"] = head
        car["astride_until"] = across.stop
        fleet.measure(row, head)

    def _pass(self, row: int, time_s: float) -> bool:
        """Through the next lane, whichever way that runs, with a ticket for the whole of it."""
        fleet, streets, outlook, car = self._fleet, self._streets, self._outlook, self._fleet.cars[row]
        head, stood_s = int(car["head"]), outlook.stood_s[outlook.leader[row]]
        taken = outlook.body[outlook.ahead[row]] >= len(fleet.cars)
        first = int(taken.argmax())
        last = int(np.flatnonzero(taken[: first + _LONGEST_PASSED]).max(initial=0))
        room_m = float(pulling_out_m(car["length_m"]))
        count = last + 2 + int(room_m + 2)
        if stood_s < _PASS_AFTER_S or outlook.gap_m[row] < 0.75 * room_m or count + 20 > SIGHT:
            return False
        stretch = slice(head + 1, head + 1 + count)
        own = fleet.cell[stretch].copy()
        if outlook.light_m[row] < np.inf or outlook.zebra_m[row] < np.inf or streets.nowhere in own:
            return False
        if streets.contested[outlook.ahead[row, : count + 10]].any() and stood_s < _AT_JUNCTION_AFTER_S:
            return False
        kerb = 1 if streets.world.route.left_hand else -1
        for side in (-kerb, kerb):
            other, offset_m = self._lane_beside(own, side, heavy=bool(car["heavy"]))
            if len(other) and not streets.lit[[*own, *other]].any() and (outlook.body[other] == NOBODY).all():
                steps = np.arange(count)
                out = smoothstep(0, first - 1, steps) * smoothstep(count - 1, last + 1, steps)
                return self._go_round(row, stretch, other, out * offset_m, side, time_s)
        return False

    def _lane_beside(self, own: Array, side: int, *, heavy: bool) -> tuple[Array, float]:
        """The cell abreast of each of these, and how far to the left they lie. None unless all have one."""
        streets, cells = self._streets, self._streets.cells
        mine, theirs = cells.grid.pairs(cells.middles[own], _LANE_M[1])
        back = streets.direction[own[mine]].conj()
        east, north, up = (cells.middles[theirs, :3] - cells.middles[own[mine], :3]).T
        place, turn = (east + 1j * north) * back, streets.direction[theirs] * back
        usable = (streets.heavy if heavy else streets.open)[cells.way[theirs]] & (np.abs(up) < 0.3)
        fits = (
            usable & (np.abs(turn.real) > 0.97) & (np.abs(place.real) <= 0.6 * cells.length_m[theirs] + 0.1)
        )
        fits &= (side * place.imag > _LANE_M[0]) & (side * place.imag < _LANE_M[1])
        order = np.flatnonzero(fits)[np.lexsort((np.abs(place[fits]), mine[fits]))]
        order = order[np.unique(mine[order], return_index=True)[1]]
        if len(order) < len(own) or np.ptp(place.imag[order]) > 0.6:
            return own[:0], 0.0
        return theirs[order], float(np.median(place.imag[order]))

    def _go_round(
        self, row: int, stretch: slice, other: Array, left_m: Array, side: int, time_s: float
    ) -> bool:
        fleet, car = self._fleet, self._fleet.cars[row]
        self._right_of_way.take_back(row, stretch.start)
        before = [column[stretch].copy() for column in fleet.columns]
        shift = 1j * left_m * self._streets.direction[fleet.cell[stretch]]
        fleet.point[stretch, :2] += np.column_stack([shift.real, shift.imag])
        alongside = np.abs(left_m) > 0.97 * np.abs(left_m).max()
        fleet.beside[stretch] = np.where(alongside, other, fleet.cell[stretch])
        fleet.cell[stretch], fleet.passing[stretch] = other, True
        fleet.indicator[stretch] = np.where(np.arange(len(other)) <= alongside.argmax(), side, -side)
        bend = np.zeros(PATH - stretch.start % PATH)
        bend[1 : len(other) - 1] = np.abs(np.diff(left_m, 2))
        fleet.measure(row, stretch.start, bend)
        if admitted := self._right_of_way.admit(row, time_s):
            car["astride_until"] = int(car["head"]) + 1 + len(other)
            return admitted
        stretch = slice(int(car["head"]) + 1, int(car["head"]) + 1 + len(other))
        for column, values in zip(fleet.columns, before, strict=True):
            column[stretch] = values
        fleet.measure(row, stretch.start)
        return False
