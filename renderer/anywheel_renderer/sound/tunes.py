"""A race's signals and its fanfare. Each plays once, and starts and ends in silence."""

from collections.abc import Sequence

import numpy as np

from anywheel_renderer.geometry.arrays import Array, smoothstep
from anywheel_renderer.sound.waves import RATE_HZ

_C5_HZ = 523.25
_BRASS = tuple((n, 1 / n) for n in range(1, 9))
_BELL = ((1, 1.0), (2.76, 0.5), (5.4, 0.2))
_BEAT_S = 0.13
_FANFARE = (  # the beat on which each chord begins, its beats, and its notes in semitones from C5
    *((beat, 0.9, (-5, -8)) for beat in (0, 1, 2)),
    (3, 2.8, (0, -5, -8)),
    (6, 1.8, (2, -3, -7)),
    (8, 0.9, (5, 0, -3)),
    (9, 2.8, (2, -1, -5)),
    (12, 10, (7, 4, 0, -12)),
)


def beep(hz: float, seconds: float) -> Array:
    return _played([(0.0, _note(hz, seconds, ((1, 1.0), (3, 0.25), (5, 0.08)), decay_s=2.0))])


def bell() -> Array:
    return _played([(0.16 * i, _note(1180, 0.8, _BELL, decay_s=0.2)) for i in range(3)])


def chime() -> Array:
    return _played(
        [(0.08 * i, _note(_hz(step), 0.9, _BELL, decay_s=0.3)) for i, step in enumerate((0, 4, 7, 12))]
    )


def fanfare() -> Array:
    return _played(
        [
            (beat * _BEAT_S, _note(_hz(step), beats * _BEAT_S, _BRASS, decay_s=1.6))
            for beat, beats, chord in _FANFARE
            for step in chord
        ]
    )


def _hz(semitones: int) -> float:
    return float(_C5_HZ * 2 ** (semitones / 12))


def _note(hz: float, seconds: float, partials: Sequence[tuple[float, float]], decay_s: float) -> Array:
    """A partial is a multiple of the pitch and a gain."""
    time_s = np.arange(round(seconds * RATE_HZ)) / RATE_HZ
    wave = sum(gain * np.sin(2 * np.pi * hz * times * time_s) for times, gain in partials)
    envelope = smoothstep(0, 0.008, time_s) * smoothstep(time_s[-1], 0.75 * seconds, time_s)
    note: Array = wave * envelope * np.exp(-time_s / decay_s)
    return note


def _played(notes: Sequence[tuple[float, Array]]) -> Array:
    """Each from its second, and together as loud as a sound may be."""
    wave = np.zeros(max(round(at_s * RATE_HZ) + len(note) for at_s, note in notes))
    for at_s, note in notes:
        wave[round(at_s * RATE_HZ) :][: len(note)] += note
    scaled: Array = wave / np.abs(wave).max()
    return scaled
