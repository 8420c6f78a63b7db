"""Scatters plants over the land."""

import numpy as np

from anywheel_renderer.geometry.arrays import Array
from anywheel_renderer.world.site import Site
from anywheel_renderer.world.terrain import Terrain


def scatter(
    site: Site,
    density: Array,
    spacing_m: float,
    mix: dict[str, Array | float],
    room_m: Array,
    sizes: tuple[float, float] = (0.8, 1.25),
) -> None:
    """Plant at most one to a square of `spacing_m`.

    `density` is the chance of that at each vertex; `mix` weighs the species, everywhere or by vertex.
    Nothing grows where `room_m`, the distance beyond the nearest road or wall, is negative.
    """
    terrain, random = site.terrain, site.random
    axis = np.arange(-terrain.half_m + spacing_m, terrain.half_m - spacing_m, spacing_m)
    spots = np.stack(np.meshgrid(axis, axis), axis=-1).reshape(-1, 2)
    spots += random.uniform(-0.38, 0.38, spots.shape) * spacing_m
    rows, columns, weights = terrain.corners(spots[:, 0], spots[:, 1])
    chance, room = ((field[rows, columns] * weights).sum(axis=0) for field in (density, room_m))
    spots = spots[(random.random(len(spots)) < chance) & (room > 0)]
    fields = (Terrain(terrain.cell_m, np.broadcast_to(weight, density.shape)) for weight in mix.values())
    shares = np.cumsum([field.height(spots[:, 0], spots[:, 1]) for field in fields], axis=0)
    chosen = (random.random(len(spots)) * shares[-1] > shares).sum(axis=0)
    for index, name in enumerate(mix):
        site.plant(name, spots[chosen == index], sizes)
