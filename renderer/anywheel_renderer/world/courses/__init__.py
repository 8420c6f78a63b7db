"""The worlds of the driving tasks: a winding loop, and level straights."""
