"""Runs the zip for Windows under Wine: `python -m checks.wine`."""
