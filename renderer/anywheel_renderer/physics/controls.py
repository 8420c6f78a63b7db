"""What a driver asks of a car."""

import math

from msgspec import Struct


class Controls(Struct, frozen=True, gc=False):
    steer: float = 0.0
    """-1 is full left and 1 is full right."""
    throttle: float = 0.0
    """0 to 1."""
    brake: float = 0.0
    """0 to 1. Held at a standstill, it reverses."""
    handbrake: bool = False
    live: bool = True
    """False when nobody is driving: the car ignores the rest, brakes to a stop and stays there."""

    def checked(self) -> "Controls":
        """For what a program asks: each axis is brought within its range, and must be a number."""
        if any(map(math.isnan, (self.steer, self.throttle, self.brake))):
            raise ValueError(f"steer, throttle and brake must be numbers: {self}")
        pedals = (min(max(float(pedal), 0.0), 1.0) for pedal in (self.throttle, self.brake))
        steer, (throttle, brake) = min(max(float(self.steer), -1.0), 1.0), pedals
        return Controls(steer, throttle, brake, bool(self.handbrake), bool(self.live))


PARKED = Controls(live=False)
