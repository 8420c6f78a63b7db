"""Loops for a car on the move: its tyres, the ground and the air."""

import numpy as np

from anywheel_renderer.geometry.arrays import Array
from anywheel_renderer.sound import waves
from anywheel_renderer.sound.waves import LOOP_S, LOOP_SAMPLES, RATE_HZ


def squeal() -> Array:
    """Tread that sticks and slips: two wavering notes with overtones, over a scrub."""
    random = np.random.default_rng(1)
    wave = 0.3 * waves.noise(random, waves.resonance(1300, 1.5) * waves.low_pass(3000))
    for hz, gain in ((880, 1.0), (1010, 0.55)):
        # The waver averages 0 and the note has whole periods, so the phase ends where it began.
        note_hz = round(hz * LOOP_S) / LOOP_S + 22 * waves.noise(random, waves.low_pass(22) ** 2)
        phase = np.cumsum(note_hz) * (2 * np.pi / RATE_HZ)
        flutter = 1 + 0.25 * waves.noise(random, waves.low_pass(35) ** 2)
        wave += gain * flutter * (np.sin(phase) + 0.4 * np.sin(2 * phase) + 0.15 * np.sin(3 * phase))
    return waves.levelled(wave)


def gravel() -> Array:
    """A rumble, and stones that crunch."""
    random = np.random.default_rng(2)
    stones = random.standard_normal(LOOP_SAMPLES) * (random.random(LOOP_SAMPLES) < 350 / RATE_HZ)
    crunch = waves.filtered(
        stones, (waves.resonance(900, 2) + waves.resonance(2300, 2)) * waves.low_pass(4000)
    )
    return waves.levelled(_rumble(random) + 0.7 * waves.standard(crunch))


def grass() -> Array:
    """A rumble, and a swish."""
    random = np.random.default_rng(3)
    swish = waves.noise(random, waves.resonance(800, 0.7) * waves.low_pass(2000))
    return waves.levelled(_rumble(random) + 0.3 * swish)


def wind() -> Array:
    """Smooth, since a gust would come round again with every loop."""
    response = waves.resonance(480, 0.6) * waves.low_pass(1600)
    return waves.levelled(waves.noise(np.random.default_rng(4), response))


def _rumble(random: np.random.Generator) -> Array:
    bumps = 1 + 0.45 * waves.noise(random, waves.resonance(11, 1) * waves.low_pass(25))
    return waves.standard(bumps * waves.noise(random, waves.resonance(150, 1) * waves.low_pass(450)))
