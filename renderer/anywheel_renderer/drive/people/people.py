"""The people round the players, stepped together. Points are east + i north."""

import math
from collections.abc import Callable

import numpy as np

from anywheel_renderer.drive.people.hazards import LOOK_S, Hazards
from anywheel_renderer.drive.people.kerbs import Kerbs
from anywheel_renderer.drive.people.rows import NOBODY, PERSON, WALKER
from anywheel_renderer.drive.people.walkways import CHOICES, Walkways
from anywheel_renderer.drive.traffic.state import TRAFFIC_HZ
from anywheel_renderer.geometry.arrays import Array
from anywheel_renderer.world.network.signal_plan import CROSSING_MPS, SignalPlan
from anywheel_renderer.world.world import World

SIGHT_M = 115.0
"""Nobody appears or vanishes this near to a player, and nobody further away is drawn."""
_RANGE_M, _GONE_M = 140.0, 150.0
_HEEDED_M = 45.0  # nobody minds a vehicle that is further away
_FOOTPATH_EACH = 16  # edges for each person, so that the first houses of a town do not get its whole crowd
_LOOK_STEPS, _KERB_STEPS, _CENSUS_STEPS = 2, 4, 6
_STEP_S = 1 / TRAFFIC_HZ
_PLACED_M = 9.0  # a car that goes further in one step was put down there

_PACES_MPS = (0.95, 1.6)
_ARRIVED_M, _PERSONAL_M, _FEELER_M = 0.55, 0.6, 0.6
_TURN_RAD_S = 6.0
_PAUSE_CHANCE, _PAUSES_S = 0.008, (3.0, 10.0)  # at each node of a footpath
_PATIENCE_S = 2.5  # after which they turn back from a vehicle that stands in their way
_LEAP_S, _STARTLED_S = 0.6, 2.0
_NEAR_MISS_MPS = 1.0
_STREAM = 0x5EED  # keeps these random numbers apart from others of the same seed


