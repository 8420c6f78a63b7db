"""Finds out which way a wheel turns when it is asked to turn right. No SDL, and no clock."""

from typing import Any, Literal

from anywheel_hub.gamepads.device import Force
from anywheel_hub.settings import GamepadShaping

Outcome = Literal["correct", "reversed", "still"]

_RISE_S, _LASTS_S = 0.8, 1.0
_WEAKEST, _STRONGEST = 0.1, 0.25  # of the wheel's strength; a geared wheel needs about 0.15 to move at all
_MOVED_DEG = 4.0


class DirectionTest:
    """A push that grows from nothing and ends once the wheel moves, so a strong wheel gets little of it."""

    def __init__(self, device: str, wheel_deg: float, shaping: GamepadShaping, now_ns: int) -> None:
        self.device = device
        self.outcome: Outcome | None = None
        self._from_deg, self._began_ns = wheel_deg, now_ns
        self._most = min(max(shaping.centring, _WEAKEST), _STRONGEST)
        self._inverted = shaping.invert_force

    def step(self, wheel_deg: float | None, now_ns: int) -> Force:
        """`wheel_deg` is None if the wheel has gone."""
        elapsed_s = (now_ns - self._began_ns) / 1e9
        if wheel_deg is None or elapsed_s >= _LASTS_S:
            self.outcome = "still"
        elif abs(wheel_deg - self._from_deg) >= _MOVED_DEG:
            self.outcome = "correct" if wheel_deg > self._from_deg else "reversed"
        if self.outcome:
            return Force()
        return Force(torque=self._most * min(elapsed_s / _RISE_S, 1.0), inverted=self._inverted)

    def describe(self) -> dict[str, Any]:
        return {"device": self.device, "outcome": self.outcome, "invert_force": self._inverted}
