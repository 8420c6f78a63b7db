"""Turns the torque that a program asks for into one that is safe to give a wheel."""

import math

from anywheel_hub.settings import GamepadShaping

_RAMP_IN_S = 1.0
_BREAK_NS = 250_000_000  # after so long with no step, the force has lapsed at the device
_RATE_SMOOTHING_S = 0.01
# At this speed, a wheel that turns this fast meets the whole force. A faster car weaves more, and needs more.
_DAMPING_MPS, _DAMPING_DEG_S = 20.0, 360.0
_MOST_PACE = 2.5


class WheelTorque:
    """Smooths, damps, caps and ramps in.

    The tyres act as a spring that answers a frame or two late, which alone would swing a free wheel wider and
    wider. The damping comes from the wheel's own movement, which the hub knows sooner.
    """

    def __init__(self) -> None:
        self._began_ns = 0
        self._stepped_ns: int | None = None
        self._smoothed = self._wheel_deg = self._rate_deg_s = 0.0

    def stop(self) -> None:
        self._stepped_ns = None

    def step(
        self, asked: float, speed_mps: float, wheel_deg: float, shaping: GamepadShaping, now_ns: int
    ) -> float:
        """A share of the wheel's strength, positive to the right."""
        if self._stepped_ns is None or now_ns - self._stepped_ns > _BREAK_NS:
            self._began_ns = self._stepped_ns = now_ns
            self._smoothed, self._wheel_deg, self._rate_deg_s = 0.0, wheel_deg, 0.0
        if (step_s := (now_ns - self._stepped_ns) / 1e9) > 0.0:
            rate_deg_s = (wheel_deg - self._wheel_deg) / step_s
            self._rate_deg_s += _caught_up(step_s, _RATE_SMOOTHING_S) * (rate_deg_s - self._rate_deg_s)
            self._smoothed += _caught_up(step_s, shaping.torque_smoothing_s) * (_cap(asked) - self._smoothed)
            self._stepped_ns, self._wheel_deg = now_ns, wheel_deg
        pace = min(abs(speed_mps) / _DAMPING_MPS, _MOST_PACE)
        damping = shaping.torque_damping * pace * self._rate_deg_s / _DAMPING_DEG_S
        ramp = min((now_ns - self._began_ns) / 1e9 / _RAMP_IN_S, 1.0)
        return _cap(shaping.torque_gain * (self._smoothed - damping)) * shaping.centring * ramp


def _caught_up(step_s: float, time_constant_s: float) -> float:
    """How much of the gap a first-order filter closes in one step."""
    return -math.expm1(-step_s / time_constant_s) if time_constant_s else 1.0


def _cap(value: float) -> float:
    return max(-1.0, min(1.0, value))
