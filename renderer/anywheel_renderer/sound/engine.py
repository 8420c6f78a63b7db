"""A four-stroke engine, as a train of firing pulses that rings through an exhaust."""

import numpy as np

from anywheel_renderer.geometry.arrays import Array
from anywheel_renderer.sound import waves
from anywheel_renderer.sound.waves import HZ, LOOP_S, LOOP_SAMPLES

_ECHO_S, _ECHO = 0.0071, -0.45  # there and back along the pipe, whose open end inverts a pulse
# Centre in Hz, Q and gain. The upper three carry the note on speakers that give nothing below 300 Hz.
# Signs alternate, as in a parallel formant synthesiser, or neighbours would cancel between their peaks.
_CHAMBERS = ((125, 2.0, 1.0), (340, 3.0, -1.2), (720, 3.5, 1.1), (1450, 3.0, -0.7))


def loop_rpm(rpm: float) -> float:
    """The nearest speed at which a loop holds whole cycles, each of two turns."""
    return max(round(rpm / 120 * LOOP_S), 1) * 120 / LOOP_S


def engine_loop(rpm: float, cylinders: int, *, loaded: bool) -> Array:
    """At `loop_rpm(rpm)`. Under load the pulses are sharp and rasp; off it they are soft and ragged."""
    random = np.random.default_rng(round(rpm))
    pulses = _firings(round(loop_rpm(rpm) / 120 * LOOP_S), cylinders, 0.07 if loaded else 0.16, random)
    chambers = sum(gain * waves.resonance(hz, sharpness) for hz, sharpness, gain in _CHAMBERS)
    pipe = 1 / (1 - _ECHO * waves.low_pass(1500) * np.exp(HZ * (-2j * np.pi * _ECHO_S)))
    edge = waves.low_pass(1900 if loaded else 650) ** 2
    exhaust = waves.standard(waves.filtered(pulses, chambers * pipe * edge * waves.high_pass(60)))
    # Gas hisses only while a valve is open, which ties the noise to the note.
    valve_open = waves.filtered(pulses, waves.low_pass(180) ** 2)
    rasp = waves.standard(valve_open * waves.noise(random, waves.resonance(1700, 0.9) * waves.low_pass(3500)))
    return waves.levelled(exhaust + (0.2 if loaded else 0.09) * rasp, 0.6 if loaded else 0.42)


def _firings(cycles: int, cylinders: int, raggedness: float, random: np.random.Generator) -> Array:
    # Cylinders differ in strength and in the length of their pipes, the same way in every cycle. That puts
    # overtones between those of the firing rate, and they are the growl that a buzzer lacks.
    build = np.random.default_rng(cylinders)
    bank = np.arange(cylinders) % 2
    strength = 1 - 0.22 * bank + build.uniform(-0.2, 0.2, cylinders)
    lateness = 0.04 * bank + build.uniform(-0.035, 0.035, cylinders)
    count = cycles * cylinders
    at = (
        (np.arange(count) + np.tile(lateness, cycles) + random.normal(0, 0.006, count)) * LOOP_SAMPLES / count
    )
    heights = np.tile(strength, cycles) * random.normal(1, raggedness, count)
    whole, part = np.divmod(at, 1)
    samples = np.concatenate([whole, whole + 1]).astype(int) % LOOP_SAMPLES
    return np.bincount(samples, np.concatenate([heights * (1 - part), heights * part]), LOOP_SAMPLES)
