"""The modes, one file each."""

from anywheel_protocol.drive_spec import DriveSpec

MODES = {
    "free-drive": "free_drive.FreeDrive",
    "heats": "heats.Heats",
    "open-day": "open_day.OpenDay",
    "race": "race.RaceMode",
    "task": "task.Task",
    "time-trial": "time_trial.TimeTrial",
}
"""By the name that `--mode` takes: the module in this package, and its subclass of `Mode`."""


def mode_name(spec: DriveSpec) -> str:
    """The mode that a spec names, or else the one that its task, its laps or its seats call for."""
    by_seats = "open-day" if spec.seats and not spec.autopilot else "free-drive"
    implied = "task" if spec.task or spec.scenario else "race" if spec.race else by_seats
    return (spec.mode or implied).strip().lower().replace("_", "-")
