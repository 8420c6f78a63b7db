"""Worlds from files: OpenStreetMap towns, race tracks and GPX routes. They need the `maps` extra."""
