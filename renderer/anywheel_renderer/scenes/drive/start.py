"""Sets up a drive from its options."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from anywheel_renderer.physics.assists import Assists
from anywheel_renderer.physics.simulation import MAX_CARS
from anywheel_renderer.physics.spec import CarSpec, load_car
from anywheel_renderer.scenes.drive.game import Drive, start_pose
from anywheel_renderer.scenes.drive.importing import summary, world_for
from anywheel_renderer.scenes.drive.lap_boards import board_for
from anywheel_renderer.scenes.drive.map_drop import MapDrop
from anywheel_renderer.scenes.drive.options import DriveOptions
from anywheel_renderer.scenes.drive.recording.recorder import Recorder
from anywheel_renderer.scenes.drive.tasks.layout import lay_out
from anywheel_renderer.scenes.drive.tasks.scripted import ScriptedDriver, ScriptedSource
from anywheel_renderer.scenes.drive.tasks.settings import Flaws
from anywheel_renderer.scenes.drive.tasks.task import Task
from anywheel_renderer.scenes.drive.tasks.trial import Trial
from anywheel_renderer.scenes.drive.tasks.trial_file import TrialFile
from anywheel_renderer.scenes.drive.view import DriveView
from anywheel_renderer.shell.attendant import Attendant
from anywheel_renderer.shell.loop import run
from anywheel_renderer.shell.options import ShellOptions

__all__ = ["DriveOptions", "build_drive", "prepare"]


def build_drive(options: DriveOptions, spec: CarSpec) -> Drive:
    """The same options and car always give the same drive."""
    assists = Assists(options.anti_lock, options.traction_control, options.steering_assist)
    if options.task:
        world, course = lay_out(options.task, options, spec.body.width_m)
        drive = Drive(world, spec, [course.start_pose()], assists)
        drive.drivers[0].on_task = True
        drive.task = Task(options.task, course, options.caption, drive.simulation, drive.drivers[0])
        return drive
    world = world_for(options)
    best_laps = None
    if options.seats or options.clear_laps:
        best_laps = board_for(options, world.name, spec)
        if options.clear_laps:
            best_laps.clear()
    starts = [start_pose(world, options.at, seat) for seat in range(min(options.seats or 1, MAX_CARS))]
    return Drive(
        world,
        spec,
        starts,
        assists,
        autopilot=options.autopilot,
        best_laps=best_laps if options.seats else None,
    )


def prepare(
    shell: ShellOptions, options: DriveOptions, trial_path: Path | None = None, flaws: Flaws | None = None
) -> Callable[[], dict[str, object]]:
    """Check and load everything, and return the call that runs the drive and gives its statistics."""
    file = TrialFile(trial_path) if trial_path else None
    drive = build_drive(options, load_car(options.car))
    for line in summary(drive.world):
        print(line, flush=True)
    attendants: list[Attendant] = [Recorder(options.record, drive, options)] if options.record else []
    drop = MapDrop(options, allowed=not (options.task or options.record or shell.telemetry))
    view = partial(
        DriveView,
        drive=drive,
        camera=options.camera,
        audible=shell.audible,
        vignette=options.vignette,
        drop=drop,
    )
    if drive.task:
        real_time = not (shell.fast or shell.frame_rate)
        trial = Trial(drive, drive.task, file, options.camera, real_time=real_time)
        attendants.append(trial)
        view = partial(view, on_camera=trial.note_camera)
        if flaws:
            attendants.append(ScriptedSource(ScriptedDriver(drive, drive.task, flaws), in_step=not real_time))
    runs = [partial(run, shell, drive, view, [*attendants, drop])]

    def run_each_map() -> dict[str, object]:
        stats = runs.pop()()  # popped, so that its world is freed before the next is loaded
        return prepare(shell, drop.next_options)() if drop.next_options else stats

    return run_each_map
