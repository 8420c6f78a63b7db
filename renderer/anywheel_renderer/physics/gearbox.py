"""The automatic gearbox."""

from typing import Final

from anywheel_renderer.physics.constants import RPM_PER_RAD_S, STEP_S
from anywheel_renderer.physics.engine import Engine
from anywheel_renderer.physics.gearbox_spec import GearboxSpec

REVERSE: Final = -1
_REST_S: Final = 0.5  # between one change and the next
# The box remembers a heavy foot, so that an on-off throttle does not make it hunt.
_MOOD_FALL_PER_S: Final = 0.4


class Gearbox:
    def __init__(self, spec: GearboxSpec, engine: Engine) -> None:
        self._spec, self._engine = spec, engine
        self._ratios = [ratio * spec.final_drive for ratio in spec.ratios]
        self.gear = 1
        self.ratio = self._ratios[0]
        """Engine turns for each turn of the wheels, negative in reverse."""
        self.open_s = 0.0
        """How much longer the drive is interrupted."""
        self._rest_s = self._mood = 0.0

    def match(self, wheel_rad_s: float) -> None:
        """Start in the lowest gear that cruises at this speed."""
        cruise_rpm = 0.7 * self._engine.redline_rpm
        while self.gear < len(self._ratios) and wheel_rad_s * self.ratio * RPM_PER_RAD_S > cruise_rpm:
            self._select(self.gear + 1)

    def step(self, wheel_rad_s: float, throttle: float, reverse: bool) -> None:
        """`wheel_rad_s` comes from the road speed, so that wheelspin does not run up through the gears."""
        self._mood = max(throttle, self._mood - _MOOD_FALL_PER_S * STEP_S)
        self.open_s -= STEP_S
        self._rest_s -= STEP_S
        if reverse != (self.gear == REVERSE):
            self._select(REVERSE if reverse else 1)
        if reverse or self._rest_s > 0.0:
            return
        engine, wheel_rpm = self._engine, wheel_rad_s * RPM_PER_RAD_S
        up_rpm = engine.idle_rpm + (0.93 * engine.redline_rpm - engine.idle_rpm) * (0.4 + 0.6 * self._mood)
        if self.gear < len(self._ratios) and wheel_rpm * self.ratio > up_rpm:
            self._select(self.gear + 1)
            self.open_s = self._spec.shift_s
            self._rest_s = self._spec.shift_s + _REST_S
        elif self.gear > 1 and wheel_rpm * self._ratios[self.gear - 2] < 0.75 * up_rpm:
            self._select(self.gear - 1)
            self._rest_s = _REST_S / 2

    def _select(self, gear: int) -> None:
        self.gear = gear
        spec = self._spec
        self.ratio = -spec.reverse_ratio * spec.final_drive if gear == REVERSE else self._ratios[gear - 1]
