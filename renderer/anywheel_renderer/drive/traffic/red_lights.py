"""Counts the red lights that the players run."""

import cmath

import numpy as np

from anywheel_renderer.drive.traffic.footprints import HALF_LENGTH, LEVELS_APART_M, YAW, X, Y, Z
from anywheel_renderer.geometry.arrays import Array
from anywheel_renderer.world.network.road_network import RoadNetwork
from anywheel_renderer.world.network.signal_plan import Aspect, SignalPlan

_BESIDE_M = 1.5  # a car that goes round the end of the line has run the light too
_JUMP_M = 9.0  # a car that goes further in one step was put down there


class RedLights:
    def __init__(self, network: RoadNetwork, plan: SignalPlan) -> None:
        roads = [(network.roads[line.road], line) for line in plan.lines if line.kind == "lights"]
        rows = [
            (*road.to_world(it.s_m), road.heading(it.s_m), road.width(it.s_m), it.forward)
            for road, it in roads
        ]
        x, y, self._z, heading, width_m, forward = np.reshape(rows, (-1, 6)).T
        self._middles, self._half_m = x + 1j * y, width_m / 2 + _BESIDE_M
        self._back = np.exp(-1j * heading) * (2 * forward - 1)
        self._plan = plan
        self._noses: list[complex] = []
        self._clear: list[tuple[complex, float]] = []
        """For each player, a spot and how far from it the nearest line is."""
        self.run = 0

    def step(self, players: Array, time_s: float) -> None:
        """`players` are footprints. A light is run when a nose crosses its line, from the front, on red."""
        rows, before = players.tolist(), self._noses
        self._noses = [complex(it[X], it[Y]) + cmath.rect(it[HALF_LENGTH], it[YAW]) for it in rows]
        if len(before) != len(rows):
            self._clear = [(nose, 0.0) for nose in self._noses]
            return
        for player, nose in enumerate(self._noses):
            spot, clear_m = self._clear[player]
            if abs(nose - spot) < clear_m:
                continue
            start, end = ((it - self._middles) * self._back for it in (before[player], nose))
            beside_m = np.abs(end.imag) - self._half_m
            self._clear[player] = nose, np.maximum(np.abs(end.real), beside_m).min(initial=np.inf)
            for line in np.flatnonzero((start.real <= 0) & (end.real > 0) & (beside_m < 0)):
                self.run += bool(
                    self._plan.at(time_s).lines[line] == Aspect.RED
                    and abs(nose - before[player]) < _JUMP_M
                    and abs(rows[player][Z] - self._z[line]) < LEVELS_APART_M
                )
