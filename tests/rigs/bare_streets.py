"""Traffic on roads that have no scenery, players or physics."""

import math
import random
from types import SimpleNamespace

import numpy as np

from anywheel_renderer.drive.traffic.flow import Flow
from anywheel_renderer.drive.traffic.footprints import overlapping_pairs
from anywheel_renderer.drive.traffic.outlook import NOBODY, Strangers
from anywheel_renderer.drive.traffic.state import VEHICLE
from anywheel_renderer.drive.traffic.streets import Streets
from anywheel_renderer.world.network.linking import link_roads
from anywheel_renderer.world.network.route import Route
from anywheel_renderer.world.network.signal_plan import SignalPlan
from anywheel_renderer.world.obstacles import Obstacles
from anywheel_renderer.world.road import Road
from anywheel_renderer.world.vehicle_kinds import SALOON, WIDTH_M


def street(start, end, nodes, kmh=50.0, lanes=2, **facts):
    return Road(
        np.array([(*start, 0.0), (*end, 0.0)]),
        3.3 * lanes,
        lanes=lanes,
        limits=[(0.0, kmh)],
        nodes=nodes,
        **facts,
    )


def crossroads(**facts):
    """Arms of 300 m from the west, east, south and north. The road from west to east has priority."""
    ends = (-300, 0), (300, 0), (0, -300), (0, 300)
    return [street(end, (0, 0), (i + 1, 0), rank=2 if i < 2 else 4, **facts) for i, end in enumerate(ends)]


class BareStreets:
    def __init__(self, roads, capacity=30, **parts):
        self.network = link_roads(roads, **parts)
        world = SimpleNamespace(
            network=self.network,
            route=Route.along(roads[0]),
            obstacles=Obstacles(),
            ground=SimpleNamespace(paving=np.zeros((0, 3, 3)), surfaces=np.zeros(0, int)),
            timed=False,
        )
        self.plan = SignalPlan(self.network)
        self.streets = Streets(world, self.plan, np.zeros(0, VEHICLE))
        self.flow = Flow(self.streets, self.plan, capacity, random.Random(1))
        self.fleet, self.cars = self.flow.fleet, self.flow.fleet.cars
        self.closed = np.zeros(len(self.network.crossings), bool)
        self.strangers = []

    def add(self, x, y, yaw=0.0, speed_mps=0.0, towards=None, kind=SALOON, **driver):
        """With its tail in the nearest cell that runs that way, on a path that ends near `towards`."""
        streets, fleet, row = self.streets, self.fleet, int(self.fleet.free_rows[0])
        gaps = np.abs(streets.points[:-1, :2] @ (1, 1j) - complex(x, y))
        cell = int((gaps + 9 * np.abs(streets.direction[:-1] - np.exp(1j * yaw))).argmin())
        driver = {"T_s": 1.2, "a_mps2": 1.8, "b_mps2": 2.0, "haste": 1.0} | driver
        for _ in range(100):
            fleet.remove(row)
            fleet.add(row, cell, kind, speed_mps=speed_mps, **driver)
            path = fleet.point[self.cars["head"][row] :][:250, :2]
            if towards is None or np.hypot(*(path - towards).T).min() < 6:
                return row
        raise AssertionError(f"No path leads to {towards}.")

    def stand(self, x, y, yaw=0.0, speed_mps=0.0):
        """A player's car, which keeps its speed."""
        self.strangers.append([[x, y, 0.0, yaw, 2.2, 0.9], speed_mps * np.exp(1j * yaw), 0.0, NOBODY])

    def run(self, seconds, watch=True):
        """Yields after each step. No two vehicles may ever overlap."""
        for _ in range(round(10 * seconds)):
            self.flow.step(lambda: Strangers.of(self.strangers), self.closed)
            for it in self.strangers:
                it[0][0], it[0][1] = it[0][0] + it[1].real / 10, it[0][1] + it[1].imag / 10
                it[2] += 0.1 * (not it[1])
            if watch:
                rows = np.flatnonzero(self.cars["present"])
                sizes = self.cars["length_m"][rows] / 2, WIDTH_M[self.cars["kind"][rows]] / 2
                boxes = np.column_stack([*self.fleet.poses(rows)[:4], *sizes])
                assert not len(overlapping_pairs(np.vstack([boxes, *(it[0] for it in self.strangers)]))[0])
            yield self.flow.steps / 10

    def track(self, seconds, *rows):
        """For each row, a column each of x, y, speed and indicator over time."""
        rows = np.array(rows)
        steps = [
            (
                *self.fleet.poses(rows)[:2],
                self.cars["speed_mps"][rows],
                self.fleet.indicator[self.cars["head"][rows]],
            )
            for _ in self.run(seconds)
        ]
        columns = np.array(steps, float).transpose(2, 1, 0)
        return [
            SimpleNamespace(x=x, y=y, speed=speed, indicator=indicator) for x, y, speed, indicator in columns
        ]


def ring(length_m, **facts):
    angles = np.linspace(0, math.tau, 720, endpoint=False)
    points = length_m / math.tau * np.column_stack([np.cos(angles), np.sin(angles), 0 * angles])
    return Road(points, 3.5, closed=True, lanes=1, one_way=True, **facts)
