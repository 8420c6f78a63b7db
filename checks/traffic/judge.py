"""Watches a drive through its states alone, with geometry of its own, and notes all that goes wrong."""

import math
from collections import defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import shapely

from anywheel_renderer.drive.state import DriveState
from anywheel_renderer.geometry.arrays import Array
from anywheel_renderer.world.ground import Surface
from anywheel_renderer.world.network.signal_plan import Aspect, SignalPlan
from anywheel_renderer.world.vehicle_kinds import KINDS
from anywheel_renderer.world.world import World

LONGEST_STAND_S, NEAR_M, LEAST_NEAR = 120.0, 150.0, 15
_MOVING_MPS, _LEVELS_M = 0.5, 2.5
_WHEELS_EVERY = 5  # looks
_SPECK_M, _EYE_M = 320.0, 2.0  # beyond the first, a vehicle is not made out
_EDGE_M = 60.0  # from the end of a lane that leads nowhere
_CUT_S = 0.25  # after a seat is put down, its whole view changes


class _Body(NamedTuple):
    name: str
    at: complex
    z: float
    ahead: complex
    length_m: float
    width_m: float
    wheelbase_m: float
    speed_mps: float

    @property
    def nose(self) -> complex:
        return self.at + self.ahead * self.length_m / 2


_CORNERS = np.array([1 + 1j, -1 + 1j, -1 - 1j, 1 - 1j]) / 2


@dataclass
class Verdict:
    faults: dict[str, dict[str, str]] = field(default_factory=lambda: defaultdict(dict))
    """By kind and culprit: when and where it first happened."""
    longest_stand_s: float = 0.0
    moving_near: float = 0.0
    """The mean number of moving vehicles near the first seat."""
    nearest_change_m: float = math.inf
    """The nearest to a seat that a vehicle appeared or vanished, whether hidden or not."""
    left_in_sight: int = 0
    """Those that were seen to drive off the edge of the map from beyond `NEAR_M`, which is allowed."""
    lights_passed: int = 0


