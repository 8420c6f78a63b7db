"""The driving simulator."""

from anywheel_renderer.shell.scene_catalogue import ShippedScene

SCENE = ShippedScene("drive")
