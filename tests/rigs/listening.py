"""Records what OpenAL Soft would have played, and measures sounds."""

import ctypes.util

import numpy as np

from tests.rigs.availability import require

RECORDED_HZ = 44_100
_HEADER_BYTES = 68


class Recorder:
    """Give `env` to a process, and its sound goes to a file in real time."""

    def __init__(self, folder, channels="mono"):
        require(bool(ctypes.util.find_library("openal")), "OpenAL Soft (libopenal1)")
        self.path, settings = folder / "sound.wav", folder / "alsoft.conf"
        settings.write_text(
            f"[general]\nchannels={channels}\nsample-type=float32\nfrequency={RECORDED_HZ}\n"
            f"output-limiter=false\n[wave]\nfile={self.path}\n"
        )
        self.env = {"ALSOFT_DRIVERS": "wave", "ALSOFT_CONF": str(settings)}

    def samples(self):
        """All so far, with the ears in turn. The header gives no length until the file is closed."""
        data = self.path.read_bytes()[_HEADER_BYTES:] if self.path.exists() else b""
        return np.frombuffer(data, "<f4", len(data) // 4)


def spectrum(wave, rate_hz):
    """Frequencies, and the power at each."""
    return np.fft.rfftfreq(len(wave), 1 / rate_hz), np.abs(np.fft.rfft(wave * np.hanning(len(wave)))) ** 2


def share_between(wave, rate_hz, low_hz, high_hz):
    hz, power = spectrum(wave, rate_hz)
    return power[(hz >= low_hz) & (hz < high_hz)].sum() / power.sum()


def note_hz(wave, rate_hz):
    """The fundamental whose first four harmonics are strongest."""
    size = 2**17
    strength = np.abs(np.fft.rfft(wave * np.hanning(len(wave)), size))
    bins = np.arange(35 * size // rate_hz, 450 * size // rate_hz)
    return bins[np.argmax(sum(np.sqrt(strength[bins * k]) for k in (1, 2, 3, 4)))] * rate_hz / size
