"""Sparks, dust, smoke and confetti: small squares that fly, fall and fade, in one draw call."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from anywheel_renderer.geometry.arrays import Array
from anywheel_renderer.geometry.mesh import VERTEX, Mesh
from anywheel_renderer.geometry.transforms import IDENTITY
from anywheel_renderer.graphics.gpu import Gpu
from anywheel_renderer.graphics.models import Item, Material, Model

_MOST = 1200
_CORNERS = np.array([(-1, -1), (1, -1), (1, 1), (-1, -1), (1, 1), (-1, 1)])
SPARK, PUFF, FLAKE = range(3)
"""The shapes that particles.glsl draws."""


class Kind(NamedTuple):
    shape: int
    life_s: float
    radius_m: float
    growth_mps: float
    fall_mps2: float
    drag: float
    """The share of its speed that the air takes in a second, at first."""
    opacity: float
    scatter_mps: float


_PARTICLE = np.dtype(
    [
        *((name, "f4", 3) for name in ("position", "velocity", "colour")),
        *((name, "f4") for name in ("age_s", *Kind._fields)),
    ]
)


class Particles:
    """They are no part of the drive. When there are too many, the oldest go."""

    def __init__(self, gpu: Gpu) -> None:
        self._gpu, self._random = gpu, np.random.default_rng(1)
        self._model = Model(gpu, Mesh(np.zeros((2 * _MOST, 3), VERTEX)), Material.PARTICLES)
        self._live: Array = np.zeros(0, _PARTICLE)
        self._born: list[Array] = []

    def __len__(self) -> int:
        return len(self._live)

    def items(self) -> list[Item]:
        return [Item(self._model, IDENTITY)] if len(self) else []

    def clear(self) -> None:
        self._live, self._born = self._live[:0], []

    def emit(
        self,
        kind: Kind,
        count: float,
        at: ArrayLike,
        velocity: ArrayLike,
        colours: ArrayLike,
        spread_m: float = 0.1,
    ) -> None:
        """A part of a particle is the chance of one. Each takes one of the RGB colours, from 0 to 255."""
        random = self._random
        if (number := min(int(count + random.random()), _MOST)) == 0:
            return
        born = np.zeros(number, _PARTICLE)
        born[list(Kind._fields)] = kind
        born["position"] = random.normal(0, spread_m, (number, 3)) * (1, 1, 0.3) + np.asarray(at)
        born["velocity"] = random.normal(0, kind.scatter_mps, (number, 3)) + np.asarray(velocity)
        born["colour"] = random.choice(np.reshape(colours, (-1, 3)), number)
        born["life_s"] *= random.uniform(0.6, 1.3, number)
        self._born.append(born)

    def step(self, elapsed_s: float) -> None:
        live = self._live
        if not (len(live) or self._born):
            return
        live["age_s"] += elapsed_s
        live["velocity"][:, 2] -= live["fall_mps2"] * elapsed_s
        live["velocity"] *= np.exp(-live["drag"] * elapsed_s)[:, None]
        live["position"] += live["velocity"] * elapsed_s
        # Joining as bytes skips numpy's comparison of the fields of every part.
        parts = (live[live["age_s"] < live["life_s"]], *self._born)
        self._live = np.frombuffer(bytearray().join(it.tobytes() for it in parts), _PARTICLE)[-_MOST:]
        self._born = []
        if len(self):
            self._upload(self._live)

    def _upload(self, live: Array) -> None:
        left = 1 - live["age_s"] / live["life_s"]
        fade = np.minimum(left * np.where(live["shape"] == PUFF, 1.0, 4.0), 1.0)
        turn = (live["age_s"] + 50 * live["life_s"]) * 9  # a flake's; their lives differ, so their angles do
        spun = np.column_stack([np.cos(turn), np.sin(turn), np.cos(1.7 * turn)])
        vertices = np.empty((len(live), 6), VERTEX)
        vertices["position"] = live["position"][:, None]
        vertices["normal"] = np.where(live["shape"][:, None] == SPARK, live["velocity"], spun)[:, None]
        vertices["colour"] = np.column_stack([live["colour"], 255 * live["opacity"] * fade])[:, None]
        radii = live["radius_m"] + live["growth_mps"] * live["age_s"]
        vertices["params"][..., :2] = _CORNERS * radii[:, None, None]
        vertices["params"][..., 2] = live["shape"][:, None]
        with self._gpu.in_gl:
            self._model.buffer.orphan()
            self._model.buffer.write(vertices.tobytes())
        self._model.triangles = 2 * len(live)
