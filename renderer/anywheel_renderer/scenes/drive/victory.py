"""Who has won, and how the camera swings round a car that has finished."""

import math

from anywheel_renderer.drive.racing.state import RaceState, Standing

_CHEER_S = 6.0
_SWING_S = 2.2
_FRONT = math.radians(145)
_CIRCLING = 0.25  # radians a second


def winner_of(race: RaceState | None) -> Standing | None:
    """None until somebody has finished."""
    return next((it for it in race.standings[:1] if it.seconds is not None), None) if race else None


def cheered_actor(race: RaceState | None) -> int | None:
    """The winner, just after its finish and on the podium."""
    if race and (winner := winner_of(race)) and (race.phase == "podium" or _since_s(race, winner) < _CHEER_S):
        return winner.actor
    return None


def victory_swing(race: RaceState | None, actor: int) -> float:
    """In radians. It is 0 until that car finishes, and then takes the camera round to its front and on."""
    if race is None:
        return 0.0
    since_s = next((_since_s(race, it) for it in race.standings if it.actor == actor), 0.0)
    share = min(since_s / _SWING_S, 1.0)
    return _FRONT * share * share * (3 - 2 * share) + _CIRCLING * max(since_s - _SWING_S, 0.0)


def _since_s(race: RaceState, standing: Standing) -> float:
    """Since it crossed the line, or else 0."""
    if standing.seconds is None:
        return 0.0
    now_s = race.time_s + (race.phase_s if race.phase == "podium" else 0.0)
    return max(now_s - (standing.seconds - standing.penalty_s), 0.0)
