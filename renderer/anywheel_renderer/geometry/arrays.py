"""Names for the numpy arrays and tuples that geometry passes around."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Vec3 = tuple[float, float, float]


def unit(vectors: Array) -> Array:
    """Scale vectors (along the last axis) to length 1. A zero vector stays zero."""
    scaled: Array = vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12)
    return scaled


def smoothstep(low: float, high: float, values: Array) -> Array:
    """0 at `low`, 1 at `high`, and an S-curve between them."""
    t = np.clip((values - low) / (high - low), 0.0, 1.0)
    eased: Array = t * t * (3 - 2 * t)
    return eased


def raised(points: Array, z: float | Array) -> Array:
    """(..., 2) points at a height."""
    return np.concatenate([points, np.broadcast_to(z, points.shape[:-1])[..., None]], axis=-1)
