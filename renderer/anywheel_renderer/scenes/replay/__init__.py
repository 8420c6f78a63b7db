"""Plays a recorded drive. docs/reference/recording.md is its manual."""
