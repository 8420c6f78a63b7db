"""Works the pedals to hold a speed."""

_GAIN, _INTEGRAL_GAIN = 0.3, 0.15
_MOST_THROTTLE, _MOST_BRAKE = 0.6, 0.5
_NEAR_MPS = 1.0


class Cruise:
    """A proportional and integral control."""

    def __init__(self) -> None:
        self._effort = 0.1

    def pedals(self, speed_mps: float, wanted_mps: float, elapsed_s: float) -> tuple[float, float]:
        """The throttle and the brake."""
        error = wanted_mps - speed_mps
        if abs(error) < _NEAR_MPS:
            self._effort = min(max(self._effort + _INTEGRAL_GAIN * error * elapsed_s, -0.1), 0.5)
        pedal = _GAIN * error + self._effort
        return min(max(pedal, 0.0), _MOST_THROTTLE), min(max(-pedal, 0.0), _MOST_BRAKE)
