"""Cars and rigid bodies. Nothing here draws or reads a clock."""

from anywheel_renderer import compiled

__path__[:0] = compiled.search_path("physics")
