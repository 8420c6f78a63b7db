"""Draws a drive's picture in this process, in any weather."""

from dataclasses import replace
from types import SimpleNamespace

import numpy as np

from anywheel_protocol import Reading
from anywheel_renderer.graphics.hud import Hud
from anywheel_renderer.graphics.target import Target
from anywheel_renderer.scenes.drive.pane import Pane
from anywheel_renderer.scenes.drive.picture import Picture
from anywheel_renderer.shell.scene import Frame


class Viewer:
    """Pictures are RGB from 0 to 255, with their rows from the top down."""

    def __init__(self, gpu, state, size=(320, 180)):
        self._feed = SimpleNamespace(state=state, before=state, seeks=0)
        self._frame = Frame(Target(gpu, size), Hud(gpu), Reading(), {}, 1.0, 1 / 60)
        self.picture = Picture(gpu, self._feed)
        self._pane = Pane(self.picture, self.picture.seated[0], chasing=True)

    def show(self, state=None, **changes):
        self._feed.state = self._feed.before = replace(state or self._feed.state, **changes)

    def chase(self):
        self._begin()
        self._pane.draw(self._frame, (0, 0, *self._frame.target.size))
        return self._read()

    def through(self, camera, items=(), sight=None):
        """A `sight` that is given is drawn as it stands."""
        self._begin()
        if sight is None:
            sight = self.picture.landscape.sight()
            sight.look(camera)
        self.picture.draw(camera, sight, [*items, *self.picture.outside(camera)])
        return self._read()

    def _begin(self):
        self.picture.update(self._frame)
        self._frame.target.begin()

    def _read(self):
        target = self._frame.target
        target.resolve()
        return np.frombuffer(target.resolved.read(), np.uint8).reshape(*target.size[::-1], 3)[::-1]
