"""Who may enter a junction, and in what order.

A vehicle gets one ticket for all the contested cells up to the next place where it can wait, and only if
there is room for it there. Where two paths meet, the lower ticket goes first, so no two wait for each other.
A vehicle with priority asks seconds ahead; one that must give way asks at the line, and only for a gap.
"""

from itertools import pairwise

import numpy as np

from anywheel_renderer.drive.traffic.fleet import PATH, Fleet
from anywheel_renderer.drive.traffic.following import (
    EASY_MPS2,
    REST_GAP_M,
    arrival_s,
    braking_m,
)
from anywheel_renderer.drive.traffic.outlook import NOBODY, Outlook
from anywheel_renderer.geometry.arrays import Array
from anywheel_renderer.world.network.signal_plan import Aspect, SignalPlan

_PRIORITY_S, _ASKING_M, _GIVING_WAY_M = 6.0, 16.0, 13.0
_AGAIN_S, _REACTION_S = 0.55, 0.5
_MARGIN_S = 2.8  # it goes ahead of a holder only if it is clear this long before that one comes
_PAUSE_S = 0.5  # who gives way sets off only if it need not pause for longer than this
_PATIENCE_S, _DETOUR_S, _OVERDUE_S = 18.0, 20.0, 40.0
_RETHINK_S = 6.0  # in a queue, after which it chooses its way again, by what is known now
_STORAGE = 45  # cells
_LONGEST_STAND_S, _GREEN_S = 100.0, 5.0  # the shortest green
_STALLED_S = 2.5
_SLOW_MPS = 1.5
_WATCHED_S = 5.5  # who gives way looks this far ahead of a player
_ONCOMING_S = 9.0
_LINE_M = 2.5  # a halt this near to a stop sign counts


