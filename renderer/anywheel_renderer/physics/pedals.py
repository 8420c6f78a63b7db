"""Two pedals that go, stop and reverse, with no gear lever."""

from typing import Final

from anywheel_renderer.physics.constants import STEP_S
from anywheel_renderer.physics.controls import Controls

PRESSED: Final = 0.02  # a worn pedal can rest a little above zero
_STANDSTILL_MPS: Final = 0.4
_ROLLBACK_MPS: Final = 0.15
_REVERSE_PAUSE_S: Final = 0.45
_FIRM: Final = 0.75


class Pedals:
    """Turns a driver's pedals into `throttle`, `brake` and `reverse`. In reverse the two swap jobs."""

    def __init__(self, reverse: bool = False) -> None:
        self.throttle = self.brake = 0.0
        self.reverse = reverse
        self.lights = False
        self._waited_s = 0.0

    def step(self, controls: Controls, speed_mps: float) -> None:
        stopped = abs(speed_mps) < _STANDSTILL_MPS
        if not controls.live:
            self.throttle, self.brake, self.lights, self._waited_s = 0.0, _FIRM, True, 0.0
            self.reverse = self.reverse and not stopped
            return
        ahead = min(controls.throttle, 1.0) if controls.throttle > PRESSED else 0.0
        back = min(controls.brake, 1.0) if controls.brake > PRESSED else 0.0
        if self.reverse:
            self.reverse = not (ahead and not back and speed_mps > -_STANDSTILL_MPS)
        else:
            asking = stopped and back and not ahead and not controls.handbrake
            self._waited_s = self._waited_s + STEP_S if asking else 0.0
            if self._waited_s >= _REVERSE_PAUSE_S:
                self.reverse, self._waited_s = True, 0.0
        self.throttle, self.brake = (back, ahead) if self.reverse else (ahead, back)
        self.lights = self.brake > 0.0
        rolling_back = (speed_mps if self.reverse else -speed_mps) > _ROLLBACK_MPS
        if rolling_back or (stopped and not self.throttle):  # the hill holder
            self.brake = max(self.brake, _FIRM)
