"""Worlds: roads, ground, obstacles and scenery, as plain arrays. Axes: x east, y north, z up."""

from anywheel_renderer import compiled

__path__[:0] = compiled.search_path("world")
