"""pyglet's players, made to behave alike on its four drivers. Importing this opens the sound device."""

from collections.abc import Callable
from typing import Any

import numpy as np
from pyglet import media
from pyglet.media.codecs.base import AudioData, AudioFormat, Source

from anywheel_renderer.geometry.arrays import Array
from anywheel_renderer.sound.mix import HIGHEST_PITCH, LOWEST_PITCH, Level
from anywheel_renderer.sound.waves import RATE_HZ

_FAINT = 0.001


def _driver() -> str:
    return type(media.get_audio_driver()).__name__  # type: ignore[no-untyped-call]


def have_device() -> bool:
    return _driver() != "SilentDriver"


class _Endless(Source):
    """Samples that repeat, or that silence follows.

    pyglet loops and restarts a source that ends from `pyglet.app`'s loop, which is not running, and leaves
    a gap when it does. So these never end.
    """

    def __init__(self, wave: Array, repeat: bool) -> None:
        self.audio_format = AudioFormat(wave.ndim, 16, RATE_HZ)  # type: ignore[assignment]
        self._samples = np.round(wave * 32767).astype("<i2")
        self._frame_bytes = 2 * wave.ndim
        self._repeat, self._next = repeat, 0

    def is_precise(self) -> bool:
        return True

    def seek(self, timestamp: float) -> None:
        self._next = round(timestamp * RATE_HZ)

    def get_audio_data(self, num_bytes: int, compensation_time: float = 0.0) -> AudioData:
        count = int(num_bytes) // self._frame_bytes
        start, self._next = self._next, self._next + count
        if self._repeat:
            samples = self._samples[np.arange(start, self._next) % len(self._samples)]
        else:
            samples = self._samples[start : self._next]
        size = count * self._frame_bytes
        return AudioData(samples.tobytes().ljust(size, b"\0"), size)


class _Player(media.Player):
    def _create_audio_player(self) -> None:
        super()._create_audio_player()
        output: Any = self._audio_player
        # pyglet keeps sound in time with a video by dropping or repeating samples. At any pitch but 1
        # it would do so for ever, with a click each time.
        output.get_audio_time_diff = lambda *_: (0, False)
        if _driver() == "PulseAudioDriver":
            output.set_pitch = _pulse_pitch(output.stream)


def _pulse_pitch(stream: Any) -> Callable[[float], None]:
    """pyglet multiplies the stream's present rate by a pitch, so that each change would build on the last."""

    def set_pitch(pitch: float) -> None:
        with stream.mainloop.lock:
            stream.update_sample_rate(round(pitch * RATE_HZ)).wait().delete()

    return set_pitch


class Voice:
    """One sound. A loop plays from the start, at no volume; a blow waits to be struck."""

    def __init__(self, wave: Array, *, repeat: bool) -> None:
        self._level = Level(0.0)
        self._player = _Player()
        self._player.volume = 0.0
        self._player.queue(_Endless(wave, repeat))
        if repeat:
            self._player.play()

    def glide(self, to: Level, share: float) -> None:
        """Move the volume part of the way, since a jump in it clicks."""
        volume = self._level.volume + (to.volume - self._level.volume) * share
        self._set(
            Level(volume, to.pitch) if max(volume, to.volume) > _FAINT else Level(0.0, self._level.pitch)
        )

    def strike(self, level: Level) -> None:
        self._player.pause()
        self._player.seek(0.0)
        self._set(level)
        self._player.play()

    def close(self) -> None:
        self._player.delete()

    def _set(self, level: Level) -> None:
        # With PulseAudio each change is a message to the server, so none is made for nothing.
        if level.pitch != self._level.pitch:
            self._player.pitch = min(max(level.pitch, LOWEST_PITCH), HIGHEST_PITCH)
        if abs(level.volume - self._level.volume) > 1e-5:
            self._player.volume = level.volume
        self._level = level
