"""A tyre's grip, and the spin of its wheel.

The force is Pacejka's Magic Formula with E = 0. Forward and sideways slip are combined by the similarity
method: each is scaled by its stiffness over its grip, and the formula is applied to their resultant.
"""

from math import atan, hypot, pi, sin, sqrt, tan
from typing import Final

from anywheel_renderer.physics.axle import AxleSpec
from anywheel_renderer.physics.constants import STEP_S

# Slip is sliding speed over rolling speed, which has no meaning at rest. Below CREEP_MPS the divisor stops
# falling, and the rest of the slip builds up as a twist of the carcass, as in Pacejka's single-contact-point
# transient model. The twist is a spring, so it is also the static friction that holds a parked car.
CREEP_MPS: Final = 3.0
_RELAXATION_M: Final = 0.25
_ABS_OFF_MPS: Final = 1.0
_AT_ALLOWANCE: Final = 0.95
_OVERLOAD: Final = 3.0  # times the load at rest; a tyre grips no harder beyond it


class Tyre:
    def __init__(self, axle: AxleSpec, rest_load_n: float, speed_mps: float) -> None:
        self.radius, self.inertia = axle.radius_m, axle.inertia_kg_m2
        self._rest_load, self._sensitivity = rest_load_n, axle.load_sensitivity
        self._grip_x, self._grip_y, self._shape = axle.forward_grip, axle.sideways_grip, axle.grip_shape
        self._scale_x = axle.forward_stiffness / axle.forward_grip
        self._scale_y = axle.sideways_stiffness / axle.sideways_grip
        self._peak = axle.grip_shape * tan(pi / 2 / axle.grip_shape)
        self._twist_x = self._twist_y = 0.0
        self.rad_s = speed_mps / axle.radius_m
        self.angle = 0.0
        self.sliding_mps = 0.0
        self.slip = 0.0
        """Scaled so that 1 would reach full grip if the tyre stayed linear."""

        self.drive_n_m = self.brake_n_m = self.engine_inertia = 0.0
        self.drag_n_m = 0.0
        """Handbrake and rolling resistance: ABS does not release these."""
        self.drive_slip: tuple[float, float] | None = None
        """Traction control's allowance of forward slip: when running straight, and at the least."""
        self.brake_slip: tuple[float, float] | None = None
        """The same for ABS."""

    def step(self, forward: float, left: float, load: float, surface_grip: float) -> tuple[float, float]:
        """Given the ground speed in the wheel's frame, turn the wheel and return the force in that frame."""
        radius, scale_x = self.radius, self._scale_x
        rolling = abs(forward)
        divisor = rolling if rolling > CREEP_MPS else CREEP_MPS
        gain = scale_x / divisor
        slip_x = (self.rad_s * radius - forward) * gain + self._twist_x
        slip_y = self._twist_y - left * self._scale_y / divisor
        self.slip = slip = hypot(slip_x, slip_y) + 1e-9
        overload = load / self._rest_load
        if overload > _OVERLOAD:
            overload = _OVERLOAD
        most = overload * self._rest_load * surface_grip * (1.0 - self._sensitivity * (overload - 1.0))
        secant = most * sin(self._shape * atan(slip / self._shape)) / slip

        # Backward Euler on the secant: inertia (new - old) / dt = torque - radius * force(new).
        pull = secant * self._grip_x * radius
        inertia = (self.inertia + self.engine_inertia) / STEP_S
        resistance = inertia + pull * gain * radius
        rolling_rad_s = (forward - self._twist_x / gain) / radius
        free = (inertia * self.rad_s + pull * gain * radius * rolling_rad_s) / resistance
        rad_s = free + self.drive_n_m / resistance
        if self.drive_slip is not None and self.drive_n_m:
            spare = _allowance(self.drive_slip, slip_y) / (gain * radius)
            if self.drive_n_m > 0.0:
                rad_s = min(rad_s, max(free, rolling_rad_s + spare))
            else:
                rad_s = max(rad_s, min(free, rolling_rad_s - spare))
        slowing = self.brake_n_m / resistance
        if slowing and self.brake_slip is not None and rolling > _ABS_OFF_MPS:
            spare = _allowance(self.brake_slip, slip_y) / (gain * radius)
            lead = rad_s - rolling_rad_s if forward > 0.0 else rolling_rad_s - rad_s
            slowing = min(slowing, max(lead + spare, 0.0))
        slowing += self.drag_n_m / resistance
        rad_s = rad_s - slowing if rad_s > slowing else rad_s + slowing if rad_s < -slowing else 0.0
        self.rad_s = rad_s
        self.angle += rad_s * STEP_S

        sliding = rad_s * radius - forward
        self.sliding_mps = hypot(sliding, left)
        slip_x = sliding * gain + self._twist_x
        if rolling < CREEP_MPS or self._twist_x or self._twist_y:
            self._twist(sliding, left, rolling, load)
        demand = secant * hypot(slip_x, slip_y)
        if demand > most:
            secant *= most / demand
        return secant * slip_x * self._grip_x, secant * slip_y * self._grip_y

    def sideways_n(self, forward: float, left: float, load: float, surface_grip: float) -> float:
        """The leftward force of a rolling tyre. `step` has the same formula written out, for speed."""
        slip_y = -left * self._scale_y / max(abs(forward), CREEP_MPS)
        slip = max(self.slip, abs(slip_y), 1e-9)
        overload = min(load / self._rest_load, _OVERLOAD)
        most = overload * self._rest_load * surface_grip * (1.0 - self._sensitivity * (overload - 1.0))
        return most * self._grip_y * sin(self._shape * atan(slip / self._shape)) * slip_y / slip

    def is_at(self, allowance: tuple[float, float] | None) -> bool:
        """Whether it slips as much as an aid allows."""
        return allowance is not None and self.slip > _AT_ALLOWANCE * allowance[0]

    def skid(self) -> float:
        """0 while the tyre grips, and 1 when it slides hard."""
        return min(max((self.slip - 2.2) / 3.0, 0.0), 1.0) * min(self.sliding_mps / 3.0, 1.0)

    def _twist(self, sliding: float, left: float, rolling: float, load: float) -> None:
        share = max(1.0 - rolling / CREEP_MPS, 0.0) * STEP_S / _RELAXATION_M
        kept = 1.0 / (1.0 + rolling * STEP_S / _RELAXATION_M)
        x = (self._twist_x + share * sliding * self._scale_x) * kept
        y = (self._twist_y - share * left * self._scale_y) * kept
        size = hypot(x, y)
        if size < 1e-9 or not load:
            x = y = 0.0
        elif size > self._peak:
            x, y = x * self._peak / size, y * self._peak / size
        self._twist_x, self._twist_y = x, y


def _allowance(limits: tuple[float, float], slip_y: float) -> float:
    """The forward slip that cornering leaves over."""
    straight, least = limits
    return sqrt(max(straight * straight - slip_y * slip_y, least * least))
