"""Falling blocks on an 8x8 LED matrix."""

from anywheel_renderer.shell.scene_catalogue import ShippedScene

SCENE = ShippedScene("blocks")
