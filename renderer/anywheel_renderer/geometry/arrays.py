"""Names for the numpy arrays and tuples that geometry passes around."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Vec3 = tuple[float, float, float]

_NEXT, _LAST = np.array([1, 2, 0]), np.array([2, 0, 1])


def unit(vectors: Array) -> Array:
    """Scale vectors (along the last axis) to length 1. A zero vector stays zero."""
    lengths = np.sqrt(np.add.reduce(vectors * vectors, axis=-1, keepdims=True))
    scaled: Array = vectors / np.maximum(lengths, 1e-12)
    return scaled


def cross(a: Array, b: Array) -> Array:
    """As numpy's own, which is several times as slow for a few vectors."""
    product: Array = a.take(_NEXT, -1) * b.take(_LAST, -1) - a.take(_LAST, -1) * b.take(_NEXT, -1)
    return product


def smoothstep(low: float, high: float, values: Array) -> Array:
    """0 at `low`, 1 at `high`, and an S-curve between them."""
    t = np.clip((values - low) / (high - low), 0.0, 1.0)
    eased: Array = t * t * (3 - 2 * t)
    return eased


def raised(points: Array, z: float | Array) -> Array:
    """(..., 2) points at a height."""
    lifted = np.empty((*points.shape[:-1], 3))
    lifted[..., :2], lifted[..., 2] = points, z
    return lifted


def numbered(counts: Array) -> tuple[Array, Array]:
    """For groups of these sizes, one after another: each member's group, and its place in that group."""
    groups = np.repeat(np.arange(len(counts)), counts)
    return groups, np.arange(len(groups)) - (np.cumsum(counts) - counts)[groups]
