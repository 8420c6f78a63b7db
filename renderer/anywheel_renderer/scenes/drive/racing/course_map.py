"""The whole course from above, with a dot for every car."""

import numpy as np

from anywheel_renderer.drive.racing.state import CourseMap
from anywheel_renderer.drive.state import DriveState
from anywheel_renderer.graphics.hud import MUTED, PANEL, WHITE, Hud
from anywheel_renderer.scenes.drive.racing.words import DARK, draw_swatch

SIDE = 156
_INSET = 15
_PIECES = 56


class CourseChart:
    def __init__(self, course: CourseMap) -> None:
        line = np.array(course.line)[:, :2]
        line = np.vstack([line, line[:1]]) if course.closed else line
        self._middle = ((line.min(axis=0) + line.max(axis=0)) / 2).tolist()
        self._scale = (SIDE - 2 * _INSET) / float(np.ptp(line, axis=0).max())
        turns = np.abs(np.diff(np.unwrap(np.arctan2(*np.diff(line, axis=0).T))))
        effort = np.cumsum(np.concatenate([[0], turns + 0.01, [0.01]]))  # more pieces where it bends
        kept = np.unique(
            np.searchsorted(effort, np.linspace(0, effort[-1], _PIECES + 1)).clip(0, len(line) - 1)
        )
        self._line = tuple(self._spot(x, y) for x, y in line[kept].tolist())
        self._finish = self._spot(*course.gates[0 if course.closed else -1].position[:2])

    def _spot(self, x: float, y: float) -> tuple[float, float]:
        east, north = (x - self._middle[0]) * self._scale, (y - self._middle[1]) * self._scale
        return min(max(SIDE / 2 + east, 6), SIDE - 6), min(max(SIDE / 2 - north, 6), SIDE - 6)

    def draw(self, hud: Hud, x: float, y: float, state: DriveState, own: int | None = None) -> None:
        """With its top left corner at x, y. `own` is the actor whose dot is the largest."""
        hud.panel(x, y, SIDE, SIDE, PANEL, 14)
        hud.path(x, y, self._line, 4, MUTED)
        east, south = x + self._finish[0], y + self._finish[1]
        for column, row in ((0, 0), (0, 1), (1, 0), (1, 1)):
            hud.panel(east + 5 * column - 5, south + 5 * row - 5, 5, 5, WHITE if column == row else DARK, 0)
        spots = {car.profile.id: self._spot(*car.motion.position[:2]) for car in state.cars}
        for ghost in state.display.time_trial.ghosts if state.display.time_trial else ():
            east, south = self._spot(*ghost.position[:2])
            hud.arc(x + east, y + south, 6, 2, (-180, 180), WHITE)
        standings = state.display.race.standings if state.display.race else ()
        for it in sorted(standings, key=lambda it: (it.actor == own, not it.entrant.is_rival, -it.place)):
            if it.actor in spots:
                east, south = x + spots[it.actor][0], y + spots[it.actor][1]
                if it.actor == own:
                    hud.dot(east, south, 9.5, WHITE)
                draw_swatch(hud, east, south, 3.5 if it.entrant.is_rival else 6, it.entrant)
