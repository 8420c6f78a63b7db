"""When a race's signals sound: the lights, the last lap, each player's finish and the winner's fanfare."""

from anywheel_renderer.drive.racing.state import RaceState, Standing
from anywheel_renderer.geometry.arrays import Array
from anywheel_renderer.scenes.drive.victory import winner_of
from anywheel_renderer.sound import tunes
from anywheel_renderer.sound.mix import Level, Mix

_LEVEL = Level(0.4)


class RaceSounds:
    def __init__(self, *, for_rivals: bool) -> None:
        """Between heats, rivals race alone only to fill the pause, and the signals are not `for_rivals`."""
        self._for_rivals = for_rivals
        self._before: RaceState | None = None

    @staticmethod
    def sounds() -> dict[str, Array]:
        return {
            "light": tunes.beep(440, 0.3),
            "go": tunes.beep(880, 0.9),
            "last lap": tunes.bell(),
            "finish": tunes.chime(),
            "fanfare": tunes.fanfare(),
        }

    def blows(self, race: RaceState | None) -> Mix:
        """What has happened since the last call."""
        before, self._before = self._before, race
        if not (race and before) or not (self._for_rivals or _players(race)):
            return {}
        name = _signal(before, race)
        return {name: _LEVEL} if name else {}


def _signal(before: RaceState, race: RaceState) -> str | None:
    """At most one at a time, so that they do not clash."""
    if race.phase == "lights":
        return "light" if race.lights > before.lights else None
    if (before.phase, race.phase) == ("lights", "racing"):
        return "go"
    if (before.phase, race.phase) == ("racing", "podium"):
        return "fanfare" if winner_of(race) else None
    if before.phase != "racing" or race.number != before.number:
        return None
    if _finished(race) > _finished(before):
        return "finish"
    leading_laps = [max(it.lap for it in each.standings) for each in (before, race)]
    return "last lap" if leading_laps[0] < leading_laps[1] == race.laps else None


def _finished(race: RaceState) -> int:
    return sum(it.seconds is not None for it in _players(race))


def _players(race: RaceState) -> list[Standing]:
    return [it for it in race.standings if not it.entrant.is_rival]
