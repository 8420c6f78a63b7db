"""What the paving shader paints and how it is lit, as the alpha of a colour."""

from enum import IntEnum

import numpy as np

from anywheel_renderer.geometry.arrays import Array
from anywheel_renderer.geometry.mesh import Colour, Mesh, rgba


class Marking(IntEnum):
    NONE = 0
    DASHED = 1
    SOLID = 2
    ZEBRA = 3
    SLABS = 4
    GIVE_WAY = 5


class Lighting(IntEnum):
    """Added to a marking. The baked shade is a picture from above, and is wrong off the ground."""

    BAKED = 0
    SKY = 64
    LAMPS = 128


def lane_marking(left: int, right: int, middle: int = 0) -> int:
    """For this many lanes on each side of a centre line. With none on the left, the road is one-way.

    A middle lane lies left of that line. It gets a second solid line where both sides have as many lanes.
    """
    if middle and left == right:
        return 8 + 8 * min(left, 6) + 7
    return 8 + 8 * min(left + middle, 6) + min(right, 6)


def marked(colour: Colour, marking: Marking = Marking.NONE) -> Array:
    painted = rgba(colour)
    painted[..., 3] = marking
    return painted


def _markings(paving: Mesh) -> Array:
    markings: Array = paving.vertices["colour"][..., 3] % 255 % Lighting.SKY
    return markings


def is_painted(paving: Mesh) -> Array:
    """Which triangles have any line on them."""
    has_edge_lines = paving.vertices["params"][..., 2] > 0
    has_marking = ~np.isin(_markings(paving), (Marking.NONE, Marking.SLABS))
    painted: Array = np.logical_or.reduce(has_edge_lines | has_marking, axis=1)
    return painted


def has_lanes(paving: Mesh) -> Array:
    """Which triangles have arrows, or lines between lanes that go the same way."""
    markings = _markings(paving)
    laned: Array = ((markings >= lane_marking(0, 0)) & (markings != lane_marking(1, 1))).any(axis=1)
    return laned
