"""A map that is dropped on the window is imported while the drive goes on, and then ends it."""

import threading
from pathlib import Path

from msgspec.structs import replace

from anywheel_plumbing.text import printable
from anywheel_protocol import UserError
from anywheel_protocol.drive_spec import DriveSpec
from anywheel_renderer.phrases import say
from anywheel_renderer.shell.loop_hook import LoopHook
from anywheel_renderer.world.maps.importing import import_map
from anywheel_renderer.world.maps.job import Job


class MapDrop(LoopHook):
    def __init__(self, spec: DriveSpec, *, allowed: bool) -> None:
        self._spec, self._allowed = spec, allowed
        self.progress: tuple[str, str, float] | None = None
        """The file's name, the stage and the share done."""
        self.trouble: str | None = None
        """For the view to take and show."""
        self.next_spec: DriveSpec | None = None

    def offer(self, path: Path) -> None:
        if not self._allowed:
            self._refuse(say("maps.not_now"))
        elif self.progress is None:
            self.progress = (printable(path.name), say("maps.reading"), 0.0)
            threading.Thread(target=self._load, args=(path,), name="import", daemon=True).start()

    def _load(self, path: Path) -> None:
        def note_progress(stage: str, share: float) -> None:
            self.progress = (printable(path.name), say(stage), share)

        before = self._spec
        try:
            import_map(Job(path, left_hand=before.left_hand, seed=before.seed, progress=note_progress))
            self.next_spec = replace(
                before, world=str(path), at=None, centre=None, radius_m=None, clear_laps=False
            )
            self.finished = True
        except UserError as error:
            self._refuse(printable(str(error)))
        finally:
            self.progress = self.progress if self.finished else None

    def _refuse(self, reason: str) -> None:
        print(reason, flush=True)
        self.trouble = reason
