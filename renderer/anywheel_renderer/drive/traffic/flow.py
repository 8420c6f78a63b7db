"""One step of all the vehicles that drive: look, take turns, change lanes, and move."""

import random
from collections.abc import Callable

import numpy as np

from anywheel_renderer.drive.traffic.fleet import Fleet
from anywheel_renderer.drive.traffic.following import (
    FIRM_MPS2,
    HARDEST_MPS2,
    LOOK_STEPS,
    REST_GAP_M,
    STANDING_MPS,
    STEP_S,
    calmly,
    idm,
    stopping,
)
from anywheel_renderer.drive.traffic.lane_changes import LaneChanges, pulling_out_m
from anywheel_renderer.drive.traffic.outlook import Outlook, Strangers
from anywheel_renderer.drive.traffic.right_of_way import RightOfWay
from anywheel_renderer.drive.traffic.routing import Router
from anywheel_renderer.drive.traffic.streets import Streets
from anywheel_renderer.geometry.arrays import Array
from anywheel_renderer.world.network.signal_plan import SignalPlan

_BEFORE_CROSSER_M = 1.0
_CREEPING_MPS = 1.5
_CREEP_MPS2 = 0.25  # a real car does not set off for less


class Flow:
    def __init__(self, streets: Streets, plan: SignalPlan, capacity: int, chance: random.Random) -> None:
        self.fleet = Fleet(streets, Router(streets, chance), capacity)
        self.outlook, self._plan = Outlook(self.fleet), plan
        self._right_of_way = RightOfWay(self.fleet, self.outlook, plan)
        self._lane_changes = LaneChanges(self.fleet, self.outlook, self._right_of_way)
        self.steps = self._added = 0

    def step(self, strangers: Callable[[], Strangers], closed: Array) -> None:
        """`closed` tells for each crossing whether people use it, or are about to."""
        cars, time_s = self.fleet.cars, self.steps * STEP_S
        if self.steps % LOOK_STEPS == 0 or self._added != self.fleet.added:
            self._added = self.fleet.added
            aspects = self._plan.at(time_s + (LOOK_STEPS - 1) * STEP_S).lines  # so that no amber is seen late
            self.outlook.look(strangers(), aspects, closed)
            self._lane_changes.step(time_s)
            self._right_of_way.step(time_s)
        else:
            self.outlook.carry_on()
        speed_mps = cars["speed_mps"]
        after_mps = np.maximum(speed_mps + self._accelerations() * STEP_S, 0.0)
        cars["acceleration_mps2"] = (after_mps - speed_mps) / STEP_S
        moved_m = np.where(cars["guest"], 0.0, after_mps * STEP_S)
        cars["speed_mps"] = np.where(cars["guest"], speed_mps, after_mps)
        cars["front_m"] += moved_m
        cars["rolled_m"] += moved_m
        cars["stood_s"] = (cars["stood_s"] + STEP_S) * (cars["speed_mps"] < STANDING_MPS)
        cars["held_s"] = (cars["held_s"] + STEP_S) * (cars["speed_mps"] < _CREEPING_MPS)
        self.fleet.locate()
        self.steps += 1

    def _accelerations(self) -> Array:
        fleet, outlook, cars = self.fleet, self.outlook, self.fleet.cars
        speed_mps, front_m, head = cars["speed_mps"], cars["front_m"], cars["head"]
        start_m = fleet.odometer_m[head]
        share = (front_m - start_m) / (fleet.odometer_m[head + 1] - start_m)
        here_mps, next_mps = fleet.top_mps[head + 1], fleet.top_mps[head + 2]
        top_mps = np.minimum(here_mps + (next_mps - here_mps) * share, fleet.top_mps[cars["tail"]])
        rest_gap_m = np.where(outlook.leader >= len(cars), pulling_out_m(cars["length_m"]), REST_GAP_M)
        gap_m = np.where(outlook.follows, outlook.gap_m, np.inf)
        following = idm(cars, np.maximum(top_mps, speed_mps), gap_m, outlook.leader_mps, rest_gap_m)
        following = calmly(following, speed_mps, gap_m, outlook.leader_mps)
        line_m = np.minimum.reduce(
            [
                cars["gate_m"] - front_m,
                cars["end_m"] - front_m,
                outlook.claim_m,
                outlook.light_m,
                outlook.zebra_m,
                np.where(outlook.follows, np.inf, outlook.gap_m - _BEFORE_CROSSER_M),
            ]
        )
        slowing = np.maximum((top_mps - speed_mps) / STEP_S, -FIRM_MPS2)
        wanted = np.minimum.reduce([following, slowing, stopping(speed_mps, line_m)])
        settles = (speed_mps < STANDING_MPS) & ((cars["guest"] & (wanted < _CREEP_MPS2)) | (line_m < 0.3))
        accelerations: Array = np.maximum(np.where(settles, np.minimum(wanted, -1.0), wanted), -HARDEST_MPS2)
        return accelerations
