"""All that a scene in another package imports. These names keep their meaning from release to release."""

from anywheel_protocol import Feedback, Reading, SeatState, UserError, Vehicle
from anywheel_renderer.geometry.mesh import Mesh
from anywheel_renderer.geometry.shapes import box, lathe
from anywheel_renderer.shell.plugin.canvas import Canvas
from anywheel_renderer.shell.plugin.game import Game
from anywheel_renderer.shell.plugin.scene import Scene
from anywheel_renderer.shell.plugin.words import translate

__all__ = [
    "Canvas",
    "Feedback",
    "Game",
    "Mesh",
    "Reading",
    "Scene",
    "SeatState",
    "UserError",
    "Vehicle",
    "box",
    "lathe",
    "translate",
]
