"""Scenes for the tests, each of which fails at another moment."""

import sys

from anywheel.scene import Game, Scene


class Still(Game):
    def step(self, controls, seconds):
        pass


class Unmakeable(Still):
    def __init__(self):
        raise FileNotFoundError("no level.txt")


class Dividing(Game):
    def step(self, controls, seconds):
        self.speed = 1 / controls.seat(0).throttle


class Quitting(Game):
    def step(self, controls, seconds):
        sys.exit("enough")


def draw(game, canvas):
    canvas.dot(100, 100, 50, "#ff0000")


GOOD = Scene(title={"en": "Red {dot}", "es": "Punto rojo"}, game=Still, draw=draw, keys={"up": "Go {on}"})
UNMAKEABLE = Scene(title="Unmakeable", game=Unmakeable, draw=draw)
DIVIDING = Scene(title="Dividing", game=Dividing, draw=draw)
QUITTING = Scene(title="Quitting", game=Quitting, draw=draw)
STEPLESS = Scene(title="Stepless", game=Game, draw=draw)
COLOURLESS = Scene(title="Colourless", game=Still, draw=lambda _, canvas: canvas.dot(0, 0, 5, "red"))
