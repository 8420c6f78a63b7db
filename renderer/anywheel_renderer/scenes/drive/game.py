"""A drive as the shell runs it: keys and seats go in, and states come out."""

from collections.abc import Mapping, Sequence
from typing import Any

import msgspec

from anywheel_protocol import Feedback, Reading, Vehicle
from anywheel_renderer.drive.controllers import Seat
from anywheel_renderer.drive.drive import Drive
from anywheel_renderer.drive.reporting.reports import Reports
from anywheel_renderer.drive.state import ActorState, DriveState
from anywheel_renderer.drive.telemetry import telemetry_columns, telemetry_row
from anywheel_renderer.physics.car import Car
from anywheel_renderer.physics.constants import STEP_HZ

_RUMBLE_S = 0.25
_HARD_IMPACT_MPS = 8.0
_WITHOUT_MOTOR = ("keyboard", "xr")


class DriveGame:
    """It is the shell's `Game`, and the view's `StateFeed`."""

    name = "drive"
    step_hz = STEP_HZ
    seeks = 0

    def __init__(self, drive: Drive) -> None:
        self._drive = drive
        self._state: DriveState | None = None
        self.before, self._reading = drive.moment(), Reading()
        self._reports = Reports(self.state)
        self.telemetry_columns: Sequence[str] = telemetry_columns(self.state)
        self._rumbles = [_Rumble(seat) for seat in range(len(drive.seated))]

    @property
    def state(self) -> DriveState:
        """Made once for all who read it."""
        self._state = self._state or self._drive.state()
        return self._state

    def receive(self, reading: Reading, hub_info: Mapping[str, Any]) -> None:
        self._drive.receive(reading, hub_info)
        self._reading = reading
        self._state = None

    def remember(self) -> None:
        self.before = self._drive.moment()

    def step(self) -> None:
        self._drive.tick()
        self._state = None

    def restart(self) -> None:
        self._drive.mode.restart()
        self._state = None

    def recover(self) -> None:
        self._drive.mode.recover()
        self._state = None

    def feedback(self) -> Sequence[Feedback]:
        state = self.state
        return [
            rumble.feedback(car, self._torque(rumble.seat), state.time_s)
            for rumble, car in zip(self._rumbles, state.seated, strict=True)
        ]

    def vehicles(self) -> Sequence[Vehicle]:
        vehicles = self._reports.of(self.state)
        for vehicle, actor in zip(vehicles, self._drive.seated, strict=True):
            if isinstance(actor.body, Car):
                vehicle.abs_active, vehicle.traction_active = actor.body.aids_at_work()
        return vehicles

    def telemetry(self) -> Sequence[float]:
        return telemetry_row(self.state)

    def stats(self) -> dict[str, object]:
        return self._drive.stats() | {"spec": msgspec.to_builtins(self._drive.spec)}

    def _torque(self, number: int) -> float | None:
        actor, seat = self._drive.seated[number], self._reading.seat(number)
        if seat.kind in _WITHOUT_MOTOR and not seat.partners:
            return None
        is_driven = isinstance(actor.controller, Seat) and not self._drive.mode.steers(actor)
        return actor.body.steering_torque() if is_driven and isinstance(actor.body, Car) else None


class _Rumble:
    """Shakes a seat's device for a moment after each collision."""

    def __init__(self, seat: int) -> None:
        self.seat, self._collisions, self._until_s = seat, 0, 0.0

    def feedback(self, car: ActorState, torque: float | None, time_s: float) -> Feedback:
        if car.motion.collisions > self._collisions:
            self._collisions, self._until_s = car.motion.collisions, time_s + _RUMBLE_S
        if car.autopilot:
            return Feedback(self.seat)
        strength = min(0.3 + car.motion.impact / _HARD_IMPACT_MPS, 1.0)
        return Feedback(self.seat, car.speed_mps, strength if time_s < self._until_s else 0.0, torque=torque)
