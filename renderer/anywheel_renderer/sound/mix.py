"""What a scene gives a speaker: its sounds once, and a mix of them on every frame."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from anywheel_renderer.geometry.arrays import Array

LOWEST_PITCH, HIGHEST_PITCH = 0.5, 2.0
"""pyglet makes XAudio2's voices for a pitch of 2 at most."""


@dataclass(frozen=True)
class Sounds:
    """Samples from -1 to 1 at `waves.RATE_HZ`, by name: mono, or (n, 2) for left and right."""

    loops: Mapping[str, Array]
    blows: Mapping[str, Array]
    rare: Mapping[str, Callable[[], Array]] = field(default_factory=dict)
    """Loops that are made and opened only when a mix first names them."""


class Level(NamedTuple):
    volume: float
    pitch: float = 1.0


Mix = Mapping[str, Level]
"""By a sound's name."""
