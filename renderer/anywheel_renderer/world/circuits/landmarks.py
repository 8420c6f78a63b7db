"""Models that tell the circuits apart. Each stands on the origin, and reaches a little below it."""

from collections.abc import Sequence
from itertools import cycle, pairwise

import numpy as np

from anywheel_renderer.geometry.mesh import Mesh, rgba
from anywheel_renderer.geometry.shapes import box, fan, lathe, loft, lump, tube
from anywheel_renderer.world import palette


def banded(profile: Sequence[tuple[float, float]], sides: int, colours: Sequence[str]) -> Mesh:
    """A `lathe` with the next colour for each step of its profile."""
    return Mesh.join(lathe(step, sides, colour) for step, colour in zip(pairwise(profile), cycle(colours)))


def _gored(profile: Sequence[tuple[float, float]], sides: int, colours: tuple[str, str]) -> Mesh:
    """A `lathe` whose sides take turns in two colours."""
    mesh = lathe(profile, sides, colours[0])
    x, y, _ = mesh.positions.mean(axis=1).T
    odd = np.arctan2(y, x) * sides / (2 * np.pi) // 1 % 2
    return mesh.painted(np.where(odd[:, None, None], rgba(colours[1]), rgba(colours[0])))


def lighthouse() -> Mesh:
    tower = banded([(5.0 - 0.36 * i, 6.0 * i - 3) for i in range(7)], 10, (palette.WHITE, palette.RED))
    gallery = lathe([(2.8, 32.0), (4.4, 33.0), (4.4, 34.0), (0, 34.0)], 10, palette.NIGHT)
    lamp = lathe([(2.2, 34.0), (2.2, 37.5)], 10, "#ffe98a").with_params((0, 1, 0))
    roof = lathe([(0, 37.5), (3.1, 37.5), (0, 41.0)], 10, palette.RED)
    return (tower + gallery + roof).with_params((0, 0.25, 0)) + lamp


def parasol(colour: str) -> Mesh:
    shade = _gored([(2.2, 2.3), (0, 3.1)], 8, (colour, palette.WHITE))
    return (shade + shade.inside_out() + lathe([(0.06, -1), (0.06, 2.9)], 3, palette.WHITE)).with_params(
        (0, 0.3, 0)
    )


def beach_hut(colour: str) -> Mesh:
    roof = lathe([(0, 3.0), (3.6, 3.0), (0, 5.2)], 4, "#d9b566", np.pi / 4)
    door = box((4.1, 1.2, 2.2), palette.WHITE, (0, 0, 1.1)) + box((1.4, 4.1, 1.0), palette.WHITE, (0, 0, 1.8))
    return (box((4, 4, 5), colour, (0, 0, 0.5), bottom=False) + door + roof).with_params((0, 0.25, 0))


def sailing_boat(colour: str) -> Mesh:
    deck = np.array([(5.5, 0, 1.1), (1.5, 1.6, 0.9), (-4, 1.3, 0.9), (-4, -1.3, 0.9), (1.5, -1.6, 0.9)])
    hull = loft([deck * (0.8, 0.6, -0.3), deck], palette.WHITE) + fan(deck, "#c9a06a")
    sails = fan([(0.6, 0, 1.8), (-4, 0.8, 2), (0.6, 0, 13)], palette.WHITE)
    sails += fan([(5.3, 0, 1.5), (1, 0.9, 1.8), (0.9, 0, 11.5)], colour)
    return (hull + sails + sails.inside_out()).with_params((0, 0.5, 0))


def balloon(colours: tuple[str, str]) -> Mesh:
    profile = [(1.6, 4), (6.5, 10), (9, 15), (8.6, 19.5), (5.5, 23), (0, 24.5)]
    ropes = lathe([(0.9, 1.4), (0.1, 3), (1.6, 4)], 4, palette.IRON)
    return (
        _gored(profile, 12, colours).with_params((0, 0.4, 0))
        + ropes
        + box((2, 2, 1.4), palette.BARK, (0, 0, 0.7))
    )


