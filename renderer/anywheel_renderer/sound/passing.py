"""Loops for other vehicles, as they sound from outside."""

import numpy as np

from anywheel_renderer.geometry.arrays import Array
from anywheel_renderer.sound import waves
from anywheel_renderer.sound.engine import engine_loop, loop_rpm
from anywheel_renderer.sound.waves import LOOP_S, LOOP_SAMPLES


def silenced_engine(rpm: float, cylinders: int) -> Array:
    """An everyday car's hum."""
    return waves.levelled(waves.filtered(engine_loop(rpm, cylinders, loaded=False), waves.low_pass(900)))


def diesel(rpm: float, cylinders: int) -> Array:
    """A deep throb, the knock of each firing, and a turbocharger's whine."""
    random = np.random.default_rng(6)
    along = np.arange(LOOP_SAMPLES) / LOOP_SAMPLES
    since_firing = along * round(loop_rpm(rpm) / 120 * LOOP_S) * cylinders % 1
    knock = np.exp(-5 * since_firing) * waves.noise(random, waves.resonance(1100, 1.2) * waves.low_pass(2500))
    throb = waves.filtered(engine_loop(rpm, cylinders, loaded=True), waves.low_pass(260))
    whine = waves.noise(random, waves.resonance(1900, 60) ** 2)
    return waves.levelled(waves.standard(throb) + 0.5 * waves.standard(knock) + 0.08 * whine, 0.5)


def tyre_roar() -> Array:
    """It is most of what is heard of a car at speed, and peaks near 1 kHz."""
    response = waves.resonance(900, 0.8) * waves.low_pass(2200)
    return waves.levelled(waves.noise(np.random.default_rng(7), response))
