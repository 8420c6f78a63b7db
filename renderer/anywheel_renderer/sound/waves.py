"""Building blocks for sounds. Filters work on a whole loop's spectrum, so a loop has no seam."""

import numpy as np

from anywheel_renderer.geometry.arrays import Array

RATE_HZ = 32_000
LOOP_SAMPLES = 2**16
LOOP_S = LOOP_SAMPLES / RATE_HZ
HZ: Array = np.fft.rfftfreq(LOOP_SAMPLES, 1 / RATE_HZ)
"""The frequencies at which a filter gives its response."""


def filtered(wave: Array, response: Array) -> Array:
    return np.fft.irfft(np.fft.rfft(wave) * response, LOOP_SAMPLES)


def low_pass(corner_hz: float) -> Array:
    """6 dB an octave."""
    return 1 / (1 + HZ * (1j / corner_hz))


def high_pass(corner_hz: float) -> Array:
    return 1 - low_pass(corner_hz)


def resonance(centre_hz: float, sharpness: float) -> Array:
    """A band-pass filter that rings. `sharpness` is its Q."""
    ratio = HZ / centre_hz
    damping = ratio * (1j / sharpness)
    response: Array = damping / (1 - ratio**2 + damping)
    return response


def noise(random: np.random.Generator, response: Array) -> Array:
    """A loop of coloured noise whose standard deviation is 1."""
    return standard(filtered(random.standard_normal(LOOP_SAMPLES), response))


def standard(wave: Array) -> Array:
    scaled: Array = (wave - wave.mean()) / wave.std()
    return scaled


def levelled(wave: Array, drive: float = 0.4) -> Array:
    """Even in loudness and within -1 to 1. More `drive` is louder and rounds off more of the peaks."""
    rounded = np.tanh(standard(wave) * drive)
    rounded -= rounded.mean()
    within: Array = rounded / max(np.abs(rounded).max(), 1.0)
    return within
