"""What each driver sees ahead: the first body, claim, light and crossing on its path."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from anywheel_renderer.drive.traffic.fleet import Fleet
from anywheel_renderer.drive.traffic.following import HARDEST_MPS2, STANDING_MPS, STEP_S, braking_m
from anywheel_renderer.drive.traffic.footprints import HALF_LENGTH, YAW, ranges
from anywheel_renderer.geometry.arrays import Array
from anywheel_renderer.world.network.signal_plan import Aspect

SIGHT = 96
"""How many cells a driver looks ahead."""
NOBODY = -1
_ALONG = 0.75  # the cosine within which two go the same way
_BEFORE_LINE_M, _BEFORE_ZEBRA_M, _BEFORE_CLAIM_M = 0.6, 0.5, 0.6
_FOR_PEOPLE_MPS2 = 5.0
_GREEN, _RED = np.int8(Aspect.GREEN), np.int8(Aspect.RED)  # numpy compares an enum as a slow, wide integer


@dataclass(frozen=True)
class Strangers:
    """What is on the road and keeps to no path: the players, and vehicles that were hit."""

    boxes: Array
    """Footprints."""
    velocity: Array
    """East + i north."""
    stood_s: Array
    row: Array
    """The row of a guest that has strayed from its path, or else `NOBODY`."""

    @classmethod
    def of(cls, rows: Sequence[tuple[Sequence[float], complex, float, int]]) -> Self:
        boxes, velocity, stood_s, row = zip(*rows, strict=True) if rows else ((),) * 4
        return cls(
            np.reshape(boxes, (-1, 6)), np.array(velocity, complex), np.array(stood_s), np.array(row, int)
        )

    def swept(self, metres: Array) -> Array:
        """The ground ahead of each, as far as this."""
        boxes = self.boxes.copy()
        boxes[:, YAW] = yaw = np.angle(self.velocity)
        boxes[:, 0] += np.cos(yaw) * metres / 2
        boxes[:, 1] += np.sin(yaw) * metres / 2
        boxes[:, HALF_LENGTH] += metres / 2
        return boxes


NO_STRANGERS = Strangers.of([])


class Outlook:
    """An owner is a row of the fleet, or a stranger, numbered on from the last row."""

    def __init__(self, fleet: Fleet) -> None:
        self._fleet, self._streets = fleet, fleet.streets
        self._rows = np.arange(len(fleet.cars))
        self._cells, self._besides, self._tickets = (
            sliding_window_view(it, SIGHT) for it in (fleet.cell, fleet.beside, fleet.ticket)
        )
        size = self._streets.nowhere + 1
        # A driver's own body may be in the way on a cell too, so each cell names two owners.
        self.body, self._other_body = np.full(size, NOBODY, np.int16), np.full(size, NOBODY, np.int16)
        self._claim, self._signal = np.full(size, np.inf), np.zeros(size, np.int8)
        self._closed = np.zeros(size, bool)
        self._lit = np.flatnonzero(self._streets.lit)
        self._marked = self._claimed = np.zeros(0, int)

    def look(self, strangers: Strangers, aspects: Array, closed: Array) -> None:
        """`aspects` are by stop line, and `closed` by crossing."""
        fleet, streets, cars = self._fleet, self._streets, self._fleet.cars
        self.strangers, self.aspects, self._crossings_closed = strangers, aspects, closed
        head = cars["head"]
        self.ahead = self._cells[head]
        """(rows, SIGHT): the cells from each nose on."""
        own_velocity = cars["speed_mps"] * streets.direction[fleet.cell[head]]
        self.velocity = np.concatenate([own_velocity, strangers.velocity])
        self.stood_s = np.concatenate([cars["stood_s"], strangers.stood_s])
        self._mark(strangers)
        tickets = self._tickets[head]
        self.leader, self.gap_m, self.leader_mps, self.follows = self.first_body(self._rows, self.ahead)
        """The owner of the first body, the gap to it, its speed along the path, and if it goes that way."""
        self.claim_m = self._first_claim(self._rows, self.ahead, tickets)
        if len(rows := np.flatnonzero(cars["astride_until"] > head)):
            beside = self._besides[head[rows]]
            found = self.first_body(rows, beside)
            nearer = found[1] < self.gap_m[rows]
            for own, other in zip(
                (self.leader, self.gap_m, self.leader_mps, self.follows), found, strict=True
            ):
                own[rows[nearer]] = other[nearer]
            self.claim_m[rows] = np.minimum(
                self.claim_m[rows], self._first_claim(rows, beside, tickets[rows])
            )
        self.light, self.light_m = self._first_light(aspects)
        """The entry of the first light that it must stop at, and how far it may still go."""
        self.zebra_m = self._first_zebra(closed)

    def carry_on(self) -> None:
        """In place of a look: all that was seen is a step nearer, and each leader a step further on."""
        cars = self._fleet.cars
        moved_m, leader = cars["speed_mps"] * STEP_S, self.leader
        drives = (leader >= 0) & (leader < len(cars)) & self.follows & (self.leader_mps >= 0)
        gained_mps = cars["acceleration_mps2"].take(leader, mode="clip") * STEP_S
        self.leader_mps += np.maximum(gained_mps, -self.leader_mps) * drives
        self.gap_m += self.leader_mps * self.follows * STEP_S - moved_m
        self.claim_m -= moved_m
        self.light_m -= moved_m
        self.zebra_m -= moved_m

    def look_again(self) -> None:
        """After a path has changed."""
        self.look(self.strangers, self.aspects, self._crossings_closed)

    def shown(self, cells: Array) -> Array:
        """The aspect of the light in each."""
        aspects: Array = self._signal[cells]
        return aspects

    def passes_over(self, first: int, end: int) -> tuple[Array, Array]:
        """The rows that are on a run of cells or heading for it, and how far each nose has to go."""
        fleet, tails = self._fleet, self._fleet.cars["tail"]
        cells, besides = self._cells[tails], self._besides[tails]
        rows, entries = np.nonzero(
            ((cells >= first) & (cells < end)) | ((besides >= first) & (besides < end))
        )
        return rows, fleet.odometer_m[tails[rows] + entries] - fleet.cars["front_m"][rows]

    def note(self, row: int) -> None:
        """Mark the body of a vehicle that has appeared since the last look."""
        car = self._fleet.cars[row]
        cells = self._fleet.cell[car["tail"] : car["head"] + 1]
        self.body[cells] = self._other_body[cells] = row
        self._marked = np.concatenate([self._marked, cells])

    def first_body(self, rows: Array, cells: Array) -> tuple[Array, Array, Array, Array]:
        """On cells that lie abreast of these rows' own."""
        fleet, cars, index = self._fleet, self._fleet.cars, np.arange(len(rows))
        owners = self.body.take(cells)
        selves = rows.astype(owners.dtype)[:, None]
        own = np.flatnonzero(owners == selves)
        owners.put(own, self._other_body.take(cells.take(own)))
        taken = (owners != NOBODY) & (owners != selves)
        first = taken.argmax(axis=1)
        cell, found = cells[index, first], taken[index, first]
        owner = np.where(found, owners[index, first], NOBODY)
        gap_m = fleet.odometer_m[cars["head"][rows] + first] - cars["front_m"][rows]
        row = np.minimum(owner, len(cars) - 1)
        tail = cars["tail"][row]
        into_m = cars["front_m"][row] - cars["length_m"][row] - fleet.odometer_m[tail]
        gap_m += into_m * ((fleet.cell[tail] == cell) & (owner == row))
        velocity = self.velocity[owner] * self._streets.direction[cell].conj()
        follows = np.abs(velocity.real) >= _ALONG * np.abs(velocity)
        return owner, np.where(found, gap_m, np.inf), velocity.real * found, follows

    def _mark(self, strangers: Strangers) -> None:
        fleet, streets, cars = self._fleet, self._streets, self._fleet.cars
        self.body[self._marked] = NOBODY
        self._claim[self._claimed] = np.inf
        head, tail = cars["head"], cars["tail"]
        counts = (np.maximum(cars["granted"], head + 1) - tail) * cars["present"]
        entries, owners = ranges(tail, counts), self._rows.repeat(counts)
        is_body = entries <= head[owners]
        held = is_body | (fleet.ticket[entries] < np.inf)
        entries, owners, is_body = entries[held], owners[held], is_body[held]
        cells = fleet.cell[entries]
        if len(two := np.flatnonzero(fleet.beside[entries] != cells)):
            cells = np.concatenate([cells, fleet.beside[entries[two]]])
            both = np.concatenate([np.arange(len(entries)), two])
            entries, owners, is_body = entries[both], owners[both], is_body[both]
        self.held = np.array([cells, entries, owners])
        """Each cell that a vehicle is on or has a ticket for, with the entry and the row."""

        marked, counts = streets.touching.of(cells[is_body])
        markers = owners[is_body].repeat(counts)
        claims = entries[~is_body]
        claimed, counts = streets.crossing.of(cells[~is_body])
        tickets = fleet.ticket[claims].repeat(counts)
        if (passing := fleet.passing[claims]).any():  # oncoming cars drive in the very cells that it claims
            claimed = np.concatenate([claimed, cells[~is_body][passing]])
            tickets = np.concatenate([tickets, fleet.ticket[claims[passing]]])
        if len(strangers.boxes):
            who, under = streets.under(strangers.boxes)
            marked = np.concatenate([marked, under])
            markers = np.concatenate(
                [
                    markers,
                    np.where(strangers.row < 0, len(cars) + np.arange(len(strangers.row)), strangers.row)[
                        who
                    ],
                ]
            )
            crossed = self._about_to_cross(strangers)
            claimed = np.concatenate([claimed, crossed])
            tickets = np.concatenate([tickets, np.full(len(crossed), -np.inf)])
        self.body[marked], self._other_body[marked[::-1]] = markers, markers[::-1]
        np.minimum.at(self._claim, claimed, tickets)
        self._marked, self._claimed = marked, claimed

    def _about_to_cross(self, strangers: Strangers) -> Array:
        """The cells across which a stranger can no longer help driving."""
        speed_mps = np.abs(strangers.velocity)
        moving = (speed_mps > 4 * STANDING_MPS) & (strangers.row < 0)
        if not moving.any():
            return np.zeros(0, int)
        who, cells = self._streets.under(strangers.swept(0.5 * speed_mps + braking_m(speed_mps, 5.0))[moving])
        course = (strangers.velocity[moving] / speed_mps[moving])[who]
        across: Array = cells[np.abs((course * self._streets.direction[cells].conj()).real) < _ALONG]
        return across

    def _first_claim(self, rows: Array, cells: Array, tickets: Array) -> Array:
        """How far it may go before a cell for which another holds a lower ticket."""
        lower = (self._claim.take(cells) < tickets)[:, 1:]
        first = lower.argmax(axis=1)
        distance_m = self._distance_m(rows, first + 1) - _BEFORE_CLAIM_M
        return np.where(lower[np.arange(len(rows)), first], distance_m, np.inf)

    def _first_light(self, aspects: Array) -> tuple[Array, Array]:
        """It stops for amber if it can do so firmly, and for red if it can at all."""
        streets, cars, rows = self._streets, self._fleet.cars, self._rows
        self._signal[self._lit] = aspects[streets.line[self._lit]]
        shown = self._signal.take(self.ahead)
        first = (shown > _GREEN).argmax(axis=1)
        aspect = shown[rows, first]
        line_m = self._distance_m(rows, first) + streets.line_m[self.ahead[rows, first]]
        needs_m = braking_m(cars["speed_mps"], np.where(aspect == _RED, 2 * HARDEST_MPS2, 3.6))
        stops = (aspect > _GREEN) & (line_m > needs_m)
        return cars["head"] + first, np.where(stops, line_m - _BEFORE_LINE_M, np.inf)

    def _first_zebra(self, closed: Array) -> Array:
        """A car that is on a crossing already, or cannot stop before it, drives on."""
        crossings, cells = self._streets.zebras
        if not len(cells := cells[closed[crossings]]):
            return np.full(len(self._rows), np.inf)
        self._closed[cells] = True
        shut = self._closed.take(self.ahead)
        self._closed[cells] = False
        begins = shut[:, 1:] > shut[:, :-1]
        first = begins.argmax(axis=1)
        distance_m = self._distance_m(self._rows, first + 1)
        can_stop = distance_m + 0.3 > braking_m(self._fleet.cars["speed_mps"], _FOR_PEOPLE_MPS2)
        return np.where(begins[self._rows, first] & can_stop, distance_m - _BEFORE_ZEBRA_M, np.inf)

    def _distance_m(self, rows: Array, entries_ahead: Array) -> Array:
        cars = self._fleet.cars
        distance_m: Array = self._fleet.odometer_m[cars["head"][rows] + entries_ahead] - cars["front_m"][rows]
        return distance_m
