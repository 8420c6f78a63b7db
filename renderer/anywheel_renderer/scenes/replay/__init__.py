"""Plays a recorded drive. docs/recording.md is its manual."""
