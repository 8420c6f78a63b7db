"""The engine: a torque curve, friction and a rev limiter."""

from bisect import bisect_right
from typing import Final

from anywheel_renderer.physics.engine_spec import EngineSpec

_LIMITER_SHARE: Final = 0.02  # torque fades to nothing over this share of the redline


class Engine:
    def __init__(self, spec: EngineSpec) -> None:
        self._curve, self._braking_n_m = list(spec.torque_curve), spec.braking_n_m
        self.idle_rpm, self.redline_rpm = spec.idle_rpm, spec.redline_rpm
        self._rpms = [rpm for rpm, _ in spec.torque_curve]

    def full_torque(self, rpm: float) -> float:
        curve = self._curve
        i = bisect_right(self._rpms, rpm)
        if i == 0:
            return curve[0][1]
        if i == len(curve):
            return curve[-1][1]
        (rpm0, torque0), (rpm1, torque1) = curve[i - 1], curve[i]
        return torque0 + (torque1 - torque0) * (rpm - rpm0) / (rpm1 - rpm0)

    def torque(self, rpm: float, throttle: float) -> float:
        """At the crankshaft, in N m. It is negative when the engine brakes."""
        headroom = (1.0 - rpm / self.redline_rpm) / _LIMITER_SHARE
        if headroom < 1.0:
            throttle *= max(headroom, 0.0)
        drag = self._braking_n_m * (rpm - self.idle_rpm) / (self.redline_rpm - self.idle_rpm)
        return throttle * self.full_torque(rpm) - (1.0 - throttle) * drag
