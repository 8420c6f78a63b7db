"""Emulators and real processes that stand in for devices and users."""