class Judge:
    def __init__(self, world: World) -> None:
        self._ground, self._plan, self.verdict = world.ground, SignalPlan(world.network), Verdict()
        self._lines = [(i, line) for i, line in enumerate(self._plan.lines) if line.kind == "lights"]
        spans, self._courses = [], []
        for _, line in self._lines:
            lanes = world.network.lanes_of(line.road, line.forward)
            poses = [world.network.lane_pose(lane, line.s_m) for lane in lanes]
            spans.append(
                [
                    (it.x - side * math.sin(it.yaw), it.y + side * math.cos(it.yaw), it.z)
                    for it in poses
                    for side in (-1.4, 1.4)
                ]
            )
            self._courses.append((complex(math.cos(poses[0].yaw), math.sin(poses[0].yaw)), poses[0].z))
        self._line_tree = shapely.STRtree([shapely.LineString(span) for span in spans])
        x, y, z, length_m, width_m, height_m, yaw = world.obstacles.boxes.T
        self._walls = shapely.STRtree(
            shapely.polygons(_corners(x + 1j * y, np.exp(1j * yaw), 2 * length_m, 2 * width_m))
        )
        self._tops_m = z + height_m
        lanes = enumerate(world.network.lanes)
        ends = [world.network.lane_pose(i, lane.end_m) for i, lane in lanes if not lane.successors]
        self._ends = np.array([complex(end.x, end.y) for end in ends])
        self._placements, self._placed_s = 0, 0.0
        self._parked: list[_Body] | None = None
        self._before: dict[str, _Body] = {}
        self._moved_s: dict[str, float] = {}
        self._time_s, self._looks = 0.0, 0

    def look(self, state: DriveState) -> None:
        """Call it ten times a simulated second."""
        assert state.traffic
        if self._parked is None:
            self._parked = _bodies(state.traffic.parked, "parked")
            self._parked_tree = shapely.STRtree(_outlines(self._parked))
        vehicles = _bodies(state.traffic.vehicles.at(state.time_s), "vehicle")
        players = [_player(state, i) for i in range(len(state.cars))]
        bodies = vehicles + players
        self._overlaps(state, bodies)
        self._lights(state, bodies)
        self._stands(state, bodies)
        if self._looks % _WHEELS_EVERY == 0:
            self._wheels(state, bodies)
        for car in state.cars:
            if car.motion.collisions:
                self._note("hit something", state, players[state.cars.index(car)])
        verdict, now = self.verdict, {body.name: body for body in bodies}
        self._changes(state, players, now)
        near = sum(it.speed_mps > _MOVING_MPS and abs(it.at - players[0].at) < NEAR_M for it in vehicles)
        self._before, self._time_s, self._looks = now, state.time_s, self._looks + 1
        verdict.moving_near += (near - verdict.moving_near) / self._looks

    def _note(self, kind: str, state: DriveState, *bodies: _Body) -> None:
        where = f"at {state.time_s:.1f} s, ({bodies[0].at.real:.0f}, {bodies[0].at.imag:.0f})"
        self.verdict.faults[kind].setdefault(" and ".join(body.name for body in bodies), where)

    def _changes(self, state: DriveState, players: list[_Body], now: dict[str, _Body]) -> None:
        if (placements := sum(car.placements for car in state.cars)) != self._placements:
            self._placements, self._placed_s = placements, state.time_s
        if not self._looks or (placements and state.time_s - self._placed_s < _CUT_S):
            return
        for name in sorted(now.keys() ^ self._before.keys()):
            body = now.get(name) or self._before[name]
            for player in (self._before.get(it.name, it) for it in players):
                gap_m = abs(body.at - player.at)
                self.verdict.nearest_change_m = min(self.verdict.nearest_change_m, gap_m)
                if gap_m >= _SPECK_M or self._is_hidden(body, player):
                    continue
                if name not in now and gap_m > NEAR_M and (np.abs(self._ends - body.at) < _EDGE_M).any():
                    self.verdict.left_in_sight += 1
                else:
                    kind = "appeared in sight" if name in now else "vanished in sight"
                    self._note(kind, state, body._replace(name=f"{name}, {gap_m:.0f} m away,"))

    def _is_hidden(self, body: _Body, player: _Body) -> bool:
        sight = shapely.LineString([(it.at.real, it.at.imag) for it in (body, player)])
        tops_m = self._tops_m[self._walls.query(sight, "intersects")]
        return bool((tops_m > max(body.z, player.z) + _EYE_M).any())

    def _overlaps(self, state: DriveState, bodies: list[_Body]) -> None:
        outlines = _outlines(bodies)
        for tree, others in ((shapely.STRtree(outlines), bodies), (self._parked_tree, self._parked or [])):
            for i, j in tree.query(outlines, "intersects").T.tolist():
                if (others is not bodies or i < j) and abs(bodies[i].z - others[j].z) < _LEVELS_M:
                    self._note("overlap", state, bodies[i], others[j])

    def _lights(self, state: DriveState, bodies: list[_Body]) -> None:
        moves = [(it, self._before[it.name].nose) for it in bodies if it.name in self._before]
        moves = [(body, start) for body, start in moves if 0 < abs(body.nose - start) < 9]
        if not (moves and self._lines):
            return
        steps = shapely.linestrings([[(a.real, a.imag), (it.nose.real, it.nose.imag)] for it, a in moves])
        aspects = self._plan.at(state.time_s).lines
        for i, k in self._line_tree.query(steps, "intersects").T.tolist():
            body, (course, z) = moves[i][0], self._courses[k]
            if (body.ahead / course).real > 0.7 and abs(body.z - z) < _LEVELS_M:
                self.verdict.lights_passed += 1
                if aspects[self._lines[k][0]] == Aspect.RED:
                    self._note("ran a red light", state, body)

    def _stands(self, state: DriveState, bodies: list[_Body]) -> None:
        for body in bodies:
            if abs(body.speed_mps) > _MOVING_MPS or body.name not in self._moved_s:
                self._moved_s[body.name] = state.time_s
            stood_s = state.time_s - self._moved_s[body.name]
            self.verdict.longest_stand_s = max(self.verdict.longest_stand_s, stood_s)
            if stood_s > LONGEST_STAND_S:
                self._note("stood too long", state, body)

    def _wheels(self, state: DriveState, bodies: list[_Body]) -> None:
        """A vehicle is off the road when its middle, or two of its wheels, are off the asphalt."""
        _, at, _, ahead, _, width_m, wheelbase_m, _ = map(np.array, zip(*bodies, strict=True))
        for body, wheels in zip(
            bodies, _corners(at, ahead, wheelbase_m, width_m - 0.25).tolist(), strict=True
        ):
            spots = [(body.at.real, body.at.imag), *wheels]
            off = [self._ground.under(x, y, body.z + 1.0)[4] != Surface.ASPHALT for x, y in spots]
            if off[0] or sum(off) >= 2:
                self._note("left the road", state, body)


def _bodies(rows: Array, what: str) -> list[_Body]:
    bodies = []
    for number, kind, x, y, z, yaw, speed_mps in rows[
        ["id", "kind", "x", "y", "z", "yaw", "speed_mps"]
    ].tolist():
        it, ahead = KINDS[kind], complex(math.cos(yaw), math.sin(yaw))
        size = it.length_m, it.width_m, it.wheelbase_m
        bodies.append(_Body(f"{what} {number} ({it.name})", complex(x, y), z, ahead, *size, speed_mps))
    return bodies


def _player(state: DriveState, number: int) -> _Body:
    car = state.cars[number]
    (x, y, z), spec, yaw = car.motion.position, car.profile.car, car.motion.yaw
    size = spec.body.length_m, spec.body.width_m, spec.wheelbase_m
    return _Body(
        car.profile.name, complex(x, y), z, complex(math.cos(yaw), math.sin(yaw)), *size, car.speed_mps
    )


def _corners(at: Array, ahead: Array, length_m: Array, width_m: Array) -> Array:
    """(n, 4, 2)."""
    spots = at[:, None] + ahead[:, None] * (
        np.outer(length_m, _CORNERS.real) + 1j * np.outer(width_m, _CORNERS.imag)
    )
    return np.stack([spots.real, spots.imag], axis=-1)


def _outlines(bodies: list[_Body]) -> Array:
    rows = np.array([(it.at, it.ahead, it.length_m, it.width_m) for it in bodies], complex).reshape(-1, 4)
    return np.asarray(shapely.polygons(_corners(rows[:, 0], rows[:, 1], rows[:, 2].real, rows[:, 3].real)))
