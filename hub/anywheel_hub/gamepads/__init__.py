"""Gamepads and wheels: what their controls mean, their calibration, and SDL, which reads them."""
