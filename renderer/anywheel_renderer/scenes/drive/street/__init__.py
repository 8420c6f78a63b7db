"""Draws what lives in the streets besides the vehicles: people, traffic lights and signs."""
