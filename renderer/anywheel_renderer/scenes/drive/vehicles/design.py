"""How the shape of a vehicle is written down: smooth hulls, the trim that lies on them, and small blocks."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import Literal, NamedTuple

from anywheel_renderer.geometry.arrays import Vec3
from anywheel_renderer.geometry.surfaces import Finish
from anywheel_renderer.world.vehicle_kinds import VehicleKind

FAR, MIDDLE, NEAR, FINE = range(4)
"""The levels of detail. A part names the least at which it is drawn."""

Outline = Sequence[tuple[float, float]]


class Lamp(IntEnum):
    """What lights a surface up. `vehicle.glsl` has the same numbers."""

    NONE = 0
    HEAD = 1
    TAIL = 2
    BRAKE = 3
    INDICATOR = 4
    CABIN = 5
    SIGN = 6


def _lamp(colour: str, gloss: float, lamp: Lamp) -> Finish:
    return Finish(colour, (gloss, lamp, 0))


WINDOW = Finish("#22303f", (1.0, 0, 0))
WHITE = Finish("#e0e3e7", (0.35, 0, 0))
SEAM = Finish("#9a9ea6")
PLATE = Finish("#f2f0e6", (0.1, 0, 0))
CHROME = Finish("#c9ced6", (0.7, 0, 0))
HEAD_LAMP = _lamp("#a4b0be", 0.8, Lamp.HEAD)
TAIL_LAMP = _lamp("#8e1218", 0.5, Lamp.TAIL)
BRAKE_LAMP = _lamp("#5a0d12", 0.3, Lamp.BRAKE)
INDICATOR = _lamp("#b8702a", 0.5, Lamp.INDICATOR)
BUS_WINDOW = _lamp("#33485c", 1.0, Lamp.CABIN)
SIGN = _lamp("#ffb52e", 0.0, Lamp.SIGN)


class Trim(NamedTuple):
    """A window, lamp or stripe, as its outline looks from one side of the left half."""

    view: Literal["side", "front", "rear", "top"]
    """The outline is in x and z from the side, y and z from an end, and x and y from above."""
    outline: Outline
    finish: Finish
    detail: int = FAR
    layer: int = 1
    """Higher layers cover lower ones."""
    round_m: float = 0.0


@dataclass(frozen=True)
class Hull:
    """A skin over a stack of rounded rectangles."""

    rings: Sequence[tuple[float, float, float, float, int]]
    """From the bottom: z, the x of the rear and of the front, the half width, and the detail."""
    corners_m: tuple[float, float]
    """How far along the vehicle the rear and the front take to round into the sides."""
    finish: Finish
    trim: Sequence[Trim] = ()
    rise: Outline = ()
    """By x, what the heights above the first ring are multiplied by, as for a bonnet that slopes."""
    squareness: float = 3.6
    """Of the corners: 2 is an ellipse."""
    arches: bool = False
    detail: int = FAR


class Block(NamedTuple):
    """A mirror, a bumper or a tank, on the left or across the middle."""

    size: Vec3
    centre: Vec3
    finish: Finish
    detail: int = NEAR
    rounded: bool = False


@dataclass(frozen=True)
class Design:
    size: VehicleKind
    hulls: Sequence[Hull]
    blocks: Sequence[Block] = ()
    tyre_m: tuple[float, float] = (0.2, 0.2)
    """The widths at the front and the rear."""
    spoked: bool = True
    """Its wheels have spokes, and are not steel discs."""


def rectangle(left: float, right: float, low: float, high: float) -> Outline:
    return (left, low), (right, low), (right, high), (left, high)


def number_plate(view: Literal["front", "rear"], z: float, layer: int = 2) -> list[Trim]:
    marks = [rectangle(y, y + 0.036, z - 0.03, z + 0.03) for y in (0.03, 0.085, 0.14, 0.195)]
    return [
        Trim(view, rectangle(0, 0.26, z - 0.055, z + 0.055), PLATE, MIDDLE, layer),
        *(Trim(view, mark, Finish("#555a66"), FINE, layer + 1) for mark in marks),
    ]
