"""Worlds from files: OpenStreetMap towns, OpenDRIVE roads, race tracks and routes, with the `maps` extra."""
