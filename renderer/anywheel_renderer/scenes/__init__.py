"""One package for each scene."""
