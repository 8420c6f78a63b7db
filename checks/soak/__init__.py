"""Runs hub and simulator through a bad day, and watches them from outside."""
