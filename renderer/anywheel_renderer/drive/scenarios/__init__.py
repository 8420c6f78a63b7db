"""Scenarios: actors and events as data, the readers that make them, and the engine that runs them."""
