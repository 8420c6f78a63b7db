"""The sounds that a scenario's events play."""

import numpy as np

from anywheel_renderer.drive.scenarios.state import ScenarioState
from anywheel_renderer.geometry.arrays import Array
from anywheel_renderer.sound import tunes
from anywheel_renderer.sound.mix import Level, Mix

_LEVEL = Level(0.4)


class ScenarioSounds:
    def __init__(self) -> None:
        self._played = 0

    @staticmethod
    def sounds() -> dict[str, Array]:
        alarm = np.concatenate([tunes.beep(hz, 0.14) for hz in (1320, 990) * 3])
        return {"beep": tunes.beep(1000, 0.25), "chime": tunes.chime(), "alarm": alarm}

    def blows(self, scenario: ScenarioState | None) -> Mix:
        """What has been played since the last call."""
        before, self._played = self._played, scenario.sounds if scenario else 0
        return {scenario.sound: _LEVEL} if scenario and scenario.sounds > before else {}
