"""The gamepads that the hub makes for games, one for each seat in use."""
