"""Sounds that play once. Each starts and ends in silence."""

from collections.abc import Sequence

import numpy as np

from anywheel_renderer.geometry.arrays import Array, smoothstep
from anywheel_renderer.sound import waves
from anywheel_renderer.sound.waves import RATE_HZ


def crash() -> Array:
    """A thud, panels that ring, and a crunch."""
    modes = ((68, 0.13, 1.0), (143, 0.1, 0.8), (317, 0.09, 0.6), (523, 0.11, 0.4), (911, 0.08, 0.25))
    return _struck(0.7, modes, waves.resonance(900, 0.6) * waves.low_pass(3500), 0.09)


def knock() -> Array:
    """Hollow plastic."""
    modes = ((290, 0.03, 1.0), (610, 0.022, 0.9), (1130, 0.012, 0.5))
    return _struck(0.2, modes, waves.resonance(1800, 1), 0.006)


def _struck(
    seconds: float, modes: Sequence[tuple[float, float, float]], crunch: Array, crunch_s: float
) -> Array:
    """A mode is a frequency in Hz, a decay time in seconds and a gain."""
    time_s = np.arange(round(seconds * RATE_HZ)) / RATE_HZ
    wave = 0.8 * waves.noise(np.random.default_rng(5), crunch)[: len(time_s)] * np.exp(-time_s / crunch_s)
    for hz, decay_s, gain in modes:
        wave += gain * np.sin(2 * np.pi * hz * time_s) * np.exp(-time_s / decay_s)
    envelope = smoothstep(0, 0.002, time_s) * smoothstep(time_s[-1], 0.7 * seconds, time_s)
    shaped: Array = np.tanh(0.7 * wave) * envelope
    return shaped