def arch(half_m: float, high_m: float, thick_m: float, colours: Sequence[str], sides: int = 6) -> Mesh:
    """Across the y axis, with the next colour for each of its pieces. It is thicker at its feet."""
    turn = np.linspace(-0.3, np.pi + 0.3, 14)
    path = np.column_stack([0 * turn, half_m * np.cos(turn), high_m * np.sin(turn)])
    mesh = tube(path, thick_m * (1.5 - 0.5 * np.sin(turn)), sides, colours[0], (1, 0, 0))
    tones = np.array([rgba(colour) for colour in colours])
    return mesh.painted(tones[np.arange(len(mesh)) // (2 * sides) % len(tones), None])


def rock_tower(random: np.random.Generator, high_m: float, strata: Sequence[str]) -> Mesh:
    """A pillar that the wind has worn, with a cap of harder stone."""
    shares = ((0.30, -0.2), (0.2, 0.15), (0.13, 0.35), (0.15, 0.55), (0.09, 0.8), (0.17, 0.87), (0.14, 0.98))
    profile = [(high_m * wide * random.uniform(0.85, 1.15), high_m * up) for wide, up in shares]
    return banded([*profile, (0, high_m)], 6, strata).with_params((0, 0.15, 0))


def water_tower() -> Mesh:
    legs = Mesh.join(
        tube([(3.2 * x, 3.2 * y, -2), (2.2 * x, 2.2 * y, 10)], 0.28, 4, palette.BARK, (1, 0, 0))
        for x in (-1, 1)
        for y in (-1, 1)
    )
    tank = banded(
        [(0, 10), (4, 10), (4, 11.5), (4, 13.5), (4, 15), (4.5, 15), (0, 17.5)],
        10,
        ("#1f9e9a", palette.WHITE),
    )
    return legs + tank.with_params((0, 0.25, 0))


def ice_crystals(random: np.random.Generator, high_m: float) -> Mesh:
    shards = []
    for i, colour in enumerate(("#8fdcf7", "#5fb8f0", "#b9ecfb", "#7fa8f5")):
        long = high_m * (random.uniform(0.45, 0.7) if i else 1.0)
        shard = lathe([(0.1 * long, -2), (0.16 * long, 0.72 * long), (0, long)], 5, colour)
        shards.append(shard.turned("y", 0.55 if i else 0.1).turned("z", 2.1 * i + random.uniform(0, 1)))
    return Mesh.join(shards).with_params((0, 0.5, 0))


def snowman(random: np.random.Generator) -> Mesh:
    """It looks along the x axis, and is as tall as a house."""
    balls = ((3.2, 2.0), (2.4, 6.2), (1.7, 9.4))
    body = Mesh.join(
        lump((r, r, r), palette.SNOW, random, 9, 4).smoothed(70).moved(0, 0, z) for r, z in balls
    )
    hat = lathe([(0, 10.6), (2.0, 10.6), (1.15, 10.9), (1.25, 12.8), (0, 12.8)], 8, palette.NIGHT)
    scarf = lathe([(1.9, 7.6), (1.9, 8.3), (1.2, 8.5)], 8, palette.RED)
    nose = lathe([(0.35, 1.4), (0, 3.3)], 5, palette.ORANGE).turned("y", np.pi / 2).moved(0, 0, 9.3)
    coal = ((1.5, -0.6, 9.9), (1.5, 0.6, 9.9), (2.25, 0, 6.9), (2.35, 0, 5.9))
    arms = tube([(0, 2, 6.6), (0.4, 5, 8.6)], (0.2, 0.1), 3, palette.BARK).mirrored()
    parts = [body, hat, scarf, nose, arms, *(box((0.5, 0.45, 0.45), palette.NIGHT, spot) for spot in coal)]
    return Mesh.join(parts).with_params((0, 0.3, 0))


def igloo() -> Mesh:
    dome = banded([(5, -2), (4.9, 1.2), (4.2, 2.7), (2.7, 4), (0, 4.7)], 10, (palette.SNOW, "#d5e8f7"))
    porch = box((3, 3, 4), "#d5e8f7", (5, 0, 0.4)) + box((3.1, 1.8, 3), palette.NIGHT, (5, 0, 0.3))
    return (dome + porch).with_params((0, 0.2, 0))
