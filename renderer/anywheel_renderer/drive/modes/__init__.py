"""The modes, one file each."""

MODES = {
    "free-drive": "free_drive.FreeDrive",
    "heats": "heats.Heats",
    "open-day": "open_day.OpenDay",
    "race": "race.RaceMode",
    "task": "task.Task",
    "time-trial": "time_trial.TimeTrial",
}
"""By the name that `--mode` takes: the module in this package, and its subclass of `Mode`."""
