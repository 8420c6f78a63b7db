"""Falling blocks on an 8x8 LED matrix."""
