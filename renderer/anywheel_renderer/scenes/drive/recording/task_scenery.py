"""What a task shows: its cards, signs and signals. It is recorded, so that a seek need not rerun it."""

from anywheel_renderer.scenes.drive.recording.records import Scenery, TaskProgress
from anywheel_renderer.scenes.drive.tasks.braking import Braking
from anywheel_renderer.scenes.drive.tasks.course import Moment
from anywheel_renderer.scenes.drive.tasks.lane_change import LaneChange
from anywheel_renderer.scenes.drive.tasks.task import Task


def scenery_of(task: Task) -> Scenery:
    course = task.course
    passed = course.shown if isinstance(course, LaneChange) else 0
    passed = course.answered if isinstance(course, Braking) else passed
    return Scenery(task.phase, task.phase_step, task.timed_out, course.stop_wanted, passed)


def progress_of(task: Task) -> TaskProgress:
    return TaskProgress(task.now.time_s, task.now.s_m, min(task.hold_share, 1.0))


def show(task: Task, scenery: Scenery, progress: TaskProgress) -> None:
    course = task.course
    task.phase, task.phase_step, task.timed_out = scenery.phase, scenery.phase_step, scenery.timed_out
    task.now, task.hold_share = Moment(progress.time_s, progress.along_m, 0.0, False), progress.hold_share
    course.stop_wanted = scenery.stop_wanted
    if isinstance(course, LaneChange):
        course.shown = scenery.passed
    elif isinstance(course, Braking):
        course.answered = scenery.passed
