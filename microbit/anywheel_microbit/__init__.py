"""Builds the micro:bit's firmware and puts it on a board. The MicroPython sources are in firmware/."""
