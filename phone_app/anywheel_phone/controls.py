"""What the person is doing with the sticks and buttons."""

import math
from collections import Counter


class Controls:
    def __init__(self) -> None:
        self._axes = {"x": 0.0, "y": 0.0}
        self._held: set[str] = set()
        self._presses: Counter[str] = Counter()  # running totals, so that a lost sample loses no press
        self.tilt: tuple[float, float] | None = None
        self.busy = False  # setting up tilt, for which the hub keeps the seat

    def move(self, axis: str, value: float) -> None:
        if math.isfinite(value):  # clamping would turn NaN into full lock
            self._axes[axis] = round(max(-1.0, min(1.0, value)), 3)

    def hold(self, button: str, is_down: bool) -> None:
        if not is_down:
            self._held.discard(button)
        elif button not in self._held:
            self._held.add(button)
            self._presses[button] += 1

    def rest(self) -> None:
        self._axes = dict.fromkeys(self._axes, 0.0)
        self._held.clear()
        self.tilt = None

    def fields(self) -> dict[str, object]:
        """Its part of a sample."""
        buttons = {"held": sorted(self._held), "presses": dict(self._presses)}
        return {**self._axes, "tilt": self.tilt, **buttons, **({"busy": True} if self.busy else {})}
