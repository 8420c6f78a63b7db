"""The engine: a torque curve, friction and a rev limiter."""

from bisect import bisect_right
from typing import Annotated

import msgspec

from anywheel_renderer.physics.settings import Settings, within

_LIMITER_SHARE = 0.02  # torque fades to nothing over this share of the redline

_CurvePoint = tuple[Annotated[float, within(0, 20_000)], Annotated[float, within(0, 3_000)]]


class EngineSpec(Settings, frozen=True):
    torque_curve: Annotated[tuple[_CurvePoint, ...], msgspec.Meta(min_length=2, max_length=64)] = (
        (1_000.0, 140.0),
        (4_000.0, 210.0),
        (6_500.0, 170.0),
    )
    """Pairs of rpm and N m at full throttle. It is straight between them and level beyond them."""
    idle_rpm: Annotated[float, within(300, 3_000)] = 850.0
    redline_rpm: Annotated[float, within(2_000, 20_000)] = 6_500.0
    cylinders: Annotated[int, within(1, 16)] = 4
    """Sets the pitch of the sound."""
    inertia_kg_m2: Annotated[float, within(0.01, 2)] = 0.14
    braking_n_m: Annotated[float, within(0, 500)] = 50.0
    """Drag at the redline with the throttle shut. It falls to nothing at idle."""


class Engine:
    def __init__(self, spec: EngineSpec) -> None:
        self.spec = spec
        self._rpms = [rpm for rpm, _ in spec.torque_curve]

    def full_torque(self, rpm: float) -> float:
        curve = self.spec.torque_curve
        i = bisect_right(self._rpms, rpm)
        if i == 0:
            return curve[0][1]
        if i == len(curve):
            return curve[-1][1]
        (rpm0, torque0), (rpm1, torque1) = curve[i - 1], curve[i]
        return torque0 + (torque1 - torque0) * (rpm - rpm0) / (rpm1 - rpm0)

    def torque(self, rpm: float, throttle: float) -> float:
        """At the crankshaft, in N m. It is negative when the engine brakes."""
        spec = self.spec
        headroom = (1.0 - rpm / spec.redline_rpm) / _LIMITER_SHARE
        if headroom < 1.0:
            throttle *= max(headroom, 0.0)
        drag = spec.braking_n_m * (rpm - spec.idle_rpm) / (spec.redline_rpm - spec.idle_rpm)
        return throttle * self.full_torque(rpm) - (1.0 - throttle) * drag
