"""Loops for rain: on the car, and under its tyres."""

import numpy as np

from anywheel_renderer.geometry.arrays import Array
from anywheel_renderer.sound import waves
from anywheel_renderer.sound.waves import LOOP_SAMPLES, RATE_HZ


def patter() -> Array:
    """Drops that tap on the glass and drum on the roof, over the hiss of those further off."""
    random = np.random.default_rng(11)

    def drops(per_second: float, response: Array) -> Array:
        taps = random.standard_normal(LOOP_SAMPLES) * (random.random(LOOP_SAMPLES) < per_second / RATE_HZ)
        return waves.standard(waves.filtered(taps, response * waves.low_pass(4000) ** 2))

    hiss = waves.noise(random, waves.resonance(3000, 0.5) * waves.low_pass(4000) ** 2)
    return waves.levelled(
        drops(260, waves.resonance(2400, 3)) + 0.6 * drops(70, waves.resonance(420, 4)) + 0.7 * hiss
    )


def spray() -> Array:
    """Tyres that part the water on a road."""
    response = waves.resonance(1900, 0.8) * waves.low_pass(4000) ** 2
    return waves.levelled(waves.noise(np.random.default_rng(12), response))
