"""Reads OpenSCENARIO XML into the model of a scenario. What it cannot run, it refuses by name."""
