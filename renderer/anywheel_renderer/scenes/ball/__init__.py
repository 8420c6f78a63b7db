"""A wooden labyrinth whose ball rolls as the controller tilts."""
