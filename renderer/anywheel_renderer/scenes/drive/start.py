"""Sets up a drive in the shell, from its spec. What only some drives need is imported when one does."""

import os
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from anywheel_protocol.drive_spec import DriveSpec
from anywheel_protocol.supervision import LINK_VARIABLE
from anywheel_renderer.drive.drive import Drive
from anywheel_renderer.drive.mode import Mode
from anywheel_renderer.drive.modes.task import Task
from anywheel_renderer.drive.tasks.settings import Flaws
from anywheel_renderer.drive.worlds import summary
from anywheel_renderer.scenes.drive.actor_log import ActorLog
from anywheel_renderer.scenes.drive.game import DriveGame
from anywheel_renderer.scenes.drive.hub_commands import HubCommands
from anywheel_renderer.scenes.drive.map_drop import MapDrop
from anywheel_renderer.scenes.drive.tasks.trial_file import TrialFile
from anywheel_renderer.shell.loop import run
from anywheel_renderer.shell.loop_hook import LoopHook
from anywheel_renderer.shell.options import ShellOptions
from anywheel_renderer.world.catalogue import expect_world

if TYPE_CHECKING:
    from anywheel_renderer.graphics.gpu import Gpu
    from anywheel_renderer.shell.scene import View
    from anywheel_renderer.shell.xr.headset import Headset


@dataclass(frozen=True)
class DriveFiles:
    """What a drive writes, beside the files that every scene can."""

    record: Path | None = None
    trial: Path | None = None
    actors: Path | None = None


_NO_FILES = DriveFiles()


class _ModeEnd(LoopHook):
    """Ends the run when the mode has finished."""

    def __init__(self, mode: Mode) -> None:
        self._mode = mode

    def stepped(self) -> None:
        self.finished = self._mode.finished


def prepare(
    shell: ShellOptions, spec: DriveSpec, files: DriveFiles = _NO_FILES, flaws: Flaws | None = None
) -> Callable[[], dict[str, object]]:
    """Check and load everything, and return the call that runs the drive and gives its statistics."""
    trial_file = TrialFile(files.trial) if files.trial else None
    if not shell.fast:
        if spec.task is None:
            expect_world(spec.world, spec.seed)
        import_module(f"{__package__}.view")  # here, because a menu calls this on a thread and draws on
    drive = Drive.from_spec(spec, quiet=False)
    for line in summary(drive.world):
        print(line, flush=True)
    game = DriveGame(drive)
    hooks: list[LoopHook] = []
    if files.record:
        hooks.append(_recorder(files.record, drive, game))
    if files.actors:
        hooks.append(ActorLog(files.actors, game))
    drop = MapDrop(spec, allowed=not (spec.task or shell.telemetry or hooks))
    view = partial(_view, spec, feed=game, drop=drop, audible=shell.audible)
    if isinstance(task := drive.mode, Task):
        from anywheel_renderer.scenes.drive.tasks.scripted import ScriptedSource
        from anywheel_renderer.scenes.drive.tasks.scripted_in_scenario import scripted_driver
        from anywheel_renderer.scenes.drive.tasks.supervision import Supervision
        from anywheel_renderer.scenes.drive.tasks.trial_log import TrialLogger

        shell = replace(shell, steady=True)  # every participant sees the same
        real_time = not (shell.fast or shell.frame_rate)
        log = TrialLogger(task, game, trial_file, real_time=real_time, scripted=bool(flaws))
        hooks.append(log)
        view = partial(view, on_viewpoint=log.note_viewpoint)
        if link := os.environ.get(LINK_VARIABLE):
            hooks.append(supervision := Supervision(link, task, game, log.note))
            view = partial(view, feed=supervision)
        if flaws:
            hooks.append(ScriptedSource(scripted_driver(task, flaws), in_step=not real_time))
    runs = [partial(run, shell, game, view, [*hooks, drop, _ModeEnd(drive.mode), HubCommands(drive.mode)])]

    def run_once() -> dict[str, object]:
        stats = runs.pop()()  # popped, so that its world is freed before the next is loaded
        return stats | {"next_scene": "drive", "next_spec": drop.next_spec} if drop.next_spec else stats

    return run_once


def _recorder(path: Path, drive: Drive, game: DriveGame) -> LoopHook:
    from anywheel_renderer.scenes.drive.recording.header import make_header
    from anywheel_renderer.scenes.drive.recording.recorder import Recorder

    header = make_header(drive.mode.recorded_spec(), drive.car, drive.simulation.assists, drive.further_cars)
    return Recorder(path, header, game)


def _view(spec: DriveSpec, gpu: "Gpu", headset: "Headset", **more: Any) -> "View":
    from anywheel_renderer.scenes.drive.instruments import Switches
    from anywheel_renderer.scenes.drive.view import DriveView

    return DriveView(
        gpu,
        headset,
        camera=spec.camera,
        vignette=spec.vignette,
        shared=spec.shares_camera,
        shown=Switches(spec.show_device, spec.show_map),
        **more,
    )
