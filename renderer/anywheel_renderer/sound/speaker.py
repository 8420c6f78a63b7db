"""Plays a scene's sounds from a thread, so that no frame waits for a sound device."""

import ctypes
import os
import sys
import threading
import time
from collections import deque
from collections.abc import Callable
from contextlib import ExitStack, closing, suppress

from anywheel_renderer.phrases import say
from anywheel_renderer.sound.mix import Level, Mix, Sounds

_TICK_S = 1 / 60
_GLIDE = 0.4  # of the way to the volume asked for, in a tick
_FADE_TICKS = 10
_STALE_S = 0.5  # a hidden window draws no frames, and should not drone on
_SILENT = Level(0.0)
_NO_COMPLAINT = ctypes.CFUNCTYPE(None)(lambda: None)


class Speaker:
    def __init__(self, make_sounds: Callable[[], Sounds]) -> None:
        """Nothing is made or opened until the first `play`."""
        self._make_sounds = make_sounds
        self._loops: Mix = {}
        self._blows: deque[tuple[str, Level]] = deque(maxlen=4)
        self._played_s = 0.0
        self._closed = False
        self._thread = threading.Thread(target=self._run, name="sound", daemon=True)

    def play(self, loops: Mix, blows: Mix) -> None:
        """Call it on every frame. A loop that is left out falls silent."""
        self._loops, self._played_s = loops, time.perf_counter()
        self._blows.extend(blows.items())
        if self._thread.ident is None:
            import pyglet.app  # noqa: F401  # Windows ties the window's events to the thread that imports it

            self._thread.start()

    def close(self) -> None:
        self._closed = True
        if self._thread.is_alive():
            self._thread.join(2.0)

    def _run(self) -> None:
        try:
            _prepare_thread()
            self._perform()
        except Exception as error:  # each driver raises its own
            print(say("sound.failed", error=error), file=sys.stderr)

    def _perform(self) -> None:
        from pyglet import clock

        from anywheel_renderer.sound.voices import Voice, have_device

        if not have_device():
            cure = say("sound.install_openal") if sys.platform == "linux" else ""
            print(say("sound.no_device", cure=cure), file=sys.stderr)
            return
        sounds = self._make_sounds()
        with ExitStack() as stack:
            loops, blows = (
                {
                    name: stack.enter_context(closing(Voice(wave, repeat=repeat)))
                    for name, wave in group.items()
                }
                for group, repeat in ((sounds.loops, True), (sounds.blows, False))
            )
            ticks_left = _FADE_TICKS
            while ticks_left:
                ticks_left -= self._closed
                quiet = self._closed or time.perf_counter() - self._played_s > _STALE_S
                mix = {} if quiet else self._loops
                for name in mix.keys() - loops.keys():
                    loops[name] = stack.enter_context(closing(Voice(sounds.rare[name](), repeat=True)))
                for name, voice in loops.items():
                    voice.glide(mix.get(name, _SILENT), _GLIDE)
                while self._blows:
                    name, level = self._blows.popleft()
                    blows[name].strike(level)
                if sys.platform == "win32":
                    clock.tick()  # XAudio2 recycles voices and finds a new device from pyglet's clock
                time.sleep(_TICK_S)


def _prepare_thread() -> None:
    if sys.platform == "win32":
        ctypes.windll.ole32.CoInitializeEx(None, 0)  # both of its drivers are COM objects
    elif sys.platform == "linux":
        # With no device, ALSA and OpenAL print a screenful between them.
        os.environ.setdefault("ALSOFT_LOGLEVEL", "0")
        with suppress(OSError, AttributeError):
            ctypes.CDLL("libasound.so.2").snd_lib_error_set_local(_NO_COMPLAINT)
