"""A road's reference line on the map, from its lines, arcs, spirals and cubics. Points are east + i north."""

from xml.etree.ElementTree import Element

import numpy as np
from numpy.polynomial import Polynomial

from anywheel_protocol import UserError
from anywheel_renderer.geometry.arrays import Array
from anywheel_renderer.phrases import say
from anywheel_renderer.world.maps.opendrive.attributes import number, word

_STEP_M = 0.2  # a chord of this length is within 1 mm of a bend of 5 m


def reference_line(pieces: list[Element]) -> Array:
    """Rows of s, x, y and heading."""
    tables = []
    for piece in sorted(pieces, key=lambda piece: number(piece, "s")):
        length_m, heading = number(piece, "length"), number(piece, "hdg")
        along = np.linspace(0.0, length_m, int(length_m / _STEP_M) + 2)
        local, turned = _shape(piece, along)
        points = complex(number(piece, "x"), number(piece, "y")) + local * np.exp(1j * heading)
        tables.append(
            np.column_stack([number(piece, "s") + along, points.real, points.imag, heading + turned])
        )
    table = np.vstack(tables)
    table[:, 0], table[:, 3] = np.maximum.accumulate(table[:, 0]), np.unwrap(table[:, 3])
    return table


def _shape(piece: Element, along: Array) -> tuple[Array, Array]:
    """Points and headings, starting from the origin and facing east."""
    for shape in piece:
        match shape.tag:
            case "line":
                return _clothoid(along, 0.0, 0.0)
            case "arc":
                return _clothoid(along, number(shape, "curvature"), number(shape, "curvature"))
            case "spiral":
                return _clothoid(along, number(shape, "curvStart"), number(shape, "curvEnd"))
            case "poly3":
                curve = Polynomial([0, 1]) + 1j * Polynomial([number(shape, name, 0.0) for name in "abcd"])
                return _by_length(curve, along, along[-1], to_end=False)
            case "parampoly3":
                terms = [complex(number(shape, f"{k}U", 0.0), number(shape, f"{k}V", 0.0)) for k in "abcd"]
                last = along[-1] if word(shape, "pRange") == "arclength" else 1.0
                return _by_length(Polynomial(terms), along, last, to_end=True)
    raise UserError(say("opendrive.no_shape", s=number(piece, "s")))


def _clothoid(along: Array, first: float, last: float) -> tuple[Array, Array]:
    heading = Polynomial([0.0, first, (last - first) / along[-1] / 2])
    ends, middles = np.exp(1j * heading(along)), np.exp(1j * heading((along[1:] + along[:-1]) / 2))
    steps = (ends[:-1] + 4 * middles + ends[1:]) * np.diff(along) / 6  # Simpson's rule
    return np.concatenate([[0], np.cumsum(steps)]), heading(along)


def _by_length(curve: Polynomial, along: Array, last: float, *, to_end: bool) -> tuple[Array, Array]:
    """A cubic's parameter does not grow evenly with its length. With `to_end`, it must reach `last`."""
    parameters = np.linspace(0.0, last, 4 * len(along))
    lengths = np.concatenate([[0.0], np.cumsum(np.abs(np.diff(curve(parameters))))])
    even = np.interp(along * (lengths[-1] / along[-1] if to_end else 1.0), lengths, parameters)
    return curve(even), np.unwrap(np.angle(curve.deriv()(even)))
