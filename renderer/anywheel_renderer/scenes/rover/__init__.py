"""A two-wheeled robot in an arena, driven by a person or by a short program."""

from anywheel_renderer.shell.scene_catalogue import ShippedScene

SCENE = ShippedScene("rover")
