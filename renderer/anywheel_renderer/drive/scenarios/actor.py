"""An actor of a scenario, which moves exactly as it is told, in road coordinates."""

import cmath
import math
from typing import Literal

from anywheel_renderer.drive.scenarios.model import Entity, Spot, Steps
from anywheel_renderer.drive.scenarios.state import Signal
from anywheel_renderer.world.road import Road

SCENARIO_HZ = 120
STEP_S = 1 / SCENARIO_HZ

Axis = Literal["speed", "sideways"]
_HINT_M = 20.0  # a station is a good guess for the next only while the actor is this near where it was


class ScenarioActor:
    """Points are east + i north. `at` is the point that places refer to, and `centre` its box's middle."""

    way: Road

    def __init__(self, entity: Entity) -> None:
        self.entity, self.name = entity, entity.name
        self.length_m, self.width_m, _ = entity.size_m
        self.s_m = self.offset_m = self.turn = 0.0
        self.at, self.z, self.yaw = 0j, 0.0, 0.0
        self.speed_mps = self.sideways_mps = self.acceleration_mps2 = self.travelled_m = 0.0
        self.placements = 0
        self.visible = True
        """If not, it is not solid either."""
        self.scripted = True
        """False while the participant or a collision moves it."""
        self.signal: Signal = "off"
        self.askew = 0.0
        """How far a collision has turned it from the way that it goes."""
        self._speed_before_mps = 0.0
        self._orders: dict[Axis, object] = {}
        self._seen: dict[Road, tuple[complex, float, float]] = {}

    @property
    def centre(self) -> complex:
        return self.at + cmath.rect(self.entity.centre_m, self.yaw)

    @property
    def velocity(self) -> complex:
        return cmath.rect(self.speed_mps, self.yaw)

    @property
    def spot(self) -> Spot:
        return Spot(self.way, self.s_m, self.offset_m, self.turn)

    def put(self, spot: Spot) -> None:
        """It ends any lane change or path."""
        self.way, self.s_m, self.offset_m, self.turn = spot
        self.placements += 1
        self.sideways_mps = self.askew = 0.0
        self._orders.pop("sideways", None)
        self._find_pose(0.0)

    def join(self, way: Road) -> None:
        """Go on along another way, from where it stands."""
        if way is not self.way:
            self.s_m, self.offset_m = self.on(way)
            backward = math.cos(self.yaw - way.heading(self.s_m)) < 0
            self.way, self.turn = way, math.pi * backward

    def on(self, way: Road) -> tuple[float, float]:
        """Its station and offset on any way."""
        if way is self.way:
            return self.s_m, self.offset_m
        was_at, s_m, offset_m = self._seen.get(way, (math.inf, 0.0, 0.0))
        if was_at != self.at:
            s_m, offset_m = locate(way, self.at, s_m if abs(self.at - was_at) < _HINT_M else None)
            self._seen[way] = self.at, s_m, offset_m
        return s_m, offset_m

    def obey(self, axis: Axis, steps: Steps) -> Steps:
        """These steps, until it is given others for the same axis. Unless it is scripted, it does nothing."""
        if not self.scripted:
            return
        self._orders[axis] = order = object()
        try:
            for _ in steps:
                yield
                if self._orders.get(axis) is not order:
                    return
        finally:
            if axis == "sideways" and self._orders.get(axis) is order:
                self.sideways_mps = 0.0

    def drop_orders(self) -> None:
        self._orders.clear()
        self.sideways_mps = 0.0

    def advance(self) -> None:
        """One step at its speed, of which `sideways_mps` has been spent already. It stops at a way's end."""
        if self.speed_mps or self.sideways_mps:
            way, speed_mps = self.way, self.speed_mps
            ahead_mps = math.copysign(math.sqrt(max(speed_mps**2 - self.sideways_mps**2, 0.0)), speed_mps)
            stretch = 1.0
            if self.offset_m:  # the outside of a bend is longer
                bend = math.remainder(way.heading(self.s_m + 1) - way.heading(self.s_m - 1), math.tau) / 2
                stretch = max(1 - bend * self.offset_m, 0.2)
            self.s_m += ahead_mps * math.cos(self.turn) * STEP_S / stretch
            self.offset_m += ahead_mps * math.sin(self.turn) * STEP_S
            self.travelled_m += abs(speed_mps) * STEP_S
            if not (way.closed or 0 <= self.s_m <= way.length):
                self.s_m, self.speed_mps = way.wrap(self.s_m), 0.0
            self._find_pose(math.atan2(self.sideways_mps * math.cos(self.turn), max(abs(ahead_mps), 1.0)))
        self._find_acceleration()

    def follow(self, centre: complex, z: float, yaw: float, speed_mps: float) -> None:
        """One step in which something else has moved it."""
        self.at, self.z, self.yaw = centre - cmath.rect(self.entity.centre_m, yaw), z, yaw
        s_m, self.offset_m = locate(self.way, self.at, self.s_m)
        self.s_m += self.way.ahead(self.s_m, s_m)
        self.speed_mps = speed_mps
        self.travelled_m += abs(speed_mps) * STEP_S
        self._find_acceleration()

    def _find_acceleration(self) -> None:
        self.acceleration_mps2 = (self.speed_mps - self._speed_before_mps) / STEP_S
        self._speed_before_mps = self.speed_mps

    def _find_pose(self, swerve: float) -> None:
        x, y, self.z = self.way.to_world(self.s_m, self.offset_m)
        self.at = complex(x, y)
        self.yaw = math.remainder(self.way.heading(self.s_m) + self.turn + self.askew + swerve, math.tau)


def locate(way: Road, point: complex, near_m: float | None = None) -> tuple[float, float]:
    """`Road.from_world`, which also runs on beyond the ends of an open road."""
    s_m, _ = way.from_world(point.real, point.imag, near_m)
    x, y, _ = way.to_world(s_m)
    beside = (point - complex(x, y)) * cmath.rect(1.0, -way.heading(s_m))
    return s_m + beside.real, beside.imag
