"""What a driver asks of a car."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Controls:
    steer: float = 0.0
    """-1 is full left and 1 is full right."""
    throttle: float = 0.0
    """0 to 1."""
    brake: float = 0.0
    """0 to 1. Held at a standstill, it reverses."""
    handbrake: bool = False
    live: bool = True
    """False when nobody is driving: the car ignores the rest, brakes to a stop and stays there."""
