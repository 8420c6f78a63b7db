"""The functions that a robot's program calls. This runs in the program's own process."""

import math
from collections.abc import Callable
from numbers import Real
from typing import Any

NAMES = ("motors", "floor", "bumper", "wait", "clock")
MOMENT_S = 1 / 60

_CALLS_IN_A_MOMENT = 20
_LONGEST_WAIT_S = 1e9


class Misuse(ValueError):
    """A call with the wrong values. The window's process words it, in the user's language."""

    def __init__(self, phrase: str, value: object) -> None:
        self.phrase, self.value = phrase, repr(value)[:60]
        super().__init__(self.value)


def _number(value: Any, phrase: str) -> float:
    if not isinstance(value, Real) or not math.isfinite(value):
        raise Misuse(phrase, value)
    return float(value)


class Api:
    def __init__(self, state: dict[str, Any], pause: Callable[[list[float], float], dict[str, Any]]) -> None:
        """`pause` runs the world with these motors for that many seconds, and returns the new state."""
        self._state, self._pause = state, pause
        self._motors = [0.0, 0.0]
        self._calls = 0

    def motors(self, left: float, right: float) -> None:
        """Set the power of the two motors, from -1 (backward) to 1 (forward)."""
        powers = [min(max(_number(power, "bad_motor"), -1.0), 1.0) for power in (left, right)]
        self._take_time()
        self._motors = powers

    def floor(self) -> tuple[bool, ...]:
        """The four floor sensors, from left to right. Each is True over a line."""
        self._take_time()
        return tuple(self._state["floor"])

    def bumper(self, side: str | None = None) -> bool:
        """True while the bumper is pressed. Give "left" or "right" to ask about one half."""
        if side not in (None, "left", "right"):
            raise Misuse("bad_side", side)
        self._take_time()
        return bool(self._state[side] if side else self._state["left"] or self._state["right"])

    def clock(self) -> float:
        """The robot's seconds since the program began."""
        self._take_time()
        return float(self._state["time_s"])

    def wait(self, seconds: float = MOMENT_S) -> None:
        """Let the robot run for this long."""
        if _number(seconds, "bad_wait") < 0:
            raise Misuse("bad_wait", seconds)
        self._calls = 0
        self._state = self._pause(self._motors, min(float(seconds), _LONGEST_WAIT_S))

    def _take_time(self) -> None:
        """Calls take a little time, as on a real robot, so that `while not bumper(): pass` works."""
        if self._calls == _CALLS_IN_A_MOMENT:
            self.wait()
        self._calls += 1
