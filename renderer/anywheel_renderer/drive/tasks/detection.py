"""The detection response task, modelled on ISO 17488: when its light is on, and which buttons answer it."""

import random

_SOONEST_S, _LATEST_S = 3.0, 5.0
_LIT_S = 1.0


def response_buttons(device: str | None, hold_speed: bool) -> tuple[str, ...]:
    """A micro:bit's `action` takes both its buttons, one of which is the brake. Held speed leaves B free."""
    return ("action", "up") if device == "microbit" and hold_speed else ("action",)


class Detection:
    def __init__(self, seed: object) -> None:
        self.lit = False
        self._chance = random.Random(f"drt {seed}")
        self._lit_s = 0.0
        self._next_s = self._chance.uniform(_SOONEST_S, _LATEST_S)

    def advance(self, time_s: float) -> list[str]:
        """Called for each row. Returns the events."""
        if time_s >= self._next_s:
            self.lit, self._lit_s = True, time_s
            self._next_s = time_s + self._chance.uniform(_SOONEST_S, _LATEST_S)
            return ["drt"]
        self.lit &= time_s - self._lit_s < _LIT_S - 1e-9
        return []
