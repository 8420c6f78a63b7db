"""A value that moves toward its target at a limited rate."""


class Ramp:
    """A rate-limited value. It is a function of time, so it is the same however often it is set or read."""

    def __init__(self) -> None:
        self.target = 0.0
        self.arrives_ns = 0
        self._start = self._turn = 0.0
        self._start_ns = self._turn_ns = 0

    def aim(self, target: float, now_ns: int, rise_per_s: float, fall_per_s: float) -> None:
        """Moves toward 0 at `fall_per_s` and away from it at `rise_per_s`. A rate of 0 means at once."""
        if target == self.target:
            return
        start = self.at(now_ns)
        # The fall ends here, and the rise begins.
        turn = 0.0 if start * target <= 0.0 else min(start, target, key=abs)
        self._start, self._turn, self.target = start, turn, target
        self._start_ns = now_ns
        self._turn_ns = now_ns + _duration_ns(start - turn, fall_per_s)
        self.arrives_ns = self._turn_ns + _duration_ns(target - turn, rise_per_s)

    def jump(self, value: float) -> None:
        self.target = value
        self.arrives_ns = 0

    def at(self, now_ns: int) -> float:
        if now_ns >= self.arrives_ns:
            return self.target
        if now_ns >= self._turn_ns:
            risen = (now_ns - self._turn_ns) / (self.arrives_ns - self._turn_ns)
            return self._turn + (self.target - self._turn) * risen
        fallen = (now_ns - self._start_ns) / (self._turn_ns - self._start_ns)
        return self._start + (self._turn - self._start) * fallen


def _duration_ns(distance: float, rate_per_s: float) -> int:
    return round(abs(distance) / max(rate_per_s, 1e-3) * 1e9) if rate_per_s else 0
