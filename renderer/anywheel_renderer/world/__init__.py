"""Worlds: roads, ground, obstacles and scenery, as plain arrays. Axes: x east, y north, z up."""
