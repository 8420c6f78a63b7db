"""A mobile tower crane in a yard of crates."""

from anywheel_renderer.shell.scene_catalogue import ShippedScene

SCENE = ShippedScene("crane")