class People:
    def __init__(self, world: World, plan: SignalPlan, seed: int, count: int) -> None:
        """There are `count` of them where there are pavements enough."""
        self._world, self._random = world, np.random.default_rng([seed, _STREAM])
        self._ways = Walkways(world.network, world.obstacles.posts)
        self._kerbs = Kerbs(self._ways, plan)
        self._all = np.zeros(count if self._ways.on_footpaths else 0, WALKER)
        self._all["id"], self._all["leapt_s"] = NOBODY, -math.inf
        self._steps = self._born = 0
        self._time_s = self._looked_s = 0.0
        self._leapt_s = -math.inf
        self._players: list[complex] = []
        """Where they were a step ago."""
        self._players_cars = np.zeros(0, complex)
        """Where they were at the last look."""
        self.near_misses = 0
        """How often someone had to leap clear of a player."""

    @property
    def crossings_in_use(self) -> Array:
        """For each of the network's crossings, whether someone is on it."""
        return self._kerbs.crossings["in_use"]

    @property
    def crossings_asked(self) -> Array:
        """Whether someone waits for the cars to stop. Nobody asks at lights."""
        return self._kerbs.crossings["asked"]

    def step(self, time_s: float, players: Array, vehicles: Callable[[], Array]) -> None:
        """On from `time_s` by one of the traffic's steps.

        `players` are positions. `vehicles` gives rows of `VEHICLE`, in which the players' ids are negative.
        People look at them in every other step, and in each while anyone leaps.
        """
        if not len(self._all):
            return
        self._time_s = time_s
        before, self._players = self._players, [complex(x, y) for x, y in players[:, :2].tolist()]
        placed = len(before) != len(players) or any(
            abs(now - then) > _PLACED_M for now, then in zip(self._players, before, strict=True)
        )
        if placed or self._steps % _CENSUS_STEPS == 1:
            self._take_census(np.array(self._players), np.array(before), placed=placed)
        if placed or self._steps % _LOOK_STEPS == 1 or time_s - self._leapt_s < _LEAP_S:
            self._look(time_s, self._hazards(vehicles()))
        else:
            self._all["at"] += self._all["stride"]
            self._all["walked_m"] += self._all["speed_mps"] * _STEP_S
            self._all["yaw"] += self._all["turn"]
        self._steps += 1

    def _look(self, time_s: float, hazards: Hazards) -> None:
        present = (self._all["id"] != NOBODY).nonzero()[0]
        people = self._all.take(present)
        self._choose_ways(people)
        if self._steps % _KERB_STEPS == 1:
            self._kerbs.decide(time_s, _KERB_STEPS * _STEP_S, people, hazards)
        pairs = hazards.near(people["at"], people["z"])
        self._walk(people, hazards, *pairs)
        self._leap(people, hazards, *pairs)
        self._all.put(present, people)
        self._looked_s = time_s

    def rows(self) -> Array:
        """A new table of `PERSON`, always of the same length. A row is `NOBODY`'s between two people."""
        rows = np.empty(len(self._all), PERSON)
        for name in ("id", "z", "yaw", "speed_mps", "walked_m"):
            rows[name] = self._all[name]
        rows["x"], rows["y"] = self._all["at"].real, self._all["at"].imag
        flown = np.minimum((self._time_s + _STEP_S - self._all["leapt_s"]) / _LEAP_S, 1.0)
        rows["leap"] = 4 * flown * (1 - flown)
        return rows

    def _take_census(self, players: Array, before: Array, *, placed: bool) -> None:
        """People far from all players go, and others come where no player could see a step ago."""
        everyone, ways, random = self._all, self._ways, self._random
        vacant = np.flatnonzero(everyone["id"] == NOBODY)
        gone = _nearest_m(everyone["at"], players) > _GONE_M
        everyone["id"][gone] = NOBODY
        if placed:  # the whole view changes anyway
            vacant = np.flatnonzero(everyone["id"] == NOBODY)
        if not len(vacant):
            return
        starts = ways.start[: ways.on_footpaths : 2]
        gaps_m = _nearest_m(starts, players)
        in_range = np.flatnonzero(gaps_m < _RANGE_M)
        unseen = _nearest_m(starts[in_range], before if placed else players) > SIGHT_M + 3.0
        free = in_range[unseen & (gaps_m[in_range] > _PLACED_M)]
        wanted = len(in_range) // _FOOTPATH_EACH - np.count_nonzero(everyone["id"] != NOBODY)
        count = max(min(len(vacant), int(wanted), len(free) // 4), 0)
        born = np.zeros(count, WALKER)
        born["id"], self._born = self._born + np.arange(count), self._born + count
        born["edge"] = edges = 2 * random.choice(free, count, replace=False) + random.integers(2, size=count)
        born["aside"], born["pace_mps"] = random.uniform(0.35, 1.0, count), random.uniform(*_PACES_MPS, count)
        born["at"], born["z"] = ways.start[edges], ways.z[edges]
        born["yaw"] = np.angle(ways.end[edges] - ways.start[edges])
        born["walked_m"], born["leapt_s"] = random.uniform(0, 2, count), -math.inf
        everyone[vacant[:count]] = born

    def _hazards(self, vehicles: Array) -> Hazards:
        """A player's velocity is measured, because their car may skid or reverse."""
        near = _nearest_m(vehicles["x"] + 1j * vehicles["y"], np.array(self._players)) < _GONE_M + _HEEDED_M
        vehicles = vehicles.compress(near | (vehicles["id"] < 0))
        velocities: Array = vehicles["speed_mps"] * np.exp(1j * vehicles["yaw"])
        own = vehicles["id"] < 0
        before, self._players_cars = self._players_cars, vehicles["x"][own] + 1j * vehicles["y"][own]
        if len(before) == len(self._players_cars):
            measured = (self._players_cars - before) / max(self._time_s - self._looked_s, _STEP_S)
            velocities[own] = np.where(np.abs(measured) < _PLACED_M / _STEP_S, measured, velocities[own])
        return Hazards(vehicles, velocities)

    def _targets(self, people: Array) -> Array:
        targets: Array = self._ways.end[people["edge"]] + self._ways.side[people["edge"]] * people["aside"]
        return targets

    def _choose_ways(self, people: Array) -> None:
        arrived = np.flatnonzero(np.abs(self._targets(people) - people["at"]) < _ARRIVED_M)
        if not len(arrived):
            return
        way, pause, length = self._random.random((3, len(arrived)))
        edges = self._ways.following[people["edge"][arrived], (way * CHOICES).astype(int)]
        people["edge"][arrived], people["held_s"][arrived] = edges, 0.0
        people["waiting"][arrived] = self._ways.crossing[edges] >= 0
        pausing = (pause < _PAUSE_CHANCE) & (edges < self._ways.on_footpaths) & ~self._ways.on_road[edges]
        if pausing.any():
            people["resume_s"][arrived[pausing]] = self._time_s + np.interp(
                length[pausing], (0, 1), _PAUSES_S
            )

    def _walk(self, people: Array, hazards: Hazards, person: Array, car: Array) -> None:
        at, edges = people["at"], people["edge"]
        to_target = self._targets(people) - at
        ahead = to_target / np.maximum(np.abs(to_target), 1e-9)
        free = ~people["waiting"] & (self._time_s >= people["resume_s"])

        if len(person):
            free &= ~self._held_up(people, free, hazards, person, car, (at + _FEELER_M * ahead)[person])
        paces = np.maximum(people["pace_mps"], CROSSING_MPS * (self._ways.crossing[edges] >= 0))
        people["speed_mps"] = speeds = paces * free
        people["walked_m"] += speeds * _STEP_S
        people["stride"] = strides = (speeds * ahead + _elbow_room(at)) * _STEP_S
        people["at"] += strides
        turns = np.angle(ahead * np.exp(-1j * people["yaw"])) * (self._time_s >= people["resume_s"])
        people["turn"] = np.minimum(
            np.maximum(turns / _LOOK_STEPS, -_TURN_RAD_S * _STEP_S), _TURN_RAD_S * _STEP_S
        )
        people["yaw"] += people["turn"]
        people["z"] += 0.4 * speeds * (self._ways.z[edges] - people["z"])

    def _held_up(
        self, people: Array, free: Array, hazards: Hazards, person: Array, car: Array, feelers: Array
    ) -> Array:
        """Those whose next step is into a vehicle, or on the road into its path."""
        held = np.zeros(len(people), bool)
        on_road = self._ways.on_road[people["edge"][person]]
        hit = hazards.in_way(feelers, car, LOOK_S * on_road)
        if hit.any():
            held[person[hazards.in_way(feelers, car, 0.0)]] = True
            people["held_s"] += (self._time_s - self._looked_s) * (free & held)
            turning = free & held & (people["held_s"] > _PATIENCE_S)
            people["edge"][turning] ^= 1
            people["held_s"][turning] = 0.0
            held[person[hit & ~hazards.in_way(people["at"][person], car, LOOK_S)]] = True
        return held

    def _leap(self, people: Array, hazards: Hazards, person: Array, car: Array) -> None:
        """However fast a vehicle comes, they are out of its way a step before it arrives."""
        alarmed = hazards.alarms(people["at"][person], car)
        for i, j in zip(person[alarmed].tolist(), car[alarmed].tolist(), strict=True):
            one, since_s = people[i], self._time_s - people["leapt_s"][i]
            landing, spare_s = hazards.escape(complex(one["at"]), j, self._world.obstacles.boxes)
            if since_s > _STARTLED_S and hazards.is_player[j] and hazards.speed_mps[j] > _NEAR_MISS_MPS:
                self.near_misses += 1
            if since_s >= _LEAP_S:
                one["leapt_s"], one["leap_mps"] = self._time_s, 0.0
                self._leapt_s = self._time_s
            within_s = min(max(spare_s - _STEP_S, _STEP_S), _LEAP_S - _STEP_S)
            one["landing"], one["leap_mps"] = (
                landing,
                max(one["leap_mps"], abs(landing - one["at"]) / within_s),
            )
            one["yaw"], one["resume_s"] = np.angle(hazards.at[j] - landing), self._time_s + _STARTLED_S
            one["z"] = self._world.ground.under(landing.real, landing.imag, one["z"] + 0.5)[0]
        if self._time_s - self._leapt_s >= _LEAP_S:
            return
        for i in np.flatnonzero(self._time_s - people["leapt_s"] < _LEAP_S).tolist():
            one = people[i]
            rest = one["landing"] - one["at"]
            one["at"] += rest * min(one["leap_mps"] * _STEP_S / max(abs(rest), 1e-9), 1.0)
            one["speed_mps"] = one["stride"] = one["turn"] = 0.0


def _nearest_m(points: Array, others: Array) -> Array:
    gaps_m: Array = np.abs(points - others[:, None]).min(axis=0, initial=math.inf)
    return gaps_m


def _elbow_room(points: Array) -> Array:
    """The velocity with which each edges away from anyone too near, and a little to one side of them."""
    velocities = np.zeros(len(points), complex)
    own, other = np.nonzero(np.abs(points.real[:, None] - points.real) < _PERSONAL_M)
    apart = points[own] - points[other]
    gaps_m = np.abs(apart)
    near = (gaps_m < _PERSONAL_M) & (gaps_m > 0)
    if near.any():
        np.add.at(
            velocities, own[near], (apart[near] / gaps_m[near]) * (_PERSONAL_M - gaps_m[near]) * (3 + 1.5j)
        )
    return velocities