class RightOfWay:
    def __init__(self, fleet: Fleet, outlook: Outlook, plan: SignalPlan) -> None:
        self._fleet, self._outlook, self._streets, self._plan = fleet, outlook, fleet.streets, plan
        self._issued = self._time_s = 0.0
        self._scratch = np.full(self._streets.nowhere + 1, np.nan)

    def step(self, time_s: float) -> None:
        fleet, outlook, cars = self._fleet, self._outlook, self._fleet.cars
        self._take_back()
        to_gate_m, speed_mps = cars["gate_m"] - cars["front_m"], cars["speed_mps"]
        first_in_line = ~self._behind_waiting_leader(to_gate_m + REST_GAP_M)
        passed_s, self._time_s = time_s - self._time_s, time_s
        cars["waited_s"] += passed_s * (first_in_line & (to_gate_m < _GIVING_WAY_M))
        held = outlook.light_m < to_gate_m + _ASKING_M
        cars["ask_at_s"][held] = time_s + _REACTION_S
        near = to_gate_m < _ASKING_M + np.maximum(_PRIORITY_S * speed_mps, braking_m(speed_mps, EASY_MPS2))
        reachable = np.minimum(outlook.light_m, outlook.zebra_m + _GIVING_WAY_M) > to_gate_m
        for row in np.flatnonzero(near & first_in_line & reachable & (cars["ask_at_s"] <= time_s)).tolist():
            if not self.admit(row, time_s):
                cars["ask_at_s"][row] = max(cars["ask_at_s"][row], time_s + _AGAIN_S)
        stalled = (
            (cars["stood_s"] > 2 * _STALLED_S) & (outlook.claim_m < 1.0) & (cars["granted"] > cars["head"])
        )
        for row in np.flatnonzero(stalled & (fleet.ticket[cars["head"] + 2] < np.inf)).tolist():
            self._go_first(row)
        weary = (cars["stood_s"] >= _RETHINK_S) & (cars["stood_s"] < _RETHINK_S + passed_s)
        for row in np.flatnonzero(weary & ~first_in_line & ~cars["guest"]).tolist():
            if cars["granted"][row] <= cars["head"][row]:
                fleet.reroute(row)

    def admit(self, row: int, time_s: float) -> bool:
        """Give it a ticket for what lies beyond its gate, if it may have one."""
        fleet, streets, car = self._fleet, self._streets, self._fleet.cars[row]
        exit_, end = fleet.beyond_gate(row)
        if end % PATH == PATH - 1 and fleet.odometer_m[end] - fleet.odometer_m[exit_] < 3 * car["length_m"]:
            fleet.extend(row)
            exit_, end = fleet.beyond_gate(row)
        gate, speed_mps = int(car["gate"]), float(car["speed_mps"])
        cells, to_gate_m = fleet.cell[gate:exit_], float(car["gate_m"] - car["front_m"])
        if exit_ <= gate:
            return False
        lines = streets.line[cells[streets.lit[cells]]]
        if len(lines) and self._outlook.aspects[lines[0]] != Aspect.GREEN:
            return False
        must_halt = streets.stop_sign[cells].any()
        yields = must_halt or streets.yields[cells].any()
        if yields and to_gate_m > _GIVING_WAY_M:
            car["ask_at_s"] = time_s + (to_gate_m - _GIVING_WAY_M) / (speed_mps + 4.0)
            return False
        if must_halt and (to_gate_m > _LINE_M or not car["stood_s"]):
            return False
        is_clear = self._is_next(row, exit_) and not self._is_blocked(row, gate, exit_)
        has_room = is_clear and self._has_room(row, exit_, end)
        if not (has_room or self._is_last_chance(row, lines, time_s)):
            car["wants_room"] = fleet.cell[exit_] if is_clear else streets.nowhere
            if car["waited_s"] > _DETOUR_S:
                fleet.reroute(row)
            return False
        if (yields and self._player_comes(row, cells)) or self._is_oncoming(row, gate, exit_):
            return False
        ticket = self._ticket(row, gate, exit_, patient=bool(yields and car["waited_s"] < _PATIENCE_S))
        if ticket is None:
            return False
        fleet.ticket[gate:exit_] = ticket
        car["granted_before"], car["granted"] = car["granted"], exit_
        car["waited_s"], car["wants_room"] = 0.0, streets.nowhere
        there_s = time_s + 2.0 + max(to_gate_m, 0.0) / max(speed_mps, 3.0)
        car["sure"] = not len(lines) or (self._plan.at(there_s).lines[lines] == Aspect.GREEN).all()
        entries = np.arange(gate, exit_)
        granted = np.array([cells, entries, np.full(len(cells), row)])
        self._outlook.held = np.concatenate([self._outlook.held, granted], axis=1)
        fleet.find_gate(row)
        return True

    def take_back(self, row: int, entry: int) -> None:
        """Its tickets from this entry on."""
        fleet, car = self._fleet, self._fleet.cars[row]
        head = int(car["head"])
        fleet.ticket[entry : car["granted"]] = np.inf
        kept = np.flatnonzero(fleet.ticket[head:entry] < np.inf)
        car["granted"] = car["granted_before"] = head + (kept[-1] + 1 if len(kept) else 0)
        fleet.find_gate(row)

    def unused_from(self, row: int, before: int | None = None) -> int | None:
        """Where the first ticket begins that it can still stop short of, or else the last up to `before`."""
        fleet, car = self._fleet, self._fleet.cars[row]
        head = int(car["head"])
        tickets = fleet.ticket[head - 1 : car["granted"] if before is None else before + 1]
        begins = head + np.flatnonzero((tickets[1:] != tickets[:-1]) & (tickets[1:] < np.inf))
        room_m = fleet.odometer_m[begins] + self._streets.wait_m[fleet.cell[begins]] - car["front_m"]
        begins = begins[room_m > braking_m(car["speed_mps"])]
        return int(begins[0 if before is None else -1]) if len(begins) else None

    def _take_back(self) -> None:
        """A ticket that cannot be used would hold others up."""
        fleet, outlook, cars = self._fleet, self._outlook, self._fleet.cars
        holds = cars["granted"] > cars["head"]
        for row in np.flatnonzero(
            holds & (outlook.light_m < np.inf) & (outlook.light < cars["granted"])
        ).tolist():
            light = int(outlook.light[row])
            start = self.unused_from(row, light)
            self.take_back(row, start if start and fleet.ticket[start] == fleet.ticket[light] else light)
        granted_m = fleet.odometer_m[cars["granted"]] - cars["front_m"]
        stalled = (cars["stood_s"] > _STALLED_S) & (cars["acceleration_mps2"] <= 0.05)
        for row in np.flatnonzero(
            holds & (stalled | self._behind_waiting_leader(granted_m - REST_GAP_M))
        ).tolist():
            last = None if stalled[row] else int(cars["granted"][row]) - 1
            if (start := self.unused_from(row, last)) is not None:
                self.take_back(row, start)

    def _behind_waiting_leader(self, distance_m: Array) -> Array:
        """Whether the vehicle ahead has a gate nearer than this."""
        cars, outlook = self._fleet.cars, self._outlook
        leader = np.minimum(outlook.leader, len(cars) - 1)
        onward_m = (cars["gate_m"] - cars["front_m"] + cars["length_m"])[leader]
        waits: Array = (outlook.leader == leader) & outlook.follows & (outlook.gap_m + onward_m < distance_m)
        return waits

    def _looked_up(self, cells: Array, values: Array | float, asked: Array) -> Array:
        """For each of `asked`, the last value given for that cell, or NaN."""
        self._scratch[cells] = values
        self._scratch[self._streets.nowhere] = np.nan
        found: Array = self._scratch[asked]
        self._scratch[cells] = np.nan
        return found

    def _is_next(self, row: int, exit_: int) -> bool:
        """Nobody who lacks a ticket will stand in its way."""
        fleet, cars = self._fleet, self._fleet.cars
        own = slice(cars["head"][row], exit_)
        waits_at = np.maximum(cars["gate"] - 1, cars["head"])
        own_m = self._looked_up(
            fleet.cell[own], fleet.odometer_m[own] - cars["front_m"][row], fleet.cell[waits_at]
        )
        before = fleet.odometer_m[waits_at] - cars["front_m"] < own_m - 0.01
        return not (before & (cars["gate_m"] < np.inf)).any()

    def _is_blocked(self, row: int, gate: int, exit_: int) -> bool:
        """Something stands in the junction, or a player stands before it."""
        fleet, outlook = self._fleet, self._outlook
        owners = outlook.body[fleet.cell[gate:exit_]]
        owners = owners[(owners != NOBODY) & (owners != row)]
        stranger_first = outlook.leader[row] >= len(fleet.cars) and outlook.leader_mps[row] < _SLOW_MPS
        if stranger_first and not fleet.passing[gate]:
            return bool(fleet.cars["front_m"][row] + outlook.gap_m[row] < fleet.odometer_m[exit_])
        return bool((outlook.stood_s[owners] > 1.0).any())

    def _has_room(self, row: int, exit_: int, end: int) -> bool:
        """For it and for all who will get there first, both before the next gate and before any queue."""
        fleet, outlook, cars = self._fleet, self._outlook, self._fleet.cars
        end = self._storage_end(row, exit_, end)
        cells, free = fleet.cell[exit_:end], ~fleet.contested(exit_, end)
        into_m = np.append(0.0, (np.diff(fleet.odometer_m[exit_ : end + 1]) * free).cumsum())
        head, granted = cars["head"], cars["granted"]
        may_stay = (cars["speed_mps"] < _SLOW_MPS) | ~cars["sure"]
        berths = (
            np.maximum(head, granted),
            np.where(may_stay, np.maximum(head, cars["granted_before"]), granted),
        )
        has_waited = cars["waited_s"] > max(cars["waited_s"][row], _PATIENCE_S)
        wishes = np.where(
            has_waited & ((outlook.light_m > _ASKING_M) | (cars["waited_s"] > _OVERDUE_S)),
            cars["wants_room"],
            self._streets.nowhere,
        )
        asked = np.array([fleet.cell[berths[0]], fleet.cell[np.maximum(berths[1], head)], wishes])
        same, counts = self._streets.touching.of(cells)  # movements from one lane may share its first metres
        where_m = np.fmin.reduce(self._looked_up(same, into_m[:-1].repeat(counts), asked))
        where_m[row] = 0.0
        needs_m = cars["length_m"] + REST_GAP_M
        if needs_m[where_m >= 0].sum() - 0.5 > into_m[-1] and end > exit_:
            return False
        owners = outlook.body[cells]
        slow = (owners != NOBODY) & (owners != row) & (np.abs(outlook.velocity[owners]) < _SLOW_MPS)
        if not slow.any():
            return True
        queue_m = into_m[slow.argmax()]
        return bool(needs_m[where_m <= queue_m].sum() - REST_GAP_M <= queue_m)

    def _is_last_chance(self, row: int, lines: Array, time_s: float) -> bool:
        """Rather than stand for minutes, it drives in and waits at the far side of the junction."""
        if (
            self._outlook.leader[row] >= len(self._fleet.cars)
            or self._fleet.passing[self._fleet.cars["gate"][row]]
        ):
            return False  # a player or a wreck may be there for good
        left_s = _LONGEST_STAND_S - self._fleet.cars["held_s"][row]
        if not len(lines) or left_s > self._plan.longest_red_s + _GREEN_S:
            return bool(left_s < _GREEN_S)
        later_s = np.arange(_GREEN_S / 2, left_s, _GREEN_S / 2).tolist()
        greens = [self._plan.at(time_s + it).lines[lines[0]] == Aspect.GREEN for it in later_s]
        return (False, True) not in pairwise(greens) and (left_s < 2 * _GREEN_S or not all(greens))

    def _storage_end(self, row: int, exit_: int, end: int) -> int:
        """Room counts on past a crossing just behind a junction, or only one car would get through."""
        fleet, last = self._fleet, min(exit_ + _STORAGE, (row + 1) * PATH - 1)
        if end >= last:
            return end
        cells = fleet.cell[end:last]
        stops = (
            self._streets.queues[cells]
            | (self._outlook.shown(cells) > Aspect.GREEN)
            | fleet.passing[end:last]
        )
        free = np.flatnonzero(~fleet.contested(end, end + int(np.append(stops, True).argmax())))
        return end + int(free[-1]) + 1 if len(free) else end

    def _player_comes(self, row: int, cells: Array) -> bool:
        """From any side but behind it."""
        strangers, fleet = self._outlook.strangers, self._fleet
        speed_mps = np.abs(strangers.velocity)
        head = fleet.cars["head"][row]
        along_mps = (strangers.velocity * self._streets.direction[fleet.cell[head]].conj()).real
        near = np.hypot(*(strangers.boxes[:, :2] - fleet.point[head, :2]).T) < _WATCHED_S * speed_mps + len(
            cells
        )
        coming = near & (speed_mps > _SLOW_MPS) & (along_mps < 0.9 * speed_mps)
        if not coming.any():
            return False
        _, swept = self._streets.under(strangers.swept(_WATCHED_S * speed_mps)[coming])
        return bool((self._looked_up(cells, 1.0, swept) > 0).any())

    def _is_oncoming(self, row: int, gate: int, exit_: int) -> bool:
        """Whether anyone is heading for the lane that it would pass in."""
        fleet, outlook = self._fleet, self._outlook
        passing = gate + np.flatnonzero(fleet.passing[gate:exit_])
        if not len(passing):
            return False
        borrowed = fleet.cell[passing]
        meets = self._looked_up(borrowed, 1.0, outlook.ahead) > 0
        soon = meets.argmax(axis=1) < _ONCOMING_S * fleet.cars["speed_mps"] + 3.0
        soon[row] = False
        return bool((meets.any(axis=1) & soon).any()) or self._player_comes(row, borrowed)

    def _meetings(self, row: int, start: int, end: int) -> tuple[Array, Array, Array]:
        """Where others hold cells that cross these entries: their rows, their entries, and its distance."""
        fleet = self._fleet
        crossed, counts = self._streets.crossing.of(fleet.cell[start:end])
        own_m = (fleet.odometer_m[start:end] - fleet.cars["front_m"][row]).repeat(counts)
        cells, entries, owners = self._outlook.held
        own_m = self._looked_up(crossed, own_m, cells)
        met = np.flatnonzero((own_m == own_m) & (owners != row) & (entries < fleet.cars["granted"][owners]))
        met = met[fleet.ticket[entries[met]] < np.inf]
        return owners[met], entries[met], own_m[met]

    def _ticket(self, row: int, gate: int, exit_: int, *, patient: bool) -> float | None:
        """After all who hold one, or ahead of those who are far off. None if it should wait for a gap."""
        fleet, cars, outlook = self._fleet, self._fleet.cars, self._outlook
        owners, entries, own_m = self._meetings(row, gate, exit_)
        self._issued += 1
        if not len(owners):
            return self._issued
        car, others = cars[row], cars.take(owners)
        their_m, top_mps = fleet.odometer_m[entries] - others["front_m"], fleet.top_mps[entries]
        theirs = others["speed_mps"], others["a_mps2"], top_mps
        ours = car["speed_mps"], 0.8 * car["a_mps2"], fleet.top_mps[gate:exit_].min()
        in_junction = fleet.ticket[car["head"]] < np.inf and car["stood_s"] > _STALLED_S
        waits_its_turn = (outlook.claim_m[owners] < 1.0) & (not in_junction)
        stalled = (others["stood_s"] > _STALLED_S) & ~waits_its_turn & (their_m > 1.0)
        late = arrival_s(their_m, *theirs) > arrival_s(own_m + car["length_m"], *ours) + _MARGIN_S
        goes_first = np.zeros(len(cars), bool)
        goes_first[owners[~(stalled | (late & (their_m > braking_m(others["speed_mps"], EASY_MPS2))))]] = True
        first, tickets = goes_first[owners], fleet.ticket[entries]
        ticket = self._issued
        if not first.all():
            before = max(tickets[first].max(initial=0.0), self._latest_on_path(row, exit_))
            after = tickets[~first].min()
            if before + 1e-6 < after:
                ticket = (max(before, after - 1) + after) / 2
            else:
                first[:] = True
        pause_s = arrival_s(their_m + others["length_m"], *theirs) - arrival_s(own_m, *ours)
        may_wait = car["held_s"] < _OVERDUE_S
        if (may_wait and (stalled & first).any()) or (patient and (pause_s[first] > _PAUSE_S).any()):
            return None
        return float(ticket)

    def _latest_on_path(self, row: int, exit_: int) -> float:
        """The highest ticket of its own, and of those that it follows."""
        fleet, cars = self._fleet, self._fleet.cars
        own = slice(cars["head"][row] + 1, exit_)
        cells, entries, owners = self._outlook.held
        own_m = self._looked_up(fleet.cell[own], fleet.odometer_m[own] - cars["front_m"][row], cells)
        tickets = fleet.ticket[entries[fleet.odometer_m[entries] - cars["front_m"][owners] <= own_m]]
        return float(tickets[tickets < np.inf].max(initial=0.0))

    def _go_first(self, row: int) -> None:
        """It stands in a junction, for holders that stand too. If its own way is clear, it drives out."""
        fleet, cars, outlook = self._fleet, self._fleet.cars, self._outlook
        start, end = int(cars["head"][row]), int(cars["granted"][row])
        owners, entries, _ = self._meetings(row, start, end)
        lower = fleet.ticket[entries] < fleet.ticket[start + 2]
        bodies = outlook.body[fleet.cell[start:end]]
        clear = ((bodies == NOBODY) | (bodies == row)).all()
        if clear and lower.any() and (cars["stood_s"][owners[lower]] > _STALLED_S).all():
            own = fleet.ticket[start:end]
            own[own == fleet.ticket[start + 2]] = fleet.ticket[entries].min() - 1e-3
