"""When a race is over, the whole screen circles the winner's car."""

from anywheel_renderer.graphics.target import Viewport
from anywheel_renderer.scenes.drive.pane import Pane
from anywheel_renderer.scenes.drive.picture import Picture, ShownCar
from anywheel_renderer.scenes.drive.victory import winner_of
from anywheel_renderer.shell.scene import Frame


class WinnerView:
    def __init__(self, picture: Picture) -> None:
        self._picture = picture
        self._pane: Pane | None = None

    @property
    def is_due(self) -> bool:
        return self._car() is not None

    def draw(self, frame: Frame, viewport: Viewport) -> None:
        if car := self._car():
            if self._pane is None or self._pane.car is not car:
                self._pane = Pane(self._picture, car, chasing=True)
            self._pane.draw(frame, viewport)

    def _car(self) -> ShownCar | None:
        race = self._picture.state.display.race
        winner = winner_of(race) if race and race.phase == "podium" else None
        return self._picture.cars.get(winner.actor) if winner else None
