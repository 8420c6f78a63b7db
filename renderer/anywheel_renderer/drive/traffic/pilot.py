"""The autopilot's hands and feet in traffic: it steers along the path, and accelerates as it is told."""

from typing import TYPE_CHECKING

import numpy as np

from anywheel_renderer.physics.autopilot import LaneKeeper
from anywheel_renderer.physics.constants import GRAVITY_MPS2, STEP_HZ
from anywheel_renderer.physics.controls import PARKED, Controls
from anywheel_renderer.world.road import Road

if TYPE_CHECKING:
    from anywheel_renderer.drive.actor import Actor
    from anywheel_renderer.drive.traffic.guests import Guests, Guidance

_DECIDE_HZ = 30
_THROTTLE_MPS2, _BRAKE_MPS2 = 5.0, 10.0  # roughly what a whole pedal gives
_LEARNING_HZ = 3.0
_HOLDING_MPS = 0.38  # below this, a car with no pedal down holds itself
_LANE_M = 3.0
_LOST_S = 0.25


class Pilot:
    def __init__(self, actor: "Actor", guests: "Guests") -> None:
        self._actor, self._car, self._guests = actor, actor.body, guests
        self._controls, self._lost_s = PARKED, 0.0
        self._version: tuple[int, int] | None = None
        self._speed_mps, self._asked_mps2, self._trim_mps2 = actor.speed_mps, 0.0, 0.0

    def controls(self) -> Controls:
        """Call this once for each physics step."""
        if self._actor.drive.steps % (STEP_HZ // _DECIDE_HZ) == 1:  # just after the traffic's step
            guidance = self._guests.guidance(self._actor.id)
            self._lost_s = 0.0 if guidance else self._lost_s + 1 / _DECIDE_HZ
            self._controls = self._follow(guidance) if guidance else PARKED
            if self._lost_s > _LOST_S:
                self._rejoin()
        return self._controls

    def _rejoin(self) -> None:
        """It is off the traffic's lanes, and would drive through buildings or cars to reach one."""
        actor, self._lost_s = self._actor, 0.0
        others = [other.pose for other in actor.drive.actors if other is not actor]
        if place := self._guests.free_place(actor.pose, others):
            actor.put_down(place)

    def _follow(self, guidance: "Guidance") -> Controls:
        if guidance.version != self._version:
            path = guidance.path
            distinct = np.append(True, np.hypot(*np.diff(path[:, :2], axis=0).T) > 0.05)
            self._keeper = LaneKeeper(Road(path[distinct], _LANE_M, lanes=1, one_way=True), self._car, 0.0)
            self._version = guidance.version
        steer, chassis = self._keeper.steering().steer, self._car.chassis
        speed_mps, wanted_mps2 = chassis.velocity[0], guidance.acceleration_mps2
        missing_mps2 = self._asked_mps2 - (speed_mps - self._speed_mps) * _DECIDE_HZ
        self._speed_mps, self._asked_mps2 = speed_mps, wanted_mps2
        if speed_mps < _HOLDING_MPS and wanted_mps2 <= 0.0:
            self._trim_mps2 = 0.0
            return Controls(steer, handbrake=self._actor.profile.kinematic)
        self._trim_mps2 = min(max(self._trim_mps2 + missing_mps2 * _LEARNING_HZ / _DECIDE_HZ, -2.5), 3.0)
        effort_mps2 = wanted_mps2 + self._trim_mps2 + GRAVITY_MPS2 * chassis.axes[6]
        if speed_mps < _HOLDING_MPS:  # the brake would reverse it
            effort_mps2 = max(effort_mps2, 0.15)
        throttle, brake = effort_mps2 / _THROTTLE_MPS2, -effort_mps2 / _BRAKE_MPS2
        return Controls(steer, min(max(throttle, 0.0), 1.0), min(max(brake, 0.0), 1.0))
