"""The tables that give each style of body its shape, in metres at the style's own size."""

from dataclasses import dataclass
from typing import Literal

from anywheel_renderer.geometry.arrays import Vec3

Table = tuple[tuple[float, float], ...]


@dataclass(frozen=True)
class Style:
    name: Literal["coupe", "hatch"]
    size: Vec3
    corners: tuple[float, float]
    """How far along the car the tail and the nose take to round into the sides."""
    half_width: Table
    """By x, as are the next three."""
    sill: Table
    shoulder: Table
    spine: Table
    tail: Table
    """How far the skin is set in, by the share of its height, as are the next two."""
    flank: Table
    nose: Table
    cabin_foot: Table
    """In plan: the rear window's middle, both edges of three pillars, and the windscreen's middle."""
    cabin_head: Table
    """The same eight places, at the roof."""
    roof: Vec3
    """The x of its crown, and how fast it falls along and across the car."""
    eye: Vec3


# fmt: off
COUPE = Style(
    name="coupe",
    size=(4.4, 1.86, 1.25),
    corners=(0.55, 0.80),
    half_width=((-2.2, 0.85), (-1.7, 0.91), (-1.25, 0.935), (-0.6, 0.89), (0.2, 0.875), (0.8, 0.895),
                (1.3, 0.925), (2.2, 0.91)),
    sill=((-2.2, 0.3), (-1.7, 0.24), (-1.0, 0.15), (1.0, 0.15), (2.2, 0.14)),
    shoulder=((-2.2, 0.885), (-1.8, 0.905), (-1.25, 0.93), (-0.5, 0.865), (0.3, 0.835), (0.8, 0.835),
              (1.3, 0.835), (1.75, 0.745), (2.2, 0.56)),
    spine=((-2.2, 0.93), (-1.9, 0.925), (-1.4, 0.94), (-0.5, 0.89), (0.9, 0.83), (1.3, 0.805),
           (1.8, 0.695), (2.2, 0.555)),
    tail=((0, 0.15), (0.2, 0.05), (0.42, 0.0), (0.62, 0.012), (0.82, 0.02), (0.94, 0.032), (1, 0.07)),
    flank=((0, 0.03), (0.2, 0.025), (0.42, 0.018), (0.62, 0.0), (0.82, 0.008), (0.94, 0.05), (1, 0.125)),
    nose=((0, 0.03), (0.2, 0.025), (0.42, 0.01), (0.62, 0.0), (0.82, 0.04), (0.94, 0.11), (1, 0.2)),
    cabin_foot=((-1.76, 0), (-1.66, 0.47), (-1.16, 0.70), (-0.62, 0.735), (-0.55, 0.737), (0.66, 0.735),
                (0.74, 0.71), (1.0, 0)),
    cabin_head=((-0.80, 0), (-0.76, 0.41), (-0.62, 0.51), (-0.52, 0.525), (-0.46, 0.53), (0.06, 0.525),
                (0.11, 0.49), (0.2, 0)),
    roof=(-0.27, 0.19, 0.16),
    eye=(-0.32, 0.35, 1.10),
)

HATCH = Style(
    name="hatch",
    size=(3.9, 1.76, 1.45),
    corners=(0.40, 0.58),
    half_width=((-1.95, 0.85), (-1.6, 0.875), (-1.2, 0.885), (-0.55, 0.85), (0.5, 0.85), (1.2, 0.88),
                (1.95, 0.86)),
    sill=((-1.95, 0.29), (-1.6, 0.24), (-0.9, 0.17), (1.0, 0.17), (1.95, 0.17)),
    shoulder=((-1.95, 0.99), (-1.3, 1.0), (-0.4, 0.955), (0.7, 0.925), (1.2, 0.91), (1.6, 0.84), (1.95, 0.7)),
    spine=((-1.95, 1.0), (-1.3, 1.01), (0.0, 0.98), (1.0, 0.935), (1.4, 0.905), (1.7, 0.835), (1.95, 0.72)),
    tail=((0, 0.09), (0.2, 0.02), (0.42, 0.0), (0.62, 0.035), (0.82, 0.04), (0.94, 0.06), (1, 0.095)),
    flank=((0, 0.025), (0.2, 0.018), (0.42, 0.008), (0.62, 0.0), (0.82, 0.018), (0.94, 0.045), (1, 0.085)),
    nose=((0, 0.03), (0.2, 0.015), (0.42, 0.0), (0.62, 0.01), (0.82, 0.04), (0.94, 0.09), (1, 0.16)),
    cabin_foot=((-1.83, 0), (-1.76, 0.57), (-1.28, 0.755), (-0.52, 0.745), (-0.43, 0.745), (0.74, 0.74),
                (0.82, 0.715), (1.06, 0)),
    cabin_head=((-1.48, 0), (-1.43, 0.48), (-1.08, 0.585), (-0.54, 0.595), (-0.46, 0.595), (0.16, 0.575),
                (0.22, 0.54), (0.32, 0)),
    roof=(-0.4, 0.065, 0.15),
    eye=(-0.25, 0.35, 1.21),
)
# fmt: on

STYLES = {style.name: style for style in (COUPE, HATCH)}
