"""Loads a drive on a thread, so that the window goes on drawing and can show how far it has come."""

import threading
from collections.abc import Callable
from typing import Generic, TypeVar

from anywheel_protocol.drive_spec import DriveSpec
from anywheel_renderer.drive.worlds import import_early
from anywheel_renderer.phrases import say
from anywheel_renderer.scenes.menu.choices import CHOICES

T = TypeVar("T")


class Loading(Generic[T]):
    def __init__(self, load: Callable[[], T], game: str, spec: DriveSpec | None = None) -> None:
        """If the spec's world is a map, that is imported first."""
        self.spec = spec
        self.picture = ("world", spec.world) if spec else ("game", game)
        self.title = CHOICES[self.picture[0]].label(self.picture[1], say)
        self.stage = say("menu.loading")
        self.share: float | None = None
        """None while there is no telling."""
        self._outcome: T | BaseException
        self._thread = threading.Thread(target=self._load, args=(load,), name="loading", daemon=True)
        self._thread.start()

    def is_done(self, wait_s: float = 0.0) -> bool:
        self._thread.join(wait_s)
        return not self._thread.is_alive()

    def result(self) -> T:
        """Raises what the loading raised."""
        self._thread.join()
        if isinstance(self._outcome, BaseException):
            raise self._outcome
        return self._outcome

    def _load(self, load: Callable[[], T]) -> None:
        try:
            if self.spec:
                import_early(self.spec, self._note_progress)
            self._outcome = load()
        except BaseException as error:
            self._outcome = error

    def _note_progress(self, stage: str, share: float) -> None:
        self.stage, self.share = say(stage), share
