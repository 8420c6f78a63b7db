"""Builds and runs the hub's image without a Docker engine: `python -m checks.container`."""
