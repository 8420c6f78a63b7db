"""Counts the red lights that the players run."""

import numpy as np

from anywheel_renderer.drive.traffic.footprints import HALF_LENGTH, LEVELS_APART_M, YAW, Z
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
        self._noses = np.zeros(0, complex)
        self.run = 0

    def step(self, players: Array, aspects: Array) -> None:
        """`players` are footprints. A light is run when a nose crosses its line, from the front, on red."""
        before = self._noses
        self._noses = (
            players[:, 0] + 1j * players[:, 1] + players[:, HALF_LENGTH] * np.exp(1j * players[:, YAW])
        )
        if len(before) != len(players) or not len(self._middles):
            return
        start, end = ((noses[:, None] - self._middles) * self._back for noses in (before, self._noses))
        for player, line in zip(*np.nonzero((start.real <= 0) & (end.real > 0)), strict=True):
            self.run += bool(
                aspects[line] == Aspect.RED
                and abs(end[player, line].imag) < self._half_m[line]
                and abs(end[player, line] - start[player, line]) < _JUMP_M
                and abs(players[player, Z] - self._z[line]) < LEVELS_APART_M
            )
