"""A frame as pairs of a MAX7219 register and its value (the datasheet's table 2)."""

from collections.abc import Collection

from anywheel_renderer.scenes.blocks.pieces import SIZE, Cell

# Sent with every frame, so that a matrix that is powered late, or upset by noise, comes right by itself.
_SET_UP = (
    (0x0F, 0),  # display test: off
    (0x09, 0),  # decode mode: none, so that each bit is an LED
    (0x0B, 7),  # scan limit: all eight rows
    (0x0A, 2),  # intensity: 5/32, to spare the board's supply
    (0x0C, 1),  # shutdown: normal operation
)


def row_values(lit: Collection[Cell]) -> list[int]:
    """From the top, with the left column in the highest bit."""
    return [sum(0x80 >> x for x in range(SIZE) if (x, y) in lit) for y in range(SIZE)]


def register_pairs(lit: Collection[Cell]) -> bytes:
    return bytes(byte for pair in (*_SET_UP, *enumerate(row_values(lit), 1)) for byte in pair)
