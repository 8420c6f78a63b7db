"""The people, lights and signs of one frame."""

import numpy as np

from anywheel_renderer.drive.state import DriveState
from anywheel_renderer.drive.traffic.state import Moving
from anywheel_renderer.geometry.camera import Camera
from anywheel_renderer.graphics.atmosphere import Atmosphere
from anywheel_renderer.graphics.gpu import Gpu
from anywheel_renderer.graphics.models import Item
from anywheel_renderer.scenes.drive.street.crowd import Crowd
from anywheel_renderer.scenes.drive.street.signals import Signals


class StreetLife:
    """Without traffic it draws nothing and costs nothing."""

    def __init__(self, gpu: Gpu, state: DriveState) -> None:
        self._signals = Signals(gpu, state.world) if state.traffic else None
        self._crowd = Crowd(gpu) if state.traffic else None
        self._people: Moving | None = None

    def update(self, state: DriveState, time_s: float, atmosphere: Atmosphere) -> None:
        """Call it after the cars' lamps are given to the atmosphere."""
        if self._crowd and state.traffic and state.traffic.people:
            if (people := state.traffic.people) is not self._people:
                self._people = people
                self._crowd.place(people.start, people.end)
            self._crowd.share = people.share(time_s)
        if self._signals:
            self._signals.show(time_s)
            if atmosphere.weather.rain:
                glows = self._signals.glows(atmosphere.weather.darkness)
                atmosphere.car_streaks = np.concatenate([atmosphere.car_streaks, glows])

    def items(self, camera: Camera, detail: float) -> list[Item]:
        if not (self._crowd and self._signals):
            return []
        return [*self._crowd.items(camera, detail), *self._signals.items(camera, detail)]

    def shadow_items(self, camera: Camera) -> list[Item]:
        return [item for part in (self._crowd, self._signals) if part for item in part.shadow_items(camera)]
