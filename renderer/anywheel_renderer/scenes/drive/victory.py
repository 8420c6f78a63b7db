"""Who has won, and how the camera swings round a car that has finished."""

import math

from anywheel_renderer.drive.racing.state import RaceState, Standing

_CHEER_S = 6.0
_SWING_S = 2.2
_FRONT = math.radians(145)


def winner_of(race: RaceState | None) -> Standing | None:
    """None until somebody has finished."""
    return next((it for it in race.standings[:1] if it.seconds is not None), None) if race else None


def cheered_actor(race: RaceState | None) -> int | None:
    """The winner, just after its finish and on the podium."""
    winner = winner_of(race)
    if race is None or winner is None or winner.seconds is None:
        return None
    return winner.actor if race.phase == "podium" or race.time_s < winner.seconds + _CHEER_S else None


def victory_swing(race: RaceState | None, actor: int) -> float:
    """In radians. It is 0 until that car finishes, and then takes the camera round to its front."""
    seconds = next((it.seconds for it in race.standings if it.actor == actor), None) if race else None
    if race is None or seconds is None:
        return 0.0
    since_s = race.time_s - seconds + (race.phase_s if race.phase == "podium" else 0.0)
    share = min(max(since_s / _SWING_S, 0.0), 1.0)
    return _FRONT * share * share * (3 - 2 * share) + 0.25 * max(since_s - _SWING_S, 0.0)
