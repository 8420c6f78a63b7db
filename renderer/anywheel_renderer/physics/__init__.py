"""Cars and rigid bodies. Nothing here draws or reads a clock."""
