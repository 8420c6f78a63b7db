"""Refuses the flags of `anywheel drive` that the chosen game would ignore."""

from anywheel.phrases import say
from anywheel_protocol import UserError
from anywheel_protocol.drive_spec import DriveSpec

_OF_RACES = ("--race", "--rivals")
_IGNORED = {
    "free-drive": (*_OF_RACES, "--strength"),
    "open-day": (*_OF_RACES, "--strength"),
    "time-trial": (*_OF_RACES, "--seats", "--shared-camera"),
    "race": ("--clear-laps",),
    "heats": ("--clear-laps", "--autopilot"),
}


def check_game_flags(spec: DriveSpec, game: str, *, strength_given: bool) -> None:
    given = {
        "--race": spec.race,
        "--rivals": spec.rivals is not None,
        "--strength": strength_given,
        "--seats": (spec.seats or 1) > 1,
        "--shared-camera": spec.shared_camera,
        "--clear-laps": spec.clear_laps,
        "--autopilot": spec.autopilot,
    }
    for flag in filter(given.get, _IGNORED.get(game, ())):
        if game == "time-trial" and flag == "--seats":
            raise UserError(say("error.time_trial_is_for_one"))
        if spec.mode is None and game != "race":
            raise UserError(say("error.needs_race", flag=flag))
        raise UserError(say("error.not_in_mode", flag=flag, mode=game))
