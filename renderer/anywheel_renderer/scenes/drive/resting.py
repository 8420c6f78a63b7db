"""Lays the instruments out on every other frame of a fast display, and shows them again on the others."""

import math
from collections.abc import Callable
from typing import Generic, TypeVar

from anywheel_renderer.drive.state import DriveState
from anywheel_renderer.graphics.hud import Hud
from anywheel_renderer.graphics.quality import Quality

_REST_S = 0.02  # a longer frame gets no rest

Layers = TypeVar("Layers")


class Resting(Generic[Layers]):
    """What a driver is timed against is never late: there is no rest in a task, or round a race's lights."""

    _layers: Layers

    def __init__(self, quality: Quality) -> None:
        """Only the lowest quality rests."""
        self._rest_s = 0.0 if quality.shadow_px else _REST_S
        self._made_for: object = None
        self._made_s = self._shown_s = math.inf

    def layers(self, hud: Hud, state: DriveState, layout: object, lay_out: Callable[[], Layers]) -> Layers:
        """They are also laid out whenever `layout` changes, and while time stands still."""
        race, now_s = state.display.race, state.time_s
        made_for = layout, hud.glyphs_version, race and race.phase
        is_timed = state.task or (race and race.phase != "racing")
        may_rest = self._shown_s == self._made_s < now_s < self._made_s + self._rest_s
        if is_timed or made_for != self._made_for or not may_rest:
            self._layers, self._made_for, self._made_s = lay_out(), made_for, now_s
        self._shown_s = now_s
        return self._layers
