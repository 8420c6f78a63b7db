"""A wooden labyrinth whose ball rolls as the controller tilts."""

from anywheel_renderer.shell.scene_catalogue import ShippedScene

SCENE = ShippedScene("ball")
