"""What a scene gives a speaker: its sounds once, and a mix of them on every frame."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from anywheel_renderer.geometry.arrays import Array

LOWEST_PITCH, HIGHEST_PITCH = 0.5, 2.0
"""pyglet makes XAudio2's voices for a pitch of 2 at most."""


@dataclass(frozen=True)
class Sounds:
    """Mono samples from -1 to 1 at `waves.RATE_HZ`, by name."""

    loops: Mapping[str, Array]
    blows: Mapping[str, Array]


class Level(NamedTuple):
    volume: float
    pitch: float = 1.0


Mix = Mapping[str, Level]
"""By a sound's name."""
