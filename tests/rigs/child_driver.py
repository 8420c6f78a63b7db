"""A scripted driver with only a micro:bit's controls, and a child's reactions."""

import math
import random
from collections import deque

from anywheel_renderer.physics.assists import SteeringAssist
from anywheel_renderer.physics.autopilot import pursuit_angle
from anywheel_renderer.physics.car import Car
from anywheel_renderer.physics.controls import Controls
from anywheel_renderer.physics.simulation import STEP_HZ
from anywheel_renderer.physics.speed_plan import Pace, SpeedPlan
from anywheel_renderer.physics.state import CarState
from anywheel_renderer.world.road import Road

SAMPLE_HZ = 50
REACTION_S = 0.2
FULL_TILT_MG = 1024
TILT_STEP_MG = 16
DEAD_ZONE = 0.10
RAMP_PER_S = 1.8
JITTER_MG = 25.0
WOBBLE_MG, WOBBLE_S = 35.0, 0.4  # the hands' slow drift
PACE = Pace(top_mps=70 / 3.6, cornering_mps2=2.6, braking_mps2=2.2)


class ChildDriver:
    """It knows the road and has a feel for the steering, but sees the car only as it was a moment ago."""

    def __init__(self, road: Road, car: Car, seed: int = 1) -> None:
        self._road, self._car = road, car
        self._plan = SpeedPlan(road, PACE)
        self._feel = SteeringAssist(car.spec)
        self._random = random.Random(seed)
        self.relocate()

    def relocate(self) -> None:
        self._seen = deque([self._car.state()], maxlen=round(REACTION_S * SAMPLE_HZ) + 1)
        self._s: float | None = None
        self._calls = self._button = 0
        self._steer = self._throttle = self._brake = self._wobble_mg = 0.0

    def controls(self) -> Controls:
        """Call this once for each physics step."""
        if self._calls * SAMPLE_HZ % STEP_HZ < SAMPLE_HZ:
            self._seen.append(self._car.state())
            self._react(self._seen[0])
        self._calls += 1
        rise = RAMP_PER_S / STEP_HZ
        self._throttle = min(self._throttle + rise, 1.0) if self._button > 0 else 0.0
        self._brake = min(self._brake + rise, 1.0) if self._button < 0 else 0.0
        return Controls(self._steer, self._throttle, self._brake)

    def _react(self, seen: CarState) -> None:
        road, spec, speed = self._road, self._car.spec, seen.speed_mps
        onward = speed * REACTION_S - spec.wheelbase_m / 2  # it guesses where the rear axle is by now
        yaw = seen.yaw + seen.yaw_rate * REACTION_S / 2
        x, y = seen.position[0] + onward * math.cos(yaw), seen.position[1] + onward * math.sin(yaw)
        self._s, _ = road.from_world(x, y, self._s)
        ahead = self._s + 3.0 + 0.6 * abs(speed)
        goal_x, goal_y, _ = road.to_world(ahead, 0.7 * road.lane_offset(ahead))
        bearing = math.remainder(math.atan2(goal_y - y, goal_x - x) - yaw, math.tau)
        angle = pursuit_angle(spec, bearing, max(math.hypot(goal_x - x, goal_y - y), 1.0), speed)
        if self._car.assists.steering:
            self._feel.step(speed, 0.0)
        self._steer = self._through_microbit(-angle / self._feel.reach)

        excess = speed - min(self._plan.at(self._s), self._plan.at(self._s + 0.9 * speed))
        self._button = 1 if excess < -0.8 else -1 if excess > 0.5 else 0

    def _through_microbit(self, wanted: float) -> float:
        """Tilt for a wanted input, and return what the hub makes of the reading."""
        tilt = wanted * (1 - DEAD_ZONE) + min(max(2 * wanted, -DEAD_ZONE), DEAD_ZONE)
        kept = math.exp(-1 / (SAMPLE_HZ * WOBBLE_S))
        self._wobble_mg = kept * self._wobble_mg + self._random.gauss(0.0, WOBBLE_MG * math.sqrt(1 - kept**2))
        mg = tilt * FULL_TILT_MG + self._wobble_mg + self._random.gauss(0.0, JITTER_MG)
        read = min(max(round(mg / TILT_STEP_MG) * TILT_STEP_MG / FULL_TILT_MG, -1.0), 1.0)
        return math.copysign(max(abs(read) - DEAD_ZONE, 0.0) / (1 - DEAD_ZONE), read)
